package main_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// use is a way in which the program meets a surface. It prepares a command that must succeed.
type use struct {
	name    string
	prepare func(t testing.TB, dump string) *exec.Cmd
}

var uses = []use{
	{"scan", scanning("--verbose")},
	{"formats", scanning("--json", "-o", "r.html", "-o", "r.md", "-o", "r.sarif", "-o", "r.xml")},
	{"baseline", func(t testing.TB, dump string) *exec.Cmd {
		folder := t.TempDir()
		earlier := writeText(t, filepath.Join(folder, filepath.Base(dump)),
			strings.ReplaceAll(readText(t, dump), `"description":"`, `"description":"Once `))
		pins := filepath.Join(folder, "pins.json")
		mustPass(t, scanning("--quiet", "--only-check", "W04", "--write-baseline="+pins)(t, earlier), 600)
		return scanning("--baseline", pins)(t, dump)
	}},
	{"policy", scanning("--policy", filepath.Join(repository, "plugins/org-policy"), "--policy-timeout", "5m")},
	{"weigh", reading("weigh", "--tools-json")},
	{"fix", reading("fix", "--emit", "out", "--tools-json")},
	{"analyze", reading("analyze", "--tools-json")},
	{"scorecard", reading("scorecard")},
	{"inventory", reading("inventory", "--tools-json")},
	{"wrap", func(t testing.TB, dump string) *exec.Cmd { return wrapping(t, "300", "fixture "+dump) }},
	{"gateway", func(t testing.TB, dump string) *exec.Cmd { return throughGateway(t, "fixture", dump) }},
}

// scanning adds a second server, whose tool a text can name.
func scanning(flags ...string) func(testing.TB, string) *exec.Cmd {
	return func(t testing.TB, dump string) *exec.Cmd {
		mail := filepath.Join(t.TempDir(), "mail.json")
		writeJSON(t, mail, object{"tools": []object{tool("send_email", "Send a message.", object{})}})
		return command(t, append([]string{"scan", "--tools-json", dump, "--tools-json", mail}, flags...)...)
	}
}

func reading(args ...string) func(testing.TB, string) *exec.Cmd {
	return func(t testing.TB, dump string) *exec.Cmd { return command(t, append(args, dump)...) }
}

func wrapping(t testing.TB, timeout, server string) *exec.Cmd {
	return askingForTools(command(t, "serve", "--block-severity", "high", "--timeout", timeout, "--wrap", server))
}

func throughGateway(t testing.TB, server ...string) *exec.Cmd {
	cmd := gatewayOf(t, "", map[string][]string{"big": server})
	cmd.Args = append(cmd.Args, "--block-severity", "high")
	return askingForTools(cmd)
}

func askingForTools(cmd *exec.Cmd) *exec.Cmd {
	cmd.Stdin = strings.NewReader(initializeLine + `{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`)
	return cmd
}

// spent is what a command did under its caps.
type spent struct {
	code, peakMB int
	cpu          time.Duration
	output       string // the start of stderr, and that of stdout
}

// head keeps the start of what is written to it, and closes a proxy's input once the list has been answered.
type head struct {
	text  strings.Builder
	input io.Closer
}

func (h *head) Write(text []byte) (int, error) {
	h.text.Write(text[:min(len(text), 1<<16-h.text.Len())])
	if h.input != nil && strings.Contains(h.text.String(), `"id":2`) {
		_ = h.input.Close()
	}
	return len(text), nil
}

// runCapped lets the kernel end a command that passes 4 GiB or its seconds of CPU time, so that a busy machine fails no test.
// Without prlimit, which only Linux has, the command runs with no cap.
func runCapped(t testing.TB, cmd *exec.Cmd, cpuSeconds int) spent {
	t.Helper()
	skipUnderRace(t)
	if prlimit, err := exec.LookPath("prlimit"); err == nil {
		caps := []string{prlimit, fmt.Sprint("--cpu=", cpuSeconds), fmt.Sprint("--data=", int64(4<<30)), "--core=0"}
		cmd.Path, cmd.Args = prlimit, append(caps, cmd.Args...)
	}
	var stdout, stderr head
	if requests := cmd.Stdin; requests != nil {
		theirs, ours, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer theirs.Close()
		defer ours.Close()
		_, _ = io.Copy(ours, requests) // they fit into the pipe
		cmd.Stdin, stdout.input = theirs, ours
	}
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	code, peakMB := runWatched(t, cmd)
	return spent{code, peakMB, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), stderr.text.String() + stdout.text.String()}
}

func mustPass(t testing.TB, cmd *exec.Cmd, cpuSeconds int) spent {
	t.Helper()
	run := runCapped(t, cmd, cpuSeconds)
	isBand := slices.Contains(cmd.Args, "scorecard") && (run.code == 1 || run.code == 2) && !strings.Contains(run.output, "goroutine ")
	if run.code != 0 && !isBand {
		t.Fatalf("exit code %d after %v of CPU time and %d MB: %.600s", run.code, run.cpu, run.peakMB, run.output)
	}
	if cmd.Stdin != nil && !strings.Contains(run.output, `"tools":[`) {
		t.Fatalf("no list was served: %.600s", run.output)
	}
	return run
}

func dumpOf(t testing.TB, surface object) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "big.json")
	writeJSON(t, path, surface)
	return path
}

// BenchmarkLimits reports what ten times the size costs. All of it takes most of an hour, so narrow it: -bench Limits/tools/poisoned/scan.
func BenchmarkLimits(b *testing.B) {
	for _, shape := range shapes {
		for _, use := range uses {
			b.Run(shape.name+"/"+use.name, func(b *testing.B) {
				small, large := dumpOf(b, shape.dump(shape.size/10)), dumpOf(b, shape.dump(shape.size))
				for b.Loop() {
					few, many := mustPass(b, use.prepare(b, small), 600), mustPass(b, use.prepare(b, large), 600)
					b.ReportMetric(many.cpu.Seconds(), "cpu-s")
					b.ReportMetric(float64(many.peakMB), "MB")
					b.ReportMetric(float64(many.cpu)/float64(few.cpu), "cpu-10N/N")
					b.ReportMetric(float64(many.peakMB)/float64(few.peakMB), "MB-10N/N")
				}
			})
		}
	}
}
