package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const heaviestShown = 5

// ScanText returns the terminal report of a scan.
func (r *Report) ScanText(style Style) string {
	p := &page{Style: style}
	p.heading("MCP checkup", r.scanRemark())
	if len(r.Inventory.Servers) > 0 {
		p.blank()
		r.serverTable(p)
	}
	r.configNotes(p)
	r.contextTax(p)
	r.clientTable(p)
	r.heaviestTools(p)
	if len(r.Baselines) > 0 {
		p.heading("Drift", cmp.Or(map[int]string{0: "none"}[len(r.Drift)], human.Counted(len(r.Drift), "change"))+" against "+strings.Join(r.Baselines, " and "))
		for _, drift := range r.Drift {
			p.paragraph(2, 2, span{drift.Summary, driftStyles[drift.Direction()]})
		}
	}
	r.findings(p)
	return p.String()
}

func (r *Report) toolCount() (tools int) {
	for _, server := range r.Served() {
		tools += len(server.Tools)
	}
	return tools
}

func (r *Report) scanRemark() string {
	remark := human.Counted(len(r.Inventory.Servers), "server")
	if r.Totals() != nil {
		remark += " · " + human.Counted(r.toolCount(), "tool")
	}
	if unmeasured := r.Unmeasured(); unmeasured > 0 {
		remark += fmt.Sprintf(" · %d not measured", unmeasured)
	}
	return remark
}

func weightOf(server sdk.Server) int {
	if server.Tokens == nil {
		return -1
	}
	return cost.Headline(server)
}

func (r *Report) serverTable(p *page) {
	servers := r.Served()
	slices.SortStableFunc(servers, func(a, b sdk.Server) int { return weightOf(b) - weightOf(a) })
	findings := map[string][]sdk.Finding{}
	for _, finding := range r.Findings {
		findings[finding.Server] = append(findings[finding.Server], finding)
	}
	// Beside an exact count stands the estimate, in place of the bar.
	isExact, tokens, aside := r.exactTotals() != nil, column{title: "TOKENS", right: true}, column{barCells: 11}
	if isExact {
		tokens.title, aside = "EXACT", column{title: "ESTIMATE", right: true}
	}
	beside := func(estimate int, share string) span {
		if isExact {
			return span{human.Number(estimate), faint}
		}
		return span{share, cyan}
	}
	rows, total := []row{}, 0
	for _, server := range servers {
		clients := server.Clients[0]
		if more := len(server.Clients) - 1; more > 0 {
			clients += fmt.Sprintf(" +%d", more)
		}
		cells := []span{{server.Name, bold}, {clients, faint}}
		if server.Tokens == nil {
			cells = append(cells, span{"–", faint}, span{"–", faint}, span{strings.ReplaceAll(server.Status, "_", " "), red})
		} else {
			total += weightOf(server)
			cells = append(cells, span{human.Number(len(server.Tools)), plain}, span{human.Number(weightOf(server)), plain},
				beside(server.Tokens.Anthropic, bar(weightOf(server), weightOf(servers[0]), aside.barCells)))
		}
		cells = append(cells, worstFindings(findings[server.Name], server))
		rows = append(rows, row{cells, func() { r.serverNotes(p, server) }})
	}
	if totals := r.Totals(); totals != nil && len(servers) > 1 {
		rows = append(rows, row{}, row{cells: []span{{"Total", bold}, {}, {human.Number(r.toolCount()), bold}, {human.Number(total), bold}, beside(totals.Anthropic, "")}})
	}
	p.table([]column{
		{title: "SERVER", shrinksTo: 12}, {title: "CLIENT", shrinksTo: 9},
		{title: "TOOLS", right: true}, tokens, aside, {title: "FINDINGS"},
	}, rows)
}

// worstFindings counts a server's findings of the highest severity, which come first.
func worstFindings(findings []sdk.Finding, server sdk.Server) span {
	if len(findings) == 0 && server.Status == sdk.StatusOK {
		return span{"none", green}
	}
	if len(findings) == 0 {
		return span{"–", faint}
	}
	worst := findings[0].Severity
	count := slices.IndexFunc(findings, func(finding sdk.Finding) bool { return finding.Severity != worst })
	if count < 0 {
		return span{fmt.Sprintf("%d %s", len(findings), worst), severityStyles[worst]}
	}
	return span{fmt.Sprintf("%d %s +%d", count, worst, len(findings)-count), severityStyles[worst]}
}

func (r *Report) serverNotes(p *page, server sdk.Server) {
	if r.NoConnect && server.Status == sdk.StatusNotStarted {
		server.Error = "" // it would be the same line under every server
	}
	for i, line := range slices.Collect(strings.Lines(server.Error)) {
		style := faint
		if i == 0 {
			style = red
		}
		p.paragraph(4, 2, span{strings.TrimSpace(line), style})
	}
	if where := location(server.Config.File, server.Config.Line); where != "" && (server.Error != "" || p.Verbose && p.recording == nil) && !strings.Contains(server.Error, where) {
		p.paragraph(4, 2, span{"configured at " + where, faint})
	}
	if original := r.original(server); original != nil {
		p.paragraph(4, 2, span{fmt.Sprintf("trimmed by the proxy from %s, %s",
			human.Counted(len(original.Tools), "tool"), human.Counted(original.Tokens.Anthropic, "token")), faint})
	}
	for _, warning := range r.warnings(server) {
		p.paragraph(4, 2, span{warning, yellow})
	}
}

func location(file string, line int) string {
	if file == "" || line == 0 {
		return file
	}
	return fmt.Sprintf("%s:%d", file, line)
}

func (r *Report) configNotes(p *page) {
	if len(r.ConfigErrors)+len(r.Skipped) > 0 {
		p.blank()
	}
	for _, err := range r.ConfigErrors {
		p.paragraph(2, 2, span{"Config not read: ", red}, span{err.Error, plain})
	}
	for _, skipped := range r.Skipped {
		p.paragraph(2, 2, span{skippedText(skipped), faint})
	}
}

func skippedText(skipped discover.Skipped) string {
	return fmt.Sprintf("Skipped %s (%s): %s", skipped.Name, skipped.Client, skipped.Reason)
}

func (r *Report) heaviestTools(p *page) {
	type placed struct {
		server, tool string
		tokens       int
	}
	var tools []placed
	for _, server := range r.Served() {
		for _, tool := range server.Tools {
			tools = append(tools, placed{server.Name, tool.Name, tool.Tokens.Anthropic})
		}
	}
	if len(tools) == 0 {
		return
	}
	slices.SortStableFunc(tools, func(a, b placed) int { return b.tokens - a.tokens })
	var rows []row
	for _, tool := range tools[:min(len(tools), heaviestShown)] {
		rows = append(rows, row{cells: []span{
			{tool.tool, plain}, {tool.server, faint}, {human.Number(tool.tokens), plain}, {bar(tool.tokens, tools[0].tokens, 16), cyan},
		}})
	}
	p.heading("Heaviest tools", "")
	p.blank()
	p.table([]column{{title: "TOOL", shrinksTo: 16}, {title: "SERVER", shrinksTo: 14}, {title: "TOKENS", right: true}, {}}, rows)
}
