package audit

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

const keySize = 32

// KeyPath returns where the user's key is kept.
func KeyPath() (string, error) { return store.UserFile("audit.key") }

// loadKey reads the user's key. Only a new chain may make one, since a new key fits no chain that exists.
func loadKey(mayMake bool) (*sealer, error) {
	path, err := KeyPath()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(path); mayMake && err != nil {
		if err := makeKey(path); err != nil {
			return nil, err
		}
	}
	text, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, advice{fmt.Errorf("its key %s is missing; restore the key, or run as the user whose gateway wrote the database", path)}
	case err != nil:
		return nil, advice{fmt.Errorf("its key cannot be read: %w; check the file's permissions", err)}
	}
	key, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil || len(key) != keySize {
		return nil, advice{fmt.Errorf("its key %s is damaged; restore the key, which is %d hex digits", path, 2*keySize)}
	}
	return newSealer(key, path), nil
}

// makeKey holds a lock, so that gateways which start together agree on one key.
func makeKey(path string) error {
	unlock, err := store.LockFile(context.Background(), path+".lock")
	if err != nil {
		return fmt.Errorf("cannot make its key: %w", err)
	}
	defer unlock()
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	key := make([]byte, keySize)
	_, _ = rand.Read(key) // never fails
	if err := store.Write(path, fmt.Appendf(nil, "%x\n", key), 0o600); err != nil {
		return advice{err}
	}
	return nil
}
