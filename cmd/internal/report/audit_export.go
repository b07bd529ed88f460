package report

import (
	"bufio"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const auditTime = "2006-01-02T15:04:05.000000Z"

// auditRows visits rows one at a time, so that an export of any size takes little memory.
type auditRows func(visit func(audit.Row) error) error

type auditJSON struct {
	ID          int64   `json:"id"`
	Time        string  `json:"timestamp"`
	Type        string  `json:"event_type"`
	Server      *string `json:"server_name"`
	Tool        *string `json:"tool_name"`
	Session     *string `json:"session_id"`
	Tokens      int     `json:"tokens"`
	Details     any     `json:"details"`
	Fingerprint string  `json:"fingerprint"`
	Chained     bool    `json:"chained"`
	User        *string `json:"user"`
	Client      *string `json:"client"`
	Policy      *string `json:"policy"`
	Check       *string `json:"check"`
	Arguments   any     `json:"arguments"`
}

// AuditJSON returns an event on one line, with no line end.
func AuditJSON(row audit.Row) ([]byte, error) {
	text := checkup.NullIfEmpty
	event := auditJSON{
		row.ID, row.Time.UTC().Format(auditTime), row.Type, text(row.Server), text(row.Tool), text(row.Session),
		row.Tokens, jsonOrText(row.Details), row.Fingerprint, row.Chained,
		text(row.User), text(row.Client), text(row.Policy), text(row.Check), nil,
	}
	if row.Arguments != nil {
		event.Arguments = jsonOrText(string(row.Arguments))
	}
	line, err := inert.JSON(event)
	if err == nil {
		err = (*jsontext.Value)(&line).Compact(jsonio.Lenient)
	}
	return line, err
}

func jsonOrText(text string) any {
	if value := []byte(strings.ToValidUTF8(text, "\uFFFD")); jsonio.IsValid(value) {
		return sdk.RawJSON(value)
	}
	return text
}

// writeAuditJSON writes one document, with an event on each line.
func writeAuditJSON(out io.Writer, rows auditRows) error {
	// Nothing is written before the first row, so that a database which cannot be read leaves no half of a document.
	before := fmt.Sprintf(`{"schema_version": %d, "events": [`+"\n", SchemaVersion)
	end := before + "]}\n"
	err := rows(func(row audit.Row) error {
		line, err := AuditJSON(row)
		if err == nil {
			_, err = fmt.Fprintf(out, "%s%s", before, line)
		}
		before, end = ",\n", "\n]}\n"
		return err
	})
	if err == nil {
		_, err = io.WriteString(out, end)
	}
	return err
}

// writeAuditCSV writes a header and a line for each event.
func writeAuditCSV(out io.Writer, rows auditRows) error {
	table, cell := csv.NewWriter(out), inert.Cell
	_ = table.Write([]string{
		"id", "timestamp", "event_type", "server_name", "tool_name", "session_id", "tokens", "details", "fingerprint", "chained",
		"user", "client", "policy", "check", "arguments",
	})
	err := rows(func(row audit.Row) error {
		return table.Write([]string{
			strconv.FormatInt(row.ID, 10), row.Time.UTC().Format(auditTime), cell(row.Type), cell(row.Server), cell(row.Tool),
			cell(row.Session), strconv.Itoa(row.Tokens), cell(row.Details), cell(row.Fingerprint), strconv.FormatBool(row.Chained),
			cell(row.User), cell(row.Client), cell(row.Policy), cell(row.Check), cell(string(row.Arguments)),
		})
	})
	if err != nil {
		return err
	}
	table.Flush()
	return table.Error()
}

// AuditListing is what audit and audit export were asked for. File is "" for stdout.
type AuditListing struct {
	Database, File, Format string
	Filter                 audit.Filter
}

// auditFiles are those that no output may replace.
func auditFiles(database string) []string {
	key, _ := audit.KeyPath()
	return []string{database, database + "-wal", database + "-shm", key}
}

// Write lists the events.
func (l AuditListing) Write(ctx context.Context) error {
	if l.File == "" {
		return l.write(ctx, os.Stdout, StyleOfStdout(false))
	}
	if store.IsSame(l.File, auditFiles(l.Database)...) {
		return fmt.Errorf("cannot write %s: it is part of the audit; name another file", l.File)
	}
	var listErr error
	err := store.WriteAll(store.File{Path: l.File, Mode: 0o600, Stream: func(draft io.Writer) error {
		listErr = l.write(ctx, draft, Style{})
		return listErr
	}})
	if listErr != nil && !errors.Is(listErr, console.ErrCannotPrint) {
		return listErr
	}
	return err
}

func (l AuditListing) write(ctx context.Context, to io.Writer, style Style) (err error) {
	const tableRows = 20
	out := bufio.NewWriter(to)
	rows := func(visit func(audit.Row) error) error { return audit.List(ctx, l.Database, l.Filter, visit) }
	switch l.Format {
	case JSON:
		err = writeAuditJSON(out, rows)
	case "csv":
		err = writeAuditCSV(out, rows)
	default:
		l.Filter.Last = cmp.Or(l.Filter.Last, tableRows)
		var events []audit.Row
		if err = rows(func(row audit.Row) error { events = append(events, row); return nil }); err == nil {
			_, err = out.WriteString(auditText(events, style))
		}
	}
	if err == nil {
		_ = out.Flush()
	}
	_, failed := out.Write(nil) // the buffer keeps the error of any write that failed
	return cmp.Or(console.CannotPrint(failed), err)
}
