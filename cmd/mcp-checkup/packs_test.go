package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// withGo lets the binary's go build use this machine's caches, although its home is an empty one.
func withGo(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	t.Helper()
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		value, err := exec.Command("go", "env", name).Output()
		if err != nil {
			t.Fatal(err)
		}
		cmd.Env = append(cmd.Env, name+"="+strings.TrimSpace(string(value)))
	}
	cmd.Env = append(cmd.Env, "GOPROXY=off")
	return cmd
}

func TestTheGoScaffoldPassesItsOwnTests(t *testing.T) {
	t.Parallel()
	skipUnderRace(t)
	needProgram(t, "go")
	for _, subject := range []string{"servers", "artifacts"} {
		t.Run(subject, func(t *testing.T) { testGoScaffold(t, subject) })
	}
}

func testGoScaffold(t *testing.T, subject string) {
	folder := t.TempDir()
	mustRun(t, folder, "policy", "new", ".", "--lang", "go", "--id", "MINE01", "--for", subject)
	native := exec.Command("go", "test", "./...")
	native.Dir, native.Env = folder, append(os.Environ(), "GOPROXY=off")
	if output, err := native.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	if output, err := withGo(t, command(t, "policy", "test", folder)).CombinedOutput(); err != nil ||
		!strings.Contains(string(output), "1 passed, 0 failed") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestTheGoExamplePassesItsFixtures(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	if err := os.CopyFS(filepath.Join(folder, "testdata"),
		os.DirFS(filepath.Join(repository, "plugins/entropy-secrets/testdata"))); err != nil {
		t.Fatal(err)
	}
	buildWASM(t, "./plugins/entropy-secrets", filepath.Join(folder, "check.wasm"))
	if output := mustRun(t, folder, "policy", "test"); !strings.Contains(output, " passed, 0 failed") {
		t.Error(output)
	}
}
