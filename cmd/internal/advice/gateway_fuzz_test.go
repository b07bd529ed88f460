package advice_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

func read(t *testing.T, path, text string) (*gatewayfile.File, error) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return guard.ReadFile(path, os.LookupEnv)
}

func FuzzADraftReadsBackAsTheSameServer(f *testing.F) {
	f.Add("a \"b\"\x7f", `C:\new`, "hidden[1]")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, name, arg, hidden string) {
		launch := discover.Launch{Command: "node", Args: []string{arg}, Dir: folder}
		server := discover.FromFile(name, "mcp.json", launch, launch, nil)
		server.Uses = []discover.Use{{Except: []string{hidden}}}
		draft := advice.NewDraft([]*discover.Server{server}, []string{folder}, "audit.db", advice.ClaudeRules{})
		if name == "" || !utf8.ValidString(name+" "+arg+" "+hidden) || draft.Servers == 0 || strings.Contains(draft.Text, "${") {
			return
		}
		file, err := read(t, filepath.Join(folder, "spine.toml"), draft.Text)
		if err != nil || file.Servers[0].Name != name || file.Servers[0].Args[0] != arg ||
			file.Security.RuleFor(gatewayfile.Qualified(name, hidden)).Action != gatewayfile.Deny {
			t.Fatalf("%v, from\n%s", err, draft.Text)
		}
	})
}
