package gitignore

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type files = map[string]string

func TestIgnores(t *testing.T) {
	list := func(text string) files { return files{"p/.gitignore": text} }
	for name, c := range map[string]struct {
		files         files
		ignored, kept string
	}{
		"no list":     {nil, ".git/notes.md", "a.md,a/b.md"},
		"names":       {list("\uFEFFa.md  \r\n#b.md\n\\#c\nd\\ \n"), "a.md,x/a.md,A.MD,#c,d ", "b.md,#b.md,aa.md,d"},
		"anchors":     {list("/a\nb/c\nd/\n"), "a,a/x,b/c,x/d/y", "x/a,x/b/c,d"},
		"stars":       {list("a/*.md\n**/b\nc/**/d\ne/**\n!e/f\n"), "a/x.md,b,x/y/b,c/d,c/x/y/d,e/x/y", "a/x/y.md,c/x,e/f"},
		"classes":     {list("[a-c]1\n[^a]2\n{x,y}\nn[[:digit:]]\n"), "b1,b2,n1", "d1,a2,x"},
		"exceptions":  {list(".c/*\n!.c/skills\nd\n!d/x\n*.md\n!A.md\n"), ".c/x,d/x,a.md", ".c/skills/x,A.md"},
		"nearest":     {files{"p/.gitignore": "a", "p/s/.gitignore": "!a\n/b"}, "a,s/b", "s/a,b,s/x/b"},
		"exclude":     {files{"p/.git/info/exclude": "a\nb", "p/.gitignore": "!b"}, "a", "b"},
		"linked tree": {files{"p/.git": "gitdir: ../g/w/p\n", "g/w/p/commondir": "../..\n", "g/info/exclude": "a"}, "a", "b"},
		"inner clone": {files{"p/s/.git/HEAD": ""}, "s/a", "a"},
		"global":      {files{".config/git/ignore": "a"}, "a", "b"},
		"named global": {files{
			".gitconfig": "[includeIf \"gitdir:~/\"]\n\tpath = more\n",
			"more":       "[Core] excludesFile = \"~/my list\" # mine\n", "my list": "a",
		}, "a", "b"},
		"repository's config": {files{"p/.git/config": "[core]\nexcludesfile=mine\n[x]\npath=~y", "p/mine": "a"}, "a", "b"},
		"unreadable list":     {files{"p/s/.gitignore/x": ""}, "s/a", "a"},
		"endless includes":    {files{".gitconfig": "[include]\npath=.gitconfig", "p/.gitignore": "!b"}, "a", "b"},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			for key, value := range (files{"HOME": home, "XDG_CONFIG_HOME": "", "GIT_CONFIG_GLOBAL": "", "GIT_CONFIG_SYSTEM": os.DevNull}) {
				t.Setenv(key, value)
			}
			for file, text := range c.files {
				file = filepath.Join(home, file)
				_ = os.MkdirAll(filepath.Dir(file), 0o755)
				if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			tree := Open(filepath.Join(home, "p"))
			for want, paths := range map[bool]string{true: c.ignored, false: c.kept} {
				for path := range strings.SplitSeq(paths, ",") {
					if tree.Ignores(path) != want {
						t.Errorf("Ignores(%q) is not %v", path, want)
					}
				}
			}
		})
	}
}
