package advice

import (
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Action is one thing that would make a setup better.
type Action struct {
	// ID stays the same between runs, as in "hide:codex:github".
	ID string `json:"id"`
	// Summary is one order, with what it saves.
	Summary string `json:"summary"`
	// Client is "" unless it concerns one client alone.
	Client string `json:"client"`
	// SavesEveryTurn is in tokens of that client's requests, once the larger savings are made.
	SavesEveryTurn int `json:"saves_every_turn"`
	// Clears has the fingerprints of the findings that it removes, and Severity is that of the worst of them.
	Clears   []string     `json:"clears"`
	Severity sdk.Severity `json:"severity,omitempty"`
	// Automatic is true if fix --apply carries it out. For any other, How says what to do.
	Automatic bool   `json:"automatic"`
	How       string `json:"how,omitempty"`
}
