package distribute

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzAGitTreeIsWrittenOnlyInsideItsFolder(f *testing.F) {
	id := strings.Repeat("a", 40)
	for _, name := range []string{"a.rego", "../a", "a/../../b", `..\a`, ""} {
		f.Add([]byte("100644 " + name + "\x00" + id[:20]))
	}
	f.Fuzz(func(t *testing.T, entries []byte) {
		replies := strings.NewReader(strings.Repeat(id+" blob 1\nx\n", 10))
		files, outer := &tree{requests: io.Discard, replies: bufio.NewReader(replies)}, t.TempDir()
		_ = files.export(gitObject{id, true, entries}, "", filepath.Join(outer, "pack"), nil)
		if written, _ := os.ReadDir(outer); len(written) != 1 {
			t.Fatalf("%v were written", written)
		}
	})
}
