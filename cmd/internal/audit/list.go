package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// Filter chooses rows. Its zero value chooses all.
type Filter struct {
	Type, Tool, Server string
	Since              time.Time
	SecurityOnly       bool
	// Last keeps only so many of the newest.
	Last int
}

// Row is a stored event.
type Row struct {
	ID                          int64
	Time                        time.Time
	Type, Session, Server, Tool string
	Tokens                      int
	// Details is a JSON object, unless the row was tampered with.
	Details     string
	Fingerprint string
	// Chained is false for a row of Spine's. Those have ids of their own.
	Chained bool
}

// List visits the rows that match, oldest first. An error of visit's is returned as it is.
func List(ctx context.Context, path string, filter Filter, visit func(Row) error) error {
	var visitErr error
	err := view(ctx, path, func(s snapshot) error {
		return s.each(filter, func(row Row) error {
			visitErr = visit(row)
			return visitErr
		})
	})
	return cmp.Or(visitErr, explain(path, err))
}

func (f Filter) where() (string, []any) {
	conditions, args := []string{"true"}, []any{}
	for column, value := range map[string]string{"event_type": f.Type, "tool_name": f.Tool, "server_name": f.Server} {
		if value != "" {
			conditions, args = append(conditions, column+" = ?"), append(args, value)
		}
	}
	if !f.Since.IsZero() {
		conditions, args = append(conditions, "timestamp >= ?"), append(args, seconds(f.Since))
	}
	if f.SecurityOnly {
		types := slices.Concat(refusalTypes, alertTypes, []string{"tool_blocked"})
		conditions = append(conditions, "event_type IN ('"+strings.Join(types, "', '")+"')")
	}
	return strings.Join(conditions, " AND "), args
}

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
		query := fmt.Sprintf("SELECT count(*), coalesce(min(id), 0) FROM (SELECT id FROM %s WHERE %s ORDER BY id DESC LIMIT %d)", tables[i], where, wanted)
		if err := s.QueryRow(query, args...).Scan(&count, &id); err != nil {
			return err
		}
		if wanted -= count; wanted == 0 {
			tables, firstID = tables[i:], id
		}
	}
	for _, table := range tables {
		if err := s.eachIn(table, fmt.Sprintf("%s AND id >= %d", where, firstID), args, visit); err != nil {
			return err
		}
		firstID = math.MinInt64
	}
	return nil
}

// eachIn casts what it reads, so that a row that was tampered with can still be looked at.
func (s snapshot) eachIn(table, where string, args []any, visit func(Row) error) error {
	// Spine's table has no tokens, and at first had no session_id. The join supplies a column that is absent.
	rows, err := s.Query(`SELECT id, CAST(coalesce(timestamp, 0) AS REAL), coalesce(event_type, ''), coalesce(session_id, ''),
		coalesce(server_name, ''), coalesce(tool_name, ''), CAST(coalesce(tokens, 0) AS INTEGER), coalesce(details, ''), coalesce(fingerprint, '')
		FROM `+table+` NATURAL LEFT JOIN (SELECT NULL AS session_id, NULL AS tokens) WHERE `+where+` ORDER BY id`, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		row, timestamp := Row{Chained: table != s.spineTable}, 0.0
		if err := rows.Scan(&row.ID, &timestamp, &row.Type, &row.Session, &row.Server, &row.Tool, &row.Tokens, &row.Details, &row.Fingerprint); err != nil {
			return err
		}
		row.Time = time.UnixMicro(int64(math.Round(timestamp * 1e6)))
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
