package main_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func readText(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func writeText(t testing.TB, path, text string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func waitUntil(t *testing.T, what string, isSo func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isSo(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain until %s", what)
		}
	}
}

func copyFile(t *testing.T, from, to string) {
	t.Helper()
	info, err := os.Stat(from)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(writeText(t, to, readText(t, from)), info.Mode()); err != nil {
		t.Fatal(err)
	}
}

func syntheticDump(b testing.TB, folder string, tools int) string {
	b.Helper()
	var list []object
	for i := range tools {
		properties := object{}
		for j := range 5 {
			properties[fmt.Sprint("field_", j)] = object{
				"type": "string", "description": "The value of this field of the record, as the API spells it.",
			}
		}
		list = append(list, object{
			"name": fmt.Sprint("get_record_", i), "description": "Return one record of this kind, with all of its fields.",
			"inputSchema": object{"type": "object", "properties": properties},
		})
	}
	path := filepath.Join(folder, "dump.json")
	writeJSON(b, path, object{"tools": list})
	return path
}

func jsonText(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func plant(t *testing.T, path, text string) {
	t.Helper()
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		t.Fatal(err)
	}
}

func sendJSON(w http.ResponseWriter, status int, body object) {
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}

// mustRun runs the real binary in a folder, and returns its stdout.
func mustRun(t testing.TB, folder string, args ...string) string {
	t.Helper()
	cmd := command(t, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = folder, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", args, err, stdout, stderr.String())
	}
	return string(stdout)
}

// realTools returns the folder in which .ci/run has installed other people's servers and test suites.
func realTools(t *testing.T) string {
	t.Helper()
	folder := os.Getenv("MCP_CHECKUP_TEST_TOOLS")
	if folder == "" {
		t.Skip("set MCP_CHECKUP_TEST_TOOLS, as .ci/run does")
	}
	return folder
}

// runIn runs another program, which must succeed, and returns its stdout.
func runIn(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = folder, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout)
}

func skipUnderRace(t testing.TB) {
	t.Helper()
	if underRace {
		t.Skip("the race detector takes more memory and time than the limits under test allow")
	}
}

// runAt runs mcp-checkup as the user of that home, and returns what it prints.
func runAt(t *testing.T, home, dir string, args ...string) gjson.Result {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(filepath.Join(binaries, "mcp-checkup"), args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(homeVariables(home), "PATH="+os.Getenv("PATH")), &stderr
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, &stderr)
	}
	return gjson.ParseBytes(output)
}

// stop asks a process to end, and waits for it. Windows has no signal for that.
func stop(cmd *exec.Cmd) {
	if cmd.Process.Signal(syscall.SIGTERM) != nil {
		_ = cmd.Process.Kill()
	}
	_ = cmd.Wait()
}

func skipOnWindows(t testing.TB, why string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip(why)
	}
}

func needProgram(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		t.Skip(name, "is not on PATH")
	}
}

func filesIn(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path] = readText(t, filepath.Join(folder, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// initializeLine is the first request of a legacy client.
const initializeLine = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{}}}` + "\n"
