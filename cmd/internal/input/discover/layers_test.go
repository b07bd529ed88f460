package discover_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestCodexMergesLayersOfTrustedFilesOnly(t *testing.T) {
	m := machine(t, "linux", nil, files{
		"etc/codex/config.toml":       codex("a", "system") + "args = ['1', '2']\nenv = {A = 'system', B = 'system'}",
		"home/.codex/config.toml":     "[mcp_servers.a]\nenv = {B = 'hunter2'}",
		"repo/.codex/config.toml":     "[mcp_servers.a]\nargs = ['3']\nurl = 'https://a.example'",
		"repo/sub/.codex/config.toml": "[mcp_servers.a]\nenv = {C = 'near'}",
	})
	configs := discover.Find(m, nil)
	near := filepath.Join(m.Dir, ".codex", "config.toml")
	for want, trust := range map[string]discover.Trust{
		"system [3] system hunter2 3, 4 files":   {Directory: true},
		"system [1 2] system hunter2 3, 3 files": {Files: []string{near}},
		"system [1 2] system hunter2 2, 2 files": {},
	} {
		found, _ := configs.Resolve(trust, nil)
		var got []string
		for _, s := range discover.Merge(found) {
			if l := s.Launch; s.Status == "" {
				got = append(got,
					fmt.Sprintf("%s %v %s %s %d, %d files", l.Command, l.Args, *l.Env["A"], *l.Env["B"], len(l.Env), len(s.Written)))
			} else if !s.Untrusted || !strings.Contains(s.Reason, "--trust-project") || l.Command != "" || l.Env["B"] != nil {
				t.Errorf("got %+v", s)
			}
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	// The arguments count although the entry has a URL, since the command comes from below.
	if got := configs.ProjectFiles()[1].Actions[0]; got != "a: https://a.example 3 (merged over another file's entry of that name)" {
		t.Error(got)
	}
}

func TestALayerThatKeepsTheLaunchKeepsTheUsersServer(t *testing.T) {
	found := find(t, machine(t, "linux", nil, files{
		"home/.codex/config.toml": codex("a", "x") + "enabled_tools = ['read', 'write']",
		"repo/.codex/config.toml": "[mcp_servers.a]\nenabled_tools = ['read']",
	}))
	if s := found[0]; len(found) != 1 || s.Config.Scope != "user" || len(s.Written) != 2 ||
		!slices.Equal(s.Uses[0].Only, []string{"read"}) {
		t.Errorf("got %+v", s)
	}
}

func TestOpenCodeLayersSwitchServersOnAndOff(t *testing.T) {
	configs := discover.Find(machine(t, "linux", nil, files{
		"home/.config/opencode/opencode.json": `{"mcp": {"a": {"type": "local", "command": ["1"], "enabled": false}, ` +
			`"b": {"type": "local", "command": ["2"]}}}`,
		"repo/opencode.json": `{"mcp": {"a": {"enabled": true}, "b": {"enabled": false}, "elsewhere": {"enabled": true}}}`,
	}), nil)
	for want, trust := range map[string]discover.Trust{"1": {Directory: true}, "2": {}} {
		if found, _ := configs.Resolve(trust, nil); len(found) != 1 || found[0].Launch.Command != want || found[0].Status != "" {
			t.Errorf("got %+v, want %s", found, want)
		}
	}
}
