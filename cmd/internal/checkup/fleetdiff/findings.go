package fleetdiff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// findingKey identifies a finding across days.
// With the fingerprint alone, a known finding would excuse another text in the same place, or another server of the same name.
// The wording is left out, because the numbers in it change.
type findingKey struct{ fingerprint, source, evidence string }

func findingKeys(inventory *sdk.Inventory) func(checkup.Finding) findingKey {
	configs := map[string]*sdk.Config{}
	for i, server := range inventory.Servers {
		configs[server.Name] = &inventory.Servers[i].Config
	}
	sources := map[string]string{}
	return func(finding checkup.Finding) findingKey {
		if _, isKnown := sources[finding.Server]; !isKnown && configs[finding.Server] != nil {
			sources[finding.Server] = sourceOf(*configs[finding.Server])
		}
		if finding.Evidence == finding.File {
			finding.Evidence = "" // a path is no text
		}
		return findingKey{finding.Fingerprint, sources[finding.Server], withoutHome(finding.Evidence)}
	}
}

func (c *comparer) findingMark(key findingKey) mark {
	return c.markOf(key.fingerprint, key.source, key.evidence)
}

type findingState int

const (
	isNew findingState = iota
	failsThoughKnown
	isResolved
)

type findingRow struct {
	findingKey
	state findingState
}

// compareFindings compares a machine's findings, and applies the gates.
// No finding counts as resolved if less of the machine can be seen than before.
func (c *comparer) compareFindings(was, now *machine, isSeenWhole bool) {
	known, keysNow := map[findingKey]bool{}, findingKeys(now.Inventory)
	if was != nil {
		keys := findingKeys(was.Inventory)
		for _, finding := range was.Findings {
			known[keys(finding)] = true
		}
	}
	for i, finding := range now.Findings {
		now.Findings[i].New = new(!known[keysNow(finding)] && finding.CanBeNew())
	}
	c.gates.Apply(now.file, now.Result)
	for _, finding := range now.Findings {
		if finding.IsNew() {
			c.addFinding(now, now.Inventory, finding, findingRow{keysNow(finding), isNew})
		} else if finding.FailsGate {
			c.addFinding(now, now.Inventory, finding, findingRow{keysNow(finding), failsThoughKnown})
		}
	}
	if was != nil && was != now && isSeenWhole {
		c.addResolved(was, now)
	}
}

func (c *comparer) addResolved(was, now *machine) {
	hasRun, isStillThere, keys := map[string]bool{}, map[string]bool{}, findingKeys(was.Inventory)
	for _, outcome := range now.Outcomes {
		hasRun[outcome.ID] = outcome.Status == engine.Ran
	}
	for _, finding := range slices.Concat(now.Findings, now.Waived) {
		isStillThere[finding.Fingerprint] = true
	}
	for _, finding := range was.Findings {
		if hasRun[finding.Check] && !isStillThere[finding.Fingerprint] && finding.CanBeNew() {
			finding.New = nil
			now.resolved = append(now.resolved, finding)
			c.addFinding(now, was.Inventory, finding, findingRow{keys(finding), isResolved})
		}
	}
}

// addFinding keeps the wording of the first machine.
func (c *comparer) addFinding(m *machine, inventory *sdk.Inventory, finding checkup.Finding, key findingRow) {
	m.isChanged = m.isChanged || key.state != failsThoughKnown
	row := c.findings[key]
	if row == nil {
		if !c.hasRoom(fmt.Sprint(finding.Severity, key.state)) {
			return
		}
		finding.By = new(*finding.By) // it would keep all outcomes of its machine alive
		finding.File, finding.Line, finding.Spread = "", 0, &checkup.Spread{FirstFile: m.file}
		if key.evidence == "" {
			finding.Evidence = ""
		}
		if i := slices.IndexFunc(inventory.Servers, func(server sdk.Server) bool { return server.Name == finding.Server }); i >= 0 {
			config := inventory.Servers[i].Config
			finding.Package, finding.Host = portable(config, config.Package), config.Host
			if finding.Package+finding.Host == "" {
				finding.Command = key.source
			}
		}
		row, c.findings[key] = &finding, &finding
	}
	row.FailsGate = row.FailsGate || finding.FailsGate
	row.Reach(m.place)
}

func (c *comparer) sumFindings() {
	for key, finding := range c.findings {
		switch {
		case key.state == isResolved:
			c.Resolved = append(c.Resolved, *finding)
			continue
		case key.state == failsThoughKnown:
			finding.Novelty = checkup.WasKnown
		case c.wasInFleet(c.findingMark(key.findingKey)):
			finding.Novelty = checkup.HasSpread
		default:
			finding.Novelty = checkup.NewToFleet
		}
		c.Findings = append(c.Findings, *finding)
	}
	worstFirst := func(a, b checkup.Finding) int {
		texts := func(f checkup.Finding) []string {
			return []string{f.Check, f.Subject(), f.Fingerprint, f.FirstFile, f.Evidence}
		}
		byNovelty := noveltyRank(a.Novelty) - noveltyRank(b.Novelty)
		if order := cmp.Or(b.Severity.Rank()-a.Severity.Rank(), byNovelty, b.Count-a.Count); order != 0 {
			return order
		}
		return slices.Compare(texts(a), texts(b))
	}
	slices.SortFunc(c.Findings, worstFirst)
	slices.SortFunc(c.Resolved, worstFirst)
}
