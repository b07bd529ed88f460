package report

import (
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Analysis is the JSON of analyze. With the inventory it holds all that its report shows, so that a stored one can be shown again.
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
	weightJSON
	judgement
	policyJSON
}

// Subject is the server that was analyzed.
type Subject struct {
	Name string `json:"name"`
	// ReportedName and Version are what a live server says of itself.
	ReportedName string   `json:"reported_name,omitempty"`
	Version      string   `json:"version,omitempty"`
	Warnings     []string `json:"warnings,omitempty"`
	packageJSON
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

// NewAnalysis takes a result on one server that was measured and graded. The costs are those of the headline.
func NewAnalysis(r *checkup.Result, subject Subject, fingerprint string) *Analysis {
	server := r.Inventory.Servers[0]
	subject.Name, subject.Warnings, subject.packageJSON = server.Name, warningsOf(server), packageOf(r, server)
	a := &Analysis{
		SchemaVersion: SchemaVersion, Server: subject, Fingerprint: fingerprint, Grade: *r.Grade, Fixes: listOf(r.Grade.Fixes),
		Tools: []ToolTax{}, Injectors: injectorsOf(server), Merges: advisedMerges(r), Results: server.Results, Probe: server.Probe,
		judgement: judgementOf(r), policyJSON: policyOf(r),
	}
	a.weighPhases(server)
	var totals sdk.Tokens
	inHeadline := map[string]bool{}
	for _, tool := range server.Tools {
		a.Tools = append(a.Tools, ToolTax{tool.Name, tool.Tokens.Anthropic, cost.ExactTokens(server, tool), proseOf(tool), tool.Phases})
		if a.Phases == nil || slices.Contains(tool.Phases, a.Headline.Phase) {
			totals, inHeadline[tool.Name] = totals.Plus(tool.Tokens), true
		}
	}
	slices.SortStableFunc(a.Tools, func(a, b ToolTax) int { return b.Tokens - a.Tokens })
	if a.weightJSON = weightOf(&totals, exactTotals(r.Inventory.Servers, inHeadline), r.Pricing); a.Exact != nil {
		a.Headline.Tokens, a.Headline.Estimate = a.Exact[0].Tokens, a.Headline.Tokens
	}
	return a
}

func proseOf(tool sdk.Tool) int {
	return max(0, tool.Tokens.Anthropic-cmp.Or(tool.Design, &sdk.ToolDesign{}).BareTokens)
}

// Restore returns the result that an analysis was made from, as far as the analysis holds it.
func (a *Analysis) Restore(inventory *sdk.Inventory) *checkup.Result {
	r := &checkup.Result{Policy: &checkup.Policy{}, Inventory: inventory, Grade: new(a.Grade), Findings: slices.Clone(a.Findings)}
	r.Waived = lists.Filter(a.Waived, func(finding checkup.Finding) bool { return finding.Waiver != nil })
	// An earlier release gave a good grade in spite of a high finding, which must at least not look good.
	r.Grade.CappedBy = nil
	for _, group := range formats.ByCheck(a.Findings) {
		if group[0].Counts(sdk.High) {
			r.Grade.CappedBy = append(r.Grade.CappedBy, group[0].Check)
		}
	}
	titles := map[string]string{}
	all := slices.Concat(r.Findings, r.Waived)
	for _, check := range a.Checks {
		declared := sdk.Check{ID: check.ID, Title: check.Title, Severity: check.Severity}
		if i := slices.IndexFunc(all, func(finding checkup.Finding) bool { return finding.Check == check.ID }); i >= 0 {
			declared.Description, declared.Remedy = all[i].Detail, all[i].By.Remedy
		}
		r.Outcomes = append(r.Outcomes, engine.Outcome{Check: engine.Check{Check: declared}, Status: check.Status, Reason: check.Reason})
		titles[check.ID] = check.Title
	}
	for _, finding := range all {
		finding.By.Title = titles[finding.Check]
	}
	for _, pack := range a.Packs {
		r.Packs = append(r.Packs, pack.Pack)
	}
	for _, reason := range a.Reasons {
		code := cmp.Or(map[string]checkup.Code{"fail": checkup.HasFindings}[a.Verdict], checkup.Unchecked)
		r.Verdict.Add(checkup.Failure{Code: code, Message: reason})
	}
	return r
}

// weighPhases makes the heaviest phase the headline.
func (a *Analysis) weighPhases(server sdk.Server) {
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
			carried := lists.Filter(server.Tools, func(tool sdk.Tool) bool {
				return listings[tool.Name] > 1 && slices.Contains(tool.Phases, phase.Name)
			})
			a.Phases = append(a.Phases, PhaseTax{phase.Name, phase.Tools, phase.Tokens, len(carried)})
		}
	}
	for _, tokens := range heaviest {
		if a.Phases != nil {
			a.Headline.AllAtOnce += tokens
		}
	}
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

// advisedMerges are those that a check has found worth it.
func advisedMerges(r *checkup.Result) []sdk.Merge {
	advised := map[string]bool{}
	for _, finding := range r.Findings {
		advised[finding.Tool] = advised[finding.Tool] || slices.Contains(finding.By.Traits, sdk.TraitAdvisesMerge)
	}
	return lists.Filter(r.Inventory.Servers[0].Design.Merges, func(merge sdk.Merge) bool { return advised[merge.Tools[0]] })
}

// ConsolidationJSON returns the value that consolidate prints.
func (a *Analysis) ConsolidationJSON() any {
	findings := lists.Filter(a.Findings, func(finding checkup.Finding) bool { return finding.By.Dimension == grade.Redundancy })
	return map[string]any{"schema_version": SchemaVersion, "server": a.Server, "findings": findings, "merges": a.Merges}
}
