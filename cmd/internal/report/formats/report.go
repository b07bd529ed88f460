// Package formats writes a result in the formats that leave the terminal. Every one is drawn from a [Report].
//
// A report holds strangers' text as it is, and each format makes it inert.
package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Report is the result of any command.
type Report struct {
	Command, Version string
	Title, Subtitle  string
	// Fault says why the checkup itself failed, and Gates why it did not pass.
	Fault string
	Gates []string
	// Verbose asks for whole lists, where a format shortens them.
	Verbose bool

	Badge   Badge
	Grade   *Grade
	Figures []Figure
	Changes *Changes
	Traffic []Period
	// Lead stands before the findings, and Sections after them.
	Lead, Sections []Section

	Servers []Server
	Weights Weights
	// Checks is nil if the command judges nothing.
	Checks   []Check
	Findings []Finding
	// Warnings say what is missing from the result, and Footer what it was judged by.
	Warnings, Footer []string
}

// Tone says how a text is to be taken. The zero value is neutral.
type Tone string

// The tones.
const (
	Good  Tone = "good"
	Warn  Tone = "warn"
	Bad   Tone = "bad"
	Muted Tone = "muted"
)

// Grade is a letter, and a score from 0 to 100 if there is one.
type Grade struct {
	Letter, Caption string
	Score           *float64
	Tone            Tone
}

// Figure is one of the few numbers at the top.
type Figure struct {
	Label, Value, Note string
	Tone               Tone
}

// Changes holds the differences from a baseline.
type Changes struct {
	Against string
	// Tokens is the growth of all servers together.
	Tokens int
	Items  []Change
}

// Change is one difference.
type Change struct {
	Summary string
	Tone    Tone
	Fields  []sdk.FieldChange
}

// Period is one bar of a gateway's traffic. Calls includes Errors.
type Period struct {
	Label                   string
	Calls, Errors, Refusals int
}

// Server is one that was measured, unless it has an Error.
type Server struct {
	Name, Error string
	// IsHeldBack is true if the user asked that it not be started.
	IsHeldBack bool
	Tools      []Tool
}

// Tokens sums its tools.
func (s Server) Tokens() (tokens int) {
	for _, tool := range s.Tools {
		tokens += tool.Tokens
	}
	return tokens
}

// Tool has a part for each of [Weights.Parts].
type Tool struct {
	Name, Description string
	Tokens            int
	Parts             []string
}

// Weights says what the tools' tokens stand for.
type Weights struct {
	// Title heads their picture, and ToolsTitle their table.
	Title, ToolsTitle, Note string
	Parts                   []string
	Windows                 []Window
}

// Window is the share of one model's context that the tools take.
type Window struct {
	Model   string
	Percent float64
}

// Check is one that was loaded.
type Check struct {
	sdk.Check
	Status engine.Status
	Reason string
}

// State says whether it ran, and why not.
func (c Check) State() string {
	return strings.TrimSuffix(strings.ReplaceAll(string(c.Status), "_", " ")+": "+c.Reason, ": ")
}

// Finding is one that counts, unless it has a Waiver or is ReportOnly.
type Finding struct {
	sdk.Finding
	// Context is the whole text in which the evidence stands, or "".
	Context string
	// Remark is what it means for a grade, or where in a fleet it occurs.
	Remark     string
	ReportOnly bool
	// IsChange is true if it tells of a difference from the baseline.
	IsChange bool
	// New is nil without a baseline.
	New    *bool
	Waiver *Waiver
}

// Waiver sets a finding aside.
type Waiver struct{ Reason, Expires string }

// Subject names the server and tool, or is "".
func (f Finding) Subject() string {
	return strings.Join(slices.DeleteFunc([]string{f.Server, f.Tool}, func(part string) bool { return part == "" }), " › ")
}

// IsNew is true for a finding that counts and that the baseline lacks.
func (f Finding) IsNew() bool { return f.New != nil && *f.New && f.Waiver == nil }

func (r *Report) checksByID() map[string]Check {
	checks := map[string]Check{}
	for _, check := range r.Checks {
		checks[check.ID] = check
	}
	return checks
}

func (r *Report) findingsThat(match func(Finding) bool) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(finding Finding) bool { return !match(finding) })
}

func isOpen(finding Finding) bool { return finding.Waiver == nil }

// Problems lists all that has kept the run from passing.
func (r *Report) Problems() []string {
	if r.Fault == "" {
		return r.Gates
	}
	return append([]string{"the checkup did not finish: " + r.Fault}, r.Gates...)
}

type placedTool struct {
	Tool
	Server string
}

// heaviestFirst returns the tools of all servers.
func (r *Report) heaviestFirst() (tools []placedTool) {
	for _, server := range r.Servers {
		for _, tool := range server.Tools {
			tools = append(tools, placedTool{tool, server.Name})
		}
	}
	slices.SortStableFunc(tools, func(a, b placedTool) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return tools
}
