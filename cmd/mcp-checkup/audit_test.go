package main_test

import (
	"database/sql"
	"encoding/csv"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
)

const hostileTool = "\t=cmd|'x';+1\x1b[2J\n::error::\u202e##[group]"

// auditOf30Calls makes a database in a new working directory, and returns a function that runs audit there.
func auditOf30Calls(t *testing.T) func(code int, args ...string) string {
	home := t.TempDir()
	setHome(t, home)
	t.Chdir(t.TempDir())
	log, err := audit.Open("spine_audit.db")
	if err != nil {
		t.Fatal(err)
	}
	err = log.Record(audit.ToolList("s", []audit.Offered{
		{Server: "files", Tool: "read", Tokens: 90}, {Server: "files", Tool: strings.Repeat("long", 40), Tokens: 1200},
	}))
	for range 30 {
		err = errors.Join(err, log.Record(audit.Event{
			Type: audit.ToolCall, Server: "files", Tool: "read", Tokens: 7, Details: object{"duration_ms": 2},
		}))
	}
	denied := audit.Event{
		Type: audit.PolicyDeny, Server: "@" + strings.Repeat("界", 50), Tool: hostileTool, Details: object{"reason": hostileTool},
	}
	if err = errors.Join(err, log.Record(denied), log.Close()); err != nil {
		t.Fatal(err)
	}
	return func(code int, args ...string) string {
		t.Helper()
		cmd := command(t, append([]string{"audit"}, args...)...)
		cmd.Dir, cmd.Env = "", append(cmd.Env, homeVariables(home)...)
		output, err := cmd.CombinedOutput()
		if text := string(output); exitCodeOf(err) != code || strings.ContainsAny(text, "\x1b\u202e") || strings.Contains(text, "##[") {
			t.Fatalf("%v: exit code %d, want %d and inert text:\n%s", args, exitCodeOf(err), code, text)
		}
		return string(output)
	}
}

func TestAuditTables(t *testing.T) {
	run := auditOf30Calls(t)
	if table := run(0); strings.Count(table, "tool_call") != 19 {
		t.Error(table)
	}
	for args, want := range map[string]string{
		"--last 99": "tokens=7 duration_ms=2", "--tool none": "no events match", "--help": "--security-only",
		"stats": "1 of 2 offered tools, 1,200 tokens on each request", "verify": "ok: 32 rows verified",
	} {
		text := run(0, strings.Fields(args)...)
		isWide := func(line string) bool { return ansi.StringWidth(line) > 80 }
		if !strings.Contains(text, want) || slices.ContainsFunc(strings.Split(text, "\n"), isWide) {
			t.Errorf("%s lacks %q, or is too wide:\n%s", args, want, text)
		}
	}
}

func TestAuditJSON(t *testing.T) {
	run := auditOf30Calls(t)
	for _, c := range []struct{ args, path, want string }{
		{"", "events.#", "32"},
		{"export --last 2", "events.#.id", "[31,32]"},
		{"--event tool_call --server files --tool read --hours 99999999999", "events.#", "30"},
		{"--server none", "events.#", "0"},
		{"--security-only", "events.0.details.reason", hostileTool},
		{"stats --hours 1", "allow_list_saves_tokens", "1200"},
		{"verify", "ok", "true"},
	} {
		text := run(0, append(strings.Fields(c.args), "--json")...)
		if got := gjson.Get(text, c.path).String(); got != c.want || !gjson.Valid(text) {
			t.Errorf("%s: %s is %q, want %q", c.args, c.path, got, c.want)
		}
	}
}

func TestAuditCSVHoldsNoFormula(t *testing.T) {
	run := auditOf30Calls(t)
	run(0, "export", "--output", "out.csv")
	run(4, "export", "--output", "out.csv", "--db", "absent.db")
	saved, _ := os.ReadFile("out.csv")
	records, err := csv.NewReader(strings.NewReader(string(saved))).ReadAll()
	if err != nil || len(records) != 33 || string(saved) != run(0, "--format", "csv") {
		t.Fatalf("%v\n%s", err, saved)
	}
	if last := records[32]; !strings.HasPrefix(last[3], "'@") || !strings.HasPrefix(last[4], "' =cmd|'x';'+1") {
		t.Errorf("%q", last)
	}
}

func TestAuditFailures(t *testing.T) {
	run := auditOf30Calls(t)
	db, _ := sql.Open("sqlite", "spine_audit.db")
	_, err := db.Exec("UPDATE audit_log SET timestamp = 1e300, tokens = 'x', details = x'ff' WHERE id = 9")
	if err = errors.Join(err, db.Close(), os.WriteFile("notes.txt", []byte("no database"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if text := run(2, "verify"); !strings.Contains(text, "row 9 was edited") {
		t.Error(text)
	}
	if text := run(0, "--json"); gjson.Get(text, "events.#").Int() != 32 {
		t.Error(text)
	}
	for args, want := range map[string]string{
		"--db absent.db": "no such file", "verify --db absent.db": "absent.db", "stats --db .": "not a regular file",
		"export --db notes.txt": "not a database", "--event tool-call": "tool_call", "--last 0": "from 1", "verfy": "unknown command",
		"export -o spine_audit.db": "part of the audit",
	} {
		if text := run(4, strings.Fields(args)...); !strings.HasPrefix(text, "error: ") || !strings.Contains(text, want) {
			t.Errorf("%s: %s", args, text)
		}
	}
	if files, _ := filepath.Glob("*"); !slices.Equal(files, []string{"notes.txt", "spine_audit.db"}) {
		t.Errorf("the folder holds %v", files)
	}
}
