package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// SchemaVersion is that of every document.
	SchemaVersion = 1
	estimateNote  = "Token counts are estimates: o200k_base over each provider's request format. Dollars follow from them."
)

// judgement has the keys of every document on what was judged.
type judgement struct {
	Verdict  string            `json:"verdict,omitempty"`
	Reasons  []string          `json:"reasons,omitempty"`
	Findings []checkup.Finding `json:"findings,omitzero"`
	Waived   []checkup.Finding `json:"waived,omitzero"`
	Checks   []checkJSON       `json:"checks,omitzero"`
}

type checkJSON struct {
	ID       string        `json:"id"`
	Title    string        `json:"title"`
	Severity sdk.Severity  `json:"severity"`
	Status   engine.Status `json:"status"`
	Reason   string        `json:"reason,omitempty"`
}

func judgementOf(r *checkup.Result) judgement {
	j := judgement{r.Verdict.String(), r.Verdict.Reasons(), listOf(r.Findings), listOf(r.Waived), []checkJSON{}}
	for _, outcome := range r.Outcomes {
		j.Checks = append(j.Checks, checkJSON{outcome.ID, outcome.Title, outcome.Severity, outcome.Status, outcome.Reason})
	}
	return j
}

// listOf returns a copy that is never null.
func listOf[T any](all []T) []T { return append([]T{}, all...) }

// policyJSON says what a result was judged by.
type policyJSON struct {
	Waivers  []*settings.Waiver `json:"waivers,omitempty"`
	Packs    []packJSON         `json:"packs"`
	Settings []string           `json:"settings,omitempty"`
}

func policyOf(r *checkup.Result) policyJSON {
	return policyJSON{r.Waivers(), packsOf(r), r.Settings.Files}
}

type packJSON struct {
	engine.Pack
	Ran int `json:"checks_ran"`
}

func packsOf(r *checkup.Result) (packs []packJSON) {
	for _, pack := range r.Packs {
		ran := lists.Filter(r.Outcomes, func(o engine.Outcome) bool { return o.Status == engine.Ran && o.Pack == pack.Name })
		packs = append(packs, packJSON{pack, len(ran)})
	}
	return packs
}

// weightJSON says what tools weigh and cost.
type weightJSON struct {
	// Totals is an empty object, and not zeros, if nothing was measured.
	Totals any `json:"totals"`
	// Exact and Precise are there only if a provider has counted. Precise is the Python program's name for Anthropic's total.
	Exact   []exactTotal `json:"exact,omitempty"`
	Precise *int         `json:"precise_anthropic_tokens,omitempty"`
	Note    string       `json:"note"`
	Costs   []cost.Cost  `json:"costs,omitzero"`
	Prices  string       `json:"prices,omitempty"`
}

// weightOf prices tools, by its provider's count for each model that has one. The estimate may be nil.
func weightOf(estimate *sdk.Tokens, exact []exactTotal, pricing cost.Pricing) weightJSON {
	w := weightJSON{Totals: struct{}{}, Exact: exact, Note: estimateNote}
	if estimate == nil {
		return w
	}
	if w.Totals = estimate; exact != nil {
		w.Note = "What is called exact or precise is the provider's own count. " + strings.Replace(estimateNote, "Token", "Other token", 1)
	}
	if i := slices.IndexFunc(exact, func(total exactTotal) bool { return total.Provider == "anthropic" }); i >= 0 {
		w.Precise = &exact[i].Total
	}
	for _, model := range pricing.Models {
		row := model.Cost(*estimate, pricing.Turns)
		isOwn := func(total exactTotal) bool { return total.Model == model.ID || "gemini/"+total.Model == model.ID }
		if i := slices.IndexFunc(exact, isOwn); i >= 0 {
			row = model.ExactCost(exact[i].Tokens, exact[i].Overhead, pricing.Turns)
		}
		w.Costs, w.Prices = append(w.Costs, row), pricing.Source
	}
	return w
}

func weigh(r *checkup.Result) weightJSON {
	return weightOf(r.Totals(), exactTotals(r.Inventory.Servers, nil), r.Pricing)
}

type serverJSON struct {
	Name      string      `json:"name"`
	Transport string      `json:"transport"`
	Clients   []string    `json:"clients"`
	Source    string      `json:"source"`
	Line      int         `json:"line,omitzero"`
	Status    string      `json:"status"`
	Error     string      `json:"error,omitempty"`
	Warnings  []string    `json:"warnings,omitempty"`
	Protocol  string      `json:"protocol,omitempty"`
	Totals    *sdk.Tokens `json:"totals,omitempty"`
	Untrimmed *sdk.Tokens `json:"untrimmed_totals,omitempty"`
	Exact     []sdk.Exact `json:"exact,omitempty"`
	Review    *sdk.Review `json:"review,omitempty"`
	packageJSON
	Tools []toolJSON `json:"tools,omitzero"`
}

type toolJSON struct {
	Name             string     `json:"name"`
	DescriptionChars *int       `json:"description_chars,omitempty"`
	Tokens           sdk.Tokens `json:"tokens"`
	Exact            *int       `json:"exact_tokens,omitempty"`
}

func serverOf(r *checkup.Result, original sdk.Server) serverJSON {
	server := cost.Served(original)
	row := serverJSON{
		Name: server.Name, Transport: server.Transport, Clients: server.Clients, Source: server.Config.File, Line: server.Config.Line,
		Status: server.Status, Error: server.Error, Warnings: append(slowStart(r, server), warningsOf(server)...),
		Protocol: server.Protocol, Totals: server.Tokens, Exact: server.Exact, Review: server.Review, packageJSON: packageOf(r, original),
	}
	if server.ServedTokens != nil {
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

func scanJSON(r *checkup.Result, actions []advice.Action) any {
	servers, searched := []serverJSON{}, r.Searched
	for _, server := range r.Inventory.Servers {
		servers, searched = append(servers, serverOf(r, server)), nil
	}
	weights, clients := weigh(r), priceClients(r.Clients, r.Pricing)
	if slices.ContainsFunc(clients, func(client pricedClient) bool { return client.Costs != nil }) {
		weights.Prices = r.Pricing.Source
	}
	return struct {
		SchemaVersion int            `json:"schema_version"`
		Servers       []serverJSON   `json:"servers"`
		Artifacts     []artifactJSON `json:"artifacts,omitzero"`
		weightJSON
		judgement
		policyJSON
		Clients      []pricedClient     `json:"clients,omitempty"`
		Actions      []advice.Action    `json:"actions"`
		Baselines    []string           `json:"baselines,omitempty"`
		Drift        []baseline.Drift   `json:"drift,omitzero"`
		Skipped      []discover.Skipped `json:"skipped,omitempty"`
		ConfigErrors []sdk.ConfigError  `json:"config_errors,omitempty"`
		Searched     []string           `json:"searched,omitempty"`
	}{
		SchemaVersion, servers, artifactsOf(r.Inventory), weights, judgementOf(r), policyOf(r),
		clients, listOf(actions), r.Pins.Paths(), r.Drift, r.Skipped, r.Inventory.ConfigErrors, searched,
	}
}

// listJSON weighs prompts or resources. Both fields are null if the list could not be read.
type listJSON struct {
	Count  *int        `json:"count"`
	Tokens *sdk.Tokens `json:"tokens"`
}

func weighJSON(r *checkup.Result) any {
	server := r.Served()[0]
	document := struct {
		SchemaVersion  int        `json:"schema_version"`
		Server         serverJSON `json:"server"`
		Tools          []toolJSON `json:"tools,omitzero"`
		Resources      listJSON   `json:"resources"`
		Prompts        listJSON   `json:"prompts"`
		Instructions   *int       `json:"instructions_tokens"`
		SystemOverhead sdk.Tokens `json:"system_overhead"`
		weightJSON
		judgement
		policyJSON
	}{SchemaVersion: SchemaVersion, weightJSON: weigh(r), judgement: judgementOf(r), policyJSON: policyOf(r)}
	document.Server, document.SystemOverhead.Anthropic = serverOf(r, r.Inventory.Servers[0]), overheadOf(r, document.Costs)
	document.Tools, document.Server.Tools, document.Server.Totals = document.Server.Tools, nil, nil
	for i, tool := range server.Tools {
		document.Tools[i].DescriptionChars = new(utf8.RuneCountInString(tool.Description))
	}
	if other := server.OtherTokens; other != nil {
		listed := func(list string, count, tokens int) listJSON {
			if slices.Contains(server.Unlisted, list) {
				return listJSON{}
			}
			return listJSON{&count, &sdk.Tokens{Anthropic: tokens, OpenAI: tokens, Gemini: tokens}}
		}
		document.Resources = listed("resources", len(server.Resources), other.Resources)
		document.Prompts = listed("prompts", len(server.Prompts), other.Prompts)
		document.Instructions = &other.Instructions
	}
	return document
}
