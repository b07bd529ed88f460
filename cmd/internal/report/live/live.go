// Package live shows the audit while gateways write it: as a screen that is redrawn, as a stream of lines, or as a page.
package live

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
)

// DefaultPort is that of Spine's page.
const DefaultPort = "8777"

// Watch is what audit watch was asked for.
type Watch struct {
	Database string
	// Since may be zero. The screen and the page then sum up a day, and a stream has only what is new.
	Since   time.Time
	Refresh time.Duration
	// Port is "" unless a page is to be served.
	Port string
	JSON bool
}

// Run goes on until the context or the user ends it.
func (w Watch) Run(ctx context.Context, out *console.Console) error {
	if w.Port == "" && (w.JSON || !console.IsTerminal(os.Stdout)) {
		return w.stream(ctx, out)
	}
	m, err := newModel(ctx, w.Database, cmp.Or(w.Since, time.Now().Add(-24*time.Hour)))
	switch {
	case err != nil:
		return err
	case w.Port != "":
		return w.serve(ctx, out, m)
	}
	return w.redraw(ctx, out, m)
}

// stream prints each row as it is stored, so a request has one line when it is made and one when it ends.
func (w Watch) stream(ctx context.Context, out *console.Console) error {
	tail, style := audit.NewTail(w.Database, w.Since), report.StyleOfStdout(false)
	var printErr error
	read := func() error {
		return tail.Read(ctx, func() { out.Warn(rewound) }, func(row audit.Row) {
			if printErr == nil {
				printErr = w.printRow(out, style, row)
			}
		})
	}
	if err := read(); err != nil {
		return err
	}
	out.Notice("watching %s; Ctrl-C ends it", w.Database)
	for told := ""; printErr == nil; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(w.Refresh):
		}
		if err := read(); err == nil {
			told = ""
		} else if err.Error() != told && ctx.Err() == nil {
			told = err.Error()
			out.Warn(told)
		}
	}
	return printErr
}

func (w Watch) printRow(out *console.Console, style formats.Style, row audit.Row) error {
	if w.JSON {
		line, err := report.AuditJSON(row)
		if err != nil {
			return err
		}
		return out.Print(string(line) + "\n")
	}
	rest := formats.Joined("  ", row.User, subjectOf(row), formats.If(row.Check != "", "["+row.Check+"]"), detailOf(row))
	line := style.Painted(formats.Plain.Of(row.Time.Format(time.DateTime)+"  "), labelOf(row), formats.Plain.Of("  "+rest))
	return out.Print(inert.ForLog(line) + "\n")
}
