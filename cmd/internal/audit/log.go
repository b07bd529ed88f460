package audit

import (
	"context"
	"database/sql"
	"errors"
	"sync"
	"time"
)

var errClosed = advice{errors.New("it is closed")}

// Log is a database that is open for writing. It is safe for concurrent use, and other processes may share the file.
type Log struct {
	// OnRecord is told of the events that were stored, and must not wait. It may be nil, and is set before the first is.
	OnRecord func(events ...Event)

	path string
	db   *sql.DB
	now  func() time.Time

	queueing sync.Mutex
	waiting  *batch

	writing sync.Mutex
	conn    *sql.Conn // nil once closed
	key     *sealer
	// written and writtenSeal are the head as this process last left it.
	written     link
	writtenSeal string
	// These are prepared on conn.
	begin, readHead, insert, writeHead, advanceHead, commit *sql.Stmt

	spending spending
}

// batch holds the events of all who came while the commit before it ran.
type batch struct {
	events [][]any
	done   chan struct{}
	err    error
}

// Open creates the database and the user's key if need be. Rows that Spine wrote move to the table spine_audit_log.
func Open(path string) (*Log, error) {
	if err := create(path); err != nil {
		return nil, explain(path, err)
	}
	// In WAL mode, NORMAL hands each commit to the system, and waits for the disk only at a checkpoint.
	db, err := connect(path, "mode=rw&_txlock=immediate&_synchronous=NORMAL&_pragma=journal_size_limit(16777216)")
	if err != nil {
		return nil, explain(path, err)
	}
	l := &Log{path: path, db: db, now: time.Now}
	if err := l.start(); err != nil {
		_ = l.Close()
		return nil, explain(path, err)
	}
	return l, nil
}

func (l *Log) start() error {
	err := patiently(func() (err error) {
		if l.key, err = setUp(l.db); err == nil {
			_, err = l.db.Exec("PRAGMA journal_mode = WAL")
		}
		return err
	})
	if err != nil {
		return err
	}
	ctx := context.Background()
	if l.conn, err = l.db.Conn(ctx); err != nil {
		return err
	}
	for text, statement := range map[string]**sql.Stmt{
		"BEGIN IMMEDIATE": &l.begin, "COMMIT": &l.commit,
		selectHead: &l.readHead, insertRow: &l.insert, replaceHead: &l.writeHead, advanceHead: &l.advanceHead,
	} {
		if *statement, err = l.conn.PrepareContext(ctx, text); err != nil {
			return err
		}
	}
	if _, err = l.conn.ExecContext(ctx, "PRAGMA busy_timeout = 0"); err != nil {
		return err
	}
	l.spending.query, err = l.db.Prepare(selectSpending)
	return err
}

// Record adds all of the events or none. It returns once they would survive the death of this process.
func (l *Log) Record(events ...Event) error {
	if len(events) == 0 {
		return nil
	}
	cells := make([][]any, len(events))
	for i, event := range events {
		cells[i] = event.cells()
	}
	l.queueing.Lock()
	isFirst := l.waiting == nil
	if isFirst {
		l.waiting = &batch{done: make(chan struct{})}
	}
	b := l.waiting
	b.events = append(b.events, cells...)
	l.queueing.Unlock()
	if isFirst {
		l.flush(b)
	}
	if <-b.done; b.err == nil && l.OnRecord != nil {
		l.OnRecord(events...)
	}
	return b.err
}

// ToolList returns the event that notes all the tools that a session is now offered.
func ToolList(session string, tools []Offered) Event {
	return Event{Type: toolList, Session: session, Details: map[string]any{"tool_count": len(tools), "tools": tools}}
}

func (l *Log) flush(b *batch) {
	defer close(b.done)
	l.writing.Lock()
	defer l.writing.Unlock()
	l.queueing.Lock()
	l.waiting = nil
	l.queueing.Unlock()
	if l.conn == nil {
		b.err = explain(l.path, errClosed)
		return
	}
	b.err = explain(l.path, patiently(func() error { return l.write(b.events) }))
}

func (l *Log) write(events [][]any) (err error) {
	if _, err := l.begin.Exec(); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_, _ = l.conn.ExecContext(context.Background(), "ROLLBACK")
		}
	}()
	added, err := l.extendHead(events)
	if err != nil {
		return err
	}
	for _, row := range added.rows {
		if _, err := l.insert.Exec(row...); err != nil {
			return err
		}
	}
	if _, err := l.commit.Exec(); err != nil {
		return err
	}
	l.written, l.writtenSeal = added.end, added.seal
	return nil
}

// extension holds new rows of the chain, and the head that follows them.
type extension struct {
	rows [][]any
	end  link
	seal string
}

// extendHead moves the head past the events, and returns the rows to insert.
// It reads the head only if another process has written since this one did, or the file was changed.
func (l *Log) extendHead(events [][]any) (extension, error) {
	now := l.now() // taken under the database's lock, so that times rise with ids
	if last := l.written; last.id > 0 {
		added := l.key.extend(last, now, events)
		end, keyID := added.end, l.key.keyID
		result, err := l.advanceHead.Exec(end.id, end.fingerprint, added.seal, keyID, last.id, last.fingerprint, l.writtenSeal)
		if err != nil {
			return added, err
		}
		if changed, err := result.RowsAffected(); changed == 1 || err != nil {
			return added, err
		}
	}
	h, err := l.key.head(l.readHead.QueryRow())
	if err != nil {
		return extension{}, err
	}
	added := l.key.extend(h.next(l.written), now, events)
	_, err = l.writeHead.Exec(l.key.keyID, added.end.id, added.end.fingerprint, added.seal)
	return added, err
}

func (s *sealer) extend(last link, now time.Time, events [][]any) extension {
	rows, timestamp, createdAt := make([][]any, len(events)), seconds(now), now.UTC().Format(time.DateTime)
	for i, event := range events {
		cells := append([]any{last.id + 1, timestamp, createdAt}, event...)
		last = link{last.id + 1, s.row(last.fingerprint, cells)}
		rows[i] = append(cells, last.fingerprint)
	}
	return extension{rows, last, s.seal(last)}
}

// Close waits for a commit that is under way. Later records fail.
func (l *Log) Close() error {
	l.writing.Lock()
	defer l.writing.Unlock()
	// SQLite keeps the file open, and its log unmerged, while a statement is left.
	for _, statement := range []*sql.Stmt{l.begin, l.readHead, l.insert, l.writeHead, l.advanceHead, l.commit} {
		if statement != nil {
			_ = statement.Close()
		}
	}
	if l.conn != nil {
		_ = l.conn.Close() // only returns it to the pool
		l.conn = nil
	}
	return explain(l.path, l.db.Close())
}

func seconds(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }
