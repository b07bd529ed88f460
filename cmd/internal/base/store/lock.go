package store

import (
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Lock holds off the user's other runs between reading a file and writing it. It must be held briefly, and never twice.
// The lock is in the user's cache, so that it litters no project. A user without one goes on unguarded.
func Lock() (unlock func()) {
	cache, err := os.UserCacheDir()
	folder := filepath.Join(cache, "mcp-checkup")
	if err != nil || os.MkdirAll(folder, 0o700) != nil {
		return func() {}
	}
	lock := flock.New(filepath.Join(folder, "write.lock"))
	_ = lock.Lock()
	return func() { _ = lock.Close() }
}
