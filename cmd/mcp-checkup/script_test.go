package main_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// TestScripts runs testdata/scripts. A script starts in $WORK with the home $WORK/home; $DEMO is the demo setup.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(repository, "testdata", "scripts"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", binaries+string(os.PathListSeparator)+plainPath)
			env.Vars = append(env.Vars, homeVariables(filepath.Join(env.WorkDir, "home"))...)
			env.Setenv("GORACE", raceOptions())
			env.Setenv("DEMO", filepath.Join(repository, "testdata", "demo"))
			env.Setenv("PLUGINS", filepath.Join(repository, "plugins"))
			env.Setenv("RELEASED", filepath.Join(repository, "testdata", "released"))
			return os.MkdirAll(env.Getenv("HOME"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": jsonIs, "listen": listen, "expand": expand, "fits": fits, "gone": gone,
		},
	})
}

// exits CODE ARGS... runs mcp-checkup.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if code := exitCodeOf(ts.Exec("mcp-checkup", args[1:]...)); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// json PATH VALUE compares what a gjson path finds in stdout. A value that starts with ~ is a pattern.
func jsonIs(ts *testscript.TestScript, _ bool, args []string) {
	stdout := ts.ReadFile("stdout")
	if !gjson.Valid(stdout) {
		ts.Fatalf("stdout is not JSON")
	}
	found := gjson.Get(stdout, args[0])
	got := found.String()
	if found.IsArray() || found.IsObject() || found.Raw == "null" {
		got = gjson.Get(found.Raw, "@ugly").Raw
	} else if !found.Exists() {
		got = "absent"
	}
	pattern, isPattern := strings.CutPrefix(args[1], "~")
	if isPattern && !regexp.MustCompile(pattern).MatchString(got) || !isPattern && got != args[1] {
		ts.Fatalf("%s is %s, want %s", args[0], got, args[1])
	}
}

// listen VARIABLE ARGS... starts the fixture on loopback, and sets the variable to its URL.
func listen(ts *testscript.TestScript, _ bool, args []string) {
	server := exec.Command(filepath.Join(binaries, "fixture"), args[1:]...)
	server.Dir = ts.MkAbs(".")
	stdout, err := server.StdoutPipe()
	ts.Check(err)
	ts.Check(server.Start())
	ts.Defer(func() { _, _ = server.Process.Kill(), server.Wait() })
	address, err := bufio.NewReader(stdout).ReadString('\n')
	ts.Check(err)
	ts.Setenv(args[0], strings.TrimSpace(address))
}

// expand FILES... replaces each @NAME@ with the script's variable, and leaves ${...} to the program.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		text := regexp.MustCompile(`@[A-Z]+@`).ReplaceAllStringFunc(ts.ReadFile(file), func(name string) string {
			return ts.Getenv(strings.Trim(name, "@"))
		})
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}

// fits checks that stdout fits 80 columns.
func fits(ts *testscript.TestScript, _ bool, _ []string) {
	for line := range strings.Lines(ts.ReadFile("stdout")) {
		if ansi.StringWidth(line) > 80 {
			ts.Fatalf("too wide: %s", line)
		}
	}
}

// gone JOURNAL checks that every process that wrote to a fixture's journal has ended.
func gone(ts *testscript.TestScript, _ bool, args []string) {
	if alive, started := survivors(ts.ReadFile(args[0])); len(alive) > 0 || started == 0 {
		ts.Fatalf("of %d processes, these are left: %v", started, alive)
	}
}

func survivors(journal string) (alive []string, started int) {
	for _, groups := range regexp.MustCompile(`start pid=(\d+)`).FindAllStringSubmatch(journal, -1) {
		started++
		if pid, _ := strconv.Atoi(groups[1]); isAlive(pid) {
			alive = append(alive, groups[1])
		}
	}
	return alive, started
}
