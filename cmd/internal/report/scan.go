package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const scanTitle = "MCP checkup"

// Scan returns the views of a scan. The actions are sorted, best first.
func Scan(r *checkup.Result, actions []advice.Action) Views {
	return Views{
		JSON:     func() any { return scanJSON(r, actions) },
		Document: func() *formats.Document { return scanDocument(r, actions) },
		Inputs:   r.Inputs(),
		Packs:    r.Packs,
	}
}

// Weigh returns the views of a result on one server.
func Weigh(r *checkup.Result) Views {
	return Views{
		JSON: func() any { return weighJSON(r) }, Document: func() *formats.Document { return weighDocument(r) },
		Inputs: r.Inputs(), Packs: r.Packs,
	}
}

func foundNothing(r *checkup.Result) bool {
	return len(r.Inventory.Servers)+len(r.Inventory.Artifacts) == 0
}

func isEmpty(r *checkup.Result) bool {
	return foundNothing(r) && len(r.Findings)+len(r.Waived)+len(r.Drift) == 0
}

func subtitleOf(r *checkup.Result) string {
	tools, unmeasured := 0, 0
	for _, server := range r.Served() {
		if tools += len(server.Tools); server.Status != sdk.StatusOK {
			unmeasured++
		}
	}
	return formats.Joined(" · ", human.Counted(len(r.Inventory.Servers), "server"),
		formats.If(r.Totals() != nil, human.Counted(tools, "tool")), formats.If(unmeasured > 0, fmt.Sprint(unmeasured, " not measured")),
		formats.CountedIfAny(len(r.Inventory.Artifacts), "artifact", ""))
}

func scanDocument(r *checkup.Result, actions []advice.Action) *formats.Document {
	d := newDocument(r, "scan", scanTitle, subtitleOf(r))
	isOneRequest := len(r.Clients) == 0 && (len(r.Inventory.Servers) > 0 || foundNothing(r))
	if len(r.Clients) > 0 {
		addEveryTurn(d)
	} else if isOneRequest {
		addContextTax(d)
	}
	addPackages(d)
	addOpening(d, actions)
	servers := addServers(d)
	if foundNothing(r) {
		d.Warnings = []string{"No MCP servers were found."}
	}
	configs := d.Section(formats.TerminalOnly, "", "")
	for _, config := range r.Inventory.ConfigErrors {
		configs.Item(red("Config not read: "), config.Error)
		d.Warnings = append(d.Warnings, "Config not read: "+config.Error)
	}
	configs.Add(skippedBlocks(r.Skipped)...)
	for _, skipped := range r.Skipped {
		d.Footer = append(d.Footer, skippedText(skipped))
	}
	if !isOneRequest {
		addAllTools(d, servers)
	}
	addArtifacts(d)
	addHeaviestTools(d)
	addDrift(d)
	if addFindings(d, formats.If(r.NoConnect, "of servers that were not started, only the configs were checked")); isEmpty(r) {
		d.Sections = nil
	}
	return d
}

func addDrift(d *formats.Document) {
	if d.Against = strings.Join(d.Pins.Paths(), " and "); d.Against == "" {
		return
	}
	count := cmp.Or(formats.CountedIfAny(len(d.Drift), "change", ""), "none")
	servers, artifacts := d.Section(formats.TerminalOnly, "Drift", count+" against "+d.Against), d.Section(formats.TerminalOnly, "", "")
	artifacts.Usual = toolsShown
	for _, drift := range d.Drift {
		if drift.Artifact == "" {
			servers.Add(formats.Change(2, drift))
		} else {
			artifacts.Add(formats.Change(2, drift))
		}
	}
}

// newDocument starts with the title, and for the terminal also with its subtitle.
func newDocument(r *checkup.Result, command, title, subtitle string) *formats.Document {
	d := &formats.Document{Result: *r, Command: command, Title: title, Subtitle: subtitle}
	d.Section(formats.TerminalOnly, title, subtitle)
	return d
}

func skippedText(skipped discover.Skipped) string {
	return fmt.Sprintf("Skipped %s (%s): %s", skipped.Name, skipped.Client, skipped.Reason)
}

func skippedBlocks(all []discover.Skipped) (blocks []formats.Block) {
	for _, skipped := range all {
		blocks = append(blocks, formats.Paragraph(2, 2, faint(skippedText(skipped))))
	}
	return blocks
}

func heaviestFirst(servers []sdk.Server) []sdk.Server {
	return slices.SortedStableFunc(slices.Values(servers), func(a, b sdk.Server) int { return headlineOf(b) - headlineOf(a) })
}

// headlineOf is below 0 for a server that was not measured.
func headlineOf(original sdk.Server) int {
	if original.Tokens == nil {
		return -1
	}
	return cost.Headline(cost.Served(original))
}

// firstOf names one client, and counts the others.
func firstOf(clients []string) string {
	if len(clients) == 0 {
		return "none"
	}
	return clients[0] + formats.If(len(clients) > 1, fmt.Sprintf(" +%d", len(clients)-1))
}

// addServers returns their section, or nil if there are none.
func addServers(d *formats.Document) *formats.Section {
	if len(d.Inventory.Servers) == 0 {
		return nil
	}
	servers := heaviestFirst(d.Inventory.Servers)
	findings := map[string][]checkup.Finding{}
	for _, finding := range d.Findings {
		findings[finding.Server] = append(findings[finding.Server], finding)
	}
	s := d.Section(formats.Lead, "Servers", "")
	table := s.Table(names("SERVER", 12), names("CLIENT", 9), numbers("TOOLS"), numbers("TOKENS"), untitled, names("FINDINGS", 0))
	// Beside an exact count stands the estimate, in place of the bar.
	beside := func(_, part int) formats.Span { return formats.Info.Bar(part, headlineOf(servers[0]), 11) }
	if exactTotals(servers, nil) != nil {
		table.Columns[3], table.Columns[4] = numbers("EXACT"), numbers("ESTIMATE")
		beside = func(estimate, _ int) formats.Span { return faint(estimate) }
	}
	total, tools := 0, 0
	for _, original := range servers {
		server, weight := cost.Served(original), headlineOf(original)
		cells := []any{bold(server.Name), faint(firstOf(server.Clients)), dash, dash, red(formats.Spaced(server.Status))}
		if tools += len(server.Tools); weight >= 0 {
			cells, total = append(cells[:2], len(server.Tools), weight, beside(server.Tokens.Anthropic, weight)), total+weight
		}
		worst := worstFindings(findings[server.Name], server.Status == sdk.StatusOK)
		table.Row(append(cells, worst)...).Notes = serverNotes(&d.Result, original)
	}
	if totals := d.Totals(); totals != nil && len(servers) > 1 {
		table.Sum(bold("Total"), "", bold(tools), bold(total), beside(totals.Anthropic, 0))
	}
	return s
}

// worstFindings counts the findings of the highest severity, which come first.
func worstFindings(findings []checkup.Finding, wasChecked bool) formats.Span {
	if len(findings) == 0 && wasChecked {
		return green("none")
	} else if len(findings) == 0 {
		return dash
	}
	worst := findings[0].Severity
	lesser := len(lists.Filter(findings, func(finding checkup.Finding) bool { return finding.Severity != worst }))
	text := fmt.Sprintf("%d %s", len(findings)-lesser, worst)
	return formats.SeverityTones[worst].Of(text + formats.If(lesser > 0, fmt.Sprint(" +", lesser)))
}

// serverNotes takes a server as the inventory has it.
func serverNotes(r *checkup.Result, server sdk.Server) (notes []formats.Block) {
	note := func(text formats.Span) *formats.Block {
		notes = append(notes, formats.Paragraph(4, 2, text))
		return &notes[len(notes)-1]
	}
	if server.Error == checkup.NoConnectReason {
		server.Error = "" // it would be the same line under every server
	}
	tone := formats.Bad
	for line := range strings.Lines(server.Error) {
		note(tone.Of(strings.TrimSpace(line)))
		tone = formats.Muted
	}
	if where := formats.Location(server.Config.File, server.Config.Line); !strings.Contains(server.Error, where) {
		note(faint("configured at " + where)).IsDetail = server.Error == ""
	}
	if server.ServedTokens != nil {
		note(faint("trimmed by the proxy from " + human.Counted(len(server.Tools), "tool") + ", " +
			human.Counted(server.Tokens.Anthropic, "token")))
	}
	for _, warning := range slowStart(r, server) {
		note(yellow(warning)).IsLocal = true // so that the same servers give the same report elsewhere
	}
	for _, warning := range warningsOf(server) {
		note(yellow(warning))
	}
	return notes
}

func slowStart(r *checkup.Result, server sdk.Server) []string {
	if took, isSlow := r.SlowStarts[server.Name]; isSlow {
		return []string{"slow start: it took " + took.Round(time.Second/10).String() + " to answer"}
	}
	return nil
}

// warningsOf returns a server's own warnings, plus the tools that a provider refuses and the texts that a model has not judged.
func warningsOf(server sdk.Server) []string {
	warnings := slices.Clone(server.Warnings)
	for _, exact := range server.Exact {
		for _, tool := range slices.Sorted(maps.Keys(exact.Refused)) {
			warnings = append(warnings, fmt.Sprintf("%s is refused for %s, and not counted: %s", tool, exact.Model, exact.Refused[tool]))
		}
	}
	if review := server.Review; review != nil && review.Failed > 0 {
		var places []string
		for _, place := range review.Unjudged[:min(len(review.Unjudged), placesShown)] {
			places = append(places, formats.Joined(" ", place.Tool, place.Pointer))
		}
		warnings = append(warnings, fmt.Sprintf("%d of its %s got no verdict from %s, such as %s",
			review.Failed, human.Counted(review.Texts, "text"), review.Model, strings.Join(places, ", ")))
	}
	return warnings
}

func addHeaviestTools(d *formats.Document) {
	tools, _ := formats.Some(d.Weights.HeaviestFirst(), heaviestShown)
	if len(tools) == 0 {
		return
	}
	table := d.Section(formats.TerminalOnly, "Heaviest tools", "").
		Table(names("TOOL", 16), names("SERVER", 14), numbers("TOKENS"), untitled)
	for _, tool := range tools {
		table.Row(tool.Name, faint(tool.Server), tool.Tokens, formats.Info.Bar(tool.Tokens, tools[0].Tokens, 16))
	}
}

// weighDocument has nothing for the terminal if the server was not measured, since the verdict says why.
// Of a package, much is known all the same.
func weighDocument(r *checkup.Result) *formats.Document {
	server := r.Served()[0]
	d := newDocument(r, "weigh", server.Name, human.Counted(len(server.Tools), "tool"))
	head := d.Sections[0]
	if server.Status == sdk.StatusOK || len(server.Releases) == 0 {
		addContextTax(d)
	}
	addPackages(d)
	d.Warnings, d.Weights.Parts = warningsOf(server), []string{"OpenAI", "Gemini"}
	if addFindings(d); server.Status != sdk.StatusOK {
		if d.Subtitle, head.Remark = "not measured", "not measured"; len(server.Releases) == 0 {
			d.Sections = nil
		}
		return d
	}
	for i, tool := range server.Tools {
		d.Weights.Tools[i].Parts = []any{tool.Tokens.OpenAI, tool.Tokens.Gemini}
	}
	head.Add(serverNotes(r, r.Inventory.Servers[0])...)
	toolWeights(head, server)
	others := formats.Joined(" and ",
		formats.CountedIfAny(len(server.Resources), "resource", " ("+human.Counted(server.OtherTokens.Resources, "token")+")"),
		formats.CountedIfAny(len(server.Prompts), "prompt", " ("+human.Counted(server.OtherTokens.Prompts, "token")+")"))
	if others != "" {
		head.Item(faint("Not in the total: " + others))
		d.Weights.Note += " Not in the total: " + others + "."
	}
	return d
}

func toolWeights(s *formats.Section, server sdk.Server) {
	heaviestFirst := func(a, b sdk.Tool) int { return tokensOf(server, b) - tokensOf(server, a) }
	tools := slices.SortedStableFunc(slices.Values(server.Tools), heaviestFirst)
	bar := func(tool sdk.Tool) formats.Span {
		return formats.Info.Bar(tokensOf(server, tool), tokensOf(server, tools[0]), 12)
	}
	if len(server.Exact) > 0 {
		table := s.Table(names("TOOL", 16), numbers("EXACT"), numbers("ESTIMATE"), untitled)
		for _, tool := range tools {
			table.Row(tool.Name, exactCell(cost.ExactTokens(server, tool)), faint(tool.Tokens.Anthropic), bar(tool))
		}
		table.Sum(bold("Total"), bold(server.Exact[0].Tokens), faint(server.Tokens.Anthropic))
		return
	}
	table := s.Table(names("TOOL", 16), numbers("ANTHROPIC"), numbers("OPENAI"), numbers("GEMINI"), untitled)
	for _, tool := range tools {
		table.Row(tool.Name, tool.Tokens.Anthropic, tool.Tokens.OpenAI, tool.Tokens.Gemini, bar(tool))
	}
	table.Sum(bold("Total"), bold(server.Tokens.Anthropic), bold(server.Tokens.OpenAI), bold(server.Tokens.Gemini))
}
