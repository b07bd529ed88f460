package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const exitCodeHelp = `Exit codes: 0 passed, 1 over a budget, 2 findings at --fail-on-severity,
3 no server could be reached, 4 the checkup itself failed.`

// gateFlags turn a report into an exit code.
type gateFlags struct {
	serverBudget, totalBudget *int
	severity                  sdk.Severity
	onlyNew, everyServer      bool
}

func (g *gateFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.Var(wholeNumber(0, "", func(n int) { g.serverBudget = &n }), "fail-over", "exit 1 if any one server has more than N tokens")
	flags.Var(wholeNumber(0, "", func(n int) { g.totalBudget = &n }), "fail-over-total", "exit 1 if all together have more than N tokens")
	g.addSeverity(command)
	flags.BoolVar(&g.onlyNew, "fail-on-new", false, "exit 2 only on findings that the baseline lacks")
	flags.BoolVar(&g.everyServer, "fail-on-unreachable", false, "exit 3 if any server or config cannot be read")
	group(command, "Gates")
}

func (g *gateFlags) addSeverity(command *cobra.Command) {
	addChoice(command, "fail-on-severity", "LEVEL", "exit 2 on a finding at or above this level", []string{"low", "medium", "high"},
		func(level string) { g.severity = sdk.Severity(level) })
}

type gateFailure struct {
	code    exitCode
	message string
}

// verdictOf says which gates have failed, and returns the exit code of the first, or nil.
func verdictOf(console *console, failures []gateFailure) error {
	for _, failure := range failures {
		console.notice("%s", failure.message)
	}
	if len(failures) == 0 {
		return nil
	}
	return failures[0].code
}

func (g *gateFlags) failures(result *report.Report) (failures []gateFailure) {
	fail := func(code exitCode, format string, args ...any) {
		failures = append(failures, gateFailure{code, fmt.Sprintf(format, args...)})
	}
	if err := lockedButNotRun(result); err != nil && (g.severity != "" || g.onlyNew) {
		fail(exitFailure, "%v", err)
	}
	switch servers, unmeasured := len(result.Inventory.Servers), result.Unmeasured(); {
	case result.NoConnect: // nothing was meant to be reached
	case servers > 0 && unmeasured == servers:
		fail(exitUnreachable, "no server could be reached")
	case g.everyServer && unmeasured > 0:
		fail(exitUnreachable, "unreachable: %d of %d servers could not be measured", unmeasured, servers)
	case g.everyServer && len(result.ConfigErrors) > 0:
		fail(exitUnreachable, "unreachable: a config could not be read, so its servers were not measured")
	}
	total := 0
	for _, server := range result.Served() {
		if server.Tokens == nil {
			continue
		}
		tokens := report.HeadlineTokens(server)
		if total += tokens; g.serverBudget != nil && tokens > *g.serverBudget {
			fail(exitOverBudget, "budget exceeded: server '%s' is %s tokens (limit %s)", server.Name, human.Number(tokens), human.Number(*g.serverBudget))
		}
	}
	if g.totalBudget != nil && total > *g.totalBudget {
		fail(exitOverBudget, "budget exceeded: total %s tokens (limit %s)", human.Number(total), human.Number(*g.totalBudget))
	}
	if count := g.gatingFindings(result); count > 0 {
		fail(exitFindings, "hygiene gate: %d %sfinding(s) at or above severity %s", count, map[bool]string{true: "new "}[g.onlyNew], cmp.Or(g.severity, sdk.Low))
	}
	return failures
}

func (g *gateFlags) gatingFindings(result *report.Report) (count int) {
	if g.severity == "" && !g.onlyNew {
		return 0
	}
	for _, finding := range result.Findings {
		// A project writes its own baseline, which therefore cannot excuse a locked check.
		excused := g.onlyNew && result.Known[finding.Fingerprint] && !result.Settings.IsLocked(finding.Check)
		if finding.Severity.Rank() >= g.severity.Rank() && !result.ReportOnly[finding.Check] && !excused {
			count++
		}
	}
	return count
}

func lockedButNotRun(result *report.Report) error {
	for _, outcome := range result.Outcomes {
		if outcome.Status == engine.NotRun && !outcome.JudgesCalls() && result.Settings.IsLocked(outcome.ID) {
			return fmt.Errorf("the locked check %s could not run: %s", outcome.ID, outcome.Reason)
		}
	}
	return nil
}
