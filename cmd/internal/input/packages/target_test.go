package packages

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
)

var goodTargets = map[string]Target{
	"npm:foo":                       {Ecosystem: "npm", Name: "foo"},
	"npm:@a/b@^1.2 serve --stdio":   {Ecosystem: "npm", Name: "@a/b", Version: "^1.2", Args: []string{"serve", "--stdio"}},
	`npm:foo@">=1 <2"`:              {Ecosystem: "npm", Name: "foo", Version: ">=1 <2"},
	"pypi:Foo_Bar[a,b]==1.0rc1":     {Ecosystem: "pypi", Name: "Foo_Bar", Extras: "a,b", Version: "1.0rc1"},
	"pypi:foo>=1,<2":                {Ecosystem: "pypi", Name: "foo", Version: ">=1,<2"},
	"pypi:foo@latest":               {Ecosystem: "pypi", Name: "foo"},
	"git+ssh://git@h.test/a/b#v1":   {Ecosystem: "git", Name: "ssh://git@h.test/a/b", Version: "v1"},
	"git+https://h.test/@a/b":       {Ecosystem: "git", Name: "https://h.test/@a/b"},
	"git+file:///a#subdirectory=b/": {Ecosystem: "git", Name: "file:///a", Subdirectory: "b"},
	"a/b.DXT --x":                   {Ecosystem: "mcpb", Name: "a/b.DXT", Args: []string{"--x"}},
	"https://h.test/a.mcpb?sig=1":   {Ecosystem: "mcpb", Name: "https://h.test/a.mcpb?sig=1"},

	"git+https://h.test/a.git@f/x#egg=a&subdirectory=b": {Ecosystem: "git",
		Name: "https://h.test/a.git", Version: "f/x", Subdirectory: "b"},
}

var badTargets = strings.Fields(`npm: npm:-g npm:./a npm:a/b npm:a@. npm:a@.. npm:a@~/b npm:a.tgz npm:a@b.tar.gz npm:a@npm:b npm:a@file:b
	npm:a@github:b/c npm:https://u:hunter2@h.test/a npm:a@ npm:'a pypi: pypi:-r pypi:a.whl pypi:a@https://u:hunter2@h.test/a pypi:./a
	git+http://u:hunter2@h.test/a git+ext::sh git+ssh://-oX/a git+ssh://-o@h.test/a git+https://u:hunter2/x@h.test/a git+https://h.test
	git+https://h.test/a#-x git+https://h.test/a#a:b git+https://h.test/a#subdirectory=../b git+https://h.test/a@b#c git+file://h/a
	http://u:hunter2@h.test/a.mcpb`)

func TestParseTarget(t *testing.T) {
	for text, want := range goodTargets {
		if got, isPackage, err := ParseTarget(text); !isPackage || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %#v, %v, %v", text, got, isPackage, err)
		}
	}
	for _, text := range badTargets {
		if _, isPackage, err := ParseTarget(text); !isPackage || err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v, %v", text, isPackage, err)
		}
	}
	for _, text := range []string{"", "npx -y foo", "npm exec a", "https://h.test/mcp?a=b.mcpb", "https://h.dxt", "run a.mcpb", "node 'a"} {
		if _, isPackage, err := ParseTarget(text); isPackage || err != nil {
			t.Errorf("%s: %v, %v", text, isPackage, err)
		}
	}
	spaced := written(t, "it's a.mcpb", "")
	if got, _, err := ParseTarget(spaced); got.Name != spaced || got.ServerName() != "it's a" {
		t.Errorf("%#v, %v", got, err)
	}
}

func written(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestATargetIsThePackageOfItsEntry(t *testing.T) {
	for text, line := range map[string]string{
		"npm:@a/b@1.2.3":         "npx -y @a/b@1.2.3",
		"pypi:Foo.Bar[x]==1.0":   "uvx Foo.Bar[x]==1.0",
		"pypi:foo>=1":            "uvx foo>=1",
		"git+ssh://git@h.test/a": "npx git+ssh://git@h.test/a",

		"git+https://u:hunter2@GitHub.com/A/B.git#v1":  "npx github:a/b#v1",
		"git+https://h.test/a.git#v1&subdirectory=b/c": "uvx git+https://h.test/a.git@v1#subdirectory=b/c",
		"https://u:hunter2@h.test/a.mcpb?k=hunter2":    "npx https://h.test/a.mcpb",
	} {
		target, _, _ := ParseTarget(text)
		words := strings.Fields(line)
		got, want := target.Package(), reach.Of(reach.Entry{Command: words[0], Args: words[1:]}).Packages[0]
		purl, _, _ := strings.Cut(got.PURL, "?repository_url") // the user may have a mirror
		if got.Ecosystem != want.Ecosystem || got.Name != want.Name || got.Version != want.Version || purl != want.PURL {
			t.Errorf("%s: got %+v; want %+v", text, got, want)
		}
		if shown := target.String() + target.ServerName(); strings.Contains(shown, "hunter2") {
			t.Errorf("%s is shown as %s", text, shown)
		}
	}
}

func FuzzParseTarget(f *testing.F) {
	for text := range goodTargets {
		f.Add(text)
	}
	for _, text := range badTargets {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target, isPackage, err := ParseTarget(text)
		if !isPackage || err != nil {
			return
		}
		if target.ServerName() == "" || target.String() == "" {
			t.Errorf("%#v has no name", target)
		}
		if target.Ecosystem != "mcpb" && (target.Name[0] == '-' || strings.HasPrefix(target.Version, "-")) {
			t.Errorf("%#v would be read as an option", target)
		}
		if target.Subdirectory != "" && !filepath.IsLocal(target.Subdirectory) {
			t.Errorf("%#v leaves its repository", target)
		}
		if target.Ecosystem == "npm" {
			if p, isRead := reach.OfNPM(strings.TrimSuffix(target.Name+"@"+target.Version, "@")); isRead && p.Ecosystem != "npm" {
				t.Errorf("%#v is of no registry: %+v", target, p)
			}
		}
	})
}

func TestChooseProgram(t *testing.T) {
	for _, c := range []struct{ programs, usual, program, args, want string }{
		{"a", "", "", "a x", "a: a x"},
		{"a a-mcp", "a", "", "x", "a: x"},
		{"a a-mcp", "a", "", "a-mcp x", "a-mcp: x"},
		{"a b-MCP", "c", "", "", "b-MCP: "},
		{"a b", "a", "b", "a", "b: a"},
		{"b-mcp a-mcp", "c", "", "", "several programs (a-mcp, b-mcp)"},
		{"a", "", "b", "", "choose one of a"},
		{"", "", "", "", "no program to start"},
	} {
		program, args,
			whyNot := chooseProgram(Target{Program: c.program, Args: strings.Fields(c.args)}, strings.Fields(c.programs), c.usual)
		if got := program + ": " + strings.Join(args, " "); got != c.want && !strings.Contains(whyNot, c.want) {
			t.Errorf("%+v: %s %s", c, got, whyNot)
		}
	}
}
