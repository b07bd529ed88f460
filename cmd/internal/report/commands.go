package report

import (
	"context"
	"errors"
	"os"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// WriteScan writes the report of a scan, whose gates are applied, and says on stderr what a reader of it would miss.
func (r *Output) WriteScan(out *console.Console, result *checkup.Result) error {
	shown := Of(result)
	d := Document{Command: "scan", Text: shown.ScanText, JSON: shown.ScanJSON, Shared: shown.SharedScan, Inputs: result.Inputs(), Verdict: result.Verdict}
	isEmpty := len(result.Inventory.Servers)+len(result.Findings)+len(result.Waived)+len(result.Drift) == 0
	if isEmpty {
		d.Text = func(Style) string { return "" }
	}
	err, showsTable := r.Write(out, d), !isEmpty && r.prints(Table)
	// Someone who is looking at the table needs none of it twice.
	isSeen := showsTable && console.IsTerminal(os.Stdout)
	for i := 0; !isSeen && i < len(result.Drift); i++ {
		out.Show("baseline: " + result.Drift[i].Summary)
	}
	if !showsTable && !r.Quiet {
		out.Warn(shown.WaiverNotes()...)
	}
	if !isSeen || len(result.Inventory.Servers) == 0 {
		NoteWhatIsMissing(out, result)
	}
	for _, note := range result.GateNotes() {
		out.Show(note)
	}
	return err
}

// NoteWhatIsMissing names the configs that were not read, and where servers were sought if there is none.
func NoteWhatIsMissing(out *console.Console, result *checkup.Result) {
	for _, config := range result.Inventory.ConfigErrors {
		out.Show("config not read: " + config.Error)
	}
	if len(result.Inventory.Servers) > 0 {
		return
	}
	out.Show("No MCP servers found. Looked in:")
	for _, path := range result.Searched {
		out.Show("  " + path)
	}
	for _, skipped := range result.Skipped {
		out.Show(skippedText(skipped))
	}
	out.Show("Name a config with --config FILE, or weigh one server: mcp-checkup weigh 'COMMAND or URL'")
}

// WriteFleet judges exported inventories, and prints each one's JSON before it reads the next.
func (r *Output) WriteFleet(ctx context.Context, out *console.Console, policy *checkup.Policy, files []string) (checkup.Verdict, error) {
	summary, members := NewFleet(PolicyOf(policy)), r.takeJSON(out)
	verdict, err := policy.JudgeFleet(ctx, files, func(file string, result *checkup.Result, unreadable error) {
		if unreadable != nil {
			summary.AddUnreadable(file)
			members.add(map[string]string{"file": file, "error": unreadable.Error()})
			return
		}
		summary.Add(file, Of(result))
		members.add(Of(result).MemberJSON(file))
	})
	if err != nil {
		return verdict, err
	}
	d := Document{Command: "scan", Text: summary.Text, Shared: summary.Shared, Inputs: files, Verdict: verdict}
	return verdict, errors.Join(members.end(summary.JSON(), files), r.Write(out, d))
}

// WriteWeigh writes the report on one server.
func (r *Output) WriteWeigh(out *console.Console, result *checkup.Result) error {
	shown := Of(result)
	return r.Write(out, Document{
		Command: "weigh", Text: shown.WeighText, JSON: shown.WeighJSON, Shared: shown.SharedWeigh, Inputs: result.Inputs(), Verdict: result.Verdict,
	})
}

// WriteAuditStats writes the report of audit stats.
func (r *Output) WriteAuditStats(out *console.Console, database string, stats *audit.Stats) error {
	return r.Write(out, Document{
		Command: "audit stats", Inputs: AuditFiles(database), Mode: 0o600,
		Text:   func(style Style) string { return AuditStatsText(stats, style) },
		Shared: func() *formats.Report { return SharedAudit(stats) },
		JSON: func() any {
			return struct {
				SchemaVersion int `json:"schema_version"`
				*audit.Stats
			}{SchemaVersion, stats}
		},
	})
}
