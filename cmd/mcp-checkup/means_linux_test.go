package main_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/configedit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve"
)

// editSetup makes the changes that a function asks for, in the home and the project of a bench.
func editSetup(t *testing.T, b *clientBench, changesOf func(*means.Means, *discover.Server) ([]means.Change, error)) {
	t.Helper()
	t.Setenv("HOME", filepath.Join(b.root, "home"))
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Chdir(filepath.Join(b.root, "project"))
	options := &checkup.Options{Trust: new(true), SkipsPins: true}
	options.SeeThrough = serve.Parser(func(args []string) *serve.Options { return &serve.Options{Gateway: args[len(args)-1]} }).SeeThrough
	options.Sources.Clients = strings.Fields(b.id)
	setup, err := checkup.Find(t.Context(), options, console.New())
	if err != nil {
		t.Fatal(err)
	}
	defer setup.Close()
	for _, server := range setup.Servers {
		changes, err := changesOf(means.New(setup), server)
		if err != nil {
			t.Fatal(err)
		}
		for _, change := range changes {
			raw, _ := os.ReadFile(change.File)
			if raw, err = configedit.ApplyToBytes(change.File, raw, change.Edits); err != nil {
				t.Fatal(err)
			}
			writeText(t, change.File, string(raw))
		}
	}
}

func benchOf(t *testing.T, client realClient) *clientBench {
	b := &clientBench{realClient: client, root: t.TempDir()}
	api := httptest.NewServer(b)
	t.Cleanup(api.Close)
	b.filler = strings.NewReplacer("@API@", api.URL, "@ROOT@", b.root, "@FIXTURE@", filepath.Join(binaries, "fixture"))
	return b
}

// trimNotes hides two tools of one server, and turns the other off.
func trimNotes(client string) func(*means.Means, *discover.Server) ([]means.Change, error) {
	return func(m *means.Means, server *discover.Server) ([]means.Change, error) {
		if strings.HasSuffix(server.Name, "srvone") {
			return m.TurnOff(server, client)
		}
		return m.Hide(server, client, []string{"erase_note", "notes.find"}, []string{"read_note", "redraw"})
	}
}

func TestRealClientsObeyTheEdits(t *testing.T) {
	tools := realTools(t)
	if runtime.GOARCH != "amd64" {
		t.Skip("only those builds of the clients are installed")
	}
	if !isOffline(t) {
		return
	}
	const key = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
	t.Setenv("NOTES_TOKEN", key)
	notesArgs, secret := append([]string{"-journal", "@ROOT@/home/started"}, fixtureArgs("notes")...), object{"NOTES_TOKEN": key}
	servers := func(env object) string {
		return jsonText(object{"srvnotes": fixtureEntry("notes", object{"args": notesArgs, "env": env}), "srvone": fixtureEntry("one", nil)})
	}
	own, ofPlugin := `{"mcpServers": `+servers(secret)+`}`, `{"mcpServers": `+servers(object{})+`}`
	inOpenCode := `"mcp": ` + jsonText(object{
		"srvnotes": object{"type": "local", "command": append([]string{"@FIXTURE@"}, notesArgs...), "environment": secret},
		"srvone":   object{"type": "local", "command": append([]string{"@FIXTURE@"}, fixtureArgs("one")...)},
	})
	inCodex := "[mcp_servers.srvnotes]\ncommand = '@FIXTURE@'\nrequired = true\nenv.NOTES_TOKEN = '" + key + "'\nargs = " + jsonText(notesArgs) +
		"\n[mcp_servers.srvone]\ncommand = '@FIXTURE@'\nrequired = true\nargs = " + jsonText(fixtureArgs("one")) + "\n"
	const codexPlugin, claudePlugin = "home/.codex/plugins/cache/shop/kit/1.0.0/", "home/.claude/skills/kit/"
	for _, example := range []struct {
		client realClient
		name   string
		files  setupFiles
	}{
		{claudeCode(), "user", setupFiles{"home/.claude.json": own}},
		{claudeCode(), "project", setupFiles{"project/.mcp.json": own}},
		{claudeCode(), "local", setupFiles{"home/.claude.json": `{"projects": {"@ROOT@/project": ` + own + `}}`}},
		{claudeCode(), "plugin", setupFiles{claudePlugin + ".claude-plugin/plugin.json": `{"name": "kit"}`, claudePlugin + ".mcp.json": ofPlugin}},
		{codex(), "user", setupFiles{codex().configFile: inCodex}},
		{codex(), "plugin", setupFiles{
			codexPlugin + ".codex-plugin/plugin.json": `{"name": "kit", "mcpServers": "./.mcp.json"}`, codexPlugin + ".mcp.json": ofPlugin,
			codex().configFile: "[plugins.'kit@shop']\nenabled = true\n",
		}},
		{geminiCLI(), "user", setupFiles{geminiCLI().configFile: `, "mcpServers": ` + servers(secret)}},
		{copilotCLI(), "user", setupFiles{"home/.copilot/mcp-config.json": own}},
		{openCode(), "user", setupFiles{openCode().configFile: `, "permission": {"srv*": "allow"}, ` + inOpenCode}},
		{openCode(), "project", setupFiles{"project/opencode.json": "{" + inOpenCode + "}"}},
	} {
		t.Run(example.client.id+"/"+example.name, func(t *testing.T) {
			b := benchOf(t, example.client)
			b.program = filepath.Join(tools, b.program)
			if _, err := os.Stat(b.program); err != nil {
				t.Skip("this client is not installed")
			}
			env := []string{"ENABLE_TOOL_SEARCH=false", "NOTES_TOKEN=" + key}
			offered := func() []string {
				return matches(`(Reads a note|Finds notes|erase_note|Finds a record)`, b.request(t, env))
			}
			b.lay(t, clientSetup{files: together(dumps, example.files)})
			if before := offered(); len(before) != 4 {
				t.Fatalf("at first the client offers only %q", before)
			}
			editSetup(t, b, trimNotes(b.id))
			if example.name != "plugin" {
				editSetup(t, b, func(m *means.Means, server *discover.Server) ([]means.Change, error) {
					return m.Refer(server, "/config/env/NOTES_TOKEN", "")
				})
			}
			started := writeText(t, filepath.Join(b.root, "home/started"), "")
			if after := offered(); !slices.Equal(after, []string{"Reads a note"}) {
				t.Errorf("the client offers %q", after)
			}
			if example.name != "plugin" && !strings.Contains(readText(t, started), "NOTES_TOKEN="+key) {
				t.Error("the server no longer gets its key")
			}
		})
	}
}

func TestAServerStaysWholeBehindAProxyOrGateway(t *testing.T) {
	t.Setenv("PATH", binaries+":"+os.Getenv("PATH"))
	notes := jsonText(object{"mcpServers": object{"srvnotes": fixtureEntry("notes", nil)}})
	gateway := `{"mcpServers": {"all": {"command": "mcp-checkup", "args": ["serve", "--gateway", "@ROOT@/home/spine.toml"]}}}`
	behind := "security.allowed_commands = ['@FIXTURE@']\n"
	for name, dump := range map[string]string{"srvnotes": "notes", "srvone": "one"} {
		behind += "[[servers]]\nname = '" + name + "'\ncommand = '@FIXTURE@'\nargs = " + jsonText(fixtureArgs(dump)) + "\n"
	}
	for _, example := range []struct {
		name, client string
		files        setupFiles
		// tools counts those of the client afterwards, and of Gemini CLI.
		tools, others int64
	}{
		{"proxy", "cursor", setupFiles{"project/.cursor/mcp.json": notes, "home/.gemini/settings.json": notes}, 2, 4},
		{"own gateway", "gemini-cli", setupFiles{"home/.gemini/settings.json": gateway, "home/spine.toml": behind}, 2, 2},
		{"shared gateway", "windsurf", setupFiles{
			"home/.gemini/settings.json": gateway, "home/.codeium/windsurf/mcp_config.json": gateway, "home/spine.toml": behind,
		}, 3, 5},
	} {
		t.Run(example.name, func(t *testing.T) {
			b := benchOf(t, realClient{})
			b.lay(t, clientSetup{files: together(dumps, example.files)})
			editSetup(t, b, func(m *means.Means, server *discover.Server) ([]means.Change, error) {
				changes, err := trimNotes(example.client)(m, server)
				if err != nil && server.Name == "srvone" && strings.Contains(err.Error(), "several clients share") {
					return nil, nil
				}
				return changes, err
			})
			scan := b.run(t, nil, filepath.Join(binaries, "mcp-checkup"), "scan", "--json", "--trust-project")
			count := func(client string) int64 {
				load := gjson.Get(scan, `clients.#(client=="`+client+`")`)
				return load.Get("every_turn.tools").Int() + load.Get("on_demand.tools").Int()
			}
			if !gjson.Get(scan, `servers.#(name=="srvnotes")`).Exists() || count(example.client) != example.tools || count("gemini-cli") != example.others {
				t.Errorf("the servers are %s, and the clients %s", gjson.Get(scan, "servers.#.name"), gjson.Get(scan, "clients|@ugly"))
			}
		})
	}
}
