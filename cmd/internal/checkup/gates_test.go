package checkup_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func openPolicy(t *testing.T, options *checkup.Options) *checkup.Policy {
	t.Helper()
	options.NeverAsks = true
	policy, err := checkup.Open(t.Context(), options, console.New())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(policy.Close)
	return policy
}

func measured(name string, tokens int) sdk.Server {
	return sdk.Server{Name: name, Status: sdk.StatusOK, Tokens: &sdk.Tokens{Anthropic: tokens}}
}

func failed(name string) sdk.Server {
	return sdk.Server{Name: name, Status: sdk.StatusFailed, Error: "it exited"}
}

func found(severity sdk.Severity) checkup.Finding {
	return checkup.Finding{Finding: sdk.Finding{Check: "X01", Severity: severity, Server: "a"}, By: &engine.Check{}}
}

func exitCode(verdict checkup.Verdict) checkup.Code {
	if len(verdict.Failures) == 0 {
		return 0
	}
	return verdict.Failures[0].Code
}

type gateCase struct {
	name  string
	flags settings.Gates
	// locker is the text of a file that is named by --settings.
	locker string

	servers   []sdk.Server
	findings  []checkup.Finding
	inventory sdk.Inventory
	outcomes  []engine.Outcome
	noConnect bool
	fault     error

	code    checkup.Code
	verdict string
}

func runGates(t *testing.T, cases []gateCase) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			hometest.Enter(t)
			options := &checkup.Options{Gates: c.flags, SettingsFiles: []string{hometest.Write(t, "org.toml", c.locker)}}
			c.inventory.Servers = c.servers
			result := checkup.Result{
				Policy: openPolicy(t, options), Inventory: &c.inventory,
				Findings: c.findings, Outcomes: c.outcomes, NoConnect: c.noConnect, Fault: c.fault,
			}
			result.ApplyGates()
			if got := result.Verdict; exitCode(got) != c.code || got.String() != c.verdict {
				t.Errorf("got %d %q because of %q, want %d %q", exitCode(got), got, got.Reasons(), c.code, c.verdict)
			}
		})
	}
}

var (
	two     = []sdk.Server{measured("a", 60), measured("b", 40)}
	oneDown = []sdk.Server{measured("a", 60), failed("down-1")}
	oneHigh = []checkup.Finding{found(sdk.High)}

	onHigh        = settings.Gates{Severity: sdk.High}
	onNew         = settings.Gates{OnNew: new(true)}
	onUnreachable = settings.Gates{OnUnreachable: new(true)}
	roomyBudget   = settings.Gates{FailOverTotal: new(1000)}
)

func TestABudgetFailsOnlyAboveItsLimit(t *testing.T) {
	runGates(t, []gateCase{
		{name: "a server at the limit", servers: two, flags: settings.Gates{FailOver: new(60)}, verdict: "pass"},
		{name: "a server above it", servers: two, flags: settings.Gates{FailOver: new(59)}, code: 1, verdict: "fail"},
		{name: "all at the limit", servers: two, flags: settings.Gates{FailOverTotal: new(100)}, verdict: "pass"},
		{name: "all above it", servers: two, flags: settings.Gates{FailOverTotal: new(99)}, code: 1, verdict: "fail"},
		{name: "zero is a limit", servers: two, flags: settings.Gates{FailOver: new(0)}, code: 1, verdict: "fail"},
		{name: "no server at all", flags: roomyBudget, verdict: "pass"},
		{name: "a held budget", servers: two, flags: roomyBudget, locker: "gates.fail_over_total = 99", code: 1, verdict: "fail"},
	})
}

func TestWhichFindingsFailAGate(t *testing.T) {
	medium, low, reported, known := found(sdk.Medium), found(sdk.Low), found(sdk.High), found(sdk.High)
	reported.ReportOnly, known.New = true, new(false)
	cases := []gateCase{
		{name: "no gate", findings: oneHigh},
		{name: "at the level", flags: onHigh, findings: oneHigh, code: 2, verdict: "fail"},
		{name: "above the level", flags: settings.Gates{Severity: sdk.Medium}, findings: oneHigh, code: 2, verdict: "fail"},
		{name: "below the level", flags: onHigh, findings: []checkup.Finding{medium}, verdict: "pass"},
		{name: "under a budget alone", flags: roomyBudget, findings: oneHigh, verdict: "pass"},
		{name: "report only", flags: onHigh, findings: []checkup.Finding{reported}, verdict: "pass"},
		{name: "new without a baseline", flags: onNew, findings: []checkup.Finding{low}, code: 2, verdict: "fail"},
		{name: "known", flags: onNew, findings: []checkup.Finding{known}, verdict: "pass"},
		{name: "known, with no --fail-on-new", flags: onHigh, findings: []checkup.Finding{known}, code: 2, verdict: "fail"},
		{
			name: "known, of a locked check", flags: onNew, locker: "checks.X01.locked = true",
			findings: []checkup.Finding{known}, code: 2, verdict: "fail",
		},
		{
			name: "a held level", flags: onHigh, locker: `gates.fail_on_severity = "low"`,
			findings: []checkup.Finding{low}, code: 2, verdict: "fail",
		},
	}
	for i := range cases {
		cases[i].servers = two
	}
	runGates(t, cases)
}

func TestUnknownNeverPasses(t *testing.T) {
	allowing := settings.Gates{Severity: sdk.High, AllowUnmeasured: []string{"down-*"}}
	broken := sdk.Inventory{ConfigErrors: []sdk.ConfigError{{Error: "mcp.json: invalid JSON"}}}
	unread := sdk.Inventory{Artifacts: []sdk.Artifact{{Name: "down-skill", Problems: []sdk.Problem{{Unchecked: true}}}}}
	notRun := func(pack string, needs ...string) []engine.Outcome {
		return []engine.Outcome{{Check: engine.Check{Check: sdk.Check{ID: "X01", Needs: needs}, Pack: pack}, Status: engine.NotRun}}
	}
	runGates(t, []gateCase{
		{name: "one server down, no gate", servers: oneDown},
		{name: "all down, no gate", servers: oneDown[1:], code: 3, verdict: "unknown"},
		{name: "one down, under a budget", servers: oneDown, flags: roomyBudget, code: 3, verdict: "unknown"},
		{name: "one down, under a level", servers: oneDown, flags: onHigh, code: 3, verdict: "unknown"},
		{name: "one down, and allowed", servers: oneDown, flags: allowing, verdict: "pass"},
		{name: "another one allowed", servers: append(two[:1:1], failed("c")), flags: allowing, code: 3, verdict: "unknown"},
		{
			name: "allowed by a flag, under a held gate", servers: oneDown, flags: allowing, locker: `gates.fail_on_severity = "high"`,
			code: 3, verdict: "unknown",
		},
		{name: "not to be started", servers: oneDown, flags: onHigh, noConnect: true, verdict: "pass"},
		{name: "a broken config, no gate", servers: two, inventory: broken},
		{name: "a broken config", servers: two, inventory: broken, flags: onHigh, code: 4, verdict: "unknown"},
		{name: "a broken config, only reach", servers: two, inventory: broken, flags: onUnreachable, code: 3, verdict: "unknown"},
		{name: "an unread artifact", inventory: unread, flags: onHigh, code: 4, verdict: "unknown"},
		{name: "an unread artifact, allowed", inventory: unread, flags: allowing, verdict: "pass"},
		{name: "a pack's check lacks a fact", outcomes: notRun("acme", sdk.FactProbe), flags: onHigh, code: 4, verdict: "unknown"},
		{name: "the same, under a budget", outcomes: notRun("acme", sdk.FactProbe), flags: roomyBudget, verdict: "pass"},
		{name: "a built-in one does", outcomes: notRun(engine.BuiltInPack, sdk.FactProbe), flags: onHigh, verdict: "pass"},
		{
			name: "a locked one does", outcomes: notRun(engine.BuiltInPack, sdk.FactProbe), flags: onHigh,
			locker: "checks.X01.locked = true", code: 4, verdict: "unknown",
		},
		{name: "a check of calls", outcomes: notRun("acme", sdk.FactCall), flags: onHigh, verdict: "pass"},
		{name: "a check has failed, no gate", servers: two, fault: errors.New("X01 failed"), code: 4, verdict: "unknown"},
	})
}

func TestTheFirstRowOfTheExitCodesWins(t *testing.T) {
	all := settings.Gates{OnUnreachable: new(true), FailOver: new(1), Severity: sdk.High}
	cases := []gateCase{
		{name: "a fault first", flags: all, fault: errors.New("X01 failed"), code: 4},
		{name: "then --fail-on-unreachable", flags: all, code: 3},
		{name: "then a budget", flags: settings.Gates{FailOver: new(1), Severity: sdk.High}, code: 1},
		{name: "then a finding, before a server that is down", flags: onHigh, code: 2},
	}
	for i := range cases {
		cases[i].servers, cases[i].findings, cases[i].verdict = oneDown, oneHigh, "fail"
	}
	runGates(t, cases)
}

func TestTheVerdictOfAFleet(t *testing.T) {
	hometest.Enter(t)
	judge := func(flags settings.Gates, fill func(gates *checkup.FleetGates, add func(...sdk.Server))) checkup.Verdict {
		policy := openPolicy(t, &checkup.Options{Gates: flags})
		gates, count := policy.FleetGates(), 0
		fill(gates, func(servers ...sdk.Server) {
			count++
			gates.Apply(fmt.Sprint(count, ".json"), &checkup.Result{Policy: policy, Inventory: &sdk.Inventory{Servers: servers}})
		})
		return gates.Verdict()
	}
	allDown := func(_ *checkup.FleetGates, add func(...sdk.Server)) { add(failed("a")) }
	silent := func(gates *checkup.FleetGates, _ func(...sdk.Server)) { gates.Silent("old.json") }
	manyOverThenUnreadable := func(gates *checkup.FleetGates, add func(...sdk.Server)) {
		for range 50 {
			add(measured("a", 1001))
		}
		gates.Unreadable(errors.New("last.json: this is not an inventory"))
	}
	twoWithin := func(_ *checkup.FleetGates, add func(...sdk.Server)) {
		add(measured("a", 600))
		add(measured("a", 600))
	}
	for name, c := range map[string]struct {
		got  checkup.Verdict
		want checkup.Code
	}{
		"one laptop is down, no gate":          {judge(settings.Gates{}, allDown), 0},
		"one laptop is down":                   {judge(onHigh, allDown), 3},
		"a machine is silent":                  {judge(onHigh, silent), 0},
		"silent, under --fail-on-unreachable":  {judge(onUnreachable, silent), 3},
		"each is held to the budget by itself": {judge(roomyBudget, twoWithin), 0},
		"many failures hide no worse one":      {judge(roomyBudget, manyOverThenUnreadable), 4},
	} {
		if exitCode(c.got) != c.want || len(c.got.Failures) > 25 {
			t.Errorf("%s: got %d because of %q, want %d", name, exitCode(c.got), c.got.Reasons(), c.want)
		}
	}
}
