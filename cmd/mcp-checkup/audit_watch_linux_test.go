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
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/chromedp/chromedp"
	"github.com/creack/pty"
	"github.com/tidwall/gjson"
	"golang.org/x/sys/unix"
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
	a := newAudited(t).start()
	callText(t, a.session, "note", object{"text": "earlier"})
	_, lines, told := a.watch()
	_, objects, _ := a.watch("--json")
	callText(t, a.session, "note", object{"text": "later"})
	_ = a.call("wipe", object{"text": hostileTool})
	waitUntil(t, "both have the refusal", func() bool { return strings.Contains(lines(), "wipe") && strings.Contains(objects(), "wipe") })
	want := regexp.MustCompile(`^.* running .*note · notes .*later.*\n.* ok .* ms · \d+ tokens\n.* refused .*\[rules\].*denies this tool.*\n$`)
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

func TestAuditWatchFitsAndRestoresTheTerminal(t *testing.T) {
	a := newAudited(t).start()
	for _, end := range []string{"key", "signal"} {
		cmd := a.command("watch", "--refresh", "50ms")
		terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 40})
		if err != nil {
			t.Fatal(err)
		}
		defer terminal.Close()
		output, _ := os.Create(filepath.Join(t.TempDir(), "screen"))
		done := make(chan struct{})
		go func() { _, _ = io.Copy(output, terminal); _ = output.Close(); close(done) }()
		shows := func(width, height int, want string) {
			t.Helper()
			waitUntil(t, "the screen shows "+want, func() bool {
				all := readText(t, output.Name())
				lines := regexp.MustCompile(`\x1b\[[\d;]*H\x1b\[2K`).Split(all[max(0, strings.LastIndex(all, ansi.CursorPosition(1, 1))):], -1)[1:]
				for _, line := range lines {
					if ansi.StringWidth(line) > width || strings.ContainsAny(line, "\n\u202e") || strings.Contains(line, "\x1b[2J") {
						return false
					}
				}
				return len(lines) == height && regexp.MustCompile(want).MatchString(ansi.Strip(strings.Join(lines, "\n")))
			})
		}
		shows(120, 40, "Gateway audit")
		_ = a.call(hostileTool+strings.Repeat("界", 50), nil)
		callText(t, a.session, "note", object{"text": end})
		shows(120, 40, `(?s)By tool.*By user.* ok .*"`+end+`".*refused`)
		for _, size := range []pty.Winsize{{Cols: 60, Rows: 12}, {Cols: 9, Rows: 2}} {
			_ = pty.Setsize(terminal, &size)
			shows(int(size.Cols), int(size.Rows), `Calls \d`)
		}
		wantCode := 0
		if end == "key" {
			_, _ = io.WriteString(terminal, "\x03")
		} else {
			wantCode, _ = 130, cmd.Process.Signal(syscall.SIGTERM)
		}
		code := exitCodeOf(cmd.Wait())
		<-done
		modes, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
		if code != wantCode || err != nil || modes.Lflag&unix.ECHO == 0 ||
			!strings.Contains(readText(t, output.Name()), ansi.ShowCursor+ansi.ResetModeAltScreenSaveCursor) {
			t.Errorf("by %s: exit code %d, or the terminal is not restored (%v)", end, code, err)
		}
	}
}

func TestAuditWatchPageIsOnlyForItsAddress(t *testing.T) {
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
		{"GET", whole, "", "http://127.0.0.1:9", 403}, {"GET", whole, "", "null", 403}, {"OPTIONS", whole, "", "https://other.example", 403},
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

func TestAuditWatchPageUpdatesItself(t *testing.T) {
	b, a := newBrowser(t), newAudited(t).start()
	watch, printed, _ := a.watch("--listen", "0")
	b.do(chromedp.Navigate(strings.TrimSpace(printed())))
	becomes := func(expression, want string) {
		t.Helper()
		waitUntil(t, expression+" is "+want, func() bool {
			got, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string](`{ const all = (s) => [...document.querySelectorAll(s)]; String(`+expression+`) }`))
			return got == want
		})
	}
	const counts = `[0, 1, 3].map((i) => all(".figures dd:not(.note)")[i].textContent)`
	const newest = `[1, 3, 4].map((i) => all("#latest tbody tr")[0].cells[i].textContent)`
	b.expect(`[window.isFirstLoad = true, `+counts+`]`, "true,0,0,0")

	callText(t, a.session, "note", object{"text": "one"})
	becomes(newest, "ok,note · notes,")
	release := a.callInVain("slow")
	becomes(`[`+counts+`, all("#running td").at(-1)?.textContent]`, `2,0,1,{"text":"slow"}`)
	release()
	becomes(`[`+counts+`, `+newest+`]`, "2,0,0,ok,note · notes,")
	_ = a.call("wipe", nil)
	becomes(newest, "refused,wipe · notes,rules")
	b.expect(`[all("#latest td")[5].textContent, all("#traffic rect.refused").length, all("#tokens rect.good").length > 0]`,
		`the rule "wipe" denies this tool,1,true`)

	const markup = `<img src=x onerror=window.hacked=1><script>window.hacked=1</script>`
	_ = a.call(markup, object{"text": markup + "\u202e"})
	becomes(newest, "refused,"+markup+",request")
	b.expect(`[window.isFirstLoad, window.hacked, all("script").length, all("img").length, all("#by-tool td").some((c) => c.textContent[0] == "<")]`,
		"true,,1,0,true")
	b.expect(`performance.getEntriesByType("resource").every((entry) => entry.name == location.href)`, "true")

	b.do(chromedp.EmulateViewport(360, 700))
	b.inTheDark("screen")
	b.expect(`[getComputedStyle(document.body).backgroundColor, document.documentElement.scrollWidth <= innerWidth]`, "rgb(14, 17, 23),true")
	b.expect(`all("#lost")[0].hidden`, "true")
	_ = watch.Process.Signal(syscall.SIGINT)
	becomes(`all("#lost")[0].hidden`, "false")
}
