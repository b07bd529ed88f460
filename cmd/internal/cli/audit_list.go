package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

const (
	formatCSV      = "csv"
	auditTableRows = 20
)

// auditListing is what audit and audit export were asked for.
type auditListing struct {
	database, file, format string
	filter                 audit.Filter
	style                  report.Style
}

func newAuditList(console *console, usualFormat string) *cobra.Command {
	var listing auditListing
	var output outputFlags
	command := &cobra.Command{
		Args: auditArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if listing.format = usualFormat; output != (outputFlags{}) {
				listing.format = output.format()
			}
			if listing.file != "" {
				return listing.save(command.Context())
			}
			listing.style = console.style(false)
			return listing.write(command.Context(), os.Stdout)
		},
	}
	flags, filter := command.Flags(), &listing.filter
	addAuditDatabase(command, &listing.database)
	flags.Var(choice("TYPE", audit.Types(), func(event string) { filter.Type = event }), "event", "only this type, such as tool_call or policy_deny")
	complete(command, "event", audit.Types)
	flags.StringVar(&filter.Tool, "tool", "", "only the tool of this `NAME`")
	flags.StringVar(&filter.Server, "server", "", "only the server of this `NAME`")
	flags.BoolVar(&filter.SecurityOnly, "security-only", false, "only refusals, detections and confirmations")
	addHours(command, &filter.Since)
	flags.Var(wholeNumber(1, "", func(last int) { filter.Last = last }), "last", "only the newest N (default 20 in a table, else all)")
	group(command, "Which events")
	flags.VarP(filePath(&listing.file), "output", "o", "write to `FILE`")
	output.addFormats(command, formatCSV)
	return command
}

func (l auditListing) write(ctx context.Context, to io.Writer) (err error) {
	out := bufio.NewWriter(to)
	rows := func(visit func(audit.Row) error) error { return audit.List(ctx, l.database, l.filter, visit) }
	switch l.format {
	case formatJSON:
		err = report.WriteAuditJSON(out, rows)
	case formatCSV:
		err = report.WriteAuditCSV(out, rows)
	default:
		l.filter.Last = cmp.Or(l.filter.Last, auditTableRows)
		var events []audit.Row
		if err = rows(func(row audit.Row) error { events = append(events, row); return nil }); err == nil {
			_, err = out.WriteString(report.AuditText(events, l.style))
		}
	}
	if err == nil {
		_ = out.Flush()
	}
	// The buffer keeps the error of any write that failed.
	if _, failed := out.Write(nil); failed != nil {
		return fmt.Errorf("%w: %w", errCannotPrint, failed)
	}
	return err
}

func (l auditListing) save(ctx context.Context) error {
	if store.IsSame(l.file, auditFiles(l.database)...) {
		return fmt.Errorf("cannot write %s: it is part of the audit; name another file", l.file)
	}
	var listErr error
	err := store.WriteAll(store.File{Path: l.file, Mode: 0o600, Stream: func(draft io.Writer) error {
		listErr = l.write(ctx, draft)
		return listErr
	}})
	if listErr != nil && !errors.Is(listErr, errCannotPrint) {
		return listErr
	}
	return err
}
