package report

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// SchemaVersion is that of every document.
	SchemaVersion = 1
	estimateNote  = "Token counts are estimates: o200k_base over each provider's request format. Dollars follow from them."
)

// verdictJSON is what the documents of scan and weigh share.
type verdictJSON struct {
	// Totals is an empty object, and not zeros, if nothing was measured.
	Totals any `json:"totals"`
	// Exact and Precise are there only if a provider has counted. Precise is the Python program's name for Anthropic's total.
	Exact    []ExactTotal       `json:"exact,omitempty"`
	Precise  *int               `json:"precise_anthropic_tokens,omitempty"`
	Findings []findingJSON      `json:"findings"`
	Waived   []findingJSON      `json:"waived"`
	Waivers  []*settings.Waiver `json:"waivers,omitempty"`
	Note     string             `json:"note"`
	Costs    []cost.Cost        `json:"costs,omitzero"`
	Prices   string             `json:"prices,omitempty"`
	Checks   []checkJSON        `json:"checks"`
	Packs    []packJSON         `json:"packs"`
	Settings []string           `json:"settings,omitempty"`
}

type packJSON struct {
	engine.Pack
	Ran int `json:"checks_ran"`
}

// findingJSON always has the keys that the Python program's findings have.
type findingJSON struct {
	Check       string       `json:"check"`
	Severity    sdk.Severity `json:"severity"`
	Server      *string      `json:"server"`
	Tool        *string      `json:"tool"`
	Summary     string       `json:"summary"`
	Detail      string       `json:"detail"`
	Remedy      string       `json:"remedy,omitempty"`
	Pointer     string       `json:"pointer,omitempty"`
	Evidence    string       `json:"evidence,omitempty"`
	File        string       `json:"file,omitempty"`
	Line        int          `json:"line,omitempty"`
	Fingerprint string       `json:"fingerprint"`
	ReportOnly  bool         `json:"report_only,omitempty"`
	// Dimension and Cost say what it takes from the score of analyze, and Layer and Band what it means on a scorecard.
	Dimension string  `json:"dimension,omitempty"`
	Cost      float64 `json:"cost,omitzero"`
	Layer     string  `json:"layer,omitempty"`
	Band      string  `json:"band,omitempty"`
	// New is absent without a baseline.
	New    *bool            `json:"new,omitempty"`
	Waiver *settings.Waiver `json:"waiver,omitempty"`
	*occurrences
}

type checkJSON struct {
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Severity sdk.Severity  `json:"severity"`
	Status   engine.Status `json:"status"`
	Reason   string        `json:"reason,omitempty"`

	declared sdk.Check // empty in a stored document
}

func newCheckJSON(outcome engine.Outcome) checkJSON {
	return checkJSON{outcome.ID, outcome.Title, outcome.Severity, outcome.Status, outcome.Reason, outcome.Check.Check}
}

type serverJSON struct {
	Name      string      `json:"name"`
	Transport string      `json:"transport"`
	Clients   []string    `json:"clients"`
	Source    string      `json:"source"`
	Line      int         `json:"line,omitempty"`
	Status    string      `json:"status"`
	Error     string      `json:"error,omitempty"`
	Warnings  []string    `json:"warnings,omitempty"`
	Protocol  string      `json:"protocol,omitempty"`
	Totals    *sdk.Tokens `json:"totals,omitempty"`
	Untrimmed *sdk.Tokens `json:"untrimmed_totals,omitempty"`
	Exact     []sdk.Exact `json:"exact,omitempty"`
	Review    *sdk.Review `json:"review,omitempty"`
	Tools     []toolJSON  `json:"tools,omitzero"`
}

type toolJSON struct {
	Name             string     `json:"name"`
	DescriptionChars *int       `json:"description_chars,omitempty"`
	Tokens           sdk.Tokens `json:"tokens"`
	Exact            *int       `json:"exact_tokens,omitempty"`
}

// listJSON weighs prompts or resources. Both fields are null if the list could not be read.
type listJSON struct {
	Count  *int        `json:"count"`
	Tokens *sdk.Tokens `json:"tokens"`
}

// ScanJSON returns the value that scan --json prints.
func (r *Report) ScanJSON() any {
	document := struct {
		SchemaVersion int          `json:"schema_version"`
		Servers       []serverJSON `json:"servers"`
		verdictJSON
		Clients      []loading.Client   `json:"clients,omitempty"`
		Baselines    []string           `json:"baselines,omitempty"`
		Drift        []baseline.Drift   `json:"drift,omitzero"`
		Skipped      []discover.Skipped `json:"skipped,omitempty"`
		ConfigErrors []sdk.ConfigError  `json:"config_errors,omitempty"`
		Searched     []string           `json:"searched,omitempty"`
	}{
		SchemaVersion: SchemaVersion, Servers: []serverJSON{}, verdictJSON: r.verdictJSON(),
		Baselines: r.Baselines, Drift: r.Drift, Skipped: r.Skipped, Clients: r.Clients, ConfigErrors: r.ConfigErrors,
	}
	for _, server := range r.Served() {
		document.Servers = append(document.Servers, r.serverJSON(server))
	}
	if len(document.Servers) == 0 {
		document.Searched = r.Searched
	}
	return document
}

// WeighJSON returns the value that weigh --json prints, for a report on one server.
func (r *Report) WeighJSON() any {
	server := r.Served()[0]
	document := struct {
		SchemaVersion  int        `json:"schema_version"`
		Server         serverJSON `json:"server"`
		Tools          []toolJSON `json:"tools,omitzero"`
		Resources      listJSON   `json:"resources"`
		Prompts        listJSON   `json:"prompts"`
		Instructions   *int       `json:"instructions_tokens"`
		SystemOverhead sdk.Tokens `json:"system_overhead"`
		verdictJSON
	}{SchemaVersion: SchemaVersion, Server: r.serverJSON(server), SystemOverhead: sdk.Tokens{Anthropic: r.overhead()}, verdictJSON: r.verdictJSON()}
	document.Tools, document.Server.Tools, document.Server.Totals = document.Server.Tools, nil, nil
	for i, tool := range server.Tools {
		document.Tools[i].DescriptionChars = new(utf8.RuneCountInString(tool.Description))
	}
	if other := server.OtherTokens; other != nil {
		weigh := func(list string, count, tokens int) listJSON {
			if slices.Contains(server.Unlisted, list) {
				return listJSON{}
			}
			return listJSON{&count, &sdk.Tokens{Anthropic: tokens, OpenAI: tokens, Gemini: tokens}}
		}
		document.Resources = weigh("resources", len(server.Resources), other.Resources)
		document.Prompts = weigh("prompts", len(server.Prompts), other.Prompts)
		document.Instructions = &other.Instructions
	}
	return document
}

func (r *Report) serverJSON(server sdk.Server) serverJSON {
	row := serverJSON{
		Name: server.Name, Transport: server.Transport, Clients: server.Clients, Source: server.Config.File, Line: server.Config.Line,
		Status: server.Status, Error: server.Error, Warnings: r.warnings(server), Protocol: server.Protocol, Totals: server.Tokens,
		Exact: server.Exact, Review: server.Review,
	}
	if original := r.original(server); original != nil {
		row.Untrimmed = original.Tokens
	}
	if server.Status == sdk.StatusOK {
		row.Tools = []toolJSON{}
	}
	for _, tool := range server.Tools {
		row.Tools = append(row.Tools, toolJSON{Name: tool.Name, Tokens: tool.Tokens, Exact: cost.ExactTokens(server, tool)})
	}
	return row
}

func (r *Report) verdictJSON() verdictJSON {
	verdict := verdictJSON{
		Totals: struct{}{}, Findings: []findingJSON{}, Waived: []findingJSON{}, Waivers: r.Waivers,
		Note: estimateNote, Costs: r.Costs, Prices: r.PriceSource, Settings: r.Settings.Files,
	}
	if totals := r.Totals(); totals != nil {
		verdict.Totals = totals
	}
	verdict.setExact(r.exactTotals())
	checks := map[string]engine.Check{}
	for _, outcome := range r.Outcomes {
		checks[outcome.ID] = outcome.Check
		verdict.Checks = append(verdict.Checks, newCheckJSON(outcome))
	}
	for _, pack := range r.Packs {
		verdict.Packs = append(verdict.Packs, packJSON{pack, r.ranIn(pack)})
	}
	for _, finding := range r.Findings {
		verdict.Findings = append(verdict.Findings, r.findingJSON(finding, checks[finding.Check], nil))
	}
	for _, waived := range r.Waived {
		verdict.Waived = append(verdict.Waived, r.findingJSON(waived.Finding, checks[waived.Check], waived.Waiver))
	}
	return verdict
}

func (r *Report) findingJSON(f sdk.Finding, check engine.Check, waiver *settings.Waiver) findingJSON {
	finding := findingJSON{
		Check: f.Check, Severity: f.Severity, Server: nullIfEmpty(f.Server), Tool: nullIfEmpty(f.Tool),
		Summary: f.Summary, Detail: cmp.Or(f.Detail, check.Description), Remedy: check.Remedy, Pointer: f.Pointer, Evidence: f.Evidence,
		File: f.File, Line: f.Line, Fingerprint: f.Fingerprint, ReportOnly: r.ReportOnly[f.Check], Waiver: waiver, Dimension: check.Dimension,
		occurrences: r.where[f.Fingerprint],
	}
	if r.Known != nil {
		finding.New = new(!r.Known[f.Fingerprint])
	}
	return finding
}

func nullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
