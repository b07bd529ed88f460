package journal

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Claude Code writes this file only while it holds a lock: a folder of the same name plus ".lock". It takes over a lock that is stale.
const (
	lockedName = ".claude.json"
	staleAfter = 10 * time.Second
)

// clientLocks records when we made each lock folder, so that we can tell our lock from a client's.
type clientLocks map[string]int64

func (t *transaction) lockClients(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, staleAfter+2*time.Second)
	defer cancel()
	t.Locks.release() // those of a process that has died
	t.Locks = clientLocks{}
	for _, s := range t.Swaps {
		if filepath.Base(s.Name) == lockedName && !t.Locks.take(ctx, s.Name+".lock") {
			t.Locks.release()
			return fmt.Errorf("%s stays locked by its client, so nothing was written; close the client, and run the command again", s.Name)
		}
	}
	return nil
}

// take waits for the lock, and reports whether we got it.
// It is also true where no lock can be made, because the client cannot make one either.
func (l clientLocks) take(ctx context.Context, folder string) bool {
	for ctx.Err() == nil {
		err := os.Mkdir(folder, 0o700)
		info, missing := os.Lstat(folder)
		switch {
		case err == nil && missing == nil:
			l[folder] = info.ModTime().UnixNano()
			return true
		case !errors.Is(err, fs.ErrExist):
			return true
		case missing == nil && info.IsDir() && time.Since(info.ModTime()) > staleAfter && os.Remove(folder) == nil:
		default:
			time.Sleep(10 * time.Millisecond)
		}
	}
	return false
}

func (l clientLocks) release() {
	for folder, made := range l {
		if info, err := os.Lstat(folder); err == nil && info.ModTime().UnixNano() == made {
			_ = os.Remove(folder)
		}
	}
	clear(l)
}
