package audit

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

const schemaVersion = 1

// sealedColumns are all but the fingerprint, in the order in which it covers them.
const sealedColumns = "id, timestamp, created_at, event_type, tool_name, server_name, session_id, tokens, details"

// typeColumn is the place of event_type among them.
const typeColumn = 3

// There is no index, as each would add a page to every commit.
// Since tokens has no default, a Spine that still runs fails to write, and does not break the chain.
const createTables = `
CREATE TABLE audit_log (
	id INTEGER PRIMARY KEY, timestamp REAL NOT NULL, event_type TEXT NOT NULL, tool_name TEXT, server_name TEXT,
	details TEXT NOT NULL, fingerprint TEXT NOT NULL, created_at TEXT, session_id TEXT, tokens INTEGER NOT NULL
);
CREATE TABLE audit_head (id INTEGER PRIMARY KEY CHECK (id = 1), key_id TEXT, last_id INTEGER, last_fingerprint TEXT, seal TEXT);`

const (
	insertRow   = "INSERT INTO audit_log (" + sealedColumns + ", fingerprint) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
	replaceHead = "REPLACE INTO audit_head VALUES (1, ?, ?, ?, ?)"
	// advanceHead changes nothing unless the head and the highest id are as the writer has left them.
	advanceHead = `UPDATE audit_head SET last_id = ?1, last_fingerprint = ?2, seal = ?3
		WHERE id = 1 AND key_id = ?4 AND last_id = ?5 AND last_fingerprint = ?6 AND seal = ?7 AND (SELECT max(id) FROM audit_log) = ?5`
)

// layout is what a database holds.
type layout struct {
	// hasChain is true if any trace of a chain is left, so that a damaged one does not pass for Spine's or a new one.
	hasChain bool
	// spineTable names the table of Spine's rows, if there is one.
	spineTable string
}

func inspect(ctx context.Context, tx *sql.Tx) (layout, error) {
	var version, tables int
	var hasHead, hasTokens, isLikeSpine, hasSpineRows bool
	err := tx.QueryRowContext(ctx, `SELECT user_version, (SELECT count(*) FROM sqlite_schema),
		EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'audit_head'),
		EXISTS (SELECT 1 FROM pragma_table_info('audit_log') WHERE name = 'tokens'),
		(SELECT count(*) = 7 FROM pragma_table_info('audit_log')
			WHERE name IN ('id', 'timestamp', 'event_type', 'tool_name', 'server_name', 'details', 'fingerprint')),
		EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'spine_audit_log')
		FROM pragma_user_version`).Scan(&version, &tables, &hasHead, &hasTokens, &isLikeSpine, &hasSpineRows)
	found := layout{hasChain: version == schemaVersion || hasHead || hasTokens || hasSpineRows}
	switch {
	case err != nil:
	case version > schemaVersion:
		const tooNew = "its schema has version %d, and this program knows version %d; upgrade mcp-checkup"
		err = advice{fmt.Errorf(tooNew, version, schemaVersion)}
	case hasSpineRows:
		found.spineTable = "spine_audit_log"
	case found.hasChain || tables == 0:
	case isLikeSpine:
		found.spineTable = "audit_log"
		// Spine's fingerprints have 24 digits, and ours 64.
		err = tx.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM audit_log WHERE length(fingerprint) = 64)").Scan(&found.hasChain)
		if found.hasChain {
			found.spineTable = ""
		}
	default:
		err = advice{errors.New("it is another program's database; name another file")}
	}
	return found, err
}

// setUp starts a chain unless there is one, and returns the key that fits it.
func setUp(db *sql.DB) (*sealer, error) {
	tx, err := db.Begin()
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	found, err := inspect(context.Background(), tx)
	if err != nil {
		return nil, err
	}
	key, err := loadKey(!found.hasChain)
	if err != nil {
		return nil, err
	}
	if found.hasChain {
		h, err := key.head(tx.QueryRow(selectHead))
		if h.isOtherKey {
			err = key.otherKey()
		}
		return key, err
	}
	script := fmt.Sprintf("%s PRAGMA user_version = %d", createTables, schemaVersion)
	if found.spineTable != "" {
		script = "ALTER TABLE audit_log RENAME TO spine_audit_log;" + script
	}
	if _, err := tx.Exec(script); err != nil {
		return nil, err
	}
	if _, err := tx.Exec(replaceHead, key.keyID, 0, "", key.seal(link{})); err != nil {
		return nil, err
	}
	return key, tx.Commit()
}
