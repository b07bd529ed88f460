package main_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

func buildWASM(t testing.TB, source, output string) {
	t.Helper()
	skipUnderRace(t)
	needProgram(t, "go")
	build := exec.Command("go", "build", "-o", output, source)
	build.Dir, build.Env = repository, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	if text, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, text)
	}
}

var buildGuestOnce sync.Once

func guest(t *testing.T) string {
	t.Helper()
	skipUnderRace(t)
	needProgram(t, "go")
	path := filepath.Join(binaries, "guest.wasm")
	buildGuestOnce.Do(func() { buildWASM(t, "./testdata/guest", path) })
	return path
}

type verdict struct {
	Findings []struct{ Check, Severity, Summary, File string }
	Checks   []struct{ ID, Status, Reason string }
	code     int
	stderr   string
	peakMB   int
}

func (v verdict) has(check string) bool {
	return strings.Contains(fmt.Sprint(v.Findings), "{"+check+" ")
}

var residentSize = regexp.MustCompile(`Vm(?:HWM|RSS):\s*(\d+) kB`)

// runWatched returns the exit code, and the most memory that the process itself held, without its children.
// Only Linux tells the memory.
func runWatched(t testing.TB, cmd *exec.Cmd) (code, peakMB int) {
	t.Helper()
	skipUnderRace(t)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
		for _, groups := range residentSize.FindAllSubmatch(status, -1) {
			kilobytes, _ := strconv.Atoi(string(groups[1]))
			peakMB = max(peakMB, kilobytes>>10)
		}
		select {
		case err := <-ended:
			return exitCodeOf(err), peakMB
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// scanWith scans a poisoned server, so that a built-in check has something to report.
func scanWith(t *testing.T, args ...string) (v verdict) {
	t.Helper()
	cmd := command(t, append([]string{
		"scan", "--json", "--tools-json", filepath.Join(repository, "testdata/demo/weather.json"),
	}, args...)...)
	cmd.Env = append(cmd.Env, "A_SECRET=1")
	cmd.Env = append(cmd.Env, homeVariables(filepath.Join(binaries, "home"))...) // its cache keeps the compiled guest
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	v.code, v.peakMB = runWatched(t, cmd)
	if v.stderr = stderr.String(); json.Unmarshal(stdout.Bytes(), &v) != nil {
		t.Fatalf("no report, exit code %d: %.2000s", v.code, v.stderr)
	}
	return v
}

func guestMode(t *testing.T, mode string) string {
	t.Helper()
	return writeText(t, filepath.Join(t.TempDir(), "settings.toml"), fmt.Sprintf("checks.GUEST1.params.mode = %q", mode))
}

func assertContained(t *testing.T, v verdict, check, want string) {
	t.Helper()
	named := regexp.MustCompile("check " + regexp.QuoteMeta(check) + " failed: .*(" + want + ")").MatchString(v.stderr)
	if v.code != 4 || !named || !v.has("H02") || v.peakMB == 0 && runtime.GOOS == "linux" || v.peakMB >= 300 || len(v.stderr) > 100_000 {
		t.Errorf("exit code %d, peak %d MB, findings %v, want %q in: %s", v.code, v.peakMB, v.Findings, want,
			v.stderr[max(0, len(v.stderr)-600):])
	}
	t.Logf("peak of the scan's own process: %d MB", v.peakMB)
}

// timeLimit is short only where it is the limit under test, so that a slow machine changes no result.
func timeLimit(want string) string {
	return map[bool]string{true: "1s", false: "5m"}[strings.Contains(want, "time limit")]
}

func TestHostileRegoIsStopped(t *testing.T) {
	t.Parallel()
	doubling := func(times int) string {
		body := "s0 := \"xxxxxxxxxxxxxxxx\"\n"
		for i := range times {
			body += fmt.Sprintf("s%d := concat(\"\", [s%d, s%[2]d])\n", i+1, i)
		}
		return body
	}
	for name, test := range map[string]struct{ body, want string }{
		"endless loop":    {"r := numbers.range(1, 9000)\nr[_] + r[_] + r[_] < 0", "time limit of 1s"},
		"huge bits.lsh":   {"bits.lsh(1, 900000000) < 0", "time limit|memory limit"},
		"huger bits.lsh":  {"bits.lsh(1, 900000000000) < 0", "memory limit"},
		"string doubling": {doubling(36) + `s36 == ""`, "memory limit of 512 MiB"},
		"memory flood":    {`count([sprintf("%08000d", [n]) | some n in numbers.range(1, 200000)]) < 0`, "memory limit of 512 MiB"},
		"output flood":    {doubling(21) + "summary := s21", "output limit of 16 MiB"},
		"escaped flood":   {doubling(19) + `summary := replace(s19, "x", "\u007f")`, "output limit of 16 MiB"},
		"findings flood":  {"some n in numbers.range(1, 70000)\nsummary := format_int(n, 10)", "output limit of 16 MiB"},
		"print flood":     {doubling(16) + "some n in numbers.range(1, 99)\nprint(n, s16)", "output limit of 16 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !strings.Contains(test.body, "summary :=") {
				test.body += "\nsummary := \"x\""
			}
			check := "# METADATA\n# custom: {id: %s, severity: low}\npackage %[1]s\nfindings contains {\"summary\": summary} if {\n%s\n}"
			pack := t.TempDir()
			writeText(t, filepath.Join(pack, "a.rego"), fmt.Sprintf(check, "A1", test.body))
			writeText(t, filepath.Join(pack, "b.rego"), fmt.Sprintf(check, "B1", `summary := "its neighbour still reports"`))
			v := scanWith(t, "--policy", pack, "--policy-timeout", timeLimit(test.want))
			if assertContained(t, v, "A1", test.want); !v.has("B1") {
				t.Error("the other check of the pack was lost")
			}
		})
	}
}

func TestHostileChecksTogetherStayWithinBounds(t *testing.T) {
	t.Parallel()
	pack := t.TempDir()
	for i := range 6 {
		writeText(t, filepath.Join(pack, fmt.Sprint(i, ".rego")), fmt.Sprintf(
			"package p%d\ndeny contains sprintf(\"%%015000d\", [n]) if some n in numbers.range(1, 1000)", i))
	}
	if v := scanWith(t, "--policy", pack); v.code != 4 || v.peakMB >= 300 || !strings.Contains(v.stderr, "together pass the output limit") {
		t.Errorf("exit code %d, peak %d MB: %s", v.code, v.peakMB, v.stderr)
	} else {
		t.Logf("peak of the scan's own process: %d MB", v.peakMB)
	}

	writeText(t, filepath.Join(pack, "data.yaml"), "a: &a "+strings.Repeat("x", 100_000)+"\nb: ["+strings.Repeat("*a,", 9000)+"]")
	if code, peakMB := runWatched(t, command(t, "scan", "--policy", pack)); code != 4 || peakMB >= 300 {
		t.Errorf("with expanding data: exit code %d, peak %d MB", code, peakMB)
	}
}

func TestHostileWASMIsStopped(t *testing.T) {
	t.Parallel()
	for mode, want := range map[string]string{
		"loop":                              "time limit of 1s",
		"memory":                            "memory limit of 512 MiB",
		"stdout":                            "output limit of 16 MiB",
		"stderr":                            "output limit of 16 MiB",
		"many":                              "output limit of 16 MiB",
		"panic":                             "exited with code 2: panic: out of luck",
		"hello":                             "reply is malformed",
		"{} {}":                             "reply is malformed",
		`{"findings": [1], "findings": []}`: "repeats a key",
		"{}":                                `no "findings" list`,

		`{"findings": [{"check": "H02", "summary": "x"}]}`:                   "does not describe",
		`{"findings": [{"check": "GUEST1", "server": "x", "summary": "x"}]}`: "not in the inventory",
	} {
		t.Run(mode, func(t *testing.T) {
			v := scanWith(t, "--policy", guest(t), "--settings", guestMode(t, mode), "--policy-timeout", timeLimit(want))
			assertContained(t, v, "GUEST1", want)
		})
	}
}

func TestAModuleThatCannotDescribeItselfFailsAlone(t *testing.T) {
	t.Parallel()
	// A module with one function, which it exports as _start.
	module := func(instructions string) string {
		body := "\x00" + instructions + "\x0b"
		return "\x00asm\x01\x00\x00\x00" + "\x01\x04\x01\x60\x00\x00" + "\x03\x02\x01\x00" + "\x07\x0a\x01\x06_start\x00\x00" +
			string([]byte{0x0a, byte(len(body) + 2), 1, byte(len(body))}) + body
	}
	for want, content := range map[string]string{
		"unreachable":              module("\x00"),
		"stack overflow":           module("\x10\x00"),
		"time limit":               module("\x03\x40\x0c\x00\x0b"),
		"it is empty":              module(""),
		"not a usable WebAssembly": "text",
	} {
		t.Run(want, func(t *testing.T) {
			path := writeText(t, filepath.Join(t.TempDir(), "bad.wasm"), content)
			assertContained(t, scanWith(t, "--policy", path, "--policy-timeout", timeLimit(want)), "bad.wasm", want)
		})
	}
}

func TestAGuestSeesOnlyWhatItNeeds(t *testing.T) {
	summary := func(v verdict) string {
		for _, finding := range v.Findings {
			if finding.Check == "GUEST1" && finding.Severity == "medium" && finding.File == "" {
				return finding.Summary
			}
		}
		return fmt.Sprint("no such finding: ", v)
	}
	if got := summary(scanWith(t, "--policy", guest(t), "--settings",
		guestMode(t, "look"))); got != "files=false env=0 socket=false year=2022" {
		t.Error(got)
	}
	v := scanWith(t, "--policy", guest(t))
	if got := summary(v); !strings.Contains(got, `{"name":"fetch_page","description":"Fetch a weather report from the web."}`) ||
		strings.Contains(got, "config") {
		t.Error(got)
	}
	if !strings.Contains(v.stderr, "guest.wasm: a log line") || !strings.Contains(fmt.Sprint(v.Checks), "{GUEST2 not_run no telepathy}") {
		t.Errorf("%s%v", v.stderr, v.Checks)
	}

	cached, _ := filepath.Glob(filepath.Join(binaries, "home/.cache/mcp-checkup/wasm/*/*"))
	for _, file := range cached {
		defer writeText(t, file, readText(t, file)) // the other tests need not compile it again
		writeText(t, file, "damaged")
	}
	if len(cached) == 0 || !scanWith(t, "--policy", guest(t)).has("GUEST1") {
		t.Errorf("%d modules were cached, or a damaged one stops the check", len(cached))
	}
}
