package engine_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// toolOf reads "name param param: description". Every parameter is required.
func toolOf(line string, hints map[string]bool) string {
	head, description, _ := strings.Cut(line, ": ")
	words, properties := strings.Fields(head), map[string]any{}
	for _, param := range words[1:] {
		properties[param] = map[string]any{"type": "string"}
	}
	tool, _ := json.Marshal(map[string]any{
		"name": words[0], "description": description, "annotations": hints,
		"inputSchema": map[string]any{"type": "object", "properties": properties, "required": words[1:]},
	})
	return string(tool)
}

var capabilitiesByServer = map[string]map[string]string{
	"logins": {
		"get_item id: Returns one item of a vault":         "reads_private",
		"item_list: Shows what a vault holds":              "reads_private",
		"totp id: Get the current one-time code":           "reads_private",
		"item_share id: Makes a link that anyone can open": "sends_out writes",
	},
	"gallery": {"get_item id: Returns one item of the museum": "", "list_rooms: Lists the rooms of the museum": ""},
	"pages":   {"fetch url: Fetches a URL": "sends_out untrusted_content", "webSearch query": "untrusted_content"},
	"post": {
		"list_mail_messages": "reads_private untrusted_content", "list_mail_folders": "reads_private",
		"send_email to": "sends_out writes", "create_draft to": "writes", "mark_as_read id": "writes",
	},
	"broker": {
		"get_ticker symbol": "", "get_positions": "reads_private", "place_order symbol": "writes", "cancel_order id": "writes",
		"transfer_list: Lists past transfers": "reads_private", "get_or_create_watchlist name": "writes",
	},
	"house": {
		"lights room: Turns the lights of a room on or off": "writes", "state room: Returns the state of a room": "reads_private",
		"scenes action: List, create or delete scenes": "reads_private writes",
	},
	"github": {
		"get_issue repo": "reads_private untrusted_content", "add_issue_comment repo": "sends_out writes",
		"get_workflow_run id": "reads_private", "merge_pull_request id": "writes",
	},
	"desk":     {"get_ticket id: Returns a customer's ticket": "reads_private untrusted_content"},
	"bugs":     {"get_ticket id: Returns a ticket": "reads_private"},
	"planning": {"get_issue key": "reads_private", "create_issue title": "writes", "create_webhook url": "sends_out writes"},
	"warehouse": {
		"query sql: Runs a read-only SQL query": "executes reads_private", "execute_sql sql": "executes reads_private writes",
		"describe_table name": "reads_private",
	},
	"runner": {
		"run_snippet code: Runs code and returns its output": "executes reads_private sends_out writes",
		"stop_port_forward id":                               "writes",
	},
	"mastodon": {"trending: Gets what is popular": "untrusted_content", "update_profile bio": "sends_out writes"},
	"machine":  {"run_command command: Runs it in a shell": "executes reads_private sends_out writes", "read_file path": "reads_private"},
	"driver": {
		"browser_navigate url": "sends_out untrusted_content", "browser_snapshot": "untrusted_content", "browser_resize width": "",
	},
	"sums": {"calculate_mean numbers": "", "convert_units value": ""},
}

func serverOfLines(name string, hints map[string]bool) (source engine.Source, lines []string) {
	lines = slices.Sorted(maps.Keys(capabilitiesByServer[name]))
	var tools []string
	for _, line := range lines {
		tools = append(tools, toolOf(line, hints))
	}
	return serverWith(name, tools...), lines
}

func TestCapabilities(t *testing.T) {
	for name, want := range capabilitiesByServer {
		source, lines := serverOfLines(name, nil)
		for i, tool := range inventoryOf(source).Servers[0].Tools {
			if got := strings.Join(tool.Capabilities, " "); got != want[lines[i]] {
				t.Errorf("%s %s: got %q, want %q", name, tool.Name, got, want[lines[i]])
			}
		}
	}
}

func TestAnAnnotationRemovesNoCapability(t *testing.T) {
	for name, want := range capabilitiesByServer {
		for n := range 4 {
			source, lines := serverOfLines(name, map[string]bool{"readOnlyHint": n&1 == 0, "destructiveHint": n&2 == 0})
			for i, tool := range inventoryOf(source).Servers[0].Tools {
				for capability := range strings.FieldsSeq(want[lines[i]]) {
					if !slices.Contains(tool.Capabilities, capability) {
						t.Errorf("%s %s loses %s with %s", name, tool.Name, capability, tool.Annotations)
					}
				}
			}
		}
	}
}

func leaks(t *testing.T, checks *engine.Engine, other string) bool {
	t.Helper()
	pages, _ := serverOfLines("pages", nil)
	beside, _ := serverOfLines(other, nil)
	return slices.ContainsFunc(ofCheck(evaluate(t, checks, inventoryOf(pages, beside)), "H04"), func(finding sdk.Finding) bool {
		return strings.Contains(finding.Summary, "leak")
	})
}

const correctionsFile = "capability_corrections.yaml"

func TestAPackCorrectsCapabilities(t *testing.T) {
	if plain := load(t); !leaks(t, plain, "logins") || leaks(t, plain, "gallery") {
		t.Fatal("a fetch tool must give a leak beside a password manager, and none beside a catalogue")
	}
	folder := writeFolder(t, map[string]string{correctionsFile: `
- {server: "log*", tool: "*", remove: [reads_private]}
- {server: gallery, tool: "get_*", add: [reads_private]}
- {server: gallery, tool: "*", remove: [reads_private]}`})
	archive, _, err := engine.Build(t.Context(), engine.BuildOptions{Source: folder})
	built := filepath.Join(t.TempDir(), "pack.tar.gz")
	if err != nil || os.WriteFile(built, archive, 0o600) != nil {
		t.Fatal(err)
	}
	for _, path := range []string{folder, built} {
		if checks := load(t, path); leaks(t, checks, "logins") || !leaks(t, checks, "gallery") {
			t.Errorf("%s is not applied", path)
		}
	}
	other := writeFolder(t, map[string]string{correctionsFile: `[{server: a, tool: b, add: [writes]}]`})
	if packs := load(t, folder, other).Packs(); packs[1].Digest == packs[2].Digest {
		t.Error("the digest does not cover the corrections")
	}
	for _, lockers := range [][]string{nil, {folder}} {
		checks, err := engine.Load(t.Context(), engine.Options{Policies: []string{folder}, HasLocks: true, LockersPolicies: lockers})
		if err != nil {
			t.Fatal(err)
		}
		if leaks(t, checks, "logins") != (lockers == nil) || !leaks(t, checks, "gallery") {
			t.Errorf("under a lock, with the lockers' packs %q, the wrong corrections hold", lockers)
		}
		checks.Close()
	}
}

func TestFaultyCorrections(t *testing.T) {
	for text, want := range map[string]string{
		`[{server: a, tool: b, add: [reads]}]`:                    `entry 1: there is no capability "reads"; choose from executes,`,
		`[{server: a, add: [writes]}]`:                            "it needs a server, a tool",
		`[{server: a, tool: b, adds: [writes]}]`:                  "field adds not found",
		`[{server: a, tool: b, add: [writes], remove: [writes]}]`: "both adds and removes",
		`server: a`:   "write a list",
		"[]\n---\n[]": "more than one",
	} {
		_, err := engine.Load(t.Context(), engine.Options{Policies: []string{writeFolder(t, map[string]string{correctionsFile: text})}})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), correctionsFile) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestCapabilitiesOfCommonKindsOfServer(t *testing.T) {
	text, err := os.ReadFile("testdata/capability_kinds.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n\n")[1:] {
		lines := strings.Split(block, "\n")
		var tools, want []string
		for _, line := range lines[1:] {
			letters, tool, _ := strings.Cut(line, "| ")
			tools, want = append(tools, toolOf(tool, nil)), append(want, strings.TrimSpace(letters))
		}
		for i, tool := range inventoryOf(serverWith(lines[0], tools...)).Servers[0].Tools {
			got := ""
			for _, name := range tool.Capabilities {
				got += strings.ToUpper(name[:1])
			}
			if got != want[i] {
				t.Errorf("%s %s: got %q, want %q", lines[0], tool.Name, got, want[i])
			}
		}
	}
}

func TestCapabilitiesFromWhatParametersSay(t *testing.T) {
	for schema, want := range map[string]string{
		`"query": {"description": "The SQL to run"}`:     "executes reads_private",
		`"query": {"description": "Words to look for"}`:  "",
		`"command": {"type": "string"}`:                  "executes reads_private sends_out writes",
		`"command": {"enum": ["create", "str_replace"]}`: "writes",
		`"command": {"enum": ["major", "minor"]}`:        "",
	} {
		tool := `{"name": "helper", "inputSchema": {"type": "object", "required": ["query", "command"], "properties": {` + schema + `}}}`
		if got := strings.Join(inventoryOf(serverWith("a", tool)).Servers[0].Tools[0].Capabilities, " "); got != want {
			t.Errorf("%s: got %q, want %q", schema, got, want)
		}
	}
}
