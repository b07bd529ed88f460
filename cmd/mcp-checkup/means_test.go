package main_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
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
	setHome(t, filepath.Join(b.root, "home"))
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

// benchOf takes a nil model for one that calls nothing.
func benchOf(t *testing.T, client realClient, model http.Handler) *clientBench {
	b := &clientBench{realClient: client, root: t.TempDir()}
	if model == nil {
		model = b
	}
	api := httptest.NewServer(model)
	t.Cleanup(api.Close)
	b.filler = strings.NewReplacer("@API@", api.URL, "@ROOT@", filepath.ToSlash(b.root),
		"@FIXTURE@", filepath.ToSlash(filepath.Join(binaries, "fixture")))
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

func TestAServerStaysWholeBehindAProxyOrGateway(t *testing.T) {
	t.Setenv("PATH", binaries+string(os.PathListSeparator)+os.Getenv("PATH"))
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
			b := benchOf(t, realClient{}, nil)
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
			if !gjson.Get(scan, `servers.#(name=="srvnotes")`).Exists() || count(example.client) != example.tools ||
				count("gemini-cli") != example.others {
				t.Errorf("the servers are %s, and the clients %s", gjson.Get(scan, "servers.#.name"), gjson.Get(scan, "clients|@ugly"))
			}
		})
	}
}
