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
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// mostChanges are told by name.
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
	since := "you pinned it"
	if d.policy.Pins == nil {
		since = "the last conversation here"
		changes, err = d.sinceLastStart(verdicts)
	} else {
		for i, v := range verdicts {
			changes = append(changes, v.Changes...)
			if d.setup.IsNewToPins(servers[i]) && v.Facts.Status == sdk.StatusNotStarted && servers[i].Status == "" {
				changes = append(changes, fmt.Sprintf("new server '%s'", servers[i].Name))
			}
		}
		changes = append(changes, d.setup.ChangedArtifacts()...)
	}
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

// sinceLastStart compares with what the client last had in this project. The first time, nothing has changed.
func (d *decision) sinceLastStart(verdicts []*verdict) (changes []string, err error) {
	path, err := statePath(startsFolder, digestOf(d.Client, d.setup.Machine().Dir)+".json")
	if err != nil || len(d.setup.Errors) > 0 { // what cannot be read is not gone
		return nil, err
	}
	var was sighting
	if text, err := os.ReadFile(path); err != nil || jsonio.Decode(text, &was) != nil {
		was = sighting{}
	}
	now := sighting{map[string]string{}, map[string]string{}}
	for i, server := range d.setup.Servers {
		label, config := fmt.Sprintf("server '%s'", server.Name), server.Config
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
			label := fmt.Sprintf("%s '%s'", artifact.Kind, d.masker.Text(artifact.Name))
			for _, file := range artifact.Files {
				now.Things[label] = digestOf(now.Things[label], file.Name, file.Text, file.Hash)
			}
		}
	}
	for _, label := range union(slices.Collect(maps.Keys(was.Things)), slices.Collect(maps.Keys(now.Things))) {
		switch {
		case was.Things == nil:
		case was.Things[label] == "":
			changes = append(changes, "new "+label)
		case now.Things[label] == "":
			changes = append(changes, "removed "+label)
		case was.Things[label] != now.Things[label] || was.Tools[label] != "" && was.Tools[label] != now.Tools[label]:
			changes = append(changes, label+" changed")
		}
	}
	return changes, store.Write(path, jsonio.Encode(now), 0o600)
}
