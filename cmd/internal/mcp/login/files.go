package login

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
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
	if jsonio.Decode(data, &grant) != nil || grant.AccessToken == "" {
		return nil, fmt.Errorf("its stored login in %s is damaged", path)
	}
	return &grant, nil
}

// Forget removes the grant for an address, and reports whether there was one.
func Forget(ctx context.Context, address string) (bool, error) {
	if grant, err := Load(address); grant == nil && err == nil {
		return false, nil
	}
	return true, whileLocked(ctx, address, func(path string) error {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("cannot remove the login: %w; check the folder's permissions", err)
		}
		return nil
	})
}

// whileLocked works on a grant's file, which no other goroutine or process changes meanwhile.
func whileLocked(ctx context.Context, address string, work func(path string) error) error {
	path, err := pathOf(address)
	if err != nil {
		return err
	}
	unlock, err := store.LockFile(ctx, path+".lock")
	defer unlock()
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err = cmp.Or(err, os.Chmod(filepath.Dir(path), 0o700)); err != nil {
		return fmt.Errorf("cannot keep a login in %s: %w; check the folder's permissions", filepath.Dir(path), err)
	}
	return work(path)
}

func (g *Grant) write(path string) error {
	data, err := jsonio.EncodeStable(g)
	if err != nil {
		return err
	}
	if err := store.Write(path, data, 0o600); err != nil {
		return err
	}
	// A file that is replaced would keep a wider mode.
	return os.Chmod(path, 0o600)
}
