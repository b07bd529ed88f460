// Package corpus gives tests the servers that they compare with: the made-up ones in this folder, and the real ones in ../shared.
//
// The Python mcp-checkup 1.0.0 computed what is in expected and compat. The queries are model-labelled.
package corpus

import (
	"os"
	"path/filepath"
	"testing"
)

// Corpus is a folder with servers, expected and compat.
type Corpus struct {
	Folder string
	IsOurs bool
}

var repository = func() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}()

// Ours is the corpus in the repository.
var Ours = Corpus{filepath.Join(repository, "testdata", "corpus"), true}

// Shared returns a path in the reference data beside the repository, and skips the test where that is absent.
func Shared(t testing.TB, path string) string {
	t.Helper()
	path = filepath.Join(repository, "..", "shared", path)
	if _, err := os.Stat(path); err != nil {
		t.Skip("the reference data in ../shared is absent")
	}
	return path
}

// Each runs a test on our corpus, and on the shared one if it is there.
func Each(t *testing.T, test func(*testing.T, Corpus)) {
	t.Run("ours", func(t *testing.T) { test(t, Ours) })
	t.Run("shared", func(t *testing.T) { test(t, Corpus{Folder: Shared(t, "corpus")}) })
}

// Path takes a name with forward slashes.
func (c Corpus) Path(name string) string { return filepath.Join(c.Folder, name) }

// Servers returns the files of the dumps.
func (c Corpus) Servers(t testing.TB) []string {
	t.Helper()
	entries, err := os.ReadDir(c.Path("servers"))
	if err != nil || len(entries) == 0 {
		t.Fatalf("%s has no servers: %v", c.Folder, err)
	}
	var files []string
	for _, entry := range entries {
		files = append(files, c.Path("servers/"+entry.Name()))
	}
	return files
}

// Pick returns what a test expects of this corpus.
func Pick[T any](c Corpus, ours, shared T) T {
	if c.IsOurs {
		return ours
	}
	return shared
}
