package source

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

const bundleManifest = `{"tools": [
{"name": "add"},
{"name": "drop", "inputSchema": {"type": "object"}}],
"server": {"mcp_config": {"command": "npx", "args": ["notes@1.0.0"], "env": {"KEY": "a"},
"platform_overrides": {"win32": {"command": "npx.cmd", "args": ["other"], "env": {"MODE": "b"}}}}}}`

func TestAManifestIsJudgedForEveryPlatformAndAnAbsentSchemaIsUnknown(t *testing.T) {
	t.Chdir(t.TempDir())
	got, err := Read(hometest.Write(t, "manifest.json", bundleManifest), "")
	if err != nil {
		t.Fatal(err)
	}
	if config := got.Config; !slices.Contains(config.Args, "other") || !slices.Equal(config.Env, []string{"KEY", "MODE"}) ||
		config.Launcher.Understood {
		t.Errorf("the launch is %+v", config)
	}
	add, drop := got.Code.Origins["add"][0], got.Code.Origins["drop"][0]
	if add.Line != 2 || drop.Line != 3 || !slices.Equal(add.Unknown, []string{"input_schema"}) || drop.Unknown != nil {
		t.Errorf("the tools are at %+v and %+v", add, drop)
	}
}

func TestASourceWithNothingToJudgeIsNoPass(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range [][3]string{
		{"a.json", `{"tools": []}`, "lists no tools"},
		{"a.json", `{"tools": [{"name": "a"}], "server": {"mcp_config": {"command": "a", "args": "b"}}}`, "cannot be judged"},
		{"a.py", "print('hello')", "no tools found"},
		{"a.js", "server.tool('a')", "neither Python nor a JSON manifest"},
	} {
		if _, err := Read(hometest.Write(t, c[0], c[1]), ""); !hometest.Says(err, c[2]) {
			t.Errorf("%s: got %v, want %q", c[1], err, c[2])
		}
	}
}

func FuzzAManifestIsMeasuredAndPlacedInItsFile(f *testing.F) {
	f.Add(bundleManifest)
	f.Add(`{"result": {"instructions": "a", "tools": [{"name": "a"}, 5, {"name": "a"}], "prompts": [{"name": "b"}], "nextCursor": "c"}}`)
	path := filepath.Join(f.TempDir(), "manifest.json")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Read(hometest.Write(t, path, text), "")
		if err != nil {
			if !strings.HasPrefix(err.Error(), path) {
				t.Fatalf("the error names no file: %v", err)
			}
			return
		}
		for _, tool := range engine.NewInventory([]engine.Source{got}, nil).Servers[0].Tools {
			if tool.Origin != nil && (tool.Origin.Line < 1 || tool.Origin.Line > strings.Count(text, "\n")+strings.Count(text, "\r")+1) {
				t.Fatalf("%q is on line %d", tool.Name, tool.Origin.Line)
			}
		}
	})
}
