package jail_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/jail"
)

var denied = []string{"**/.env", "**/.env.*", "**/*.pem", "**/id_rsa*", "**/.ssh/*", "vault"}

// newJail returns a jail and its root. Beside the root lie "work-old" and "hidden", and the home is above it.
func newJail(t testing.TB) (*jail.Jail, string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the cases use Unix's folders and links; jail_windows_test.go has those for Windows")
	}
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	base, err := filepath.EvalSymlinks(t.TempDir())
	must(err)
	t.Setenv("HOME", base)
	for name, size := range map[string]int{
		"work/a.txt": 1, "work/big.bin": 101, "work/.env": 1, "work/sub/deep/b.txt": 1, "work/old~1": 1, "work/my notes.txt": 1,
		"work-old/a.txt": 1, "hidden/inner/c.txt": 1,
	} {
		must(os.MkdirAll(filepath.Dir(filepath.Join(base, name)), 0o700))
		must(os.WriteFile(filepath.Join(base, name), make([]byte, size), 0o600))
	}
	root := filepath.Join(base, "work")
	for link, target := range map[string]string{
		"out": "../hidden/inner", "dangling": filepath.Join(base, "hidden/new"), "down": "sub/deep", "settings": ".env",
		"loop": "loop", "key.pem": "a.txt", "../door": "work",
	} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Skip("this system allows no links:", err)
		}
	}
	j, err := jail.New(jail.Options{Roots: []string{filepath.Join(base, "door")}, Denied: denied, MaxFileSize: 100})
	must(err)
	return j, root
}

func argument(name, value string) json.RawMessage {
	arguments, _ := json.Marshal(map[string]string{name: value})
	return arguments
}

func TestRefusedPaths(t *testing.T) {
	j, root := newJail(t)
	for rule, values := range map[string][]string{
		"allowed_roots": {
			"..", "../x", "sub/../../x", root + "-old/a.txt", "/", "/no-such-folder/x", "~", "~/x", "~other/x", "$HOME/x", "%APPDATA%/x",
			"out", "out/c.txt", "out/new/file", "dangling", "out/../a.txt", "down/../../a.txt", "new/../out/c.txt",
			"%2e%2e/x", "%252e%252e%252fx", "%zz/%2e%2e/%2e%2e/x", "%c0%ae%c0%ae/x",
			"%u002e%u002e/x", "．．／x", "‥/x", "..\u2215x", "%ef%bc%8e./x",
			`..\x`, `sub\..\..\x`, `Q:\x`, "Q:x", `\\?\Q:\x`, `\\.\pipe\x`, ".. /x", "out./c.txt", " ../x", `"../x"`,
			"file://" + root + "/../x", "FILE://localhost" + root + "-old", "file:///Q:/x", "web://../../../x", "x\n/../../y",
		},
		"denied_patterns": {
			".env", ".ENV", "sub/.env.local", "a/b.PEM", "id_rsa.pub", ".ssh", ".ssh/a/b", "vault/a/b", ".env/", "settings", "key.pem",
			".env.", ".env ", ".env::$DATA", "x.pem:s", "%2eenv", "．env",
			".e\u200cnv", ".ſsh/a", `sub\.env`, "file://" + root + "/.env?x#y",
		},
		"max_file_size": {"big.bin"},
		"NUL":           {"a.txt\x00.png", "a.txt%00"},
		"short name":    {"ENV~1", "SSH~1/config"},
		"links":         {"loop"},
		"too long":      {strings.Repeat("./", 20000) + "a.txt"},
	} {
		for _, value := range values {
			_, err := j.Check(argument("path", value), root)
			namesRuleAndArgument := err != nil && strings.Contains(err.Error(), rule) && strings.Contains(err.Error(), `"path"`)
			if !namesRuleAndArgument || strings.Contains(err.Error(), "hidden") {
				t.Errorf("%.80q: got %v, want %s", value, err, rule)
			}
		}
	}
}

func TestAllowedPathsAreResolved(t *testing.T) {
	j, root := newJail(t)
	for value, want := range map[string]string{
		".": "", "a.txt": "a.txt", root + "/sub/../a.txt": "a.txt",
		"../door/a.txt": "a.txt", "~/work/a.txt": "a.txt", "down/b.txt": "sub/deep/b.txt",
		"new/file.go": "new/file.go", "file://" + root + "/my%20notes.txt": "my notes.txt", `sub\deep`: "sub/deep", "old~1": "old~1",
		"100%.txt": "100%.txt", "a..b": "a..b", "log 12:30.txt": "log 12:30.txt",
		".envoy": ".envoy", "café/日本語.md": "café/日本語.md", "~$a.docx": "~$a.docx",
		"app/[...slug]/page.tsx": "app/[...slug]/page.tsx", "./...": "",
	} {
		if got, err := j.Check(argument("path", value), root); err != nil || !slices.Equal(got, []string{filepath.Join(root, want)}) {
			t.Errorf("%q: got %q, %v", value, got, err)
		}
	}
}

func TestPathsAreFoundAnywhere(t *testing.T) {
	j, root := newJail(t)
	for arguments, name := range map[string]string{
		`{"paths":["a.txt",["../x"]]}`: "paths[1][0]", `{"edits":[{"filePath":".env"}]}`: "edits[0].filePath",
		`{"path":"../x","path":"a.txt"}`: "path", `{"p\u0061th":"a\ud800\u002f..\u002f..\u002fx"}`: "path", `{"pAtH":"x.pem"}`: "pAtH",
		`{"repo_path":"out"}`: "repo_path", `{"outfile":"x.pem"}`: "outfile", `{"file_b":"x.pem"}`: "file_b", `{"cwd":"/"}`: "cwd",
		`{"source":"out"}`: "source", `{"source":"settings"}`: "source",
		`{"destination":"new.pem"}`: "destination", `{"destination":"/new"}`: "destination",
		`{"destination":"out/new file"}`: "destination", `{"source":"a\nb/../../x"}`: "source", `{"files":{"../x":"text"}}`: "files.../x",
		`{"destination":"/tmp/a;b"}`: "destination", `{"destination":"a b/../../c;d"}`: "destination", `{"file":"~/a\nb"}`: "file",
		`{"thing":"/etc/hosts"}`: "thing", `{"thing":"../x"}`: "thing", `{"thing":"%2e%2e%2fx"}`: "thing", `{"thing":"~/.ssh/id"}`: "thing",
		`{"thing":"Q:\\My Files\\x"}`: "thing", `{"thing":"out/c.txt"}`: "thing",
		`{"thing":".env"}`: "thing", `{"command":["cat","../x"]}`: "command[1]",
		`{"url":"file:///etc/hosts"}`: "url", `{"url":"view-source:fi\tle:///etc/hosts"}`: "url", `{"op":"add","path":"/etc/x"}`: "path",
	} {
		if _, err := j.Check([]byte(arguments), root); err == nil || !strings.Contains(err.Error(), `"`+name+`"`) {
			t.Errorf("%s: got %v", arguments, err)
		}
	}
}

func TestOtherValuesAreNoPaths(t *testing.T) {
	j, root := newJail(t)
	for _, arguments := range []string{
		``, `null`, `{"path":""}`, `{"content":"/etc/hosts","old_string":"../x","query":".env","pattern":"../**/*.pem"}`,
		`{"thing":"/etc/hosts is where names are kept"}`, `{"thing":"go up with cd ../../.."}`,
		`{"thing":"file: the big one"}`, `{"thing":"..."}`,
		`{"thing":"/^a.*b$/"}`, `{"thing":"\\d+\\.\\d+"}`, `{"thing":"/var/*.log"}`,
		`{"thing":"/items/0/name"}`, `{"thing":"/help"}`, `{"thing":"/"}`,
		`{"thing":"~5 minutes"}`, `{"thing":"A: yes"}`, `{"range":"main..topic"}`, `{"repo":"owner/repo"}`, `{"profile":"x.pem"}`,
		`{"endpoint":"/users/1"}`, `{"endpoint":"/dev/keys"}`,
		`{"method":"get","path":"/users/1"}`, `{"patch":[{"op":"add","path":"/a/b"}]}`,
		`{"url":"https://example.com/../../a.pem"}`, `{"path":"https://example.com/a.pem"}`, `{"json_path":"$.a"}`, `{"xpath":"../a"}`,
		`{"source":"web"}`, `{"source":"news.example.com"}`, `{"destination":"New York, N.Y."}`,
		`{"source":"// a\nimport b from '../../../b';\nb()"}`,
		`{"source":"/* a */ b()"}`, `{"file":"/9j/` + strings.Repeat("4AAQ", 40) + `"}`,
		`{"excludePaths":[".env"],"includePaths":["/blog/.*"]}`,
		`{"command":"/bin/ls -l","shell":"/bin/sh"}`,
	} {
		for _, dir := range []string{root, filepath.Dir(root), ""} {
			if paths, err := j.Check([]byte(arguments), dir); err != nil || paths != nil {
				t.Errorf("%s in %q: got %q, %v", arguments, dir, paths, err)
			}
		}
	}
}

func TestRemoteServer(t *testing.T) {
	j, root := newJail(t)
	for value, isRefused := range map[string]bool{
		"/users/1": false, "src/main.go": false, "/": false, root + "/a.txt": false,
		"/etc/hosts": true, "../x": true, "/users/../../x": true, "config/.env": true, root + "/out": true, `Q:\x`: true,
	} {
		if _, err := j.Check(argument("path", value), ""); (err != nil) != isRefused {
			t.Errorf("%s: got %v", value, err)
		}
	}
}

func TestBadInput(t *testing.T) {
	for _, options := range []jail.Options{{Roots: []string{"."}}, {Denied: []string{"[a"}}, {Denied: []string{""}}} {
		if _, err := jail.New(options); err == nil {
			t.Errorf("%v was accepted", options)
		}
	}
	j, root := newJail(t)
	for _, arguments := range []string{`{"path":`, strings.Repeat("[", 300) + strings.Repeat("]", 300)} {
		if _, err := j.Check([]byte(arguments), root); err == nil {
			t.Errorf("%.20s was accepted", arguments)
		}
	}
}

func TestGlobs(t *testing.T) {
	globs, err := jail.Compile([]string{"**/node_modules/**", "*.py[!x]", "/top/a", "docs/**/draft?"})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"/p/Node_Modules/a/b": true, "/p/a.pyc": true, "/top/a/b": true, "/p/docs/draft1": true, "/p/docs/a/b/draft2": true,
		"/p/my_node_modules/a": false, "/p/a.pyx": false, "/p/top/a": false, "/p/draft1": false,
	} {
		if globs.Matches(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func FuzzPathsLieInsideTheRoot(f *testing.F) {
	j, root := newJail(f)
	for _, seed := range []string{"down/../a.txt", "file:%2e", "~/work", `.\a:b `, "'\u200b'"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		for _, name := range []string{"path", "file", "source", "thing"} {
			if paths, _ := j.Check(argument(name, value), root); paths != nil && !strings.HasPrefix(paths[0], root) {
				t.Errorf("%q gave %q", value, paths)
			}
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	j, root := newJail(b)
	calls := map[string]json.RawMessage{"path": argument("path", root+"/a.txt"), "prose": argument("input", "What is the time in Oslo?")}
	for name, arguments := range calls {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := j.Check(arguments, root); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
