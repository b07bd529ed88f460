package main_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
)

// geminiSettings returns the user's settings.json with which Gemini CLI can run.
func geminiSettings(servers object) string {
	login := object{"auth": object{"selectedType": "gemini-api-key"}}
	return jsonText(object{"mcpServers": servers, "security": login, "privacy": object{"usageStatisticsEnabled": false}})
}

// setupFiles have paths from @ROOT@, which holds the home and the project.
type setupFiles map[string]string

func together(parts ...setupFiles) setupFiles {
	all := setupFiles{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

func prose(sentences int) string {
	var text strings.Builder
	for i := range sentences {
		fmt.Fprintf(&text, "Step %d checks the invoices of the region before the monthly report goes out. ", i)
	}
	return strings.TrimSpace(text.String())
}

func described(name, description string, more ...string) string {
	lines := append([]string{"---", "name: " + name, "description: " + description}, more...)
	return strings.Join(lines, "\n") + "\n---\n" + prose(5) + "\n"
}

func lookUp(name, description string) object {
	id := object{"type": "string", "title": "Id", "description": "The record's id.", "pattern": "^[a-z]+$", "default": "first"}
	return object{"name": name, "description": description, "inputSchema": object{"type": "object", "properties": object{"id": id}}}
}

// dumps are what the servers of fixtureEntry advertise.
var dumps = setupFiles{
	"one.json": jsonText(object{"tools": []object{lookUp("find", "Finds a record.")}}),
	"notes.json": jsonText(object{"instructions": "Search before you write.\nNever erase a note.", "tools": []object{
		lookUp("read_note", "Reads a note."), lookUp("notes.find", "Finds notes."), lookUp("erase_note", prose(3)),
		{"name": "redraw", "inputSchema": object{"type": "object"}, "_meta": object{"ui": object{"visibility": []string{"app"}}}},
	}}),
	"linked.json": jsonText(object{"tools": []object{{"name": "move", "inputSchema": object{
		"type": "object", "properties": object{"to": object{"$ref": "#/$defs/place"}}, "$defs": object{
			"place": object{"type": "array", "items": object{"$ref": "#/$defs/step"}},
			"step":  object{"type": "string", "description": prose(2)}, "unused": object{"type": "string", "description": prose(50)},
		},
	}}}}),
	"wordy.json": jsonText(object{"instructions": prose(90), "tools": []object{lookUp("explain", prose(90))}}),
}

func fixtureArgs(dump string) []string { return []string{"-name", "mock", "@ROOT@/" + dump + ".json"} }

func fixtureEntry(dump string, more object) object {
	entry := object{"command": "@FIXTURE@", "args": fixtureArgs(dump)}
	maps.Copy(entry, more)
	return entry
}

func layNotesAndSkills(t *testing.T, home string) {
	t.Helper()
	var tools []object
	for _, name := range []string{"read", "list", "erase"} {
		tools = append(tools, object{"name": name, "description": "Works on a note.", "inputSchema": object{"type": "object"}})
	}
	dump, fixture := writeText(t, filepath.Join(home, "tools.json"), jsonText(object{"tools": tools})), filepath.Join(binaries, "fixture")
	servers, forCodex := object{}, "model = 'mock'\n"
	for _, name := range []string{"my-notes", "my__files", "spare"} {
		args := []string{"-name", name, dump}
		servers[name] = object{"command": fixture, "args": args}
		forCodex += fmt.Sprintf("[mcp_servers.%s]\ncommand = '%s'\nargs = %s\nrequired = true\n", name, fixture, jsonText(args))
	}
	writeText(t, filepath.Join(home, ".claude.json"), jsonText(object{"mcpServers": servers}))
	writeText(t, filepath.Join(home, ".gemini/settings.json"), geminiSettings(servers))
	writeText(t, filepath.Join(home, ".codex/config.toml"), forCodex)
	for _, name := range []string{"tidy", "ship", "idle"} {
		for _, folder := range []string{".claude", ".agents"} {
			writeText(t, filepath.Join(home, folder, "skills", name, "SKILL.md"), described(name, "Does what its name says."))
		}
	}
}
