package main_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// binaries is a folder with the built program and the fixture server.
var binaries string

var repository, _ = filepath.Abs(filepath.Join("..", ".."))

// plainPath is the PATH without the real servers and clients.
var plainPath = os.Getenv("PATH")

func TestMain(m *testing.M) {
	// Many tests wait for a process, so more of them run at once than there are cores. A -parallel flag replaces this.
	must(flag.Set("test.parallel", fmt.Sprint(2*runtime.GOMAXPROCS(0))))
	if runtime.GOOS == "darwin" { // its temporary folder lies behind a link, which reports resolve
		folder, err := filepath.EvalSymlinks(os.TempDir())
		must(errors.Join(err, os.Setenv("TMPDIR", folder)))
	}
	if tools := os.Getenv("MCP_CHECKUP_TEST_TOOLS"); tools != "" {
		must(os.Setenv("PATH", fmt.Sprintf("%s/node_modules/.bin:%[1]s/python/bin:%[1]s/bin:%s", tools, plainPath)))
	}
	// Under Wine there is no Go to build with.
	if binaries = os.Getenv("MCP_CHECKUP_TEST_BINARIES"); binaries != "" {
		m.Run()
		return
	}
	var err error
	binaries, err = os.MkdirTemp("", "mcp-checkup-test")
	must(err)
	defer os.RemoveAll(binaries)
	for program, race := range map[string]bool{"./cmd/mcp-checkup": underRace, "./testdata/fixture": false} {
		build := exec.Command("go", "build", fmt.Sprint("-race=", race), "-ldflags=-w", "-o", binaries+string(filepath.Separator), program)
		build.Dir = repository
		if output, err := build.CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v: %s", err, output))
		}
	}
	m.Run()
	reports, _ := filepath.Glob(filepath.Join(binaries, "race.*"))
	for _, report := range reports {
		if text, _ := os.ReadFile(report); strings.Contains(string(text), "DATA RACE") {
			panic(string(text))
		}
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

var underRace = func() bool {
	info, _ := debug.ReadBuildInfo()
	return info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

// raceOptions send reports to files, as a program that is killed has no exit code to tell of them.
func raceOptions() string { return "atexit_sleep_ms=0 log_path=" + filepath.Join(binaries, "race") }

// command prepares the real binary in a home and a working directory of its own.
func command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(filepath.Join(binaries, "mcp-checkup"), args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append(homeVariables(t.TempDir()), "PATH="+binaries+string(os.PathListSeparator)+os.Getenv("PATH"), "GORACE="+raceOptions())
	return cmd
}

// homeVariables make a folder the home. On every system, its settings are then in .config and its caches in .cache.
func homeVariables(home string) []string {
	switch runtime.GOOS {
	case "windows":
		return []string{
			"HOME=" + home, "USERPROFILE=" + home, "APPDATA=" + filepath.Join(home, ".config"),
			"LOCALAPPDATA=" + filepath.Join(home, ".cache"), "TEMP=" + os.TempDir(), "PATHEXT=.COM;.EXE;.BAT;.CMD",
		}
	case "darwin":
		for name, folder := range map[string]string{"Application Support": ".config", "Caches": ".cache"} {
			must(errors.Join(os.MkdirAll(filepath.Join(home, folder), 0o700), os.MkdirAll(filepath.Join(home, "Library"), 0o700)))
			_ = os.Symlink("../"+folder, filepath.Join(home, "Library", name)) // an earlier command may have made it
		}
	}
	return []string{"HOME=" + home}
}

// setHome makes a folder the home of the test's own process.
func setHome(t *testing.T, home string) {
	for _, variable := range append(homeVariables(home), "XDG_CONFIG_HOME=", "XDG_CACHE_HOME=") {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
}

func exitCodeOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}

// runJSON runs a command that must succeed, and decodes what it prints.
func runJSON(t *testing.T, cmd *exec.Cmd, into any) {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil || json.Unmarshal(stdout, into) != nil {
		t.Fatalf("%v\n%s\n%s", err, stderr.String(), stdout)
	}
}

func writeJSON(t testing.TB, path string, value any) {
	t.Helper()
	data, err := json.Marshal(value)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err = errors.Join(err, json.Unmarshal(data, into)); err != nil {
		t.Fatal(err)
	}
}

type object = map[string]any
