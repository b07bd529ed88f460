package audit

import (
	"context"
	"time"
)

// Tail reads a chain as it grows. It holds the file only while it reads, so it delays no gateway and follows a file that is replaced.
type Tail struct {
	path  string
	since time.Time
	last  *link
}

// NewTail starts with the rows from a time on, or with the zero time after the newest row.
func NewTail(path string, since time.Time) *Tail { return &Tail{path: path, since: since} }

// Read visits the rows that are new, as they are stored: a request and its outcome come apart.
// If the row last read has gone, the file is another one or was rolled back. It then calls restart, and reads from the start.
func (t *Tail) Read(ctx context.Context, restart func(), visit func(Row)) error {
	return explain(t.path, view(ctx, t.path, func(s snapshot) error {
		if !s.hasChain {
			return errOnlySpine
		}
		if t.last != nil && t.last.id > 0 {
			var isThere bool
			const query = "SELECT EXISTS (SELECT 1 FROM audit_log WHERE id = ? AND CAST(fingerprint AS TEXT) = ?)"
			if err := s.QueryRow(query, t.last.id, t.last.fingerprint).Scan(&isThere); err != nil {
				return err
			}
			if !isThere {
				t.last = nil
				restart()
			}
		}
		if t.last == nil {
			if err := t.seek(s); err != nil {
				return err
			}
		}
		return s.eachIn("audit_log", "id > ?", []any{t.last.id}, func(row Row) error {
			*t.last = link{row.ID, row.Fingerprint}
			visit(row)
			return nil
		})
	}))
}

// seek goes back from the newest row, so that older ones cost nothing.
func (t *Tail) seek(s snapshot) error {
	var start link
	err := s.QueryRow(`SELECT coalesce(max(id), 0), coalesce(fingerprint, '')
		FROM (SELECT id, fingerprint FROM audit_log WHERE ? OR timestamp < ? ORDER BY id DESC LIMIT 1)`,
		t.since.IsZero(), seconds(t.since)).Scan(&start.id, &start.fingerprint)
	if err == nil {
		t.last = &start
	}
	if err == nil && t.since.IsZero() {
		t.since = time.Now()
	}
	return err
}
