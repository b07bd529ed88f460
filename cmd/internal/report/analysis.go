package report

import (
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Analysis is the document of analyze. It holds all that its report shows, so that a stored one can be shown again.
type Analysis struct {
	SchemaVersion int          `json:"schema_version"`
	Server        Subject      `json:"server"`
	Fingerprint   string       `json:"fingerprint"`
	Grade         grade.Grade  `json:"grade"`
	Headline      Headline     `json:"headline"`
	Fixes         []grade.Fix  `json:"fixes"`
	Tools         []ToolTax    `json:"tools"`
	Injectors     []Injector   `json:"injectors"`
	Phases        []PhaseTax   `json:"phases,omitempty"`
	Merges        []sdk.Merge  `json:"merges"`
	Results       []sdk.Result `json:"results,omitempty"`
	Probe         *sdk.Probe   `json:"probe,omitempty"`
	verdictJSON
}

// Subject is the server that was analyzed.
type Subject struct {
	Name string `json:"name"`
	// ReportedName and Version are what a live server says of itself.
	ReportedName string   `json:"reported_name,omitempty"`
	Version      string   `json:"version,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
}

// Headline is what the heaviest phase sends with each request.
type Headline struct {
	Phase  string `json:"phase,omitempty"`
	Tools  int    `json:"tools"`
	Tokens int    `json:"tokens"`
	// Estimate is set if Tokens is a provider's count.
	Estimate int `json:"estimated_tokens,omitempty"`
	// AllAtOnce is the weight of the tools of all phases, if there are phases.
	AllAtOnce int `json:"all_at_once_tokens,omitempty"`
}

// ToolTax is what one tool costs.
type ToolTax struct {
	Name   string `json:"name"`
	Tokens int    `json:"tokens"`
	// Exact is a provider's count, where Tokens is the estimate.
	Exact       *int     `json:"exact_tokens,omitempty"`
	ProseTokens int      `json:"prose_tokens"`
	Phases      []string `json:"phases,omitempty"`
}

// Injector is text that reaches the model beside the tools. Tokens is nil if the list could not be read.
type Injector struct {
	Kind   string `json:"kind"`
	Count  int    `json:"count"`
	Tokens *int   `json:"tokens"`
}

// PhaseTax is what one phase costs.
type PhaseTax struct {
	Name   string `json:"name"`
	Tools  int    `json:"tools"`
	Tokens int    `json:"tokens"`
	// Carried counts its tools that another phase has too.
	Carried int `json:"carried"`
}

// Analysis grades a report on one server that was measured, with its design. The costs are those of the headline.
func (r *Report) Analysis(subject Subject, fingerprint string, models []cost.Model, turns int) *Analysis {
	server := r.Inventory.Servers[0]
	scored := engine.Result{Outcomes: r.Outcomes, Findings: slices.Clone(r.Findings)}
	for i, finding := range scored.Findings {
		if r.ReportOnly[finding.Check] {
			scored.Findings[i].Points = 0
		}
	}
	sheet := grade.New(scored, len(server.Tools) > 0)
	subject.Name, subject.Warnings = server.Name, slices.Concat(server.Warnings, modelNotes(server))
	a := &Analysis{
		SchemaVersion: SchemaVersion, Server: subject, Fingerprint: fingerprint, Grade: sheet.Grade(), Fixes: sheet.Fixes(),
		Tools: []ToolTax{}, Injectors: injectorsOf(server), Merges: r.advisedMerges(), Results: server.Results, Probe: server.Probe,
		verdictJSON: r.verdictJSON(),
	}
	for i, finding := range scored.Findings {
		a.Findings[i].Cost = sheet.Cost(finding)
	}
	totals := a.weigh(server)
	a.useExact(server)
	a.Totals, a.Costs = totals, price(models, totals, a.Exact, turns)
	if unmeasured := a.Grade.Dimensions[grade.NeedsModel]; server.Probe != nil && !slices.Contains(r.Inventory.Facts, sdk.FactProbe) {
		unmeasured.Reason = map[bool]string{true: "no call was answered", false: "the probe was stopped"}[server.Probe.Accuracy == nil]
		a.Grade.Dimensions[grade.NeedsModel] = unmeasured
	}
	return a
}

func (a *Analysis) isInHeadline(tool sdk.Tool) bool {
	return a.Phases == nil || slices.Contains(tool.Phases, a.Headline.Phase)
}

// useExact narrows the providers' counts to the heaviest phase, and makes the first the headline.
func (a *Analysis) useExact(server sdk.Server) {
	for i, exact := range server.Exact {
		total, counted := &a.Exact[i], map[string]bool{}
		total.Tokens = 0
		for _, tool := range server.Tools {
			if a.isInHeadline(tool) && !counted[tool.Name] {
				total.Tokens, counted[tool.Name] = total.Tokens+exact.Tools[tool.Name], true
			}
		}
		if total.Total = total.Tokens + total.Overhead; i == 0 {
			a.Headline.Tokens, a.Headline.Estimate = total.Tokens, a.Headline.Tokens
		}
	}
}

// weigh returns the totals of the heaviest phase.
func (a *Analysis) weigh(server sdk.Server) (totals sdk.Tokens) {
	// A tool may have another definition in each phase.
	listings, heaviest := map[string]int{}, map[string]int{}
	for _, tool := range server.Tools {
		listings[tool.Name], heaviest[tool.Name] = listings[tool.Name]+len(tool.Phases), max(heaviest[tool.Name], tool.Tokens.Anthropic)
	}
	for _, phase := range server.Design.Phases {
		if phase.Tokens > a.Headline.Tokens {
			a.Headline = Headline{Phase: phase.Name, Tools: phase.Tools, Tokens: phase.Tokens}
		}
		if phase.Name != "" {
			carried := slices.DeleteFunc(slices.Clone(server.Tools), func(tool sdk.Tool) bool { return listings[tool.Name] < 2 || !slices.Contains(tool.Phases, phase.Name) })
			a.Phases = append(a.Phases, PhaseTax{phase.Name, phase.Tools, phase.Tokens, len(carried)})
		}
	}
	for _, tokens := range heaviest {
		if a.Phases != nil {
			a.Headline.AllAtOnce += tokens
		}
	}
	for _, tool := range server.Tools {
		a.Tools = append(a.Tools, ToolTax{tool.Name, tool.Tokens.Anthropic, cost.ExactTokens(server, tool), max(0, tool.Tokens.Anthropic-tool.Design.BareTokens), tool.Phases})
		if a.isInHeadline(tool) {
			totals = totals.Plus(tool.Tokens)
		}
	}
	slices.SortStableFunc(a.Tools, func(a, b ToolTax) int { return cmp.Compare(b.Tokens, a.Tokens) })
	return totals
}

func injectorsOf(server sdk.Server) []Injector {
	other := server.OtherTokens
	injectors := []Injector{
		{"instructions", min(1, len(server.Instructions)), new(other.Instructions)},
		{"prompts", len(server.Prompts), new(other.Prompts)},
		{"resources", len(server.Resources), new(other.Resources)},
		{"resource_templates", len(server.ResourceTemplates), new(server.Design.TemplateTokens)},
	}
	for i, injector := range injectors {
		if slices.Contains(server.Unlisted, injector.Kind) {
			injectors[i].Tokens = nil
		} else if injector.Count == 0 {
			injectors[i].Tokens = new(0)
		}
	}
	return injectors
}

// advisedMerges are those that the check on merges has found worth it.
func (r *Report) advisedMerges() []sdk.Merge {
	advised := map[string]bool{}
	for _, finding := range r.Findings {
		advised[finding.Tool] = advised[finding.Tool] || finding.Check == "C02"
	}
	return slices.DeleteFunc(slices.Clone(r.Inventory.Servers[0].Design.Merges), func(merge sdk.Merge) bool { return !advised[merge.Tools[0]] })
}

// ConsolidationJSON returns the value that consolidate prints.
func (a *Analysis) ConsolidationJSON() any {
	findings := slices.DeleteFunc(slices.Clone(a.Findings), func(finding findingJSON) bool { return finding.Dimension != "surface_redundancy" })
	return map[string]any{"schema_version": SchemaVersion, "server": a.Server, "findings": findings, "merges": a.Merges}
}

func (a *Analysis) checksWith(status engine.Status) []checkJSON {
	return slices.DeleteFunc(slices.Clone(a.Checks), func(check checkJSON) bool { return check.Status != status })
}
