package main_test

import (
	"encoding/csv"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// audited is a gateway before one server, whose tool "note" is allowed and whose tool "wipe" is denied.
type audited struct {
	*testing.T
	gateway *exec.Cmd
	session *mcp.ClientSession
	journal string
}

func newAudited(t *testing.T) *audited {
	folder := t.TempDir()
	dump := writeText(t, filepath.Join(folder, "dump.json"), `{"tools": [{"name": "note"}, {"name": "wipe"}]}`)
	a := &audited{T: t, journal: filepath.Join(folder, "journal")}
	a.gateway = gatewayOf(t, "", map[string][]string{"notes": {"fixture", "-journal", a.journal, dump}})
	file := filepath.Join(a.gateway.Dir, "spine.toml")
	writeText(t, file, readText(t, file)+"[[security.tools]]\npattern = 'wipe'\naction = 'deny'\n")
	a.gateway.Env = append(a.gateway.Env, homeVariables(folder)...)
	return a
}

func (a *audited) start() *audited {
	a.session = connect(a.T, &mcp.CommandTransport{Command: a.gateway})
	return a
}

func (a *audited) call(tool string, arguments object) error {
	_, err := a.session.CallTool(a.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	return err
}

func (a *audited) command(args ...string) *exec.Cmd {
	cmd := command(a.T, append([]string{"audit"}, args...)...)
	cmd.Dir, cmd.Env = a.gateway.Dir, slices.Clone(a.gateway.Env)
	return cmd
}

func (a *audited) audit(args ...string) string {
	a.Helper()
	output, err := a.command(args...).CombinedOutput()
	if err != nil {
		a.Fatalf("%v: %v: %s", args, err, output)
	}
	return string(output)
}

func (a *audited) expect(args, path, want string) {
	a.Helper()
	text := a.audit(append(strings.Fields(args), "--json")...)
	if got := gjson.Get(text, path).Raw; got != want {
		a.Errorf("%s: %s is %s, want %s, in\n%s", args, path, got, want, text)
	}
}

func TestAuditSaysWhoAskedAndWhatDecided(t *testing.T) {
	t.Parallel()
	a := newAudited(t).start()
	const secret = "ghp_" + "a1B2c3D4e5F6g7H8i9" + "J0k1L2m3N4o5P6q7R8"
	callText(t, a.session, "note", object{"text": "invoice-4711", "key": secret})
	if a.call("wipe", object{"text": "all;=1"}) == nil {
		t.Error("the denied call was made")
	}
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	a.expect("--tool note --user "+me.Username, "events.#.[event_type,user,arguments.text,details.success]",
		`[["tool_call","`+me.Username+`","invoice-4711",true]]`)
	a.expect("--user somebody-else", "events.#", "0")
	a.expect("--security-only", "events.#.[tool_name,check]", `[["wipe","rules"]]`)
	export := a.audit("export")
	records, err := csv.NewReader(strings.NewReader(export)).ReadAll()
	if err != nil || strings.Join(records[0][9:], " ") != "chained user client policy check arguments" || strings.Contains(export, secret) {
		t.Fatal(err, export)
	}
	if last := records[len(records)-1]; last[10] != me.Username || !strings.HasPrefix(last[11], "test") || len(last[12]) < 12 ||
		last[13] != "rules" || last[14] != `{"text":"all;'=1"}` {
		t.Errorf("%q", last)
	}
}

func TestAuditOfTheFirstReleaseGoesOn(t *testing.T) {
	t.Parallel()
	a := newAudited(t)
	copyFile(t, repository+"/testdata/released/spine_audit.db", filepath.Join(a.gateway.Dir, "spine_audit.db"))
	key := filepath.Join(filepath.Dir(a.journal), ".config", "mcp-checkup", "audit.key")
	if copyFile(t, repository+"/testdata/released/audit.key", key); os.Chmod(key, 0o600) != nil {
		t.Fatal("cannot make the key private")
	}
	const oldCall = `[3,20,{"duration_ms":0.223,"success":true},null]`
	a.expect("export", "events.#.event_type", `["startup","server_connect","tool_call","shutdown"]`)
	a.expect("verify", "[ok,rows,last_row]", "[true,4,4]")
	kept := []string{gjson.Get(a.audit("verify", "--json"), "last_fingerprint").Str}

	callText(t, a.start().session, "note", nil)
	kept = append(kept, gjson.Get(a.audit("verify", "--json"), "last_fingerprint").Str) // the newest row is an outcome
	callText(t, a.session, "note", nil)
	_ = a.session.Close()
	a.expect("verify", "ok", "true")
	a.expect("export", "events.2.[id,tokens,details,user]", oldCall)
	a.expect("export --event tool_call", "events.#.details.success", "[true,true,true]")
	a.expect("stats", "tools.#.[tool,calls,unfinished]", `[["note",2,0],["add_note",1,0]]`)
	for _, fingerprint := range kept {
		a.expect("export", `events.#(fingerprint=="`+fingerprint+`")#|#`, "1")
	}
}
