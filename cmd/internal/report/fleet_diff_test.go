package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleetdiff"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestABusyDayOfAFleetFitsOneScreenAndHidesNoHeading(t *testing.T) {
	long, diff := strings.Repeat("long ", 100), &fleetdiff.Diff{}
	spread := checkup.Spread{Count: 5000, Where: []string{long, long, long}}
	diff.Machines.New, diff.Machines.Silent, diff.Machines.UnreadableBefore = spread, spread, spread
	check := &engine.Check{Check: sdk.Check{ID: "X1", Severity: sdk.High}}
	for i := range 300 {
		spread.Novelty = []checkup.Novelty{checkup.NewToFleet, checkup.HasSpread}[i%2]
		change := []string{fleetdiff.Added, fleetdiff.Version, fleetdiff.NotMeasured, fleetdiff.Measured, fleetdiff.Removed}[i%5]
		diff.Servers = append(diff.Servers, &fleetdiff.Change{
			Kind: fleetdiff.Server, Name: fmt.Sprint(i, long), Key: long, Change: change, Spread: spread,
		})
		diff.Findings = append(diff.Findings, checkup.Finding{
			Finding: sdk.Finding{Check: "X1", Severity: sdk.High, Server: long, Summary: long},
			By:      check, New: new(i%2 == 0), Spread: new(spread),
		})
	}
	text := fleetDiffScreen(diff, Style{}, screenRows)
	if rows := strings.Count(text, "\n"); rows > screenRows {
		t.Errorf("%d rows:\n%s", rows, text)
	}
	wanted := []string{"New findings  150 high", "HIGH X1", "New to the fleet  30", "Changed  60", "On more machines  30", "Removed:"}
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}
