package main_test

import (
	"bufio"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// TestScripts runs testdata/scripts. A script starts in $WORK with the home $WORK/home; $DEMO is the demo setup.
// It runs on every system, so it uses the commands below in place of a shell's, and marks a line with [unix] or [linux] if it must.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(repository, "testdata", "scripts"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", binaries+string(os.PathListSeparator)+plainPath)
			env.Vars = append(env.Vars, homeVariables(filepath.Join(env.WorkDir, "home"))...)
			env.Setenv("GORACE", raceOptions())
			env.Setenv("WORK", filepath.ToSlash(env.WorkDir))
			env.Setenv("DEMO", filepath.ToSlash(filepath.Join(repository, "testdata", "demo")))
			env.Setenv("PLUGINS", filepath.Join(repository, "plugins"))
			env.Setenv("RELEASED", filepath.Join(repository, "testdata", "released"))
			return os.MkdirAll(env.Getenv("HOME"), 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": jsonIs, "listen": listen, "expand": expand, "fits": fits, "gone": gone,
			"home": useHome, "cat": printFiles, "copytree": copyTree, "replace": replaceInFile, "capture": captureJSON,
			"slug": slugOfFolder,
		},
	})
}

// exits CODE ARGS... runs mcp-checkup.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if code := exitCodeOf(ts.Exec("mcp-checkup", args[1:]...)); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	if runtime.GOOS == "windows" {
		stdout, stderr := ts.ReadFile("stdout"), ts.ReadFile("stderr")
		if !gjson.Valid(stdout) {
			stdout = withSlashes(stdout)
		}
		fmt.Fprint(ts.Stdout(), stdout)
		fmt.Fprint(ts.Stderr(), absentOnWindows.ReplaceAllString(withSlashes(stderr), "no such file or directory"))
	}
}

var absentOnWindows = regexp.MustCompile(`(File|Path) not found\.|The system cannot find the (file|path) specified\.`)

var separatorOfWindows = regexp.MustCompile(`.?\\(?:x[0-9a-f]{2}|u[0-9a-fA-F]{4}|u\{)|([\w.:~-])\\+([\w.])`)

// withSlashes spells the paths in a text as the scripts do, and leaves escapes as they are.
func withSlashes(text string) string {
	for range 2 { // a name of one letter hides the separator after it
		text = separatorOfWindows.ReplaceAllStringFunc(text, func(found string) string {
			if around := separatorOfWindows.FindStringSubmatch(found); around[1] != "" {
				return around[1] + "/" + around[2]
			}
			return found
		})
	}
	return text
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
	// Only these fields hold a path of the system. A key or a URI is the same everywhere.
	if runtime.GOOS == "windows" && regexp.MustCompile(`file\b|where|source|error`).MatchString(args[0]) {
		got = withSlashes(got)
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
			return filepath.ToSlash(ts.Getenv(strings.Trim(name, "@")))
		})
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(text), 0o600))
	}
}

// home FOLDER makes that folder of $WORK the home.
func useHome(ts *testscript.TestScript, _ bool, args []string) {
	for _, variable := range homeVariables(filepath.Join(ts.Getenv("WORK"), args[0])) {
		name, value, _ := strings.Cut(variable, "=")
		ts.Setenv(name, value)
	}
}

// cat PATHS... makes the files, and all that the folders hold, the new stdout.
func printFiles(ts *testscript.TestScript, _ bool, paths []string) {
	for _, path := range paths {
		ts.Check(filepath.WalkDir(ts.MkAbs(path), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				fmt.Fprint(ts.Stdout(), ts.ReadFile(file))
			}
			return err
		}))
	}
}

// copytree FROM TO copies what a folder holds.
func copyTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// replace FILE PATTERN TEXT edits a file, in which the pattern must match.
func replaceInFile(ts *testscript.TestScript, _ bool, args []string) {
	text, pattern := ts.ReadFile(args[0]), regexp.MustCompile(args[1])
	if !pattern.MatchString(text) {
		ts.Fatalf("%s lacks %s", args[0], pattern)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(pattern.ReplaceAllString(text, args[2])), 0o600))
}

// capture VARIABLE PATH sets the variable to what a gjson path finds in stdout.
func captureJSON(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], gjson.Get(ts.ReadFile("stdout"), args[1]).String())
}

// slug VARIABLE sets the variable to Claude Code's name for the working directory.
func slugOfFolder(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(ts.MkAbs("."), "-"))
}

// The modifier @distinct drops the repeats in a list.
func init() {
	gjson.AddModifier("distinct", func(list, _ string) string {
		var values []string
		for _, value := range gjson.Parse(list).Array() {
			values = append(values, value.Raw)
		}
		slices.Sort(values)
		return "[" + strings.Join(slices.Compact(values), ",") + "]"
	})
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
