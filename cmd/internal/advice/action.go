package advice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Action is one thing that would make a setup better.
type Action struct {
	// ID stays the same between runs, as in "hide:codex:github".
	ID string `json:"id"`
	// Summary tells the user what to do, and what that saves.
	Summary string `json:"summary"`
	// Client is "" unless it concerns one client alone.
	Client string `json:"client"`
	// SavesEveryTurn counts the tokens saved in each of the client's requests, after the actions with larger savings are done.
	SavesEveryTurn int `json:"saves_every_turn"`
	// Clears lists the fingerprints of the findings that the action removes. Severity is that of the worst of them.
	Clears   []string     `json:"clears"`
	Severity sdk.Severity `json:"severity,omitempty"`
	// Automatic is true if fix --apply carries the action out. Otherwise, How tells the user what to do.
	Automatic bool   `json:"automatic"`
	How       string `json:"how,omitempty"`

	// changes are the edits that carry the action out. An action that rests on a guess has them too, although it is not automatic.
	changes []means.Change
	// stage orders the edits, and servers names those whose entries they touch.
	stage   int
	servers []string
	// order is set if several checks may ask for this same step.
	order *order
	// suppose is set if the action takes tools from the model. It describes the setup as it would be afterwards.
	suppose func(checkup.Supposed) checkup.Supposed
}

// ApplyCommand carries out the automatic actions.
const ApplyCommand = "mcp-checkup fix --apply"

// CommandFor returns the command that acts on the same servers and sources as the scan that gave the result.
func CommandFor(result *checkup.Result, more ...string) string {
	command := ApplyCommand
	for _, word := range slices.Concat(result.Arguments(), more) {
		if !plainWord().MatchString(word) {
			word = launch.Join([]string{word})
		}
		command += " " + word
	}
	return command
}

var plainWord = lazyregexp.New(`^[\w./:=-]+$`)

// notableSaving is the least saving, in tokens for each turn, that ranks above a medium finding.
const notableSaving = 500

func (a *Action) clear(findings ...checkup.Finding) {
	for _, finding := range findings {
		if a.Clears = append(a.Clears, finding.Fingerprint); finding.Severity.Rank() > a.Severity.Rank() {
			a.Severity = finding.Severity
		}
	}
}

// urgency is lowest for what should be done first.
func (a *Action) urgency() int {
	return slices.Index([]bool{
		a.Severity == sdk.High, a.SavesEveryTurn >= notableSaving, a.Severity == sdk.Medium, a.SavesEveryTurn > 0, true,
	}, true)
}

func bestFirst(a, b *Action) int {
	return cmp.Or(a.urgency()-b.urgency(), byHand(a)-byHand(b), b.SavesEveryTurn-a.SavesEveryTurn, len(b.Clears)-len(a.Clears))
}

// byHand sorts the automatic actions first.
func byHand(action *Action) int {
	if action.Automatic {
		return 0
	}
	return 1
}

// conclude ends the summary with what is saved.
func (a *Action) conclude() {
	if a.SavesEveryTurn > 0 {
		a.Summary += ": " + human.Counted(a.SavesEveryTurn, "token") + " a turn"
	}
	if a.Client != "" && (a.suppose != nil || a.SavesEveryTurn > 0) {
		a.Summary += " in " + a.Client
	}
	a.Summary, a.Clears = strings.TrimSuffix(a.Summary, ".")+".", append([]string{}, a.Clears...)
}
