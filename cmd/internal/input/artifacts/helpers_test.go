package artifacts

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// files are the texts of a temporary tree. One that starts with "-> " is a link.
type files map[string]string

func (all files) write(t testing.TB) (root string) {
	t.Helper()
	root = realPath(t.TempDir())
	for name, text := range all {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink && err == nil {
			if err = os.Symlink(filepath.FromSlash(target), path); err != nil {
				t.Skip("this system makes no links")
			}
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// findIn searches a tree whose home is home/ and whose working directory is dir.
func findIn(root, dir string, clientIDs ...string) []sdk.Artifact {
	machine := discover.Machine{
		OS: "linux", Home: filepath.Join(root, "home"), Dir: filepath.Join(root, dir), Root: root,
		LookupEnv: func(string) (string, bool) { return "", false },
	}
	isOutside := func(a sdk.Artifact) bool { return !store.IsInside(a.File, root) }
	return slices.DeleteFunc(Find(discover.Find(machine, clientIDs), clientIDs), isOutside)
}

func (all files) find(t *testing.T, clientIDs ...string) []sdk.Artifact {
	t.Helper()
	all["app/.git/HEAD"] = ""
	return findIn(all.write(t), "app", clientIDs...)
}

func skillText(name string) string {
	return "---\nname: " + name + "\ndescription: Does it.\n---\nSteps.\n"
}

// expect compares a line for each artifact: its name, and what show gives. It passes over an artifact for which that is empty.
func expect(t *testing.T, found []sdk.Artifact, show func(sdk.Artifact) []string, want ...string) {
	t.Helper()
	var got []string
	for _, a := range found {
		if shown := show(a); len(shown) > 0 {
			got = append(got, a.Name+" | "+strings.Join(shown, ", "))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n\t%s\nwant\n\t%s", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
	}
}

func each[Item any](items []Item, show func(Item) string) (shown []string) {
	for _, item := range items {
		shown = append(shown, strings.TrimSpace(show(item)))
	}
	return shown
}

func keys(a sdk.Artifact) []string { return []string{a.Key, a.Scope} }

func uses(a sdk.Artifact) []string {
	return each(a.Uses, func(use sdk.ArtifactUse) string {
		return use.Client + " " + use.Loading + " " + use.Cause + " " + use.Rival
	})
}

func held(a sdk.Artifact) []string {
	return each(a.Files, func(file sdk.ArtifactFile) string { return file.Name + " " + file.Role + " " + file.Form })
}

func scripts(a sdk.Artifact) []string {
	return each(a.Scripts, func(s sdk.Script) string { return fmt.Sprintf("%d %s %s %s", s.Line, s.Trigger, s.Language, s.Text) })
}

func rules(a sdk.Artifact) []string {
	return each(a.Rules, func(rule sdk.Rule) string { return rule.Effect + " " + rule.Tool + " " + rule.Pattern })
}

func values(a sdk.Artifact) []string {
	return each(a.Settings, func(setting sdk.Setting) string { return setting.Key + "=" + setting.Value })
}

func problems(a sdk.Artifact) []string {
	return each(a.Problems, func(problem sdk.Problem) string {
		return fmt.Sprint(problem.Kind, " ", problem.Line, " ", problem.Unchecked)
	})
}

func expectNothingPrivate(t *testing.T, found []sdk.Artifact) {
	t.Helper()
	if strings.Contains(fmt.Sprint(found), "PRIVATE") {
		t.Error("a private file was read")
	}
}
