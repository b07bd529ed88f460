package checkup

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// pinsFile is the name of the user's baseline and of the managed one, each beside its settings.
const pinsFile = "baseline.json"

// DefaultBaseline is the value of [Options.WriteBaseline] that stands for the usual file. No file can have that name.
const DefaultBaseline = "."

// BaselineTarget returns the baseline that is written, or "".
func (o *Options) BaselineTarget() (string, error) {
	switch {
	case o.PinsForUser && o.WriteBaseline != DefaultBaseline:
		return "", errors.New("--user goes with --write-baseline, without a path")
	case o.PinsForUser:
		return store.UserFile(pinsFile)
	case o.WriteBaseline == DefaultBaseline:
		return baseline.DefaultPath, nil
	}
	return o.WriteBaseline, nil
}

// isNarrowed reports whether servers are left out on purpose. To vet a package says nothing about the servers of any config.
func (o *Options) isNarrowed() bool {
	return o.Sources.AreNarrowed() || o.Artifacts != nil || o.Sources.HasPackages() && len(o.Sources.Configs) == 0
}

// readPins leaves out the baseline that is being written, since whatever differs from it is being accepted.
func (p *Policy) readPins(project *projectFile) error {
	o := p.options
	target, err := o.BaselineTarget()
	add := func(layer baseline.Layer, read func(path string) (*baseline.File, error)) {
		isTaken := store.IsSame(layer.Path, append(p.Pins.Paths(), target)...) || filepath.Clean(layer.Path) == filepath.Clean(target)
		if err != nil || layer.Path == "" || isTaken {
			return
		}
		if layer.File, err = read(layer.Path); err == nil {
			p.Pins = append(p.Pins, layer)
		} else if errors.Is(err, fs.ErrNotExist) && layer.Owner != settings.Project {
			err = nil
		}
	}
	isPartial := o.isNarrowed() || len(o.Sources.Folders) > 0
	add(baseline.Layer{Path: o.Baseline, Owner: settings.Project, Partial: isPartial, IsNamed: true}, baseline.Read)
	if err == nil && p.isTrusted(project) {
		add(baseline.Layer{Path: project.name, Owner: settings.Project, Partial: isPartial}, func(path string) (*baseline.File, error) {
			file, err := baseline.Parse(path, project.Content)
			return file, cmp.Or(project.err, err)
		})
	}
	userFile, _ := store.UserFile(pinsFile) // a user without a folder has no pins
	add(baseline.Layer{Path: userFile, Owner: settings.Personal, Partial: isPartial || o.Sources.AreNamed()}, baseline.Read)
	managedPins := filepath.Join(filepath.Dir(settings.ManagedPath()), pinsFile)
	add(baseline.Layer{Path: managedPins, Owner: settings.Managed, Partial: true}, baseline.Read)
	return err
}

// seeOnlySome keeps the pins of servers that the run has not looked for from counting as removed.
func (p *Policy) seeOnlySome() {
	for i := range p.Pins {
		if !p.Pins[i].Partial { // a gateway that reloads its file is reading them
			p.Pins[i].Partial = true
		}
	}
}

// WritePins pins what was measured, if that was asked for. It drops the pins of a server or artifact only if that is known to be gone.
func (r *Result) WritePins() error {
	o, servers := r.options, r.Inventory.Servers
	path, err := o.BaselineTarget()
	// With nothing found, the wrong directory is likelier than the wish to drop every pin.
	if path == "" || err != nil || r.Fault != nil || len(servers)+len(r.Inventory.Artifacts)+len(o.Artifacts) == 0 {
		return err
	}
	if userFile, _ := store.UserFile(pinsFile); o.WriteBaseline == DefaultBaseline && !o.PinsForUser && store.IsSame(path, userFile) {
		return fmt.Errorf("%s leads to your own pins, which a project cannot replace; remove it, or pass --user", path)
	}
	// An entry that is broken may be a gateway's, and a project's server may be hiding one of the user's.
	isBroken := func(server sdk.Server) bool {
		return server.Status != sdk.StatusOK && server.Config.Command+server.Config.URL == ""
	}
	isPartial := o.isNarrowed() || len(r.Inventory.ConfigErrors) > 0 || slices.ContainsFunc(servers, isBroken) ||
		o.PinsForUser && (o.Sources.AreNamed() || slices.ContainsFunc(servers, baseline.BelongsToProject))
	isBesideServers := len(servers) == 0 || len(o.Sources.Folders) > 0
	keeps := func(key string) bool {
		return isPartial || isBesideServers && key != "" || slices.ContainsFunc(r.Skipped, func(entry discover.Skipped) bool {
			return entry.Off != nil && (strings.HasPrefix(key+"@", entry.Name+"@") || entry.Off.RunsThisProgram())
		})
	}
	defer store.Lock()()
	file, err := r.earlierPins(path, isPartial || isBesideServers)
	if err != nil {
		return err
	}
	// The user's pins also cover a project's server that is launched like one of theirs, so they must be able to accept a change to it.
	isHeld := baseline.Pins{{File: file, Owner: settings.Personal}}.Covered(servers...)
	servers = slices.DeleteFunc(slices.Clone(servers), func(server sdk.Server) bool {
		if o.PinsForUser && baseline.BelongsToProject(server) && (!isHeld[server.Name] || len(o.Sources.Servers) == 0) {
			r.out.Notice("%s belongs to this project, so it is not pinned for every directory", server.Name)
			return true
		}
		if server.Status != sdk.StatusOK {
			r.out.Notice("%s was not measured, so its pins stay as they were", server.Name)
		}
		return false
	})
	file.Update(servers, keeps)
	artifactKeys, seenArtifacts := r.pinArtifacts(file)
	// Unless another baseline was named for the comparison, nothing that was just accepted counts as new.
	if accepted := r.recordFindings(file, servers, keeps, artifactKeys, seenArtifacts); !slices.Contains(r.Pins.Paths(), o.Baseline) {
		maps.Copy(accepted, r.Pins.Known())
		r.markNew(accepted)
	}
	mode := fs.FileMode(0o644)
	if o.PinsForUser {
		mode = 0o600
	}
	data, err := file.Encode()
	if err == nil {
		err = store.Write(path, data, mode)
	}
	if err == nil {
		r.out.Notice("baseline written to %s", path)
	}
	return err
}

// earlierPins reads the baseline that is about to be written.
// It discards a damaged one only if this run has seen all that it may have pinned.
func (r *Result) earlierPins(path string, isPartial bool) (*baseline.File, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return baseline.New(), nil //nolint:nilerr // Writing will say what is wrong with the path.
	}
	isAnyUnread := slices.ContainsFunc(r.Inventory.Servers, func(server sdk.Server) bool { return server.Status != sdk.StatusOK })
	switch earlier, err := baseline.Read(path); {
	case err == nil || errors.Is(err, baseline.ErrNewer):
		return earlier, err
	case r.options.WriteBaseline != DefaultBaseline && !baseline.Resembles(path):
		return nil, fmt.Errorf("%s is not a baseline, and was left as it is; delete it, or name another file", path)
	case (isPartial || isAnyUnread) && !errors.Is(err, textfile.ErrEmpty):
		return nil, fmt.Errorf("%w; it was left as it is, because it may pin servers that this scan has not measured", err)
	}
	return baseline.New(), nil
}

// recordFindings keeps the earlier findings that this scan could not have seen, and returns the fingerprints that it adds.
func (r *Result) recordFindings(
	file *baseline.File, servers []sdk.Server, keeps func(string) bool, artifactKeys map[string]string, seenArtifacts map[string]bool,
) map[string]bool {
	judged, status := map[string]bool{}, map[string]string{}
	for _, outcome := range r.Outcomes {
		// A change from a baseline is accepted by its pin. As a finding, it would excuse the next change too.
		judged[outcome.ID] = outcome.Status == engine.Ran && !needsBaseline(outcome.Check) && !judgesUse(outcome.Check)
	}
	for _, server := range servers {
		status[server.Name] = server.Status
	}
	wasSeen := func(f baseline.Finding) bool {
		if f.Artifact != "" {
			return judged[f.Check] && seenArtifacts[f.Artifact]
		}
		return judged[f.Check] && (status[f.Server] != "" || !keeps(f.Server))
	}
	var findings []baseline.Finding
	accepted := map[string]bool{}
	for _, f := range r.Findings {
		next := baseline.Finding{
			Artifact: artifactKeys[f.Artifact], Check: f.Check, Fingerprint: f.Fingerprint, Server: f.Server, Tool: f.Tool,
		}
		if (f.Artifact == "") == (next.Artifact == "") && wasSeen(next) {
			findings, accepted[f.Fingerprint] = append(findings, next), true
		}
	}
	file.Record(findings, func(earlier baseline.Finding) bool {
		isOfAnotherSetup := earlier.Server+earlier.Artifact == "" && len(r.sight.Folders) > 0
		return wasSeen(earlier) && !isOfAnotherSetup && cmp.Or(status[earlier.Server], sdk.StatusOK) == sdk.StatusOK
	})
	return accepted
}
