package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// project is the root of a gateway with one server.
type project struct {
	*testing.T
	root   string
	guard  *Guard
	server *Server
}

// newProject makes files, given as NAME, NAME=TEXT or NAME->TARGET.
func newProject(t *testing.T, line, settings string, files ...string) project {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	words := strings.Fields(line)
	text := fmt.Sprintf("spine.toml=[security.path]\n%s\n[[servers]]\nname = 's'\ncwd = '.'\ncommand = %q\nargs = %s",
		settings, words[0], jsonio.Encode(words[1:]))
	for _, file := range append(files, text) {
		name, content, _ := strings.Cut(file, "=")
		name, target, isLink := strings.Cut(filepath.Join(root, name), "->")
		_ = os.MkdirAll(filepath.Dir(name), 0o700)
		if !isLink {
			_ = os.WriteFile(name, []byte(content), 0o600)
		} else if err := os.Symlink(filepath.Join(root, target), name); err != nil {
			t.Skip("this system allows no links:", err)
		}
	}
	file, err := gatewayfile.Read(filepath.Join(root, "spine.toml"), os.LookupEnv)
	if err != nil || file.Incomplete != nil {
		t.Fatal(err, file)
	}
	policy := &checkup.Policy{}
	policy.Settings.Files = []string{filepath.Join(root, "team.toml")}
	p := project{T: t, root: root, server: &Server{Server: file.Servers[0]}}
	if p.guard, err = ForGateway(policy, file, nil, hclog.NewNullLogger()); err != nil {
		t.Fatal(err)
	}
	p.server.NoteRoots(nil)
	return p
}

// want takes calls as "tool key=value ...". A tool that ends in ! has readOnlyHint, and @ is the root.
func (p project) want(outcome string, calls ...string) {
	p.Helper()
	for _, line := range calls {
		words, arguments := strings.Fields(line), map[string]string{}
		for _, word := range words[1:] {
			key, value, _ := strings.Cut(word, "=")
			arguments[key] = strings.Replace(value, "@", p.root, 1)
		}
		name, hasHint := strings.CutSuffix(words[0], "!")
		tool := sdk.Tool{Name: name, Words: strings.Split(name, "_")}
		if hasHint {
			tool.Annotations = sdk.Object(`{"readOnlyHint":true}`)
		}
		call := &Call{Server: p.server, Name: name, Facts: sdk.Server{Tools: []sdk.Tool{tool}}, Approved: []Doubt{}}
		call.Arguments = jsonio.Encode(arguments)
		d, got := p.guard.Decide(p.Context(), call, &History{}), "allow"
		if d.Denial != nil {
			got = "deny"
		} else if len(d.Doubts) > 0 {
			got = "ask"
		}
		if got != outcome {
			p.Errorf("%s: got %s, want %s: %+v %v", line, got, outcome, d.Denial, d.Doubts)
		}
	}
}

func (p project) wantWrites(outcome, names string) {
	p.Helper()
	for name := range strings.FieldsSeq(names) {
		p.want(outcome, "write_file path=@/"+name)
	}
}

func TestWritesThatRunCodeArePutToThePerson(t *testing.T) {
	p := newProject(t, "server", "", ".git/config=[core]\n\thooksPath = tools/hooks\n", "prepared/pre-commit", "src/a.py", "a.txt",
		"app/.vscode/tasks.json", "home/.docker/config.json", "draft/mcp.json", ".github/workflows/ci.yml")
	const protected = `.git/hooks/pre-commit .git/config .git/modules/a/config .git/worktrees/a/config.worktree sub/.git .husky/pre-push
		tools/hooks/pre-commit bare/HEAD .mcp.json .MCP.json. .claude/settings.json .claude/skills/a/SKILL.md .cursor/mcp.json
		.codex/config.toml .claude.json
		.gemini/settings.json .vscode/tasks.json .github/mcp.json opencode.json .config/zed/settings.json CLAUDE.md sub/AGENTS.md team.toml
		.mcp-checkup.toml .mcp-checkup-baseline.json mcp-checkup.lock .bashrc .zshenv .config/fish/config.fish .config/autostart/a.desktop
		Library/LaunchAgents/a.plist .claude/worktrees/a/.mcp.json %2egit/config .zshrc.local .bashrc.local .zsh/aliases.zsh
		.bash_completion .vs/mcp.json .kilocode/mcp.json .any/mcp_config.json .qwen/settings.json .mise.toml .cargo/config.toml`
	p.wantWrites("ask", protected)
	for name := range strings.FieldsSeq(protected) {
		p.want("allow", "read_file path="+name)
	}
	p.wantWrites("allow", ".gitignore .gitattributes src/main.py package.json README.md .github/CODEOWNERS .claude/worktrees/a/main.go")
	p.want("ask", "move_file source=prepared destination=.git/hooks", "move_file source=prepared destination=.claude",
		"move_file source=draft destination=.github", "move_file source=prepared destination=new/.config", "copy from=a.txt to=.mcp.json",
		"copy_file source=draft/mcp.json destination=.github", "move_file source=app destination=b", "move_file source=home destination=b",
		"create_symlink target=.git/hooks link=b", "delete_directory path=.",
		"delete_file path=.git/config", "rename path=a.txt new_name=.zshrc",
		"manage path=app operation=delete", "extract_archive path=a.txt destination=.", "save directory=.github filename=mcp.json",
		"write_file! path=.mcp.json", "stash! path=.mcp.json", "find_and_replace path=.mcp.json", "open_file path=.mcp.json",
		"download_file path=.mcp.json", "get_page output_path=.mcp.json")
	p.want("allow", "git_commit repo_path=@ message=.git/config", "git_add repo_path=. files=CLAUDE.md",
		"git_reset repo_path=. target=HEAD",
		"git_checkout repo_path=. branch_name=main", "create_directory path=src", "create_directory path=.github", "list_directory path=.",
		"directory_tree path=.git", "open_file! path=.mcp.json",
		"move_file source=src destination=lib", "copy_file source=src/a.py destination=.",
		"delete_directory path=prepared", "delete_directory path=.github", "create_note name=CLAUDE.md",
		"book source=Oslo destination=Library")
}

func TestLinksDoNotHideProtectedFiles(t *testing.T) {
	p := newProject(t, "server", "",
		".git/hooks/a", "door->.git/hooks", ".git/hooks/pre-push->scripts/check", ".mcp.json->conf/servers.json")
	p.wantWrites("ask", "door/pre-commit scripts/check conf/servers.json .mcp.json")
	p.wantWrites("allow", "scripts/other conf/other.json")
}

func TestTheFileTunesProtection(t *testing.T) {
	p := newProject(t, "server", "protected_patterns = ['Makefile']\nprotected_exceptions = ['CLAUDE.md']\nprotected_action = 'deny'")
	p.wantWrites("deny", "Makefile .mcp.json")
	p.wantWrites("allow", "CLAUDE.md")
}

func TestWhatAServerWouldRunIsProtected(t *testing.T) {
	for line, names := range map[string]string{
		"./server.py":            "server.py json.py",
		"python3 tools/s.py":     "tools/s.py tools/json.py tools/json/__init__.py",
		"node dist/index.js":     "dist/index.js dist/node_modules/a/index.js node_modules/a/index.js package.json",
		"uv run server.py":       "server.py pyproject.toml uv.toml .venv/lib/a.py .python-version",
		"npx tsx src/x.ts":       "src/x.ts node_modules/.bin/tsx package.json",
		"python -m absent":       "absent.py absent/__main__.py",
		"uv run --with a b":      "pyproject.toml",
		"uv --directory a run b": "a/pyproject.toml uv.toml",
	} {
		p := newProject(t, line, "")
		p.wantWrites("ask", names)
		p.wantWrites("allow", "src/main.py README.md")
	}
	newProject(t, "npx tsx x.ts", "", "prepared/a").want("ask", "move_file source=prepared destination=node_modules")
	newProject(t, "npx -y pkg", "").wantWrites("allow", "package.json node_modules/a/index.js")
}

func TestLaunchersStartOutsideTheRoots(t *testing.T) {
	planted := []string{"pkg/package.json", "src/a", "mcp/a", "test/a", "tool/a", "pyproject.toml=[project.scripts]\nown = 'a:b'"}
	for line, want := range map[string]string{
		"npx -y pkg . src mcp --mode test": "-y pkg @ @/src mcp --mode test", "npx -p pkg tool": "-p pkg tool", "npx chart.js": "chart.js",
		"uvx --from pkg tool --repository=.": "--from pkg tool --repository=@", "uvx pkg --db-path new.db": "pkg --db-path @/new.db",
		"pnpm dlx pkg ./new": "dlx pkg @/new", "bunx a.js": "a.js", "pipx run pkg": "run pkg", "uv tool run pkg": "tool run pkg",
		"uv run --with pkg tool": "run --with pkg tool", "deno run -A npm:pkg": "run -A npm:pkg", "python3.12 -u -m absent": "-u -m absent",
		"node -e require('pkg')": "-e require('pkg')", "cmd /c npx pkg src": "/c npx pkg @/src", "env A=b NPX.cmd pkg": "A=b NPX.cmd pkg",
		"sh -c npx": "-c npx",
	} {
		p := newProject(t, line, "", planted...)
		launch := p.server.Resolved.Launch
		got := filepath.ToSlash(strings.ReplaceAll(strings.Join(launch.Args, " "), p.root, "@"))
		if got != want || isInside(p.root, launch.Dir) {
			t.Errorf("%s starts as %s in %s", line, got, launch.Dir)
		}
		if _, written, _ := strings.Cut(line, " "); strings.Join(p.server.Resolved.Config.Args, " ") != written {
			t.Errorf("%s is pinned as %q", line, p.server.Resolved.Config.Args)
		}
	}
	for _, line := range []string{
		"./server.py", "node dist/index.js", "node .", "uv run server.py",
		"uv run own", "npx tsx src/x.ts", "npx ./pkg", "uvx --from . tool",
		"deno run -A main.ts", "npm run mcp", "npx --no-install pkg", "python server.py", "docker run image", "uvx pkg sqlite:///./a.db",
	} {
		if newProject(t, line, "", planted...).server.IsMoved() {
			t.Errorf("%s has left its folder", line)
		}
	}
	if newProject(t, "npx pkg", "start_in_cwd = ['s']").server.IsMoved() {
		t.Error("start_in_cwd has no effect")
	}
}

func TestTheNeutralFolderIsOutOfReach(t *testing.T) {
	p := newProject(t, "npx pkg", "allowed_roots = ['.', '"+filepath.Dir(t.TempDir())+"']", "src/a.txt")
	p.want("deny", "read_file path="+p.server.Resolved.Launch.Dir, "write_file path=node_modules/a.js", "read_file path=../../audit.key")
	p.want("ask", "put_file repo=a path=node_modules/a.js")
	p.want("allow", "write_file path=src/b.txt", "put_file repo=a path=new.txt", "append filepath=Daily/new.md")
	p.want("allow", "screenshot filename=a.png")
	full := func(name string) string { return string(jsonio.Encode(filepath.Join(p.root, name))) }
	for arguments, want := range map[string]string{
		`{"repo_path": ".", "files": ["src/a.txt"], "n": 1.0}`: `{"repo_path": ` + full("") + `, "files": ["src/a.txt"], "n": 1.0}`,
		`{"paths":["./src","src"],"content":"./src"}`:          `{"paths":[` + full("src") + `,"src"],"content":"./src"}`,
		`{"filepath":"src/a.txt"}`:                             `{"filepath":"src/a.txt"}`,
		`{"dirpath":"src"}`:                                    `{"dirpath":"src"}`,
		`{"project_path":"src/app"}`:                           `{"project_path":"src/app"}`,
		`{"repo_path":"src"}`:                                  `{"repo_path":` + full("src") + `}`,
		`{"owner":"a","repo":"src","path":"src/a.txt"}`:        `{"owner":"a","repo":"src","path":"src/a.txt"}`,
	} {
		if got := p.server.anchored(sdk.RawJSON(arguments)); string(got) != want {
			t.Errorf("%s becomes %s", arguments, got)
		}
	}
}

func TestANameIsNoFileToAToolThatIsNotAboutFiles(t *testing.T) {
	p := newProject(t, "server", "", "CLAUDE.md", "a.txt", ".claude/settings.json")
	p.want("allow", "create_entities name=CLAUDE.md", "add_observations entityName=.claude/settings.json",
		"delete_entities entityNames=CLAUDE.md", "create_relations from=a.txt to=CLAUDE.md", "create_directory path=src/credentials")
	p.want("ask", "write name=CLAUDE.md", "update_file name=CLAUDE.md", "render output=CLAUDE.md", "update thing=@/CLAUDE.md")
	p.want("deny", "create_file path=src/credentials", "create_directory path=.ssh")
}

func TestAFolderOrAWholePathKeepsNoLauncherInTheRoot(t *testing.T) {
	for _, line := range []string{"npx -y pkg three.js", "npx -y pkg ${PROJECT}/three.js", "npx -y pkg ${PROJECT}/a.js"} {
		p := newProject(t, "server", "", "three.js/a", "a.js")
		t.Setenv("PROJECT", p.root)
		if s := p.serverOf("command = 'npx'\nargs = " + string(jsonio.Encode(strings.Fields(line)[1:]))); !s.IsMoved() {
			t.Errorf("%s starts in the root", line)
		}
	}
	newProject(t, "npx -y pkg three.js", "", "three.js/a").wantWrites("allow", "three.js/a package.json")
}

// serverOf reads the project's file anew, with this entry.
func (p project) serverOf(entry string) *gatewayfile.Server {
	path := filepath.Join(p.root, "spine.toml")
	_ = os.WriteFile(path, []byte("[[servers]]\nname = 's'\n"+entry), 0o600)
	file, err := gatewayfile.Read(path, os.LookupEnv)
	if err != nil {
		p.Fatal(err)
	}
	return file.Servers[0]
}

func TestAVariableKeepsLeadingToTheServersData(t *testing.T) {
	p := newProject(t, "npx pkg", "", "old.db", "both.db")
	_ = os.WriteFile(filepath.Join(p.server.Resolved.Launch.Dir, "both.db"), nil, 0o600)
	for line, isRewritten := range map[string]bool{
		"pkg old.db": true, "pkg ./new.db": true, "pkg new.db": false, "pkg both.db": false, "mcp-server-memory ./old.db": false,
	} {
		name, want, _ := strings.Cut(line, " ")
		s := p.serverOf(fmt.Sprintf("command = 'npx'\nargs = [%q]\nenv = {MEMORY_FILE_PATH = %q}", name, want))
		if isRewritten {
			want = filepath.Join(p.root, want)
		}
		if got := *s.Resolved.Launch.Env["MEMORY_FILE_PATH"]; got != want {
			t.Errorf("%s: got %s", line, got)
		}
	}
}
