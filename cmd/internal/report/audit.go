package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
)

// AuditText returns the terminal report of audit.
func AuditText(events []audit.Row, style Style) string {
	if len(events) == 0 {
		return "no events match\n"
	}
	p := &page{Style: style}
	var rows []row
	hasSpineRows := false
	for _, event := range events {
		id := strconv.FormatInt(event.ID, 10)
		if !event.Chained {
			id, hasSpineRows = "S"+id, true
		}
		rows = append(rows, row{
			cells: []span{{id, faint}, {event.Time.Format("2006-01-02 15:04:05"), plain}, {event.Type, bold}, {event.Server, plain}, {event.Tool, plain}},
			below: func() {
				if details := auditDetails(event); details != "" {
					p.paragraph(6, 0, span{details, faint})
				}
			},
		})
	}
	p.table([]column{{title: "id", right: true}, {title: "time"}, {title: "event", shrinksTo: 18}, {title: "server", shrinksTo: 8}, {title: "tool", shrinksTo: 18}}, rows)
	if hasSpineRows {
		p.blank()
		p.paragraph(0, 0, span{"An S marks a row that Spine wrote. Those are outside the chain.", faint})
	}
	return p.String()
}

// auditDetails leaves long lists and objects to the exports.
func auditDetails(event audit.Row) string {
	var parts []string
	if event.Tokens != 0 {
		parts = append(parts, fmt.Sprintf("tokens=%d", event.Tokens))
	}
	for name, value := range gjson.Parse(event.Details).ForEach {
		text := value.String()
		if value.Type == gjson.JSON && len(text) > Width {
			text = "…"
		}
		parts = append(parts, name.String()+"="+text)
	}
	return strings.Join(parts, " ")
}

// AuditVerdictText returns the terminal report of audit verify.
func AuditVerdictText(verdict audit.Verdict, style Style) string {
	p := &page{Style: style}
	if verdict.Fault != "" {
		p.paragraph(0, 2, span{"broken: ", red}, span{verdict.Fault, plain})
		p.paragraph(0, 2, span{human.Counted(int(verdict.Rows), "row") + " verified before it. Keep the file as evidence.", plain})
	} else {
		p.paragraph(0, 2, span{"ok: ", green}, span{human.Counted(int(verdict.Rows), "row") + " verified", plain})
		if verdict.Rows > 0 {
			p.paragraph(0, 2, span{"last fingerprint: " + verdict.Fingerprint, faint})
		}
	}
	if verdict.SpineRows > 0 {
		p.paragraph(0, 2, span{"not checked: " + human.Counted(verdict.SpineRows, "row") + " that Spine wrote, outside the chain", yellow})
	}
	return p.String()
}

// AuditStatsText returns the terminal report of audit stats.
func AuditStatsText(stats *audit.Stats, style Style) string {
	p := &page{Style: style}
	usageTable(p, stats.Tools)
	if stats.Offered > 0 {
		neverCalledTable(p, stats)
	}
	if stats.AllowList == "" {
		return p.String()
	}
	allowListHeading(p, stats)
	return p.String() + "\n" + stats.AllowList
}

func allowListHeading(p *page, stats *audit.Stats) {
	p.heading("Allow-list", "saves "+human.Counted(stats.SavedTokens, "token")+" on each request")
	p.paragraph(2, 0, span{"The first rule that matches wins, so put these after your own deny and confirmation rules.", faint})
}

func usageTable(p *page, tools []*audit.Usage) {
	if len(tools) == 0 {
		p.heading("Calls", "none")
		return
	}
	calls := 0
	var rows []row
	for _, tool := range tools {
		calls += tool.Calls
		median := "-"
		if tool.MedianMS != nil {
			median = fmt.Sprintf("%.1f", *tool.MedianMS)
		}
		rows = append(rows, row{cells: []span{
			{tool.Server, plain}, {tool.Tool, plain}, {human.Number(tool.Calls), plain}, {human.Number(tool.Errors), plain},
			{human.Number(tool.Refusals), plain}, {median, plain}, {human.Number(tool.Tokens), plain},
		}})
	}
	p.heading("Calls", human.Number(calls))
	p.table([]column{
		{title: "server", shrinksTo: 6}, {title: "tool", shrinksTo: 16}, {title: "calls", right: true}, {title: "errors", right: true},
		{title: "refused", right: true}, {title: "median ms", right: true}, {title: "tokens", right: true},
	}, rows)
}

func neverCalledTable(p *page, stats *audit.Stats) {
	p.heading("Never called", fmt.Sprintf("%s of %s, %s on each request",
		human.Number(len(stats.NeverCalled)), human.Counted(stats.Offered, "offered tool"), human.Counted(stats.WastedTokens, "token")))
	var rows []row
	for _, tool := range stats.NeverCalled {
		rows = append(rows, row{cells: []span{{tool.Server, plain}, {tool.Tool, plain}, {human.Number(tool.Tokens), plain}}})
	}
	if len(rows) > 0 {
		p.table([]column{{title: "server", shrinksTo: 12}, {title: "tool", shrinksTo: 40}, {title: "tokens", right: true}}, rows)
	}
}
