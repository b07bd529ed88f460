package loading_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type setting = map[string]string

func tool(name, more string) sdk.RawJSON {
	return fmt.Appendf(nil, `{"name": %q, "description": "Works on the notes of a user.", "inputSchema": {"type": "object"}%s}`, name, more)
}

func tools(count int) (all []sdk.RawJSON) {
	for i := range count {
		all = append(all, tool(fmt.Sprint("tool_", i), ""))
	}
	return all
}

func load(use discover.Use, surface engine.Surface) loading.Client {
	use.Name = "notes"
	measured := engine.NewInventory([]engine.Source{{Name: "notes", Surface: &surface}}, nil).Servers[0]
	server := loading.Server{Server: measured, Uses: []discover.Use{use}, Surface: &surface}
	server.MarkFiltered()
	return loading.Of(use.Client, []loading.Server{server}, nil, nil)
}

func TestWhenAClientDefersItsTools(t *testing.T) {
	for _, c := range []struct {
		client   string
		settings setting
		tools    int
		defers   bool
	}{
		{"claude-code", nil, 2, true},
		{"claude-code", setting{"ENABLE_TOOL_SEARCH": "false"}, 2, false},
		{"claude-code", setting{"CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS": "1"}, 2, false},
		{"claude-code", setting{"model": "claude-3-5-haiku-latest"}, 2, false},
		{"claude-code", setting{"ENABLE_TOOL_SEARCH": "auto"}, 2, false},
		// These tools take about 3,000 tokens, which is between 1% of the two sizes of a window.
		{"claude-code", setting{"ENABLE_TOOL_SEARCH": "auto:1"}, 130, false},
		{"claude-code", setting{"ENABLE_TOOL_SEARCH": "auto:1", "model": "claude-sonnet-4-5"}, 130, true},
		{"codex", nil, 2, true},
		{"codex", setting{"model": "gpt-5.5"}, 2, true},
		{"codex", setting{"model": "gpt-4.1"}, 2, false},
		{"gemini-cli", nil, 40, false},
		{"copilot-cli", nil, 29, false},
		{"copilot-cli", nil, 30, true},
		{"copilot-cli", setting{"toolSearch": "false"}, 30, false},
		{"copilot-cli", setting{"COPILOT_PROVIDER_BASE_URL": "http://localhost"}, 30, false},
		{"cursor", nil, 1, true},
		{"vscode", nil, 1, true},
		{"kiro", setting{"toolSearch.minTokens": "10"}, 2, false},
		{"kiro", setting{"toolSearch.enabled": "true"}, 2, false},
		{"kiro", setting{"toolSearch.enabled": "true", "toolSearch.minTokens": "10"}, 2, true},
		{"zed", nil, 40, false},
	} {
		use := discover.Use{Client: c.client, Preferences: discover.Preferences{Loading: c.settings}}
		got := load(use, engine.Surface{Tools: tools(c.tools)})
		if got.EveryTurn.Tools+got.OnDemand.Tools != c.tools || (got.OnDemand.Tools == c.tools) != c.defers {
			t.Errorf("%+v: got %+v", c, got.Load)
		}
	}
}

func TestWhatBecomesOfOneTool(t *testing.T) {
	const appOnly, exempt = `, "_meta": {"ui": {"visibility": ["app"]}}`, `, "_meta": {"anthropic/alwaysLoad": true}`
	denying := func(pattern string) discover.Use {
		return discover.Use{Client: "claude-code", Preferences: discover.Preferences{Rules: []discover.ToolRule{{Pattern: pattern}}}}
	}
	claude, plain := discover.Use{Client: "claude-code"}, tool("add", "")
	for i, c := range []struct {
		use  discover.Use
		tool sdk.RawJSON
		want string
	}{
		{claude, tool("add", exempt), "sent"},
		{discover.Use{Client: "claude-code", AlwaysLoad: true}, plain, "sent"},
		{discover.Use{Client: "claude-code", AlwaysDefer: true}, tool("add", exempt), "deferred"},
		{discover.Use{Client: "cursor"}, tool("add", exempt), "deferred"},
		{denying("mcp__notes__*"), plain, "filtered"},
		{denying("mcp__other__*"), plain, "deferred"},
		{denying("ToolSearch"), plain, "sent"},
		{claude, tool("add", appOnly), "filtered"},
		{discover.Use{Client: "codex"}, tool("add", appOnly), "filtered"},
		{discover.Use{Client: "gemini-cli"}, tool("add", appOnly), "sent"},
		{claude, tool(strings.Repeat("a", 129), ""), "filtered"},
		{claude, sdk.RawJSON(`{"name": "add", "inputSchema": {}}`), "filtered"},
		{claude, sdk.RawJSON(`{"name": "add", "inputSchema": {"type": "object", "properties": {"a b": {}}}}`), "filtered"},
		{discover.Use{Client: "gemini-cli", Only: []string{}}, plain, "filtered"},
		{discover.Use{Client: "gemini-cli", Only: []string{"add"}}, plain, "sent"},
		{discover.Use{Client: "gemini-cli", Only: []string{"add"}, Except: []string{"add"}}, plain, "filtered"},
	} {
		got := load(c.use, engine.Surface{Tools: []sdk.RawJSON{c.tool}})
		counts := map[string]int{"sent": got.EveryTurn.Tools, "deferred": got.OnDemand.Tools, "filtered": got.Filtered.Tools}
		if counts[c.want] != 1 || counts["sent"]+counts["deferred"]+counts["filtered"] != 1 {
			t.Errorf("case %d: got %v, want it %s", i, counts, c.want)
		}
	}
}

func TestHowMuchOfItsInstructionsAServerGetsThrough(t *testing.T) {
	const word = "note " // This is one token.
	for client, want := range map[string]int{
		"claude-code": 4096 / len(word), "codex": 250 / len(word), "copilot-cli": 0, "gemini-cli": 2000, "opencode": 2000, "zed": 2000,
	} {
		surface := engine.Surface{Tools: tools(1), Instructions: strings.Repeat(word, 2000)}
		got := load(discover.Use{Client: client}, surface).InstructionTokens
		const mostWrapping = 50
		if got < want-2 || got > want+mostWrapping {
			t.Errorf("%s: got %d tokens, want about %d", client, got, want)
		}
	}
}

func TestAServerThatWasNotMeasuredGivesNoFigure(t *testing.T) {
	down := loading.Server{Server: sdk.Server{Name: "down", Status: sdk.StatusFailed}, Uses: []discover.Use{{Client: "cursor"}}}
	got := loading.ByClient([]loading.Server{down}, nil, nil)
	if len(got) != 1 || got[0].Load != nil || !slices.Equal(got[0].Unmeasured, []string{"down"}) {
		t.Errorf("got %+v", got)
	}
}

func TestWhatAnArtifactAddsToEveryTurn(t *testing.T) {
	weigh := func(loads ...string) loading.Artifacts {
		var all []sdk.Artifact
		for _, way := range loads {
			all = append(all, sdk.Artifact{
				Kind: sdk.KindSkill, Description: "Deploys.", Uses: []sdk.ArtifactUse{{Client: "zed", Name: "deploy", Loading: way}},
				Files: []sdk.ArtifactFile{
					{File: "SKILL.md", Role: sdk.RoleMain, Text: "Steps.", Tokens: 100}, {Role: sdk.RoleBeside, Tokens: 7},
				},
			})
		}
		client := loading.Of("zed", nil, all, func(string) discover.Preferences { return discover.Preferences{} })
		return append(client.Artifacts, loading.Artifacts{})[0]
	}
	for _, c := range []struct {
		got                 loading.Artifacts
		everyTurn, onDemand int
	}{
		{weigh(sdk.LoadsAlways), 100, 7},
		{weigh(sdk.LoadsAlways, sdk.LoadsAlways), 100, 14}, // One file is sent once.
		{weigh(sdk.LoadsListed), tokens.Count("deploy: Deploys.\n"), 107},
		{weigh(sdk.LoadsOnDemand), 0, 107},
		{weigh(sdk.LoadsNever), 0, 0},
	} {
		if c.got.EveryTurn != c.everyTurn || c.got.OnDemand != c.onDemand {
			t.Errorf("got %+v, want %d and %d", c.got, c.everyTurn, c.onDemand)
		}
	}
}
