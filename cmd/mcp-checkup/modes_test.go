package main_test

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const (
	pass    = "pass"
	fail    = "fail"
	unknown = "unknown"

	purpose = "Returns one note by its id. Use it when the user asks what a note says."
	waiver  = "[[waiver]]\ncheck = '%s'\nreason = 'reviewed'\nexpires = %s\n"
)

func check(needs, rule string) string {
	return "# METADATA\n# title: Acme\n# custom: {id: ACME01, severity: high, needs: [" + needs + "]}\npackage acme.one\n\n" + rule + "\n"
}

var (
	onNothing = check("", `findings contains {"summary": "never"} if count(input.servers) > 99`)
	onTheTool = check("", `findings contains {"server": s.name, "tool": s.tools[_].name, "summary": "is banned"} if {
		some s in input.servers
	}`)
	onConfig = check("", `findings contains {"server": s.name, "summary": "is banned"} if { some s in input.servers; s.config.command }`)
)

type verdictCase struct {
	name, check, settings string
	// change is made after the server was pinned, if there is one.
	change func(*machine)
	want   string
	// isOfLaunch is true if only a mode that sees the server's config can tell.
	isOfLaunch bool
}

var verdictCases = []verdictCase{
	{name: "nothing found", check: onNothing, want: pass},
	{name: "finding on a tool", check: onTheTool, want: fail},
	{name: "waived", check: onTheTool, settings: fmt.Sprintf(waiver, "ACME01", "2999-01-01"), want: pass},
	{name: "waiver expired", check: onTheTool, settings: fmt.Sprintf(waiver, "ACME01", "2001-01-01"), want: fail},
	{name: "report only", check: onTheTool, settings: "[checks.ACME01]\nreport_only = true", want: pass},
	{name: "denied on its config", check: onConfig, want: fail, isOfLaunch: true},
	{
		name: "denied by a Conftest rule", check: "package main\ndeny contains \"no\" if input.servers[_].config.command", want: fail,
		isOfLaunch: true,
	},
	{name: "denial waived", check: onConfig, settings: fmt.Sprintf(waiver, "ACME01", "2999-01-01"), want: pass},
	{name: "as pinned", check: onNothing, change: func(*machine) {}, want: pass},
	{name: "tool changed", check: onNothing, change: func(m *machine) { m.describe(purpose + " It is then archived.") }, want: fail},
	{
		name: "change waived", check: onNothing, settings: fmt.Sprintf(waiver, "H05", "2999-01-01"),
		change: func(m *machine) { m.describe(purpose + " It is then archived.") }, want: pass,
	},
	{name: "launch changed", check: onNothing, change: func(m *machine) { m.configure("-page", "9") }, want: fail, isOfLaunch: true},
	{name: "check fails", check: check("", `findings contains {"summary": "x"} if to_number(input.servers[_].name)`), want: unknown},
	{name: "mistyped key", check: check("", `findings contains {"summary": "x", "sever": "notes"} if true`), want: unknown},
	{name: "needs not met", check: check("review", `findings contains {"summary": "x"} if count(input.servers) > 99`), want: unknown},
}

type mode struct {
	name        string
	verdict     func(*machine) string
	seesNoStart bool
}

var modes = []mode{
	{name: "scan", verdict: func(m *machine) string { return m.gate("scan") }},
	{name: "scan behind the gateway", verdict: func(m *machine) string {
		m.gate("gateway", "init")
		m.setServer(object{"command": "mcp-checkup", "args": []string{"serve", "--gateway", m.path("spine.toml")}}, "gateway")
		return m.gate("scan")
	}},
	{name: "fleet", verdict: func(m *machine) string {
		exported, _ := m.command("inventory").Output()
		return m.gate("scan", "--inventory", writeText(m, m.path("fleet/one.json"), string(exported)))
	}},
	{name: "analyze", verdict: func(m *machine) string { return m.gate("analyze", "--server", "notes") }},
	{name: "gateway check", verdict: func(m *machine) string {
		m.gate("gateway", "init")
		return m.gate("gateway", "check")
	}},
	{name: "proxy", verdict: func(m *machine) string {
		return m.served(slices.Concat([]string{"serve", "--name", "notes", "--wrap", "--", "fixture"}, m.args)...)
	}},
	{name: "gateway", verdict: func(m *machine) string {
		m.gate("gateway", "init")
		return m.served("serve", "--gateway", "spine.toml")
	}},
	{name: "scorecard", seesNoStart: true, verdict: func(m *machine) string { return m.gate("scorecard", "notes.json") }},
	{name: "our own server", seesNoStart: true, verdict: func(m *machine) string {
		switch reply, _ := m.call([]string{"mcp"}, "preflight_scan", `{"target": "notes.json"}`); {
		case reply.Get("result.isError").Bool():
			return unknown
		case slices.Contains([]string{"GREEN", "YELLOW"}, reply.Get("result.structuredContent.overall_band").Str):
			return pass
		}
		return fail
	}},
}

// TestEveryModeGivesTheSameVerdict names no policy, pin or gate on any command line: they follow the user.
func TestEveryModeGivesTheSameVerdict(t *testing.T) {
	t.Parallel()
	for _, c := range verdictCases {
		for _, mode := range modes {
			if c.isOfLaunch && mode.seesNoStart {
				continue
			}
			t.Run(c.name+"/"+mode.name, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t)
				c.prepare(m, m.path("home/.config/mcp-checkup"))
				c.expect(m, mode.verdict(m))
			})
		}
	}
}

func (c verdictCase) prepare(m *machine, folder string) {
	if c.change != nil {
		m.gate("scan", "--write-baseline", folder+"/baseline.json")
		c.change(m)
		_ = os.Remove(m.path("journal"))
	}
	writeText(m, folder+"/policy/acme.rego", c.check)
	writeText(m, folder+"/settings.toml", "policies = ['policy']\n[gates]\nfail_on_severity = 'high'\n"+c.settings)
}

func (c verdictCase) expect(m *machine, got string) {
	if got != c.want {
		m.Errorf("the verdict is %s, want %s\n%s", got, c.want, m.log.String())
	}
	if _, err := os.Stat(m.path("journal")); err == nil && strings.HasPrefix(c.name, "denied") {
		m.Error("the denied server was started")
	}
}

// machine has one server, notes, in the user's own config.
type machine struct {
	*testing.T
	dir, etc string
	args     []string
	log      strings.Builder
}

func newMachine(t *testing.T) *machine {
	m := &machine{T: t, dir: t.TempDir()}
	m.describe(purpose)
	m.configure()
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.dir, name) }

func (m *machine) describe(description string) {
	schema := object{
		"type": "object", "properties": object{"id": object{"type": "string", "description": "The id of the note."}},
		"required": []string{"id"},
	}
	writeJSON(m, m.path("notes.json"), object{"tools": []object{{"name": "get_note", "description": description, "inputSchema": schema}}})
}

func (m *machine) configure(flags ...string) {
	m.args = slices.Concat(flags, []string{"-journal", m.path("journal"), m.path("notes.json")})
	m.setServer(object{"command": "fixture", "args": m.args}, "notes")
}

func (m *machine) setServer(entry object, name string) {
	writeJSON(m, m.path("home/.claude.json"), object{"mcpServers": object{name: entry}})
}

func (m *machine) command(args ...string) *exec.Cmd {
	cmd := command(m, args...)
	if m.etc != "" {
		cmd.Args = append([]string{"unshare", "-rm", "sh", "-c", `mount --bind "$0" /etc && exec "$@"`, m.etc}, cmd.Args...)
		cmd.Path, _ = exec.LookPath("unshare")
	}
	cmd.Dir, cmd.Env, cmd.Stderr = m.dir, append(cmd.Env, homeVariables(m.path("home"))...), &m.log
	return cmd
}

func verdictOf(err error) string {
	return map[int]string{0: pass, 1: fail, 2: fail, 3: unknown, 4: unknown}[exitCodeOf(err)]
}

func (m *machine) gate(args ...string) string { return verdictOf(m.command(args...).Run()) }

// served passes if a call is answered. Otherwise the log or the exit code must say why not.
func (m *machine) served(args ...string) string {
	switch reply, err := m.call(args, "get_note", `{"id": "1"}`); {
	case reply.Get("result.content").Exists():
		return pass
	case err != nil:
		return verdictOf(err)
	case strings.Contains(m.log.String(), "the checks could not run"):
		return unknown
	case strings.Contains(m.log.String(), "withheld") || strings.Contains(m.log.String(), "the policy denies it"):
		return fail
	}
	return "refused for no reason"
}

func (m *machine) call(args []string, tool, arguments string) (reply gjson.Result, exit error) {
	cmd := m.command(args...)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		m.Fatal(err)
	}
	fmt.Fprint(stdin, initializeLine)
	fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", tool,
		cmp.Or(arguments, "{}"))
	for lines := bufio.NewScanner(stdout); reply.Get("id").Int() != 2 && lines.Scan(); {
		reply = gjson.Parse(lines.Text())
	}
	stdin.Close()
	return reply, cmd.Wait()
}

// A pack's own tests know no settings or pins, but its checks mean the same there.
func TestPolicyTestGivesTheSameVerdict(t *testing.T) {
	t.Parallel()
	for _, c := range verdictCases {
		if c.settings != "" || c.change != nil {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			writeText(t, m.path("policy/acme.rego"), c.check)
			server := object{
				"name": "notes", "config": object{"command": "fixture"}, "tools": []object{{"name": "get_note", "inputSchema": object{}}},
			}
			writeJSON(t, m.path("policy/testdata/clean.json"), object{"servers": []object{server}, "findings": []object{}})
			output, err := m.command("policy", "test", "policy").Output()
			if strings.Contains(string(output), "not tested by") {
				c.expect(m, unknown)
			} else {
				c.expect(m, verdictOf(err))
			}
		})
	}
}
