package store

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockFile holds off other goroutines and processes that lock this path. It makes the path's folder, for the user alone.
func LockFile(ctx context.Context, path string) (unlock func(), err error) {
	lock := flock.New(path)
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	return func() { _ = lock.Close() }, err
}

// Lock holds off the user's other runs between reading a file and writing it. It must be held briefly, and never twice.
// The lock is in the user's cache, so that it litters no project. A user without one goes on unguarded.
func Lock() (unlock func()) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return func() {}
	}
	unlock, _ = LockFile(context.Background(), filepath.Join(cache, "mcp-checkup", "write.lock"))
	return unlock
}
