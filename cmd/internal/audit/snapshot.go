package audit

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	sqlite3 "modernc.org/sqlite/lib"
)

// snapshot is a database as it was at one moment, whatever gateways write meanwhile.
type snapshot struct {
	*sql.Tx
	layout
}

// view runs read on a snapshot, and changes no row.
func view(ctx context.Context, path string, read func(snapshot) error) error {
	target, _ := filepath.EvalSymlinks(path)
	if _, err := os.Stat(target + "-wal"); err == nil {
		return viewWith(ctx, path, "mode=ro", read)
	}
	// A read-only connection would leave behind the side files that it makes.
	err := viewWith(ctx, path, "mode=rw&_query_only=1", read)
	if code := resultCode(err); code == sqlite3.SQLITE_READONLY || code == sqlite3.SQLITE_CANTOPEN {
		return viewWith(ctx, path, "mode=ro&immutable=1", read) // the folder cannot take side files
	}
	return err
}

func viewWith(ctx context.Context, path, options string, read func(snapshot) error) error {
	db, err := connect(path, options)
	if err != nil {
		return err
	}
	defer db.Close()
	var s snapshot
	if s.Tx, err = db.BeginTx(ctx, nil); err != nil {
		return err
	}
	defer func() { _ = s.Rollback() }()
	if s.layout, err = inspect(ctx, s.Tx); err != nil {
		return err
	}
	if s.layout == (layout{}) {
		return advice{errors.New("it is empty; name the gateway's audit_db with --db")}
	}
	return read(s)
}

var errOnlySpine = advice{errors.New("it holds only Spine's rows, which have no key or chain; " +
	"run the gateway on it first, or list them with mcp-checkup audit")}
