// Package formats draws a [Document], for the terminal and in formats that are shared, such as HTML.
//
// A document holds strangers' text as it is, and each format makes it inert.
package formats

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Document is a result, and how its command lays it out.
type Document struct {
	// Result has no outcomes if the command judges nothing.
	checkup.Result
	Sections []*Section

	// The remaining fields are for the formats other than the terminal.
	Command, Title, Subtitle string
	Badge                    Badge
	Ring                     *Ring
	Figures                  []Figure
	Opening                  *Opening
	Traffic                  []Period
	Weights                  Weights
	// Artifacts are those to be listed, the heaviest first.
	Artifacts []sdk.Artifact
	// Against names the baselines, if the drift from them is to be shown.
	Against string
	// Warnings say what is missing from the result, and Footer what it was judged by.
	Warnings, Footer []string
	// A fleet has these if their formats are asked for, since its result is only a sum.
	Roster *Roster
	BOM    *BOM
}

// Badge holds no stranger's text. It has no message if nothing was measured.
type Badge struct {
	Label, Message string
	Band           grade.Band
}

// Ring is a letter, and a score from 0 to 100 if there is one.
type Ring struct {
	Letter, Caption string
	Score           *float64
	Tone            Tone
}

// Figure is one of the few numbers at the top.
type Figure struct {
	Label string
	Value Span
	Note  string
}

// Figure adds a figure. Its value is a span, a text or a number.
func (d *Document) Figure(label string, value any, note string) {
	d.Figures = append(d.Figures, Figure{label, Plain.Of(value), note})
}

// Period is one bar of a gateway's traffic. Calls includes Errors.
type Period struct {
	Label                   string
	Calls, Errors, Refusals int
}

// Weights holds the tools, and says what their tokens stand for.
type Weights struct {
	// Title heads their picture, and ToolsTitle their table.
	Title, ToolsTitle, Note string
	Parts                   []string
	Tools                   []Tool
	Windows                 []Window
}

// HeaviestFirst returns the tools, the heaviest first.
func (w Weights) HeaviestFirst() []Tool {
	return slices.SortedStableFunc(slices.Values(w.Tools), func(a, b Tool) int { return b.Tokens - a.Tokens })
}

// Tool has a part for each of [Weights.Parts].
type Tool struct {
	Server, Name, Description string
	Tokens                    int
	Parts                     []any
}

// Window is the share of one model's context that the tools take.
type Window struct {
	Model   string
	Percent float64
}
