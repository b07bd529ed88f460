package main_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// A remedy is one way to be rid of a check's finding.
type remedy struct {
	// name starts with the id of the check.
	name string
	// says is the part of the finding's remedy that after follows.
	says string
	// after is laid over before.
	before, after folder
	// run replaces the arguments of the scan, and rerun those of the one after.
	run, rerun string
	// at is the file and line that the finding must name.
	at string
	// pinned is what before replaces, once pin has written each of its baselines. The flags that the remedy shows then follow after.
	pinned folder
	pin    []string
}

// A folder holds texts by their paths from the project, the home (~/) or /etc. In a text, @ROOT@ is the project. "" removes a file.
type folder map[string]string

func allRemedies() []remedy {
	return slices.Concat(launchRemedies, toolRemedies, ruleRemedies, secretRemedies, pinRemedies, artifactRemedies, usageRemedies,
		authorRemedies, packageRemedies())
}

func TestEveryCheckHasARemedyCase(t *testing.T) {
	t.Parallel()
	var list struct{ Checks []struct{ ID string } }
	if runJSON(t, command(t, "policy", "list", "--json"), &list); len(list.Checks) < 80 {
		t.Fatalf("only %d checks are listed", len(list.Checks))
	}
	for _, check := range list.Checks {
		if !slices.ContainsFunc(allRemedies(), func(r remedy) bool { return strings.HasPrefix(r.name+" ", check.ID+" ") }) {
			t.Errorf("no case follows the remedy of %s", check.ID)
		}
	}
}

func TestFollowingARemedyRemovesTheFinding(t *testing.T) {
	t.Parallel()
	for _, r := range allRemedies() {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			u := &follower{
				T: t, root: t.TempDir(), provider: newProvider(t), isManaged: strings.Contains(strings.Join(r.pin, " "), "/etc/"),
			}
			if u.isManaged && exec.Command("unshare", "-rm", "mount", "--bind", t.TempDir(), "/etc").Run() != nil {
				t.Skip("no namespace is to be had in which /etc can be replaced")
			}
			if r.before["server.sh"] != "" {
				skipOnWindows(t, "its server is a shell script")
			}
			id, _, _ := strings.Cut(r.name, " ")
			line := cmp.Or(r.run, "scan --trust-project")
			u.write(folder{".git/HEAD": "ref: refs/heads/main\n", "/etc/mcp-checkup/README": "-"}, r.before, r.pinned)
			for _, flags := range r.pin {
				u.output("scan --trust-project " + flags)
			}
			u.write(r.before)
			found := u.findings(id, line)
			if len(found) == 0 {
				t.Fatal("there is no finding before")
			}
			advice, place := found[0].Get("remedy").String(),
				filepath.ToSlash(found[0].Get("file").String())+":"+found[0].Get("line").String()
			if !strings.Contains(advice, r.says) || r.says == "" || !strings.HasSuffix(place, r.at) {
				t.Fatalf("want a remedy with %q, at %q: %s", r.says, r.at, found[0].Raw)
			}
			u.write(r.after)
			if _, flags, isShown := strings.Cut(advice, "scan again with "); isShown {
				for each := range strings.SplitSeq(flags, " and then with ") {
					u.output(line + " " + each)
				}
			}
			if left := u.findings(id, cmp.Or(r.rerun, line)); len(left) > 0 {
				t.Errorf("after %q: %s", advice, left[0].Raw)
			}
		})
	}
}

// follower is a user with a home and a project.
type follower struct {
	*testing.T
	root      string
	provider  *provider
	isManaged bool
}

func (u *follower) write(layers ...folder) {
	for _, layer := range layers {
		for name, text := range layer {
			path := filepath.Join(u.root, "project", name)
			if strings.HasPrefix(name, "~/") || strings.HasPrefix(name, "/etc/") {
				path = filepath.Join(u.root, strings.Replace(name, "~", "home", 1))
			}
			if writeText(u, path, strings.ReplaceAll(text, "@ROOT@", filepath.ToSlash(filepath.Join(u.root, "project")))); text == "" {
				_ = os.Remove(path)
			}
		}
	}
}

func (u *follower) command(line string) *exec.Cmd {
	args, err := launch.Split(line)
	if err != nil {
		u.Fatal(err)
	}
	cmd := command(u, args...)
	cmd.Dir = filepath.Join(u.root, "project")
	cmd.Env = slices.Concat(cmd.Env, u.provider.env(), homeVariables(filepath.Join(u.root, "home")), []string{"TOKEN=" + leakedToken})
	if u.isManaged {
		inside := append([]string{"-rm", "sh", "-c", `mount --bind "$0" /etc && exec "$@"`, filepath.Join(u.root, "etc")}, cmd.Args...)
		outer := exec.Command("unshare", inside...)
		outer.Dir, outer.Env = cmd.Dir, cmd.Env
		return outer
	}
	return cmd
}

func (u *follower) output(line string) gjson.Result {
	u.Helper()
	cmd, stderr := u.command(line), &strings.Builder{}
	cmd.Stderr = stderr
	stdout, err := cmd.Output()
	if err != nil {
		u.Fatalf("%s: %v\n%s", line, err, stderr)
	}
	return gjson.ParseBytes(stdout)
}

// findings fails the test where a finding could be absent only because nothing was judged.
func (u *follower) findings(id, line string) []gjson.Result {
	u.Helper()
	if strings.HasPrefix(line, "serve ") {
		return u.findingsOnResult(id, line)
	}
	if strings.HasPrefix(line, "scan ") {
		line += " --only-check " + id
	}
	report := u.output(line + " --json")
	ran := report.Get(fmt.Sprintf(`checks.#(id==%q).status`, id)).String()
	if failed := report.Get(`servers.#(status!="ok")`); ran != "ran" || failed.Exists() && !strings.Contains(line, "--no-connect") {
		u.Fatalf("%s: the check's status is %q; %s", line, ran, failed.Raw)
	}
	return report.Get(fmt.Sprintf(`findings.#(check==%q)#`, id)).Array()
}

// findingsOnResult calls the tool "read" through a gateway. Its remedy is in no report, so the check's own stands for it.
func (u *follower) findingsOnResult(id, line string) []gjson.Result {
	cmd := u.command(line)
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		u.Fatal(err)
	}
	defer func() { _, _ = stdin.Close(), cmd.Wait() }()
	_, _ = io.WriteString(stdin, initializeLine+`{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"read","arguments":{}}}
`)
	for replies := bufio.NewScanner(stdout); replies.Scan(); {
		switch reply := replies.Text(); {
		case gjson.Get(reply, "id").Int() != 2:
		case strings.Contains(reply, "the result is withheld"):
			return []gjson.Result{u.output("policy explain --json " + id)}
		case strings.Contains(reply, "Opening hours"):
			return nil
		default:
			u.Fatal(reply)
		}
	}
	u.Fatal("the gateway has not answered")
	return nil
}

var leakedToken = "ghp_" + "R8kQ2mVx7LpZ4nTb9WcY3hJd6FsG1aKe5UoN"

func asJSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// toolText spells a tool. Each of more is a member of it, and its schema is empty unless one is its "inputSchema".
func toolText(name, description string, more ...string) string {
	if !slices.ContainsFunc(more, func(member string) bool { return strings.HasPrefix(member, `"inputSchema"`) }) {
		more = append(more, taking(""))
	}
	return fmt.Sprintf(`{"name": %q, "description": %s, %s}`, name, asJSON(description), strings.Join(more, ", "))
}

func taking(properties string) string {
	return `"inputSchema": {"type": "object", "properties": {` + properties + `}}`
}

func toolList(tools ...string) string { return `{"tools": [` + strings.Join(tools, ", ") + `]}` }

// times repeats a text with commas between, and puts the number of each in the place of #.
func times(count int, text string) string {
	all := make([]string, count)
	for i := range all {
		all[i] = strings.ReplaceAll(text, "#", fmt.Sprint(i))
	}
	return strings.Join(all, ", ")
}

// served is the entry of a server that lists the tools in NAME.json.
func served(name string, more ...string) string {
	file := regexp.MustCompile(`\W`).ReplaceAllString(name, "")
	return fmt.Sprintf(`%q: {%s}`, name, strings.Join(append(more, `"command": "fixture", "args": ["@ROOT@/`+file+`.json"]`), ", "))
}

func configOf(entries ...string) string {
	return `{"mcpServers": {` + strings.Join(entries, ", ") + `}}`
}
