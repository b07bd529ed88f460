package hook

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// mostChanges is how many changes are listed by name.
const mostChanges = 5

// atStart measures the servers anew, as the client has just started them too, and tells what has changed.
func (d *decision) atStart(ctx context.Context) (Answer, error) {
	cleanUp()
	if err := d.awaitPolicy(); err != nil {
		return Answer{}, err
	}
	servers := d.setup.Servers
	verdicts, err := d.verdictsOn(ctx, servers, 0)
	if err != nil {
		return Answer{}, err
	}
	var changes []string
	isHeld := map[string]bool{} // by pins, for each label
	if d.policy.Pins != nil {
		for i, v := range verdicts {
			changes = append(changes, v.Changes...)
			isNew := d.setup.IsNewToPins(servers[i]) && v.Facts.Status == sdk.StatusNotStarted && servers[i].Status == ""
			if isNew {
				changes = append(changes, "new "+serverLabel(servers[i]))
			}
			isHeld[serverLabel(servers[i])] = isNew || len(v.Changes) > 0 || d.setup.IsPinned(servers[i])
		}
		changed, uncovered := d.setup.ChangedArtifacts()
		changes = append(changes, changed...)
		for _, artifact := range d.setup.Artifacts {
			isHeld[d.artifactLabel(artifact.Kind, artifact.Name)] = !slices.ContainsFunc(uncovered, func(other sdk.Artifact) bool {
				return other.Kind == artifact.Kind && other.File == artifact.File
			})
		}
	}
	others, err := d.sinceLastStart(verdicts, isHeld)
	since := "you pinned it"
	if len(changes) == 0 {
		since = "the last conversation here"
	}
	changes = append(changes, others...)
	if len(changes) == 0 {
		return Answer{}, err
	}
	lines := []string{fmt.Sprintf("mcp-checkup: your setup has %s since %s.", human.Counted(len(changes), "change"), since)}
	for _, change := range changes[:min(len(changes), mostChanges)] {
		lines = append(lines, "- "+human.Clip(inert.Line(d.masker.Text(change)), 160))
	}
	if len(changes) > mostChanges {
		lines = append(lines, fmt.Sprintf("- and %d more", len(changes)-mostChanges))
	}
	return Answer{ForUser: strings.Join(append(lines, "Review with: mcp-checkup scan --client "+d.Client), "\n")}, err
}

// sighting has a digest of each server's launch and each artifact, and of the tools of the servers that were ever measured.
type sighting struct{ Things, Tools map[string]string }

func serverLabel(server *discover.Server) string { return fmt.Sprintf("server '%s'", server.Name) }

func (d *decision) artifactLabel(kind, name string) string {
	return fmt.Sprintf("%s '%s'", kind, d.masker.Text(name))
}

// sinceLastStart compares what is not pinned with what the client last had in this project.
// The first time, only a project's servers count as new, and only for a user who has pins.
func (d *decision) sinceLastStart(verdicts []*verdict, isHeld map[string]bool) (changes []string, err error) {
	path, err := statePath(startsFolder, digestOf(d.Client, d.setup.Machine().Dir)+".json")
	if err != nil {
		return nil, err
	}
	var was sighting
	if text, err := os.ReadFile(path); err != nil || jsonio.Decode(text, &was) != nil {
		was = sighting{}
	}
	now := sighting{map[string]string{}, map[string]string{}}
	for i, server := range d.setup.Servers {
		label, config := serverLabel(server), server.Config
		if was.Things == nil && d.policy.Pins != nil && !isHeld[label] && baseline.BelongsToProject(sdk.Server{Config: config}) {
			changes = append(changes, "new "+label)
		}
		now.Things[label], now.Tools[label] = digestOf(config.Command, config.Args, config.URL, config.Cwd, config.Env), was.Tools[label]
		if v := verdicts[i]; v.isMeasured() {
			hashes := map[string]string{"": v.Facts.InstructionsHash}
			for name, tool := range v.Tools {
				hashes[name] = jsonio.ObjectOf(tool).Text("hash")
			}
			now.Tools[label] = digestOf(hashes)
		}
	}
	for _, artifact := range d.setup.Artifacts {
		if artifact.Kind != sdk.KindInstructions && artifact.Kind != sdk.KindPermissions { // people edit those all day
			label := d.artifactLabel(artifact.Kind, artifact.Name)
			for _, file := range artifact.Files {
				now.Things[label] = digestOf(now.Things[label], file.Name, file.Text, file.Hash)
			}
		}
	}
	for _, label := range lists.Union(slices.Collect(maps.Keys(was.Things)), slices.Collect(maps.Keys(now.Things))) {
		switch {
		case was.Things == nil, isHeld[label]:
		case was.Things[label] == "":
			changes = append(changes, "new "+label)
		case now.Things[label] == "" && len(d.setup.Errors) > 0: // what cannot be read is not gone
			now.Things[label], now.Tools[label] = was.Things[label], was.Tools[label]
		case now.Things[label] == "":
			if d.policy.Pins == nil { // otherwise they tell it
				changes = append(changes, "removed "+label)
			}
		case was.Things[label] != now.Things[label] || was.Tools[label] != "" && was.Tools[label] != now.Tools[label]:
			changes = append(changes, label+" changed")
		}
	}
	return changes, store.Write(path, jsonio.Encode(now), 0o600)
}
