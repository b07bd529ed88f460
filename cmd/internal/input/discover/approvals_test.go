package discover_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestApprovals(t *testing.T) {
	const fullAccess = "approval_policy = 'never'\nsandbox_mode = 'danger-full-access'\n"
	claude := func(permissions string) files {
		return files{"home/.claude.json": mcpServers("s=x"), "home/.claude/settings.json": `{"permissions": {` + permissions + "}}"}
	}
	inCodex := func(config string) files { return files{"home/.codex/config.toml": config} }
	zed := func(agent string) files {
		return files{"home/.config/zed/settings.json": `{"context_servers": ` + servers("s=x") + `, "agent": {` + agent + "}}"}
	}
	amazonQ := func(rules string) files {
		return files{"home/.aws/amazonq/cli-agents/a.json": `{"mcpServers": ` + servers("s=x") + `, "allowedTools": [` + rules + "]}"}
	}
	for _, test := range []struct {
		files files
		want  string
	}{
		{claude(`"allow": ["mcp__s__*"]`), "*"},
		{claude(`"allow": ["mcp__s__get_*", "mcp__*", "*", "mcp__st"]`), "get_*"},
		{claude(`"allow": ["mcp__s__a", "mcp__s__run"], "ask": ["mcp__s__r*"]`), "a"},
		{claude(`"allow": ["mcp__s"], "deny": ["mcp__*"]`), ""},
		{claude(`"defaultMode": "bypassPermissions"`), "*"},
		{claude(`"defaultMode": "bypassPermissions", "disableBypassPermissionsMode": "disable"`), ""},
		{inCodex(fullAccess + codex("s", "x")), "*"},
		{inCodex("approval_policy = 'never'\n" + codex("s", "x")), ""},
		{inCodex(codex("s", "x") + "default_tools_approval_mode = 'approve'"), "*"},
		{inCodex(codex("s", "x") + "tools = {a = {approval_mode = 'approve'}, b = {approval_mode = 'auto'}}"), "a"},
		{files{"home/.codex/config.toml": fullAccess + codex("s", "x"), "repo/.codex/config.toml": "approval_policy = 'on-request'"}, "*"},
		{zed(`"always_allow_tool_actions": true`), "*"},
		{zed(`"tool_permissions": {"default": "allow"}`), "*"},
		{zed(`"tool_permissions": {"tools": {"mcp:s:a": {"default": "allow"}, "mcp:s:b": {"default": "confirm"}, ` +
			`"mcp:t:c": {"default": "allow"}}}`), "a"},
		{amazonQ(`"@s"`), "*"},
		{amazonQ(`"*", "@t", "@s/get_*", "@*/a"`), "a get_*"},
	} {
		m := machine(t, "linux", nil, test.files)
		found, _ := discover.Find(m, nil).Resolve(discover.Trust{}, nil)
		if found[0].Clients[0] != "claude-code" { // whose settings are in another file
			configs, err := discover.ReadNamed(m, []string{found[0].Config.File})
			if err != nil {
				t.Fatal(err)
			}
			named, _ := configs.Resolve(discover.Trust{}, nil)
			found = append(found, named...)
		}
		for _, server := range found {
			if got := strings.Join(server.Config.AutoApprove, " "); got != test.want {
				t.Errorf("%v: got %q, want %q", test.files, got, test.want)
			}
		}
	}
}
