package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/live"
)

func auditCommand(c *command) {
	c.Use, c.Short = "audit [command]", "List, export and verify what gateways and hooks did"
	c.Long = "List the gateway's calls and refusals, oldest first. A table has the last 20;\nJSON and CSV have all that match."
	c.Example = `  mcp-checkup audit --security-only --hours 24
  mcp-checkup audit verify --db spine_audit.db
  mcp-checkup audit stats
  mcp-checkup audit watch`
	c.listAudit(report.Table)
	c.addCommands(auditExportCommand, auditVerifyCommand, auditStatsCommand, auditWatchCommand)
}

func auditExportCommand(c *command) {
	c.Use, c.Short = "export", "Write all matching events as CSV or JSON"
	c.Example = "  mcp-checkup audit export --hours 24 --output audit.csv"
	c.listAudit("csv")
}

func (c *command) listAudit(usualFormat string) {
	var listing report.AuditListing
	flags, filter := c.Flags(), &listing.Filter
	c.addDatabase(&listing.Database)
	setType := func(event string) { filter.Type = event }
	flags.Var(choice("TYPE", audit.Types(), setType), "event", "only this type, such as tool_call or policy_deny")
	complete(c.Command, "event", audit.Types)
	flags.StringVar(&filter.Tool, "tool", "", "only the tool of this `NAME`")
	flags.StringVar(&filter.Server, "server", "", "only the server of this `NAME`")
	flags.StringVar(&filter.User, "user", "", "only the user of this `NAME`")
	flags.BoolVar(&filter.SecurityOnly, "security-only", false, "only refusals, detections and confirmations")
	c.addHours(&filter.Since)
	flags.Var(wholeNumber(1, "", func(last int) { filter.Last = last }), "last", "only the newest N (default 20 in a table, else all)")
	c.group("Which events")
	flags.VarP(filePath(&listing.File), "output", "o", "write to `FILE`")
	c.addPrinting("", "csv")
	c.runs(func(ctx context.Context, _ []string) error {
		listing.Format = cmp.Or(c.chosenFormat(), usualFormat)
		return listing.Write(ctx)
	})
}

func auditVerifyCommand(c *command) {
	c.Use, c.Short = "verify", "Check that no row was edited, removed, moved or inserted"
	c.Long = "Check the audit's chain with your key. The exit code is 0 if it is whole, 2 if\n" +
		"it is broken, and 4 if it could not be checked."
	c.Example = "  mcp-checkup audit verify --db spine_audit.db"
	var database string
	c.addDatabase(&database)
	c.group("Which events")
	c.addPrinting("")
	c.runs(func(ctx context.Context, _ []string) error {
		verdict, err := audit.Verify(ctx, database)
		if err != nil {
			return err
		}
		document := struct {
			SchemaVersion int  `json:"schema_version"`
			OK            bool `json:"ok"`
			audit.Verdict
		}{report.SchemaVersion, verdict.Fault == "", verdict}
		asText := func(style report.Style) string { return report.AuditVerdictText(verdict, style) }
		if err = c.print(document, asText); err == nil && !document.OK {
			return checkup.HasFindings
		}
		return err
	})
}

func auditStatsCommand(c *command) {
	c.Use, c.Short = "stats", "Show which tools are used, and which only cost tokens"
	c.Example = "  mcp-checkup audit stats --hours 168 --output audit.html"
	var database string
	var since time.Time
	c.addDatabase(&database)
	c.addHours(&since)
	c.group("Which events")
	c.addReportFormats("markdown", "html")
	c.runs(func(ctx context.Context, _ []string) error {
		if err := c.output.Resolve(c.out); err != nil {
			return err
		}
		stats, err := audit.Summarize(ctx, database, since)
		if err != nil {
			return err
		}
		return c.output.Write(c.out, report.AuditStats(database, stats))
	})
}

func auditWatchCommand(c *command) {
	c.Use, c.Short = "watch", "Show calls, refusals and tokens as they happen"
	c.Long = "Show the last 24 hours of the audit, and follow it while gateways write. With\n" +
		"no terminal, or with --json, print each new event on a line."
	c.Example = `  mcp-checkup audit watch
  mcp-checkup audit watch --listen
  mcp-checkup audit watch --json --db spine_audit.db`
	watch, flags := live.Watch{Refresh: time.Second}, c.Flags()
	c.addDatabase(&watch.Database)
	c.addHours(&watch.Since)
	c.group("Which events")
	port := &flagValue{kind: "PORT", set: func(text string) error {
		if _, err := strconv.ParseUint(text, 10, 16); err != nil {
			return errors.New("use a port from 0 to 65535, and no host: the page is only for this machine")
		}
		watch.Port = text
		return nil
	}}
	flags.VarPF(port, "listen", "", "serve a page on this machine; port 0 takes any that is free").NoOptDefVal = live.DefaultPort
	flags.Var(duration(&watch.Refresh, "SECONDS", "1"), "refresh", "how often to look for new events")
	flags.BoolVar(&watch.JSON, "json", false, "print each new event as a line of JSON")
	c.group("Output")
	// pflag leaves the word after a bare --listen as an argument, so it is read as the port here.
	noArguments := c.Args
	c.Args = func(command *cobra.Command, args []string) error {
		if len(args) != 1 || watch.Port != live.DefaultPort {
			return noArguments(command, args)
		}
		if err := port.Set(args[0]); err != nil {
			return fmt.Errorf("invalid argument %q for --listen: %w", args[0], err)
		}
		return nil
	}
	c.runs(func(ctx context.Context, _ []string) error { return watch.Run(ctx, c.out) })
}

func (c *command) addDatabase(path *string) {
	value := filePath(path)
	*path, value.shown = "spine_audit.db", "spine_audit.db"
	c.Flags().Var(value, "db", "the audit database; without a gateway's here, that of your hooks")
	c.Args = func(command *cobra.Command, args []string) error {
		if !command.Flags().Changed("db") {
			*path = checkup.AuditAtHand(*path, c.out)
		}
		if len(args) > 0 {
			return fmt.Errorf("unknown command %q; name a database with --db, or see %s --help", args[0], command.CommandPath())
		}
		return nil
	}
}

func (c *command) addHours(since *time.Time) {
	const century = 100 * 365 * 24 // a Duration overflows at under three
	c.Flags().Var(wholeNumber(1, "", func(hours int) {
		*since = time.Now().Add(-time.Duration(min(hours, century)) * time.Hour)
	}), "hours", "only the last N hours")
}
