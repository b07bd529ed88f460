//go:build unix

package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestNeedsGivesInstallationsAndNeverTheHome(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", home)
	for name, text := range map[string]string{
		".nvm/v22/bin/node": "", ".nvm/v22/lib/node_modules/npm/cli.js": "#!" + home + "/env -S node\n", ".nvm/v22/etc/npmrc": "",
		".nvm/v22/bin/npm": "-> ../lib/node_modules/npm/cli.js",
		"base/bin/python3": "", "base/lib/os.py": "", "project/.env": "",
		"project/venv/bin/python": "-> " + home + "/base/bin/python3", "project/venv/lib/a.py": "", "project/venv/pyvenv.cfg": "",
		"project/venv/bin/serve": "#!" + home + "/project/venv/bin/python\n",
		".local/bin/tool":        "", ".local/lib/a": "", "bin/tool": "", "lib/a": "",
		"odd/bin/tool": "", "odd/lib": "-> ..",
	} {
		path := filepath.Join(home, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink && err == nil {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o700)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for program, want := range map[string]string{
		".nvm/v22/bin/npm":       ".nvm/v22/bin .nvm/v22/lib",
		"project/venv/bin/serve": "base/bin base/lib project/venv/bin project/venv/lib project/venv/pyvenv.cfg",
		".local/bin/tool":        ".local/bin/tool",
		"bin/tool":               "bin/tool",
		"odd/bin/tool":           "odd/bin",
	} {
		var outermost []string
		for _, path := range Needs(filepath.Join(home, program), home+"/.nvm/v22/bin") {
			if path = strings.TrimPrefix(path, home+"/"); !withinAny(path, outermost) {
				outermost = append(outermost, path)
			}
		}
		if !slices.Equal(outermost, strings.Fields(want)) {
			t.Errorf("%s needs %q, want %s", program, outermost, want)
		}
	}
}
