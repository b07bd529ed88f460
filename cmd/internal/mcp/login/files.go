package login

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// pathOf names a grant's file by a hash, because an address may hold a key.
func pathOf(address string) (string, error) {
	parsed, err := serverURL(address)
	if err != nil {
		return "", err
	}
	return store.UserFile(filepath.Join("logins", fmt.Sprintf("%x.json", sha256.Sum256([]byte(parsed.String())))))
}

// Load returns the grant for exactly this address, or nil if there is none.
func Load(address string) (*Grant, error) {
	path, err := pathOf(address)
	if err != nil {
		return nil, nil //nolint:nilerr // No login could have been stored.
	}
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("its stored login cannot be read: %w", err)
	}
	var grant Grant
	if json.Unmarshal(data, &grant) != nil || grant.AccessToken == "" {
		return nil, fmt.Errorf("its stored login in %s is damaged", path)
	}
	return &grant, nil
}

// Forget removes the grant for an address, and reports whether there was one.
func Forget(ctx context.Context, address string) (bool, error) {
	if grant, err := Load(address); grant == nil && err == nil {
		return false, nil
	}
	file, err := lockFile(ctx, address)
	if err != nil {
		return false, err
	}
	defer file.unlock()
	if err := os.Remove(file.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, fmt.Errorf("cannot remove the login: %w; check the folder's permissions", err)
	}
	return true, nil
}

// lockedFile is a grant's file, which no other goroutine or process changes meanwhile.
type lockedFile struct {
	path string
	lock *flock.Flock
}

func lockFile(ctx context.Context, address string) (*lockedFile, error) {
	path, err := pathOf(address)
	if err != nil {
		return nil, err
	}
	file, folder := &lockedFile{path, flock.New(path + ".lock")}, filepath.Dir(path)
	if err = os.MkdirAll(folder, 0o700); err == nil {
		err = os.Chmod(folder, 0o700)
	}
	if err == nil {
		_, err = file.lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	switch {
	case err == nil:
		return file, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	}
	return nil, fmt.Errorf("cannot keep a login in %s: %w; check the folder's permissions", folder, err)
}

func (f *lockedFile) unlock() { _ = f.lock.Unlock() }

func (f *lockedFile) write(grant *Grant) error {
	data, err := json.Marshal(grant)
	if err != nil {
		return err
	}
	if err := store.Write(f.path, data, 0o600); err != nil {
		return err
	}
	// A file that is replaced would keep a wider mode.
	return os.Chmod(f.path, 0o600)
}
