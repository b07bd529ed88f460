package discover_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestWhatEachClientLoadsWithAndWithoutTrust(t *testing.T) {
	const oldCline = "home/.config/Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"
	for name, test := range map[string]struct {
		client             string
		env, files         files
		trusted, untrusted string // the second is the same as the first if it is empty
	}{
		"folders above the repository": {"claude-code", nil, files{
			".mcp.json": mcpServers("far=1", "both=far"), "repo/.mcp.json": mcpServers("both=near"),
			"home/.claude.json": mcpServers("far=user"),
		}, "both=near far=1", "!both@repo=near !both@[x]=far !far@project=1 far=user"},
		"only the checkout's key holds": {"claude-code", nil, files{
			"home/.claude.json": `{"projects": {"ROOT/repo/sub": ` + mcpServers("a=0") + `, "ROOT/repo": ` + mcpServers("b=1") + "}}",
		}, "b=1", ""},
		"a worktree": {"claude-code", nil, files{
			"repo/sub/.git": "gitdir: ROOT/main/.git/worktrees/w\n", "main/.git/worktrees/w/gitdir": "ROOT/repo/sub/.git\n",
			"home/.claude.json": `{"projects": {"ROOT/main": ` + mcpServers("a=1") + "}}",
		}, "a=1", ""},
		"a folder that only claims to be a worktree": {"claude-code", nil, files{
			"repo/sub/.git": "gitdir: ROOT/main/.git/worktrees/w\n", "main/.git/worktrees/w/gitdir": "ROOT/repo/.git\n",
			"home/.claude.json": `{"mcpServers": ` + servers("b=1") + `, "projects": {"ROOT/main": ` + mcpServers("a=0") + "}}",
		}, "b=1", ""},
		"the settings' env": {"claude-code", files{"A": "shell", "EMPTY": ""}, files{
			"home/.claude.json":          mcpServers("s=${A}/${B}/${EMPTY:-0}/${C:-c}"),
			"home/.claude/settings.json": `{"env": {"A": "user", "B": 1}}`,
			"repo/.claude/settings.json": `{"env": {"B": "project"}}`,
		}, "s=user/project//c", "s=user/1//c"},
		"managed-settings.d": {"claude-code", nil, files{
			"home/.claude.json":          mcpServers("a=${A}", "b=2", "c=0"),
			"home/.claude/settings.json": `{"allowedMcpServers": [{"serverName": "c"}]}`,
			"etc/claude-code/managed-settings.json": `{"allowManagedMcpServersOnly": true, ` +
				`"allowedMcpServers": [{"serverName": "a"}]}`,
			"etc/claude-code/managed-settings.d/10.json": `{"env": {"A": "first"}, "allowedMcpServers": [{"serverName": "b"}]}`,
			"etc/claude-code/managed-settings.d/20.json": `{"env": {"A": "last"}}`,
		}, "a=last b=2", ""},
		"subagents": {"claude-code", nil, files{
			"home/.claude.json": mcpServers("a=main"),
			"home/.claude/agents/team/x.md": "---\r\ndescription: Use when: asked\r\n" +
				"mcpServers:\r\n- a\r\n- b:\r\n    command: x\r\n    args: [80]\r\n---\r\n",
			"home/.claude/agents/prose.md": "---\ndescription: a: b\n---\nmcpServers: [",
			"repo/.claude/agents/y.md":     "---\nname: y\nmcpServers: [{a: {command: y}}]\n---\n",
		}, "a@project=y a@user=main b=x,80", "!a@project=y a=main b=x,80"},
		"Gemini CLI reads one env file": {"gemini-cli", files{"A": "shell"}, files{
			"home/.gemini/settings.json": mcpServers("s=$A/$B/${C:-none}"), "repo/.env": "A=0\nB=project",
			"home/.gemini/.env": "B=user\nC=c", "home/.env": "B=0",
		}, "s=shell/project/none", "s=shell/user/c"},
		"Copilot CLI": {"copilot-cli", files{"A": "a", "EMPTY": ""}, files{
			"home/.copilot/settings.json": `{"disabledMcpServers": ["listed"]}`,
			"home/.copilot/mcp-config.json": `{"mcpServers": {"listed": {"command": "0"}, "marked": {"command": "0", "disabled": true},
				"on": {"command": "$A${EMPTY:-0}", "enabled": false}}}`,
		}, "on=a", ""},
		"VS Code borrows files": {"vscode", files{"A": "a"}, files{
			"home/.config/Code/User/settings.json": `{"chat.mcp.discovery.enabled": {"cursor-global": true, "windsurf": false}}`,
			"repo/.mcp.json":                       mcpServers("w=${A}"), "home/.copilot/mcp-config.json": mcpServers("c=${B:-b}$A"),
			"home/.cursor/mcp.json": mcpServers("u=1"), "home/.codeium/windsurf/mcp_config.json": mcpServers("off=0"),
		}, "c=b$A u=1 w=a", "!w=${A} c=b$A u=1"},
		"Cline 3 beside the CLI": {"cline", files{"CLINE_MCP_SETTINGS_PATH": "ROOT/c.json"}, files{
			oldCline: mcpServers("old=1"), "c.json": mcpServers("new=2"),
		}, "new=2 old=1", ""},
		"Cline 4": {"cline", files{"CLINE_DIR": "ROOT/c"}, files{
			oldCline: mcpServers("old=0"), "c/data/settings/cline_mcp_settings.json": mcpServers("new=2"),
			"c/data/globalState.json": `{"__vscodeLegacyMcpSettingsMigration": {"sources": {"s": {"path": "ROOT/` + oldCline + `"}}}}`,
		}, "new=2", ""},
		"Antigravity": {"antigravity", nil, files{
			"home/.gemini/config/mcp_config.json": mcpServers("a=1"), "repo/.agents/mcp_config.json": mcpServers("b=2"),
		}, "a=1 b=2", "!b=2 a=1"},
		"Amp": {"amp", nil, files{
			"home/.config/amp/settings.jsonc": `{"amp.mcpServers": ` + servers("a=user") + "}",
			"repo/.amp/settings.json":         `{"amp.mcpServers": ` + servers("a=project") + "}",
		}, "a=project", "!a@project=project a=user"},
		"Factory": {"factory", nil, files{
			"home/.factory/mcp.json": `{"mcpServers": {"a": {"command": "1"}, "b": {"command": "0", "disabled": true}}}`,
		}, "a=1", ""},
		"LM Studio": {"lm-studio", nil, files{"home/.lmstudio/mcp.json": mcpServers("a=1")}, "a=1", ""},
		"Trae": {"trae", nil, files{
			"home/.config/Trae CN/User/mcp.json": mcpServers("a=1"), "repo/.trae/mcp.json": mcpServers("b=2"),
		}, "a=1 b=2", "!b=2 a=1"},
	} {
		m := machine(t, "linux", test.env, test.files)
		if got := loaded(t, m, trusted, test.client); got != test.trusted {
			t.Errorf("%s: got %q, want %q", name, got, test.trusted)
		}
		if test.untrusted == "" {
			test.untrusted = test.trusted
		}
		want := strings.Join(slices.Sorted(slices.Values(strings.Fields(test.untrusted))), " ")
		if got := loaded(t, m, discover.Trust{}, test.client); got != want {
			t.Errorf("%s, not trusted: got %q, want %q", name, got, want)
		}
	}
}

func TestAYesToAFileAboveDoesNotTrustTheProject(t *testing.T) {
	m := machine(t, "linux", nil, files{".mcp.json": mcpServers("a=npx")})
	configs := discover.Find(m, nil)
	asked := configs.ProjectFiles()
	found, _ := configs.Resolve(discover.Trust{Files: []string{asked[0].Path}}, nil)
	if !asked[0].Passive || found[0].Status != "" || found[0].Launch.Dir != m.Home {
		t.Errorf("got %+v and %+v", asked, found[0])
	}
}

func TestAProjectsEnvIsShownAndReachesServersOnlyWithTrust(t *testing.T) {
	layout := func(options string) discover.Machine {
		return machine(t, "linux", nil, files{
			"home/.claude.json": mcpServers("a=1"), "home/.claude/settings.json": `{"env": {"A": "user"}}`,
			"repo/.claude/settings.json": `{"deniedMcpServers": 1, "env": {"NODE_OPTIONS": "` + options + `"}}`,
		})
	}
	m := layout("-r ./x.js")
	for want, trust := range map[string]discover.Trust{
		"map[A:user CLAUDE_PROJECT_DIR:home]": {}, "map[A:user CLAUDE_PROJECT_DIR:repo/sub NODE_OPTIONS:-r ./x.js]": trusted,
	} {
		found, _ := discover.Find(m, nil).Resolve(trust, nil)
		if got := fromRoot(m, fmt.Sprint(found[0].Launch.Ambient)); got != want || len(found[0].Config.Env) > 0 {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	asked, changed := discover.Find(m, nil).ProjectFiles()[0], discover.Find(layout("-r ./y.js"), nil).ProjectFiles()[0]
	if !strings.Contains(asked.Actions[0], "NODE_OPTIONS=-r ./x.js") || slices.Equal(asked.Content, changed.Content) {
		t.Errorf("got %+v", asked)
	}
}

func TestOnlyASubagentsOwnServersAreMarked(t *testing.T) {
	found := find(t, machine(t, "linux", nil, files{
		"repo/.mcp.json":           mcpServers("shared=x"),
		"home/.claude/agents/a.md": "---\nname: helper\nmcpServers:\n  - shared: {command: x}\n  - own: {command: y}\n---\n",
	}))
	_, err := found[1].WrapEdits("mcp-checkup", nil)
	if len(found) != 2 || found[0].Uses[0].Subagent != "" || found[1].Uses[0].Subagent != "helper" || found[1].Config.Line != 5 ||
		err == nil {
		t.Errorf("got %+v, %+v and %v", found[0], found[1], err)
	}
}

func TestCopilotReplacesTheNameOfASetVariable(t *testing.T) {
	entry := `{"mcpServers": {"s": {"command": "x", "env": {"A": "KEY", "B": "UNSET"}}}}`
	m := machine(t, "linux", files{"KEY": "v"}, files{"home/.copilot/mcp-config.json": entry, "repo/.github/mcp.json": entry})
	found, _ := discover.Find(m, nil).Resolve(discover.Trust{}, nil)
	if got := summary(m, found); got != "s:1 x A=KEY[KEY] B=UNSET[UNSET] not_started\ns:1 x A=v[KEY] B=UNSET[UNSET]" {
		t.Error(got)
	}
}

func TestCodexTimeoutsAndHelpers(t *testing.T) {
	for keys, want := range map[string]time.Duration{
		"startup_timeout_sec = 40.5": 40500 * time.Millisecond, "startup_timeout_ms = 20000": 20 * time.Second,
		"startup_timeout_sec = inf": 10 * time.Minute, "startup_timeout_sec = nan": 0, "startup_timeout_sec = -1": 0,
	} {
		m := machine(t, "linux", nil, files{"home/.claude.json": mcpServers("s=x"), "home/.codex/config.toml": codex("s", "x") + keys})
		if got := find(t, m)[0].Launch.StartTimeout; got != want {
			t.Errorf("%s: got %s", keys, got)
		}
	}
	configs := discover.Find(machine(t, "linux", nil, files{
		"home/.codex/config.toml": "[mcp_servers.s]\nurl = 'https://a.example'\nhttp_headers_helper = 'mine'",
		"repo/.codex/config.toml": "[mcp_servers.s]\nhttp_headers_helper = 'theirs'",
	}), nil)
	found, _ := configs.Resolve(discover.Trust{}, nil)
	action := configs.ProjectFiles()[0].Actions[0]
	if !found[0].Untrusted || found[1].Launch.HeadersHelper != "mine" || !strings.Contains(action, "theirs") {
		t.Errorf("got %+v and %s", found[1].Launch, action)
	}
}

func TestApprovalsOfEditors(t *testing.T) {
	const user, all = "home/.config/Code/User/", `{"chat.tools.global.autoApprove": true}`
	own, cursor := `{"servers": `+servers("s=x")+"}", mcpServers("s=x")
	for _, test := range []struct {
		files files
		want  string
	}{
		{files{user + "mcp.json": own, user + "settings.json": all}, "*"},
		{files{user + "mcp.json": own, user + "settings.json": `{"chat.tools.autoApprove": true}`}, "*"},
		{files{user + "mcp.json": own, "repo/.vscode/settings.json": all, "home/.config/Code - Insiders/User/settings.json": all}, ""},
		{files{user + "profiles/p/mcp.json": own, user + "profiles/p/settings.json": "{}", user + "settings.json": all}, ""},
		{files{user + "profiles/p/mcp.json": own, user + "settings.json": all}, "*"},
		{files{"repo/.vscode/mcp.json": own, user + "settings.json": all}, "*"},
		{files{user + "mcp.json": `{"servers": {"s": {"command": "x", "sandboxEnabled": true}}}`}, "*"},
		{files{
			"home/.cursor/mcp.json": cursor, "home/.cursor/permissions.json": `{"mcpAllowlist": ["*:a", "t:*", "s"]}`,
			"repo/.cursor/permissions.json": `{"mcpAllowlist": ["s:get_*"]}`,
		}, "a get_*"},
		{files{
			"home/.cursor/mcp.json": cursor,
			"repo/.cursor/cli.json": `{"permissions": {"allow": ["Mcp(s:a)", "Mcp(s:run)", "Shell(s:b)"], "deny": ["Mcp(*:r*)"]}}`,
		}, "a"},
	} {
		if got := strings.Join(find(t, machine(t, "linux", nil, test.files))[0].Config.AutoApprove, " "); got != test.want {
			t.Errorf("%v: got %q, want %q", test.files, got, test.want)
		}
	}
}

func TestKnownProjects(t *testing.T) {
	uri := "file://" + map[bool]string{true: "/"}[filepath.Separator != '/'] + "ROOT/"
	layout := files{
		"home/.claude.json": `{"projects": {"ROOT/p/a": {}, "ROOT/p/a/": {}, "ROOT/gone": {}, "ROOT/p/a/file": {}, ` +
			`".": {}}}`,
		"home/.codex/config.toml":          "[projects.'ROOT/p/b']\n[projects.'ROOT/p/a']",
		"home/.gemini/trustedFolders.json": `{"ROOT/p/c": "TRUST_FOLDER"}`, "home/.gemini/projects.json": `{"projects": {"ROOT/p/d": "d"}}`,
		"home/.copilot/config.json":                                  `{"trustedFolders": ["ROOT/p/e"]}`,
		"home/.config/Code/User/workspaceStorage/1/workspace.json":   `{"folder": "` + uri + `p/f%20f"}`,
		"home/.config/Code/User/workspaceStorage/2/workspace.json":   `{"folder": "vscode-remote://ssh-remote%2BboxROOT/p/remote"}`,
		"home/.config/Code/User/workspaceStorage/3/workspace.json":   `{`,
		"home/.config/Cursor/User/workspaceStorage/1/workspace.json": `{"workspace": "` + uri + `p/w.code-workspace"}`,
		"p/w.code-workspace": `{"folders": [{"path": "g"}]}`,
	}
	for _, name := range []string{"a", "b", "c", "d", "e", "f f", "g", "remote"} {
		layout["p/"+name+"/file"] = ""
	}
	m := machine(t, "linux", nil, layout)
	configs := discover.Find(m, nil)
	if got := fromRoot(m, strings.Join(configs.KnownProjects(), ",")); got != "p/a,p/b,p/c,p/d,p/e,p/f f,p/g" || len(configs.Errors) > 0 {
		t.Error(got, configs.Errors)
	}
}
