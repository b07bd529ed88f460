// Package hometest keeps a test away from the files of the user who runs it.
package hometest

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Enter gives the test an empty home, and moves it into an empty project outside CI. It returns the home.
func Enter(t testing.TB) string {
	home := t.TempDir()
	for name, folder := range map[string]string{
		"HOME": "", "USERPROFILE": "", "XDG_CONFIG_HOME": "config", "APPDATA": "config", "XDG_CACHE_HOME": "cache", "LOCALAPPDATA": "cache",
	} {
		t.Setenv(name, filepath.Join(home, folder))
	}
	t.Setenv("CI", "")
	t.Chdir(t.TempDir())
	return home
}

// Write writes a file and makes its folder. It returns the path.
func Write(t testing.TB, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
	return path
}

// Says reports whether an error holds a text. The empty text stands for no error.
func Says(err error, text string) bool {
	if err == nil || text == "" {
		return err == nil && text == ""
	}
	return strings.Contains(err.Error(), text)
}
