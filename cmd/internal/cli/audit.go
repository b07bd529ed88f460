package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

const defaultAuditDatabase = "spine_audit.db"

func newAudit(console *console) *cobra.Command {
	command := newAuditList(console, formatTable)
	command.Use, command.Short = "audit [command]", "List, export and verify what the gateway did"
	command.Long = "List the gateway's calls and refusals, oldest first. A table has the last 20;\nJSON and CSV have all that match."
	command.Example = `  mcp-checkup audit --security-only --hours 24
  mcp-checkup audit verify --db spine_audit.db
  mcp-checkup audit stats`
	export := newAuditList(console, formatCSV)
	export.Use, export.Short = "export", "Write all matching events as CSV or JSON"
	export.Example = "  mcp-checkup audit export --hours 24 --output audit.csv"
	command.AddCommand(export, newAuditVerify(console), newAuditStats(console))
	return command
}

func newAuditVerify(console *console) *cobra.Command {
	var database string
	var output outputFlags
	command := &cobra.Command{
		Use:     "verify",
		Short:   "Check that no row was edited, removed, moved or inserted",
		Long:    "Check the audit's chain with your key. The exit code is 0 if it is whole, 2 if\nit is broken, and 4 if it could not be checked.",
		Example: "  mcp-checkup audit verify --db spine_audit.db",
		Args:    auditArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			verdict, err := audit.Verify(command.Context(), database)
			switch {
			case err != nil:
			case output.format() == formatJSON:
				err = console.printJSON(struct {
					SchemaVersion int  `json:"schema_version"`
					OK            bool `json:"ok"`
					audit.Verdict
				}{1, verdict.Fault == "", verdict})
			default:
				err = console.print(report.AuditVerdictText(verdict, console.style(false)))
			}
			if err == nil && verdict.Fault != "" {
				return exitCode(exitFindings)
			}
			return err
		},
	}
	addAuditDatabase(command, &database)
	group(command, "Which events")
	output.addFormats(command)
	return command
}

func newAuditStats(console *console) *cobra.Command {
	var database string
	var since time.Time
	var output reportFlags
	command := &cobra.Command{
		Use:     "stats",
		Short:   "Show which tools are used, and which only cost tokens",
		Example: "  mcp-checkup audit stats --hours 168 --output audit.html",
		Args:    auditArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := output.resolve(console); err != nil {
				return err
			}
			stats, err := audit.Summarize(command.Context(), database, since)
			if err != nil {
				return err
			}
			return output.write(console, document{
				command: "audit stats", inputs: auditFiles(database), mode: 0o600,
				text:   func(style report.Style) string { return report.AuditStatsText(stats, style) },
				shared: func() *formats.Report { return report.SharedAudit(stats) },
				json: func() any {
					return struct {
						SchemaVersion int `json:"schema_version"`
						*audit.Stats
					}{report.SchemaVersion, stats}
				},
			})
		},
	}
	addAuditDatabase(command, &database)
	addHours(command, &since)
	group(command, "Which events")
	output.addFormats(command, formatMarkdown, "html")
	return command
}

// auditFiles are those that no output may replace.
func auditFiles(database string) []string {
	key, _ := audit.KeyPath()
	return []string{database, database + "-wal", database + "-shm", key}
}

func auditArgs(command *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unknown command %q; name a database with --db, or see %s --help", args[0], command.CommandPath())
	}
	return nil
}

func addAuditDatabase(command *cobra.Command, path *string) {
	value := filePath(path)
	*path, value.shown = defaultAuditDatabase, defaultAuditDatabase
	command.Flags().SortFlags = false
	command.Flags().Var(value, "db", "the gateway's audit database")
}

func addHours(command *cobra.Command, since *time.Time) {
	const century = 100 * 365 * 24 // a Duration overflows at under three
	command.Flags().Var(wholeNumber(1, "", func(hours int) {
		*since = time.Now().Add(-time.Duration(min(hours, century)) * time.Hour)
	}), "hours", "only the last N hours")
}
