package store

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockFile waits for, and then excludes, other goroutines and processes that lock this path.
// It makes the path's folder, for the user alone.
func LockFile(ctx context.Context, path string) (unlock func(), err error) {
	lock := flock.New(path)
	if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
		_, err = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	return func() { _ = lock.Close() }, err
}

// Lock keeps the user's other runs from changing a file between our read and our write. Hold it briefly, and never take it twice.
// The lock lies in the user's cache, so that it litters no project. Without a cache, the caller goes on without a lock.
func Lock() (unlock func()) {
	path, err := CacheFolder("write.lock")
	if err != nil {
		return func() {}
	}
	unlock, _ = LockFile(context.Background(), path)
	return unlock
}
