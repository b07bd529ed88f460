package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const userBaseline = "baseline.json"

// pinFlags say which baseline is read, and which is written.
type pinFlags struct {
	read, write string
	forUser     bool
}

func (p *pinFlags) addRead(command *cobra.Command) {
	command.Flags().Var(filePath(&p.read), "baseline", "compare with the baseline at `PATH` (default "+baseline.DefaultPath+" and your own pins, where present)")
	group(command, groupBaseline)
}

func (p *pinFlags) addWrite(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(filePath(&p.write), "write-baseline", "pin what was measured in `PATH` (default "+baseline.DefaultPath+"); with --server, re-pin only that one")
	flags.Lookup("write-baseline").NoOptDefVal = defaultBaselineMark
	flags.BoolVar(&p.forUser, "user", false, "with --write-baseline: pin for you, in every directory")
	group(command, groupBaseline)
}

// defaultBaselineMark is the value of --write-baseline without a path. No file can have that name.
const defaultBaselineMark = "."

// target returns the baseline that is written, or "".
func (p *pinFlags) target() (string, error) {
	switch {
	case p.forUser && p.write != defaultBaselineMark:
		return "", errors.New("--user goes with --write-baseline, without a path")
	case p.forUser:
		return store.UserFile(userBaseline)
	case p.write == defaultBaselineMark:
		return baseline.DefaultPath, nil
	}
	return p.write, nil
}

func (p *pinFlags) findDefault() *projectFile {
	if p == nil || p.read != "" || p.write != "" {
		return nil
	}
	return findProjectFile(baseline.DefaultPath, "says which tool definitions count as reviewed", textfile.ReadJSON)
}

func (s *setup) readPins(console *console, flags *pinFlags, project *projectFile, decision trust.Decision) (err error) {
	if flags == nil {
		return nil
	}
	target, err := flags.target()
	if err != nil {
		return err
	}
	s.pins.Partial = s.sources.areNarrowed()
	switch {
	case flags.read != "" && filepath.Clean(flags.read) != filepath.Clean(target):
		s.baselines = []string{flags.read}
		s.pins.Project, err = baseline.Read(flags.read)
		return err
	case target != "":
		return nil // whatever is there is being accepted
	case !project.isTrusted(console, decision, "--baseline"):
	case project.err != nil:
		return project.err
	default:
		s.baselines = []string{baseline.DefaultPath}
		if s.pins.Project, err = baseline.Parse(baseline.DefaultPath, project.Content); err != nil {
			return err
		}
	}
	path, err := store.UserFile(userBaseline)
	if err != nil {
		return nil //nolint:nilerr // A user without a folder has no pins.
	}
	if s.pins.User, err = baseline.Read(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	s.baselines = append(s.baselines, path)
	s.pins.UserPartial = s.sources.areNamed()
	return err
}

// writePins keeps what the scan did not see: other servers' pins when it was narrowed, and those of a server that failed.
func (p *pinFlags) writePins(console *console, sources *sourceFlags, result *report.Report) error {
	servers := result.Inventory.Servers
	path, err := p.target()
	if path == "" || err != nil {
		return err
	}
	// A project's server may be hiding one of the user's.
	keepOthers := sources.areNarrowed() || p.forUser && (sources.areNamed() || slices.ContainsFunc(servers, baseline.BelongsToProject))
	defer store.Lock()()
	file := baseline.New()
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		switch earlier, err := baseline.Read(path); {
		case err == nil:
			file = earlier
		case errors.Is(err, baseline.ErrNewer) || keepOthers && !errors.Is(err, textfile.ErrEmpty):
			return err
		case p.write != defaultBaselineMark && !baseline.Resembles(path):
			return fmt.Errorf("%s is not a baseline, and was left as it is; delete it, or name another file", path)
		}
	}
	servers = slices.DeleteFunc(slices.Clone(servers), func(server sdk.Server) bool {
		switch {
		case p.forUser && baseline.BelongsToProject(server):
			console.notice("%s belongs to this project, so it is not pinned for every directory", server.Name)
			return true
		case server.Status != sdk.StatusOK:
			console.notice("%s was not measured, so its pins stay as they were", server.Name)
		}
		return false
	})
	file.Update(servers, keepOthers)
	accepted := recordFindings(file, result, servers, keepOthers)
	// With no other baseline to be held against, nothing that was just accepted is new.
	if result.Known == nil {
		result.Known = accepted
	}
	data, err := file.Encode()
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o644)
	if p.forUser {
		mode = 0o600
	}
	if err := store.Write(path, data, mode); err != nil {
		return err
	}
	console.notice("baseline written to %s", path)
	return nil
}

// recordFindings keeps the earlier findings that this scan could not have seen, and returns the fingerprints that it adds.
func recordFindings(file *baseline.File, result *report.Report, servers []sdk.Server, keepOthers bool) map[string]bool {
	judged, status := map[string]bool{}, map[string]string{}
	for _, outcome := range result.Outcomes {
		// A change from a baseline is accepted by its pin. As a finding, it would excuse the next change too.
		judged[outcome.ID] = outcome.Status == engine.Ran && !slices.Contains(outcome.Needs, sdk.FactBaseline)
	}
	for _, server := range servers {
		status[server.Name] = server.Status
	}
	inScope := func(server string) bool { return status[server] != "" || !keepOthers }
	accepted := map[string]bool{}
	findings := slices.DeleteFunc(slices.Clone(result.Findings), func(finding sdk.Finding) bool {
		accepted[finding.Fingerprint] = judged[finding.Check] && inScope(finding.Server)
		return !accepted[finding.Fingerprint]
	})
	file.Record(findings, func(earlier baseline.Finding) bool {
		return judged[earlier.Check] && inScope(earlier.Server) && cmp.Or(status[earlier.Server], sdk.StatusOK) == sdk.StatusOK
	})
	return accepted
}
