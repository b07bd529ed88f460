package main_test

import (
	"encoding/json"
	"errors"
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

func TestMain(m *testing.M) {
	// Under Wine there is no Go to build with.
	if binaries = os.Getenv("MCP_CHECKUP_TEST_BINARIES"); binaries != "" {
		m.Run()
		return
	}
	var err error
	if binaries, err = os.MkdirTemp("", "mcp-checkup-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	for program, race := range map[string]bool{"./cmd/mcp-checkup": underRace, "./testdata/fixture": false} {
		build := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", binaries+string(filepath.Separator), program)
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

func homeVariables(home string) []string {
	if runtime.GOOS != "windows" {
		return []string{"HOME=" + home}
	}
	return []string{"USERPROFILE=" + home, "APPDATA=" + home + `\AppData\Roaming`, "LOCALAPPDATA=" + home + `\AppData\Local`, "TEMP=" + os.TempDir()}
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

// shared returns a path in the reference data that is kept beside the repository.
func shared(t *testing.T, path string) string {
	t.Helper()
	path = filepath.Join(repository, "..", "shared", path)
	if _, err := os.Stat(path); err != nil {
		t.Skip("the reference data in ../shared is absent")
	}
	return path
}

type object = map[string]any
