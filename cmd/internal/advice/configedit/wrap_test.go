package configedit_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

// The archive holds each config, and after it the same with every server wrapped, or the error.
func TestWrappingKeepsTheRestOfAConfig(t *testing.T) {
	archive, err := txtar.ParseFile(filepath.Join("testdata", "wrapped.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(archive.Files); i += 2 {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			name, text := archive.Files[i].Name, []byte(strings.ReplaceAll(string(archive.Files[i].Data), "\n", lineEnd))
			want := strings.ReplaceAll(string(archive.Files[i+1].Data), "\n", lineEnd)
			path := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(path, text, 0o600); err != nil {
				t.Fatal(err)
			}
			machine, _ := discover.ThisMachine()
			configs, err := discover.ReadNamed(machine, []string{path})
			if err != nil {
				t.Fatal(err)
			}
			servers, _ := configs.Resolve(discover.Trust{Directory: true}, nil)
			for j := 0; j < len(servers) && err == nil; j++ {
				var edits []discover.Edit
				if edits, err = servers[j].WrapEdits(`C:\bin\mc`, []string{"serve"}); err == nil {
					text, err = configedit.Apply(path, text, edits)
				}
			}
			if err != nil && !strings.Contains(err.Error(), strings.TrimSpace(want)) || err == nil && string(text) != want {
				t.Errorf("%s with %q: %v\n%s", name, lineEnd, err, text)
			}
		}
	}
}
