package discover_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestFileReferences(t *testing.T) {
	m := machine(t, "linux", files{"DIR": "ROOT/home"}, files{
		"home/key": " home\n", "home/.config/opencode/key": "beside", "repo/key": "project",
		"home/.config/opencode/opencode.json": `{"mcp": {
			"a": {"type": "local", "command": ["x"],
				"environment": {"A": "{file:key}", "B": "{file:~/key}", "C": "<{file:{env:DIR}/key}>"}},
			"absent": {"type": "local", "command": ["{file:absent}"]}, "folder": {"type": "local", "command": ["{file:.}"]}}}`,
		"repo/opencode.json": `{"mcp": {"a": {"type": "local", "command": ["x", "{file:key}", "{file:~/key}"]}}}`,
		"home/.codeium/windsurf/mcp_config.json": `{"mcpServers": {"w": {"command": "x", "args": ["${file:ROOT/home/key}", ` +
			`"{file:key}"]}}}`,
	})
	found := find(t, m)
	a := found[1].Launch
	if got := fmt.Sprintln(found[0].Launch.Args, a.Args, *a.Env["A"], *a.Env["B"], *a.Env["C"], found[1].Config.Args); got !=
		"[home {file:key}] [project home] beside home <home> [{file:key} {file:~/key}]\n" {
		t.Error(got)
	}
	for _, s := range found[2:] {
		if s.Status != "not_started" || !strings.Contains(s.Reason, "cannot be read") {
			t.Errorf("got %+v", s)
		}
	}
	untrusted, _ := discover.Find(m, []string{"opencode"}).Resolve(discover.Trust{}, nil)
	if s := untrusted[0]; fmt.Sprint(s.Launch.Args, s.Launch.Env, s.Substituted) != "[{file:key} {file:~/key}] map[] map[]" {
		t.Errorf("got %+v", s)
	}
}

func TestAFileOfAnUntrustedProjectSuppliesNoCommand(t *testing.T) {
	found, _ := discover.Find(machine(t, "linux", files{"PWD": "ROOT/repo/sub"}, files{
		"home/.config/opencode/opencode.json": openCode("a", "{file:{env:PWD}/command}"), "repo/sub/command": "x",
	}), nil).Resolve(discover.Trust{}, nil)
	if !found[0].Untrusted {
		t.Errorf("got %+v", found[0])
	}
}
