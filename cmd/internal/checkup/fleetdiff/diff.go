// Package fleetdiff says what has changed between two days' inventories of a fleet.
// It holds the inventories of only one machine in memory at a time.
package fleetdiff

import (
	"bytes"
	"context"
	"hash/maphash"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// mostRows bounds each kind of change and each severity by itself, so that a flood of one hides no other.
const mostRows = 2000

// Diff is the result of comparing two fleets.
type Diff struct {
	// Result has the verdict and the outcomes of the new side. Its findings are those that are new on a machine, or fail a gate.
	checkup.Result
	Machines                     Machines
	Servers, Packages, Artifacts []*Change
	// Resolved are the findings that were sought again, and not found.
	Resolved []checkup.Finding
	// Unlisted counts the changes and findings that did not fit in the rows.
	Unlisted int
}

// Machines says what became of each machine.
type Machines struct {
	Before   int `json:"before"`
	After    int `json:"after"`
	Compared int `json:"compared"`
	// Changed is the subset of the compared machines that have a change.
	Changed checkup.Spread `json:"changed"`
	New     checkup.Spread `json:"new"`
	Silent  checkup.Spread `json:"stopped_reporting"`
	// Ambiguous counts the new machines whose labels do not show which old machine they are.
	Ambiguous int `json:"ambiguous"`
	// These hold errors in place of names.
	UnreadableBefore checkup.Spread `json:"unreadable_before"`
	UnreadableAfter  checkup.Spread `json:"unreadable_after"`
}

// mark is a short hash of something that a machine can have. It only serves to show what is new to the fleet, and no gate depends on it.
type mark uint64

type comparer struct {
	Diff
	before, after Side
	visit         func(Visit)
	gates         *checkup.FleetGates
	outcomes      checkup.FleetOutcomes
	// pastless lists the new files that have no readable old file.
	pastless []int

	seed maphash.Seed
	// had holds the marks of all that the old side has.
	had      map[mark]struct{}
	changes  map[changeKey]*Change
	findings map[findingRow]*checkup.Finding
	rows     map[string]int
}

// machine is one inventory, judged.
type machine struct {
	*checkup.Result
	file, place string
	// tellsHosts is false for an inventory of an earlier release, whose hosts lack those in the values of variables.
	tellsHosts bool
	// serial identifies the machine. isChanged is set once it has a change.
	serial    int
	isChanged bool
	changes   []Change
	resolved  []checkup.Finding
}

// Compare judges both sides by one policy, and applies the gates to the new side.
func Compare(ctx context.Context, policy *checkup.Policy, before, after Side, visit func(Visit)) (*Diff, error) {
	c := &comparer{
		before: before, after: after, visit: visit, gates: policy.FleetGates(), seed: maphash.MakeSeed(), had: map[mark]struct{}{},
		changes: map[changeKey]*Change{}, findings: map[findingRow]*checkup.Finding{}, rows: map[string]int{},
	}
	pairs := pair(ctx, before, after)
	c.Policy, c.Inventory = policy, &sdk.Inventory{}
	none := checkup.Spread{Where: []string{}}
	c.Machines = Machines{
		Before: len(before.Files), After: len(after.Files), Ambiguous: pairs.ambiguous,
		Changed: none, New: none, Silent: none, UnreadableBefore: none, UnreadableAfter: none,
	}
	for i, old := range pairs.oldOf {
		if old < 0 {
			c.pastless = append(c.pastless, i)
		} else if err := c.addPair(ctx, before.Files[old], i); err != nil {
			return nil, err
		}
	}
	for old, isTaken := range pairs.isTaken {
		if isTaken {
			continue
		}
		if err := c.addSilent(ctx, before.Files[old]); err != nil {
			return nil, err
		}
	}
	// The old side is now known in full, so a new machine gets no row for what the old fleet had already.
	for _, i := range c.pastless {
		now, err := c.judge(ctx, after, read(after.Files[i]), &c.Machines.UnreadableAfter)
		if err != nil {
			return nil, err
		}
		if now == nil {
			continue
		}
		if c.addMachine(nil, now, i); pairs.oldOf[i] < 0 {
			c.Machines.New.Reach(now.place)
		}
	}
	c.Verdict, c.Outcomes = c.gates.Verdict(), c.outcomes.Sum()
	c.sumChanges()
	c.sumFindings()
	return &c.Diff, context.Cause(ctx)
}

// text is a file's JSON, or why it has none.
type text struct {
	file string
	data []byte
	err  error
}

func read(file string) text {
	data, err := textfile.ReadJSON(file)
	return text{file, data, err}
}

// judge returns no machine for a file that is no inventory. Only on the new side does that fail the run.
func (c *comparer) judge(ctx context.Context, side Side, t text, unreadable *checkup.Spread) (*machine, error) {
	var inventory *sdk.Inventory
	if t.err == nil {
		inventory, t.err = fleet.Parse(t.file, t.data)
	}
	if t.err != nil {
		if unreadable.Reach(t.err.Error()); unreadable == &c.Machines.UnreadableAfter {
			c.gates.Unreadable(t.err)
		}
		c.visit(Visit{File: t.file, Unreadable: t.err, IsOld: unreadable == &c.Machines.UnreadableBefore})
		return nil, context.Cause(ctx)
	}
	result, err := c.Judge(ctx, inventory)
	place, tellsHosts := side.placeOf(t.file, inventory.Labels), bytes.Contains(t.data, []byte(`"launcher"`))
	return &machine{Result: result, file: t.file, place: place, tellsHosts: tellsHosts}, err
}

func (c *comparer) addPair(ctx context.Context, oldFile string, i int) error {
	oldText, newText := read(oldFile), read(c.after.Files[i])
	now, err := c.judge(ctx, c.after, newText, &c.Machines.UnreadableAfter)
	// A check sees nothing but the inventory, so the same bytes get the same findings.
	was := now
	if err == nil && (now == nil || !bytes.Equal(oldText.data, newText.data)) {
		was, err = c.judge(ctx, c.before, oldText, &c.Machines.UnreadableBefore)
	}
	if err != nil {
		return err
	}
	if was != nil && now != nil {
		c.Machines.Compared++
	}
	if was != nil {
		c.remember(was)
	}
	if was != nil && now != nil {
		c.addMachine(was, now, i)
	} else if now != nil {
		c.pastless = append(c.pastless, i)
	}
	return nil
}

func (c *comparer) addSilent(ctx context.Context, file string) error {
	was, err := c.judge(ctx, c.before, read(file), &c.Machines.UnreadableBefore)
	if err != nil || was == nil {
		return err
	}
	c.remember(was)
	c.Machines.Silent.Reach(was.place)
	c.gates.Silent(file)
	c.visit(Visit{File: file, Result: was.Result, IsOld: true})
	return nil
}

// addMachine compares a machine with its old inventory. was is nil if there is none.
func (c *comparer) addMachine(was, now *machine, serial int) {
	now.serial = serial
	isSeenWhole := true
	if was == nil {
		c.addUnknown(now)
	} else if was != now {
		seesServers := c.compareServers(was, now)
		c.comparePackages(was, now)
		isSeenWhole = c.compareArtifacts(was, now) && seesServers
	}
	c.compareFindings(was, now, isSeenWhole)
	c.visit(Visit{File: now.file, Result: now.Result, HasPast: was != nil, Changes: now.changes, Resolved: now.resolved})
	if c.outcomes.Add(now.Result); was != nil && now.isChanged {
		c.Machines.Changed.Reach(now.place)
	}
}

func (c *comparer) markOf(parts ...string) mark {
	var hash maphash.Hash
	hash.SetSeed(c.seed)
	for _, part := range parts {
		maphash.WriteComparable(&hash, part)
		maphash.WriteComparable(&hash, len(part))
	}
	return mark(hash.Sum64())
}

func (c *comparer) wasInFleet(m mark) bool {
	_, isKnown := c.had[m]
	return isKnown
}

// remember records the marks of an old machine, so that a change which leads to one of them is not new to the fleet.
func (c *comparer) remember(was *machine) {
	var marks []mark
	for _, server := range was.Inventory.Servers {
		marks = append(marks, c.serverMark(server), c.launchMark(server), c.versionMark(server), c.surfaceMark(server))
	}
	for key, versions := range packagesOf(was.Inventory.Servers) {
		marks = append(marks, c.packageMark(key, ""))
		for _, version := range versions {
			marks = append(marks, c.packageMark(key, "@"+version))
		}
	}
	for _, artifact := range was.Inventory.Artifacts {
		marks = append(marks, c.artifactMark(artifact))
	}
	keys := findingKeys(was.Inventory)
	for _, finding := range slices.Concat(was.Findings, was.Waived) {
		marks = append(marks, c.findingMark(keys(finding)))
	}
	for _, m := range marks {
		c.had[m] = struct{}{}
	}
}

// hasRoom reserves a row of this kind, and reports whether one was left.
func (c *comparer) hasRoom(kind string) bool {
	if c.rows[kind] == mostRows {
		c.Unlisted++
		return false
	}
	c.rows[kind]++
	return true
}
