//go:build unix

package main_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/chromedp/chromedp"
	"github.com/creack/pty"
)

func TestAuditWatchFitsAndRestoresTheTerminal(t *testing.T) {
	t.Parallel()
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
				lastFrame := all[max(0, strings.LastIndex(all, ansi.CursorPosition(1, 1))):]
				lines := regexp.MustCompile(`\x1b\[[\d;]*H\x1b\[2K`).Split(lastFrame, -1)[1:]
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
		stty := exec.Command("stty", "-a")
		stty.Stdin = terminal
		modes, err := stty.Output()
		if code != wantCode || err != nil || !slices.Contains(strings.Fields(string(modes)), "echo") ||
			!strings.Contains(readText(t, output.Name()), ansi.ShowCursor+ansi.ResetModeAltScreenSaveCursor) {
			t.Errorf("by %s: exit code %d, or the terminal is not restored (%v)", end, code, err)
		}
	}
}

func TestAuditWatchPageUpdatesItself(t *testing.T) {
	t.Parallel()
	b, a := newBrowser(t), newAudited(t).start()
	watch, printed, _ := a.watch("--listen", "0")
	b.do(chromedp.Navigate(strings.TrimSpace(printed())))
	becomes := func(expression, want string) {
		t.Helper()
		waitUntil(t, expression+" is "+want, func() bool {
			got, _ := b.evaluate(expression)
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
	b.expect(`[window.isFirstLoad, window.hacked, all("script").length, all("img").length,
		all("#by-tool td").some((c) => c.textContent[0] == "<")]`,
		"true,,1,0,true")
	b.expect(`performance.getEntriesByType("resource").every((entry) => entry.name == location.href)`, "true")

	b.do(chromedp.EmulateViewport(360, 700))
	b.inTheDark("screen")
	b.expect(`[getComputedStyle(document.body).backgroundColor, document.documentElement.scrollWidth <= innerWidth]`,
		"rgb(14, 17, 23),true")
	b.expect(`all("#lost")[0].hidden`, "true")
	_ = watch.Process.Signal(syscall.SIGINT)
	becomes(`all("#lost")[0].hidden`, "false")
}

// callInVain makes a call that stays unanswered until the function that it returns is called.
func (a *audited) callInVain(text string) (release func()) {
	alive, _ := survivors(readText(a.T, a.journal))
	pid, _ := strconv.Atoi(alive[0])
	if err := syscall.Kill(pid, syscall.SIGSTOP); err != nil {
		a.Fatal(err)
	}
	go func() { _ = a.call("note", object{"text": text}) }()
	release = func() { _ = syscall.Kill(pid, syscall.SIGCONT) }
	a.Cleanup(release)
	return release
}

func TestAuditKeepsTheCallOfAKilledGateway(t *testing.T) {
	t.Parallel()
	a := newAudited(t).start()
	callText(t, a.session, "note", nil)
	a.callInVain("cut off")
	waitUntil(t, "the call is recorded", func() bool { return strings.Contains(a.audit(), "cut off") })
	_ = a.gateway.Process.Kill()
	a.expect("--event tool_call", "events.#.details.[outcome,success]", `[["ok",true],["unknown",null]]`)
	a.expect("stats", "tools.0.[calls,errors,unfinished]", "[2,0,1]")
	a.expect("verify", "ok", "true")
	if table := a.audit(); !strings.Contains(table, "outcome=unknown") {
		t.Error(table)
	}
}
