package audit

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// Filter chooses rows. Its zero value chooses all.
type Filter struct {
	Type, Tool, Server, User string
	Since                    time.Time
	SecurityOnly             bool
	// Last keeps only so many of the newest.
	Last int
}

// List visits the rows that match, oldest first, each request with its outcome folded in.
// An error of visit's is returned as it is.
func List(ctx context.Context, path string, filter Filter, visit func(Row) error) error {
	var visitErr error
	err := view(ctx, path, func(s snapshot) error {
		return s.each(filter, func(row Row) error {
			visitErr = visit(row.withOutcomeInDetails())
			return visitErr
		})
	})
	return cmp.Or(visitErr, explain(path, err))
}

func (f Filter) where() (string, []any) {
	conditions, args := []string{"event_type IS NOT ?"}, []any{Outcome}
	exact := map[string]string{"event_type": f.Type, "server_name": f.Server, detail("user"): f.User}
	for column, value := range exact {
		if value != "" {
			conditions, args = append(conditions, column+" = ?"), append(args, value)
		}
	}
	if f.Tool != "" {
		conditions, args = append(conditions, "? IN (tool_name, "+detail("own_name")+")"), append(args, f.Tool)
	}
	if !f.Since.IsZero() {
		conditions, args = append(conditions, "timestamp >= ?"), append(args, seconds(f.Since))
	}
	if f.SecurityOnly {
		types := slices.Concat(refusalTypes, alertTypes, []string{"tool_blocked"})
		conditions = append(conditions, isOneOf(types...))
	}
	return strings.Join(conditions, " AND "), args
}

func isOneOf(types ...string) string { return "event_type IN ('" + strings.Join(types, "', '") + "')" }

// detail is SQL for a member of a row's details, which may have been tampered with.
func detail(name string) string { return "iif(json_valid(details), details ->> '" + name + "', NULL)" }

func (s snapshot) each(filter Filter, visit func(Row) error) error {
	var tables []string
	if s.spineTable != "" {
		tables = append(tables, s.spineTable)
	}
	if s.hasChain {
		tables = append(tables, "audit_log")
	}
	where, args := filter.where()
	firstID := int64(math.MinInt64)
	// Count back from the newest row to the table and id at which the last rows begin.
	for i, wanted := len(tables)-1, filter.Last; i >= 0 && wanted > 0; i-- {
		var count int
		var id int64
		query := fmt.Sprintf("SELECT count(*), coalesce(min(id), 0) FROM (SELECT id FROM %s WHERE %s ORDER BY id DESC LIMIT %d)",
			tables[i], where, wanted)
		if err := s.QueryRow(query, args...).Scan(&count, &id); err != nil {
			return err
		}
		if wanted -= count; wanted == 0 {
			tables, firstID = tables[i:], id
		}
	}
	for _, table := range tables {
		read := s.eachFolded
		if table == s.spineTable {
			read = s.eachIn
		}
		if err := read(table, fmt.Sprintf("%s AND id >= %d", where, firstID), args, visit); err != nil {
			return err
		}
		firstID = math.MinInt64
	}
	return nil
}

// rowColumns are cast, so that a row that was tampered with can still be looked at.
const rowColumns = `id, CAST(coalesce(timestamp, 0) AS REAL), coalesce(event_type, ''), coalesce(session_id, ''),
	coalesce(server_name, ''), coalesce(tool_name, ''), CAST(coalesce(tokens, 0) AS INTEGER),
	coalesce(details, ''), coalesce(fingerprint, '')`

// scanRow reads rowColumns, and what follows them into more.
func scanRow(rows *sql.Rows, more ...any) (row Row, err error) {
	var timestamp float64
	cells := []any{&row.ID, &timestamp, &row.Type, &row.Session, &row.Server, &row.Tool, &row.Tokens, &row.Details, &row.Fingerprint}
	err = rows.Scan(append(cells, more...)...)
	row.Time, row.Chained = time.UnixMicro(int64(math.Round(timestamp*1e6))), true
	row.readDetails()
	return row, err
}

// eachIn visits rows as they are stored.
func (s snapshot) eachIn(table, where string, args []any, visit func(Row) error) error {
	// Spine's table has no tokens, and at first had no session_id. The join supplies a column that is absent.
	rows, err := s.Query(`SELECT `+rowColumns+` FROM `+table+` NATURAL LEFT JOIN (SELECT NULL AS session_id, NULL AS tokens)
		WHERE `+where+` ORDER BY id`, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		row, err := scanRow(rows)
		if row.Chained = table != s.spineTable; err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// selectFolded joins each request to the first end of its call that follows it: a resource may be asked of several servers in turn.
// An end can be any number of rows away, so SQLite indexes them, in a temporary file if they are many.
// The plus signs keep it to that plan.
func selectFolded(table, where string) string {
	return `WITH ends AS MATERIALIZED (
			SELECT id AS end_id, ` + detail("call") + ` AS end_call FROM ` + table + ` WHERE ` + isOneOf(Outcome, Cancelled) + `
			AND id > (SELECT id FROM ` + table + ` WHERE ` + where + ` AND ` + isOneOf(requestTypes...) + ` ORDER BY id LIMIT 1))
		SELECT ` + rowColumns + `, min(end_id), coalesce(end_type, ''), CAST(coalesce(end_tokens, 0) AS INTEGER), coalesce(end_details, '')
		FROM ` + table + `
		LEFT JOIN ends ON end_call = iif(` + isOneOf(requestTypes...) + `, ` + detail("call") + `, NULL) AND +end_id > +id
		LEFT JOIN (SELECT id AS row_id, event_type AS end_type, tokens AS end_tokens, details AS end_details FROM ` + table + `)
			ON row_id = end_id
		WHERE ` + where + ` GROUP BY id ORDER BY id`
}

// eachFolded is like eachIn, and gives each request its outcome.
func (s snapshot) eachFolded(table, where string, args []any, visit func(Row) error) error {
	rows, err := s.Query(selectFolded(table, where), slices.Concat(args, args)...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var end Row
		var endID sql.NullInt64
		row, err := scanRow(rows, &endID, &end.Type, &end.Tokens, &end.Details)
		switch {
		case err != nil:
			return err
		case endID.Valid:
			end.readDetails()
			row = row.EndedBy(end)
		case row.IsEnd():
			row.Tokens = 0 // its request has them
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
