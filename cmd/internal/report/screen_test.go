package report

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// setups makes results up.
type setups struct {
	*rand.Rand
	policy  *checkup.Policy
	options *checkup.Options
	pricing cost.Pricing
}

func newSetups(t *testing.T) setups {
	t.Helper()
	s, out := setups{Rand: rand.New(rand.NewPCG(40, 80)), options: &checkup.Options{}}, console.New()
	s.policy = checkup.OpenAlone(s.options, out)
	s.policy.Engine = &engine.Engine{}
	var err error
	if s.pricing, err = (&cost.Choice{Turns: 10}).Load(t.Context(), out); err != nil {
		t.Fatal(err)
	}
	return s
}

// count is as often none or few as it is many.
func (s setups) count(most int) int { return s.IntN(1 + []int{0, min(3, most), most, most}[s.IntN(4)]) }

func (s setups) text(words int) string {
	pieces := []string{
		"notes", "a ", "of the ", "数据库服务器", "👩‍👩‍👧", "é", "\x1b[2J", "\n", "::", "##[", "\u202e", "/very/long/path/to/a/file",
	}
	text := "x"
	for range s.count(words) {
		text += pieces[s.IntN(len(pieces))]
	}
	return text
}

func (s setups) next(checks int) (r *checkup.Result, actions []advice.Action) {
	r = &checkup.Result{Policy: s.policy, Inventory: &sdk.Inventory{}, Pricing: s.pricing}
	for i := range 1 + s.count(400) {
		server := sdk.Server{Name: fmt.Sprint(s.text(30), i), Status: sdk.StatusOK, Tokens: &sdk.Tokens{Anthropic: s.count(90_000)}}
		server.Tools, server.Config.File = []sdk.Tool{{Name: s.text(20), Tokens: *server.Tokens}}, s.text(30)
		if s.IntN(8) == 0 {
			server.Status, server.Error, server.Tokens, server.Tools = sdk.StatusFailed, s.text(80), nil, nil
		}
		r.Inventory.Servers = append(r.Inventory.Servers, server)
	}
	for _, id := range discover.ClientIDs()[:s.count(len(discover.ClientIDs()))] {
		client := loading.Client{ID: id, TotalEveryTurn: s.count(2_000_000), Load: &loading.Load{Rule: "sends every tool"}}
		r.Clients = append(r.Clients, client)
	}
	for range s.count(30) {
		r.Inventory.Artifacts = append(r.Inventory.Artifacts, sdk.Artifact{Kind: sdk.KindSkill, Name: s.text(20)})
		r.Skipped = append(r.Skipped, discover.Skipped{Name: s.text(20), Reason: s.text(20)})
	}
	for range s.count(s.count(30)) {
		r.Inventory.ConfigErrors = append(r.Inventory.ConfigErrors, sdk.ConfigError{Error: s.text(60)})
	}
	for range s.count(s.count(50)) {
		r.Drift = append(r.Drift, baseline.Drift{Summary: s.text(30), Diff: s.text(60)})
	}
	for i := range checks {
		severity := []sdk.Severity{sdk.High, sdk.Medium, sdk.Low}[s.IntN(3)]
		check := &engine.Check{Check: sdk.Check{ID: fmt.Sprintf("ACME%02d", i), Title: s.text(40), Severity: severity, Remedy: s.text(60)}}
		outcome := engine.Outcome{Check: *check, Status: engine.Ran}
		if s.IntN(40) == 0 {
			outcome.Status, outcome.Reason = engine.Failed, s.text(60)
		}
		r.Outcomes = append(r.Outcomes, outcome)
		for range 1 + s.count(s.count(150)) {
			r.Findings = append(r.Findings, checkup.Finding{By: check, Finding: sdk.Finding{
				Check: check.ID, Severity: severity, Server: r.Inventory.Servers[s.IntN(len(r.Inventory.Servers))].Name, Tool: s.text(9),
				Summary: s.text(50), Evidence: s.text(50), Fingerprint: fmt.Sprint(len(r.Findings)),
			}})
		}
	}
	r.Findings = worstFirst(r.Findings)
	for i := range s.count(40) {
		actions = append(actions, advice.Action{
			Summary: s.text(70), How: s.text(70), Automatic: s.IntN(2) == 0, Clears: []string{fmt.Sprint(i)},
			Client: discover.ClientIDs()[s.IntN(4)], SavesEveryTurn: s.count(900_000),
		})
	}
	s.options.Gates = []settings.Gates{{}, {Severity: sdk.Medium}, {FailOver: new(100)}}[s.IntN(3)]
	r.ApplyGates()
	return r, actions
}

func TestTheFirstScreenFitsAndHidesNoHighFinding(t *testing.T) {
	s := newSetups(t)
	for round := range 60 {
		// No screen holds the ids of many hundreds of high checks.
		checks, isBeyondAnyScreen := s.count(120), round%30 == 0
		if isBeyondAnyScreen {
			checks = 1500
		}
		r, actions := s.next(checks)
		rows := screenRows - s.count(noticeRows)
		text := ansi.Strip(firstScreen(r, actions, Style{Color: round%2 == 0}, rows, true))
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if len(lines) > rows || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) > Width }) {
			t.Fatalf("round %d does not fit %d rows:\n%s", round, rows, text)
		}
		want := []string{`(?m)^Verdict  ` + r.Verdict.String(), `Add --verbose`}
		if slices.ContainsFunc(actions, func(action advice.Action) bool { return action.Automatic }) {
			want = append(want, advice.ApplyCommand)
		}
		if gapsOf(r) != nil {
			want = append(want, `(?m)^Not checked\n  \S`)
		}
		if isBeyondAnyScreen {
			want = append(want, `ACME\S+ and \d+ more`)
		} else {
			for _, outcome := range r.Outcomes {
				if outcome.Severity == sdk.High {
					want = append(want, `(?s)\nFindings .* `+outcome.ID+`\b`)
				}
			}
			for _, client := range r.Clients {
				want = append(want, ` `+client.ID+` +[\d,]+ [^|\n]*\$`)
			}
		}
		for _, pattern := range want {
			if !regexp.MustCompile(pattern).MatchString(text) {
				t.Fatalf("round %d lacks %s:\n%s", round, pattern, text)
			}
		}
	}
}

func TestTheVerdictIsNoAllClearWhileAnythingIsUnchecked(t *testing.T) {
	for want, spoil := range map[string]func(*checkup.Result){
		"no findings": func(*checkup.Result) {},
		"not all was checked; 1 server not measured": func(r *checkup.Result) { r.Inventory.Servers[0].Status = sdk.StatusFailed },
		"not all was checked; 1 config not read":     func(r *checkup.Result) { r.Inventory.ConfigErrors = []sdk.ConfigError{{}} },
		"not all was checked; 1 check failed":        func(r *checkup.Result) { r.Outcomes = []engine.Outcome{{Status: engine.Failed}} },
	} {
		r := &checkup.Result{Policy: newSetups(t).policy, Inventory: &sdk.Inventory{Servers: []sdk.Server{{Status: sdk.StatusOK}}}}
		spoil(r)
		if got := verdictOf(r); got.Text != want || (got.Tone == formats.Good) != (want == "no findings") {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestTheOpeningCountsEveryAutomaticActionAndAddsNoClientsUp(t *testing.T) {
	check := &engine.Check{Check: sdk.Check{ID: "ACME01", Title: "Wrong", Severity: sdk.High}}
	r := &checkup.Result{Policy: newSetups(t).policy, Inventory: &sdk.Inventory{Servers: []sdk.Server{{Name: "notes"}}}}
	r.Findings = []checkup.Finding{{By: check, Finding: sdk.Finding{Check: check.ID, Severity: sdk.High, Fingerprint: "a"}}}
	actions := []advice.Action{
		{Summary: "Mend notes", Clears: []string{"a", "unreported"}, How: "Edit /home/me/private.", SavesEveryTurn: 7},
	}
	for i := range 7 {
		client := []string{"codex", "cursor"}[i%2]
		actions = append(actions, advice.Action{Summary: "Hide", Automatic: true, Client: client, SavesEveryTurn: 1000})
	}
	text := strings.Join(strings.Fields(firstScreen(r, actions, Style{}, screenRows, false)), " ")
	for _, want := range []string{
		"1 manual Mend notes. Clears ACME01. → Edit /home/me/private. 2 auto Hide.", "5 auto Hide. Findings",
		"7 automatic actions, saving 4,000 tokens a turn in codex and 3,000 in cursor.", "3 more actions",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in: %s", want, text)
		}
	}
	for _, format := range formats.Formats[:2] {
		content, err := format.Write(scanDocument(r, actions).Shared(true))
		if err != nil || !strings.Contains(string(content), "Mend notes") || strings.Contains(string(content), "/home/me") {
			t.Errorf("%s must have the order, and not how to follow it: %v\n%s", format.Name, err, content)
		}
	}
}

func TestAManualStepIsExplainedOrSaysWhere(t *testing.T) {
	r := &checkup.Result{Policy: newSetups(t).policy, Inventory: &sdk.Inventory{}}
	actions := slices.Repeat([]advice.Action{{Summary: "Do it.", How: strings.Repeat("Like this. ", 15)}}, 5)
	for rows, want := range map[int]string{screenRows: "--verbose for everything", 13: "--verbose for how to do 1, 2, 3, 4 and 5"} {
		if text := firstScreen(r, actions, Style{}, rows, false); !strings.Contains(text, want) {
			t.Errorf("%d rows lack %q:\n%s", rows, want, text)
		}
	}
}
