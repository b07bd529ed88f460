package audit

import (
	"database/sql"
	"sync"
	"time"
)

const selectSpending = `SELECT id, CAST(timestamp AS REAL), coalesce(server_name, ''), CAST(tokens AS INTEGER),
	iif(tokens > 0 AND json_valid(details), coalesce(details ->> 'user', ''), '') FROM audit_log WHERE id > ? ORDER BY id`

// spending sums the chain's own rows, each once. A table of totals could be edited without verify noticing.
type spending struct {
	sync.Mutex
	query  *sql.Stmt
	day    string
	lastID int64
	sums   map[spender]int
}

// spender is the key of a sum. The server "" stands for all servers, and the user "" for rows that name no user.
type spender struct{ user, server string }

// Spent returns the tokens that all gateways have recorded for a user on this local day, for one server or, given "", for all.
// What was recorded for no user counts for each.
func (l *Log) Spent(user, server string) (tokens int, err error) {
	l.spending.Lock()
	defer l.spending.Unlock()
	if err := l.spending.catchUp(l.db, l.now()); err != nil {
		return 0, explain(l.path, err)
	}
	if tokens = l.spending.sums[spender{"", storedName(server)}]; user != "" {
		tokens += l.spending.sums[spender{storedName(user), storedName(server)}]
	}
	return tokens, nil
}

func (s *spending) catchUp(db *sql.DB, now time.Time) error {
	if day := now.Format(time.DateOnly); day != s.day {
		// Going back two days allows for a clock that was corrected.
		err := db.QueryRow("SELECT coalesce((SELECT id FROM audit_log WHERE timestamp < ? ORDER BY id DESC LIMIT 1), 0)",
			seconds(now.Add(-48*time.Hour))).Scan(&s.lastID)
		if err != nil {
			return err
		}
		s.day, s.sums = day, map[spender]int{}
	}
	rows, err := s.query.Query(s.lastID)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var timestamp float64
		var user, server string
		var tokens int
		if err := rows.Scan(&s.lastID, &timestamp, &server, &tokens, &user); err != nil {
			return err
		}
		if tokens > 0 && time.Unix(int64(timestamp), 0).In(now.Location()).Format(time.DateOnly) == s.day {
			s.sums[spender{user, ""}] += tokens
			if server != "" {
				s.sums[spender{user, server}] += tokens
			}
		}
	}
	return rows.Err()
}

// HasHappened reports whether an event of this type was recorded for a user, or for none, since that time.
func (l *Log) HasHappened(kind, user string, since time.Time) (hasHappened bool, err error) {
	const query = `SELECT EXISTS (SELECT 1 FROM audit_log
		WHERE event_type = ?1 AND timestamp >= ?3 AND coalesce(details ->> 'user', ?2) = ?2)`
	err = l.db.QueryRow(query, kind, storedName(user), seconds(since)).Scan(&hasHappened)
	return hasHappened, explain(l.path, err)
}
