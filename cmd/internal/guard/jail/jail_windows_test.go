package jail_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
)

func TestWindowsPaths(t *testing.T) {
	base, err := filepath.EvalSymlinks(t.TempDir())
	root := base + `\my work (1)`
	if err = errors.Join(err, os.Mkdir(root, 0o700), os.WriteFile(root+`\a.txt`, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("USERPROFILE", base)
	j, err := jail.New(jail.Options{Roots: []string{root}, Denied: denied})
	if err != nil {
		t.Fatal(err)
	}
	for _, value := range []string{
		"a.txt", `.\new\..\a.txt`, root + `\a.txt`, root[2:] + `\a.txt`, strings.ToLower(root) + "/a.txt",
		`~\my work (1)\a.txt`, "file:///" + filepath.ToSlash(root) + "/a.txt",
	} {
		if got, err := j.Check(argument("path", value), root); err != nil || len(got) != 1 || !strings.EqualFold(got[0], root+`\a.txt`) {
			t.Errorf("%s: got %q, %v", value, got, err)
		}
	}
	for rule, values := range map[string][]string{
		"allowed_roots":   {`..\x`, root + `-old\x`, `\x`, root[:2] + "x", `\\localhost\C$\x`, `\\?\` + base, `%APPDATA%\x`},
		"denied_patterns": {".ENV", ".env.", ".env::$DATA", `sub\.env`},
	} {
		for _, value := range values {
			if _, err := j.Check(argument("path", value), root); err == nil || !strings.Contains(err.Error(), rule) {
				t.Errorf("%s: got %v, want %s", value, err, rule)
			}
		}
	}
}
