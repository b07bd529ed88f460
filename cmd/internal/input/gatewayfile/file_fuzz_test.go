package gatewayfile_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

func read(t *testing.T, path, text string) (*gatewayfile.File, error) {
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return gatewayfile.Read(path, os.LookupEnv)
}

func FuzzAFileThatIsReadCanBeServed(f *testing.F) {
	f.Add("[minifier]\nlevel = 3\n[[servers]]\nname = 'a'\ncommand = 'node'\ntimeout_seconds = 1.5\n[[security.tools]]\n" +
		"pattern = '{a,b}_[c-d]*?'\naction = 'deny'\n")
	f.Add("spine = { startup_wait_seconds = 1, odd = 1 }\ntoken_budget.warn_at = 0.5\n[tool_cache]\nenabled = true\n[[servers]]\n" +
		"name = 'b'\nurl = 'http://h/'\n")
	for _, key := range []string{"token_budget.warn_at", "spine.startup_wait_seconds",
		"[[servers]]\nname = 'a'\ncommand = 'node'\ntimeout_seconds"} {
		f.Add(key + " = nan")
	}
	path := filepath.Join(f.TempDir(), "spine.toml")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := read(t, path, text)
		if err != nil {
			if !strings.HasPrefix(err.Error(), path) {
				t.Fatalf("%v names no file", err)
			}
			return
		}
		action, isShare := file.Security.RuleFor("a_c1", "").Action, file.Budget.WarnAt >= 0 && file.Budget.WarnAt <= 1
		if !slices.Contains([]string{"essential", "0", "1", "2", "3"}, string(file.Minifier.Level)) ||
			!slices.Contains([]string{"allow", "deny", "audit"}, action) || !isShare || file.Spine.StartupWait.Duration() < 0 {
			t.Fatalf("got %+v", file)
		}
		for _, server := range file.Servers {
			if server.Resolved == nil || server.Timeout.Duration() < 0 {
				t.Fatalf("got %+v", server)
			}
		}
	})
}
