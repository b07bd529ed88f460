// Package store writes the files that the program keeps.
package store

import (
	"fmt"
	"os"
	"path/filepath"
)

// UserFile returns the path of a file in the user's own folder of mcp-checkup. Neither needs to exist.
func UserFile(name string) (string, error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the user's files: %w; set it", err)
	}
	return filepath.Join(folder, "mcp-checkup", name), nil
}

// CacheFolder returns a path in the user's cache of mcp-checkup. It does not need to exist.
func CacheFolder(names ...string) (string, error) {
	folder, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for the cache: %w; set it", err)
	}
	return filepath.Join(folder, "mcp-checkup", filepath.Join(names...)), nil
}
