package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// fleetArtifact is an artifact of one key, whatever each machine has in its files.
type fleetArtifact struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Key  string `json:"key"`
	checkup.Spread
	// Hashes lists the hashes of its first distinct versions.
	Hashes     []string           `json:"hashes"`
	MostTokens sdk.ArtifactTokens `json:"most_tokens"`
}

// fleetGap is a config that could not be read, or an entry that was skipped, for the same cause.
type fleetGap struct {
	gapKey
	checkup.Spread
}

type gapKey struct {
	// Name is that of the entry, or that of the config without its folder, which differs from machine to machine.
	Name   string `json:"name"`
	Client string `json:"client,omitempty"`
	Reason string `json:"reason"`
}

// addArtifacts returns the key of each, by its name.
func (f *fleet) addArtifacts(place string, artifacts []sdk.Artifact, subjects subjectRows) map[string]string {
	keys, isCounted := map[string]string{}, map[string]bool{}
	for _, artifact := range artifacts {
		key := cmp.Or(artifact.Key, artifact.Kind+":"+artifact.Name)
		keys[artifact.Name] = key
		row := groupOf(f, f.artifacts, key, fleetArtifact{Kind: artifact.Kind, Name: fleetName(artifact), Key: key})
		if row == nil {
			continue
		}
		subjects.has(f.roster, formats.Subject{Artifact: artifact.Name}, &row.Spread, artifact.Clients)
		if !isCounted[key] { // several projects of one machine can each have it
			isCounted[key] = true
			row.Reach(place)
		}
		if len(row.Hashes) < maxPlaces && !slices.Contains(row.Hashes, artifact.Hash) {
			row.Hashes = append(row.Hashes, artifact.Hash)
		}
		row.MostTokens.EveryTurn = max(row.MostTokens.EveryTurn, artifact.Tokens.EveryTurn)
		row.MostTokens.OnDemand = max(row.MostTokens.OnDemand, artifact.Tokens.OnDemand)
	}
	return keys
}

// fleetName returns an artifact's name without the suffix that a namesake on one machine adds.
func fleetName(artifact sdk.Artifact) string {
	switch {
	case artifact.DeclaredName == "" || artifact.Kind == sdk.KindHook || artifact.Kind == sdk.KindPermissions:
		return artifact.Name
	case artifact.Plugin != "":
		plugin, _, _ := strings.Cut(artifact.Plugin, "@")
		return plugin + ":" + artifact.DeclaredName
	}
	return artifact.DeclaredName
}

func (f *fleet) addGaps(place string, inventory *sdk.Inventory) {
	isCounted := map[*fleetGap]bool{}
	add := func(groups map[gapKey]*fleetGap, key gapKey) {
		key.Name, key.Reason = fmt.Sprintf("%.200s", key.Name), fmt.Sprintf("%.300s", key.Reason)
		if row := groupOf(f, groups, key, fleetGap{gapKey: key}); row != nil && !isCounted[row] {
			isCounted[row] = true
			row.Reach(place)
		}
	}
	for _, config := range inventory.ConfigErrors {
		// The machine may have had another system than this one.
		name := config.File[strings.LastIndexAny(config.File, `/\`)+1:]
		add(f.configErrors, gapKey{Name: name, Reason: strings.ReplaceAll(config.Error, config.File, name)})
	}
	for _, entry := range inventory.Skipped {
		add(f.skipped, gapKey{entry.Name, entry.Client, entry.Reason})
	}
}

// sortedArtifacts also gives each a label that no other has.
func (f *fleet) sortedArtifacts() []*fleetArtifact {
	rows := slices.SortedFunc(maps.Values(f.artifacts), func(a, b *fleetArtifact) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Key, b.Key))
	})
	namesakes := map[string]int{}
	for _, row := range rows {
		namesakes[row.Name]++
	}
	for _, row := range rows {
		row.Label = row.Name + formats.If(namesakes[row.Name] > 1, " ("+row.Key+")")
	}
	return rows
}

func sortedGaps(groups map[gapKey]*fleetGap) []*fleetGap {
	return listOf(slices.SortedFunc(maps.Values(groups), func(a, b *fleetGap) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Client, b.Client), cmp.Compare(a.Reason, b.Reason))
	}))
}

func (f *fleet) listArtifacts(d *formats.Document) {
	if len(f.artifacts) == 0 {
		return
	}
	d.Figure("Artifacts", len(f.artifacts), "")
	table := d.Section(formats.Head, "Artifacts", "").
		Table(names("ARTIFACT", 16), names("KIND", 0), numbers("VERSIONS"), numbers("EVERY TURN"), numbers("FOUND IN"))
	table.Usual = serversShown
	for _, artifact := range f.sortedArtifacts() {
		versions := fmt.Sprint(len(artifact.Hashes), formats.If(len(artifact.Hashes) == maxPlaces, "+"))
		table.Row(bold(artifact.Label), artifact.Kind, versions, artifact.MostTokens.EveryTurn, artifact.Count).
			FoundIn(&artifact.Spread, f.roster)
	}
}

func (f *fleet) listGaps(d *formats.Document) {
	configs, rest := formats.Some(sortedGaps(f.configErrors), serversShown)
	for _, config := range configs {
		addWarning(d, "Config not read in "+formats.Places(&config.Spread)+": "+config.Reason)
	}
	if rest != "" {
		addWarning(d, "Config not read: "+rest+"; --json lists all.")
	}
	if len(f.skipped) == 0 {
		return
	}
	table := d.Section(formats.Head, "Skipped", human.Number(len(f.skipped))+" that no client loads").
		Table(names("ENTRY", 16), names("CLIENT", 0), numbers("FOUND IN"))
	table.Usual = serversShown
	for _, entry := range sortedGaps(f.skipped) {
		table.Row(bold(entry.Name), entry.Client, entry.Count).Note(faint(entry.Reason + "; in " + formats.Places(&entry.Spread)))
	}
}
