//go:build unix

package confined

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// newHome makes the user's home with these files. A name may be followed by " -> " and a link's target.
func newHome(t *testing.T, files ...string) string {
	t.Helper()
	home := resolve(t.TempDir())
	for name, value := range map[string]string{"HOME": home, "XDG_CONFIG_HOME": "", "XDG_CACHE_HOME": ""} {
		t.Setenv(name, value)
	}
	for _, file := range files {
		name, target, isLink := strings.Cut(file, " -> ")
		path := filepath.Join(home, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil && isLink {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, nil, 0o700)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func newServer(line, dir string, grants sdk.Sandbox, keeps ...string) (*Server, error) {
	server, err := discover.FromCommand(line, nil)
	if err != nil {
		return nil, err
	}
	server.Launch.Dir, server.Launch.Sandbox = dir, &discover.Sandbox{Sandbox: grants, Variables: []string{"WANTED"}}
	server.Launch.Sandbox.Keeps = keeps
	env := launch.Environment{"PATH": "/nowhere", "WANTED": "1", "API_KEY": "2", "SSH_AUTH_SOCK": "3"}
	return New(server, env, nil, nil)
}

func TestAServerReadsItsCodeAndNotItsProject(t *testing.T) {
	home := newHome(t, ".ssh/id_rsa", "package.json", "alone.js", "other.py", "alone.py",
		"js/package.json", "js/.env", "js/data/a", "js/dist/index.js", "js/src/.env", "js/src/a.ts", "js/node_modules/a/a.js",
		"js/lib -> ../.ssh",
		"py/server.py", "py/helper.py", "py/.env", "py/pack/__init__.py", "py/data/a",
		"own/package.json", "own/index.js -> ../.ssh/id_rsa", "own/main.js", "own/node_modules -> ../.ssh")
	for line, want := range map[string]string{
		"node js/dist/index.js": "js/dist js/dist/index.js js/node_modules js/package.json js/src/a.ts",
		"python3 py/server.py":  "py/helper.py py/pack py/server.py",
		"node alone.js":         "alone.js",
		"python3 alone.py":      "alone.py",
		// The server may write these, so it may have planted the links.
		"node own/index.js": "",
		"node own/main.js":  "",
	} {
		server, err := newServer(line, home, sdk.Sandbox{Write: []string{"own"}})
		if err != nil {
			t.Fatal(err)
		}
		command, err := server.Command(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, path := range command.Box.Read {
			if rest, isBelow := strings.CutPrefix(path, home+"/"); isBelow || path == home {
				got = append(got, rest)
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s reads %q", line, got)
		}
		if len(command.Env) != 2 || command.Env["WANTED"] != "1" {
			t.Errorf("%s gets %v", line, command.Env)
		}
	}
}

func TestAGrantCannotLoosenItself(t *testing.T) {
	home := newHome(t, ".ssh/id_rsa", "notes/out -> ../.ssh", "project/spine.toml", "alias -> project", ".config/mcp-checkup/logins/a",
		"linked/audit.db -> ../.ssh/id_rsa")
	for _, c := range []struct{ read, write, want string }{
		{".", "notes", ""},
		{"missing", "notes", "does not exist"},
		{"", "notes", "empty path"},
		{"notes/out", "notes", "could point elsewhere"},
		{".", "~", "could loosen"},
		{".", "/", "could loosen"},
		{".", "project", "spine.toml"},
		{".", "alias", "spine.toml"},
		{".", "linked", "linked/audit.db"},
	} {
		grants := sdk.Sandbox{Read: []string{c.read}, Write: []string{c.write}}
		_, err := newServer("server", home, grants, home+"/project/spine.toml", home+"/linked/audit.db")
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestRunnersAreFetchedOrRefused(t *testing.T) {
	home := newHome(t)
	for line, want := range map[string]string{
		"npx -y @a/notes@1.2.3 -- --root x":   "npm @a/notes exact  [--root x]",
		"npx notes@latest":                    "npm notes loose  []",
		"npx -y -p notes@^1 notes-server x":   "npm notes loose notes-server [x]",
		"uvx notes==1.0 --a":                  "pypi notes exact  [--a]",
		"uvx notes@1.0":                       "pypi notes exact  []",
		"uvx notes@latest":                    "pypi notes loose  []",
		"uvx --from notes[all] notes-server":  "pypi notes loose notes-server []",
		"uvx --python 3.12 notes":             "option --python",
		"npx --registry https://a.test notes": "option --registry",
		"npx ./notes":                         "one package",
		"env A=1 npx notes":                   "only if the command itself",
		"uv run notes":                        "uv sync",
		"docker run -i notes":                 "daemon",
		"mcp-checkup serve --wrap notes":      "as a whole",
	} {
		server, err := newServer(line, home, sdk.Sandbox{})
		got := ""
		if err != nil {
			got = err.Error()
		} else if p := server.cached; p != nil {
			got = strings.Join([]string{p.target.Ecosystem, p.target.Name,
				map[bool]string{true: "exact", false: "loose"}[p.isExact], p.target.Program, "[" + strings.Join(p.args, " ") + "]"}, " ")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q", line, got)
		}
	}
}
