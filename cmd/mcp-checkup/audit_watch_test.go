package main_test

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// watch starts audit watch, waits for its notice, and returns functions that read what it has printed and told so far.
func (a *audited) watch(args ...string) (cmd *exec.Cmd, printed, told func() string) {
	cmd = a.command(append([]string{"watch", "--refresh", "50ms"}, args...)...)
	capture := func(into *io.Writer) func() string {
		file, err := os.Create(filepath.Join(a.TempDir(), "output"))
		if err != nil {
			a.Fatal(err)
		}
		a.Cleanup(func() { _ = file.Close() })
		*into = file
		return func() string { return readText(a.T, file.Name()) }
	}
	printed, told = capture(&cmd.Stdout), capture(&cmd.Stderr)
	if err := cmd.Start(); err != nil {
		a.Fatal(err)
	}
	a.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	if waitUntil(a.T, "it watches", func() bool { return strings.Contains(told(), "\n") }); !strings.Contains(told(), "Ctrl-C") {
		a.Fatal(told())
	}
	return cmd, printed, told
}

func TestAuditWatchPrintsNewEvents(t *testing.T) {
	t.Parallel()
	a := newAudited(t).start()
	callText(t, a.session, "note", object{"text": "earlier"})
	_, lines, told := a.watch()
	_, objects, _ := a.watch("--json")
	callText(t, a.session, "note", object{"text": "later"})
	_ = a.call("wipe", object{"text": hostileTool})
	waitUntil(t, "both have the refusal", func() bool { return strings.Contains(lines(), "wipe") && strings.Contains(objects(), "wipe") })
	want := regexp.MustCompile(`^.* running .*note · notes .*later.*\n` +
		`.* ok .* ms · \d+ tokens\n.* refused .*\[rules\].*denies this tool.*\n$`)
	if text := lines(); !want.MatchString(text) || strings.ContainsAny(text, "\x1b\u202e") || strings.Contains(text, "##[") {
		t.Error(text)
	}
	if got := gjson.Get(objects(), "..#.event_type").Raw; got != `["tool_call","outcome","policy_deny"]` {
		t.Error(objects())
	}

	_ = a.session.Close()
	database := filepath.Join(a.gateway.Dir, "spine_audit.db")
	if err := os.Rename(database, database+".old"); err != nil {
		t.Fatal(err)
	}
	waitUntil(t, "it misses the file", func() bool { return strings.Contains(told(), "no such file") })
	a.gateway = &exec.Cmd{Path: a.gateway.Path, Args: a.gateway.Args, Dir: a.gateway.Dir, Env: a.gateway.Env}
	callText(t, a.start().session, "note", object{"text": "afresh"})
	waitUntil(t, "it follows the new file", func() bool {
		return strings.Contains(lines(), "afresh") && strings.Contains(told(), "replaced")
	})
}

func TestAuditWatchFailures(t *testing.T) {
	run := auditOf30Calls(t)
	for args, want := range map[string]string{
		"--db absent.db": "no such file", "--listen 0 --db absent.db": "no such file", "--listen 0.0.0.0:8777": "only for this machine",
		"--listen=70000": "65535", "8777": "unknown command", "--refresh 0": "above 0",
	} {
		if text := run(4, strings.Fields("watch "+args)...); !strings.Contains(text, want) {
			t.Errorf("%s: %s", args, text)
		}
	}
}

func TestAuditWatchPageIsOnlyForItsAddress(t *testing.T) {
	t.Parallel()
	a := newAudited(t).start()
	callText(t, a.session, "note", object{"text": "private-text"})
	_, printed, _ := a.watch("--listen", "0")
	address, err := url.Parse(strings.TrimSpace(printed()))
	if err != nil || address.Hostname() != "127.0.0.1" {
		t.Fatal(printed())
	}
	whole, bare := address.String(), "http://"+address.Host
	for _, c := range []struct {
		method, url, host, origin string
		want                      int
	}{
		{"GET", whole, "", "", 200}, {"GET", whole, "localhost:9", "http://localhost:9", 200},
		{"GET", bare, "", "", 403}, {"GET", whole + "x", "", "", 403}, {"GET", bare + "/?token=", "", "", 403},
		{"GET", whole, "rebound.example:" + address.Port(), "", 403}, {"GET", whole, "localhost.example", "", 403},
		{"GET", whole, "", "http://127.0.0.1:9", 403}, {"GET", whole, "", "null", 403},
		{"OPTIONS", whole, "", "https://other.example", 403},
		{"POST", whole, "", "", 405}, {"GET", bare + "/spine_audit.db?" + address.RawQuery, "", "", 404},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, c.url, nil)
		if request.Host = c.host; c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(reply.Body)
		_ = reply.Body.Close()
		policy := reply.Header.Get("Content-Security-Policy")
		if reply.StatusCode != c.want || strings.Contains(string(body), "private-text") != (c.want == 200) ||
			reply.Header.Get("Access-Control-Allow-Origin") != "" || !strings.HasPrefix(policy, "default-src 'none'") ||
			strings.Contains(policy, "unsafe") {
			t.Errorf("%+v gives %s and %v", c, reply.Status, reply.Header)
		}
	}
	if output, err := a.command("watch", "--listen", address.Port()).CombinedOutput(); exitCodeOf(err) != 4 ||
		!strings.Contains(string(output), "another port") {
		t.Errorf("a port that is taken gives %v: %s", err, output)
	}
}
