package fleetdiff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
)

// The kinds of things that are not artifacts.
const (
	Server  = "server"
	Package = "package"
)

// These are the changes that a server, a package or an artifact can undergo.
const (
	Added       = "added"
	Launch      = "launch"
	Tools       = "tools"
	Content     = "content"
	Version     = "version"
	Renamed     = "renamed"
	Measured    = "measured"
	NotMeasured = "not_measured"
	Removed     = "removed"
)

// Changed marks a part that was neither added nor removed, but altered.
const Changed = "changed"

// byWeight lists the changes that most deserve a look first.
var byWeight = []string{Added, Launch, Tools, Content, Version, Renamed, Measured, NotMeasured, Removed}

const (
	mostParts   = 10
	longestText = 300
)

// Change is one change that has happened in the same way on one or more machines.
type Change struct {
	// Kind is [Server], [Package] or that of an artifact.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Key is an artifact's key, a package's ecosystem, or what a server runs.
	Key    string `json:"key,omitempty"`
	Change string `json:"change"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Reason and Parts are those of the first machine. MoreParts counts the parts that are left out.
	Reason    string `json:"reason,omitempty"`
	Parts     []Part `json:"parts,omitempty"`
	MoreParts int    `json:"more_parts,omitzero"`
	checkup.Spread

	// states are what the machines have now.
	states []mark
	// last is the machine that was counted last.
	last int
}

// Part is a tool, a file, or a field of a launch.
type Part struct {
	Name   string   `json:"name"`
	Change string   `json:"change"`
	Fields []string `json:"fields,omitempty"`
	Before string   `json:"before,omitempty"`
	After  string   `json:"after,omitempty"`
}

// changedPart shows two texts from just before their first difference.
func changedPart(name, before, after string) Part {
	const lead = 30
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	excerpt := func(text string) string {
		if same > 2*lead {
			text = "…" + strings.ToValidUTF8(text[same-lead:], "")
		}
		return human.Clip(text, longestText)
	}
	if before == after {
		return Part{Name: name, Change: Changed}
	}
	return Part{Name: name, Change: Changed, Before: excerpt(before), After: excerpt(after)}
}

type changeKey struct {
	kind, name, key, change, before, after string
	state                                  mark
}

// add counts a machine for a change. state marks what the machine has now, or is 0 if the thing is gone.
func (c *comparer) add(m *machine, next Change, state mark) {
	m.isChanged, m.changes = true, append(m.changes, next)
	key := changeKey{next.Kind, next.Name, next.Key, next.Change, next.Before, next.After, state}
	if next.Kind != Server && next.Kind != Package {
		// Each user has their own text in such a file, so all their changes share one row.
		key.name, key.state = "", 0
	}
	row := c.changes[key]
	if row == nil {
		if !c.hasRoom(next.Kind + " " + next.Change) {
			return
		}
		for _, text := range []*string{&next.Name, &next.Key, &next.Before, &next.After, &next.Reason} {
			*text = human.Clip(*text, longestText)
		}
		next.MoreParts, next.last = max(0, len(next.Parts)-mostParts), -1
		next.Parts = slices.Clone(next.Parts[:len(next.Parts)-next.MoreParts])
		row, c.changes[key] = &next, &next
	}
	if row.last != m.serial {
		row.last = m.serial
		row.Reach(m.place)
	}
	switch {
	case state == 0 || slices.Contains(row.states, state):
	case c.wasInFleet(state):
		row.Novelty = cmp.Or(row.Novelty, checkup.HasSpread)
	case len(row.states) < checkup.MostPlaces:
		row.states = append(row.states, state)
	default:
		row.Novelty = checkup.NewToFleet
	}
}

// addUnknown handles a machine without an old inventory. It lists only what is new to the fleet.
func (c *comparer) addUnknown(m *machine) {
	inventory := m.Inventory
	add := func(next Change, state mark) {
		if !c.wasInFleet(state) {
			c.add(m, next, state)
		}
	}
	for _, server := range inventory.Servers {
		add(addedServer(server), c.serverMark(server))
	}
	for key, versions := range inOrder(packagesOf(inventory.Servers)) {
		if !c.wasInFleet(c.packageMark(key, "")) {
			add(key.change(Added, nil, versions), c.packageMark(key, ""))
			continue
		}
		for _, version := range versions {
			add(key.change(Version, nil, []string{version}), c.packageMark(key, "@"+version))
		}
	}
	for _, artifact := range inventory.Artifacts {
		add(artifactChange(artifact, Added), c.artifactMark(artifact))
	}
}

// sumChanges must run last, because only then is all that the fleet had known.
func (c *comparer) sumChanges() {
	rows := slices.Collect(maps.Values(c.changes))
	for _, row := range rows {
		if slices.ContainsFunc(row.states, func(state mark) bool { return !c.wasInFleet(state) }) {
			row.Novelty = checkup.NewToFleet
		} else if row.states != nil {
			row.Novelty = cmp.Or(row.Novelty, checkup.HasSpread)
		}
	}
	slices.SortFunc(rows, ByWeight)
	for _, row := range rows {
		switch row.Kind {
		case Server:
			c.Servers = append(c.Servers, row)
		case Package:
			c.Packages = append(c.Packages, row)
		default:
			c.Artifacts = append(c.Artifacts, row)
		}
	}
}

// ByWeight puts first what is new to the fleet, then what runs something else, and then what most machines have.
func ByWeight(a, b *Change) int {
	return cmp.Or(
		noveltyRank(a.Novelty)-noveltyRank(b.Novelty), slices.Index(byWeight, a.Change)-slices.Index(byWeight, b.Change), b.Count-a.Count,
		slices.Index([]string{Package, Server}, b.Kind)-slices.Index([]string{Package, Server}, a.Kind),
		slices.Compare([]string{a.Name, a.Key, a.Before, a.After, a.Where[0]}, []string{b.Name, b.Key, b.Before, b.After, b.Where[0]}))
}

func noveltyRank(novelty checkup.Novelty) int {
	return slices.Index([]checkup.Novelty{checkup.NewToFleet, checkup.HasSpread, checkup.WasKnown, ""}, novelty)
}
