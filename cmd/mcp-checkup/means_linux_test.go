package main_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/means"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestRealClientsObeyTheEdits(t *testing.T) {
	if !inOfflineRun {
		t.Parallel() // only the offline run changes its process
	}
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
		return jsonText(object{
			"srvnotes": fixtureEntry("notes", object{"args": notesArgs, "env": env}), "srvone": fixtureEntry("one", nil),
		})
	}
	own, ofPlugin := `{"mcpServers": `+servers(secret)+`}`, `{"mcpServers": `+servers(object{})+`}`
	inOpenCode := `"mcp": ` + jsonText(object{
		"srvnotes": object{"type": "local", "command": append([]string{"@FIXTURE@"}, notesArgs...), "environment": secret},
		"srvone":   object{"type": "local", "command": append([]string{"@FIXTURE@"}, fixtureArgs("one")...)},
	})
	const eager = "model = 'unknown'\n"
	inCodex := eager + "[mcp_servers.srvnotes]\ncommand = '@FIXTURE@'\nrequired = true\nenv.NOTES_TOKEN = '" + key + "'\nargs = " +
		jsonText(notesArgs) +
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
		{claudeCode(), "plugin", setupFiles{claudePlugin + ".claude-plugin/plugin.json": `{"name": "kit"}`, claudePlugin +
			".mcp.json": ofPlugin}},
		{codex(), "user", setupFiles{codex().configFile: inCodex}},
		{codex(), "plugin", setupFiles{
			codexPlugin + ".codex-plugin/plugin.json": `{"name": "kit", "mcpServers": "./.mcp.json"}`, codexPlugin + ".mcp.json": ofPlugin,
			codex().configFile: eager + "[plugins.'kit@shop']\nenabled = true\n",
		}},
		{geminiCLI(), "user", setupFiles{geminiCLI().configFile: `, "mcpServers": ` + servers(secret)}},
		{copilotCLI(), "user", setupFiles{"home/.copilot/mcp-config.json": own}},
		{openCode(), "user", setupFiles{openCode().configFile: `, "permission": {"srv*": "allow"}, ` + inOpenCode}},
		{openCode(), "project", setupFiles{"project/opencode.json": "{" + inOpenCode + "}"}},
	} {
		t.Run(example.client.id+"/"+example.name, func(t *testing.T) {
			b := benchOf(t, example.client, nil)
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

// callsOfCodex is a model that calls these tools of srvnotes at once.
func callsOfCodex(tools ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		for _, tool := range tools {
			if !strings.Contains(string(body), "function_call_output") {
				item := object{
					"type": "function_call", "call_id": tool, "namespace": "mcp__srvnotes", "name": tool, "arguments": `{"load": "x"}`,
				}
				fmt.Fprintf(w, "event: response.output_item.done\ndata: %s\n\n",
					jsonText(object{"type": "response.output_item.done", "item": item}))
			}
		}
		fmt.Fprint(w, "event: response.completed\n", `data: {"type":"response.completed","response":{"id":"1"}}`, "\n\n")
	}
}

func TestRealClientsAskFirstAfterTheEdits(t *testing.T) {
	if !inOfflineRun {
		t.Parallel() // only the offline run changes its process
	}
	tools := realTools(t)
	if runtime.GOARCH != "amd64" {
		t.Skip("only those builds of the clients are installed")
	}
	if !isOffline(t) {
		return
	}
	// The fixture notes the name of a tool that is given "load".
	steps := []toolUse{{"mcp__srvnotes__read_note", object{"load": "x"}}, {"mcp__srvnotes__erase_note", object{"load": "x"}}}
	args := append([]string{"-journal", "@ROOT@/home/calls"}, fixtureArgs("notes")...)
	for _, example := range []struct {
		client realClient
		model  http.Handler
		files  setupFiles
	}{
		{claudeCode(), &scriptedModel{steps: steps}, setupFiles{
			"home/.claude.json":          jsonText(object{"mcpServers": object{"srvnotes": fixtureEntry("notes", object{"args": args})}}),
			"home/.claude/settings.json": `{"permissions": {"defaultMode": "default", "allow": ["mcp__srvnotes"]}}`,
		}},
		{codex(), callsOfCodex("read_note", "erase_note"), setupFiles{codex().configFile: "model = 'unknown'\n[mcp_servers.srvnotes]\n" +
			"command = '@FIXTURE@'\nrequired = true\ndefault_tools_approval_mode = 'approve'\nargs = " + jsonText(args)}},
	} {
		t.Run(example.client.id, func(t *testing.T) {
			b := benchOf(t, example.client, example.model)
			program := filepath.Join(tools, b.program)
			if _, err := os.Stat(program); err != nil {
				t.Skip("this client is not installed")
			}
			called := func() []string {
				calls := writeText(t, filepath.Join(b.root, "home/calls"), "")
				b.run(t, []string{"ENABLE_TOOL_SEARCH=false"}, program, b.args...)
				return matches(`(\w+_note)`, readText(t, calls))
			}
			b.lay(t, clientSetup{files: together(dumps, example.files)})
			before := called()
			editSetup(t, b, func(m *means.Means, server *discover.Server) ([]means.Change, error) {
				return m.AskFirst(server, []string{"read_note"}, []string{"erase_note"})
			})
			if after := called(); len(before) != 2 || !slices.Equal(after, []string{"read_note"}) {
				t.Errorf("with nobody to ask, the client called %q at first, and then %q", before, after)
			}
		})
	}
}
