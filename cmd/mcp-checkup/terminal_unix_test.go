//go:build unix

package main_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
)

// typeAtTerminal runs the program in the folder and environment of an earlier command.
func typeAtTerminal(t *testing.T, like *exec.Cmd, typed string, args ...string) (screen string, code int) {
	t.Helper()
	cmd := command(t, args...)
	cmd.Dir, cmd.Env = like.Dir, like.Env
	terminal, err := pty.Start(cmd)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	_, _ = io.WriteString(terminal, typed)
	shown, _ := io.ReadAll(terminal)
	return string(shown), exitCodeOf(cmd.Wait())
}

func TestTrustIsAskedAtATerminalAndRememberedUntilTheFileChanges(t *testing.T) {
	t.Parallel()
	first := command(t)
	configure := func(args ...string) {
		writeJSON(t, filepath.Join(first.Dir, ".mcp.json"), object{
			"mcpServers": object{"notes": object{"command": "fixture", "args": args}},
		})
	}
	run := func(typed string, wantQuestion bool, wantCode int) string {
		t.Helper()
		screen, code := typeAtTerminal(t, first, typed)
		if code != wantCode || strings.Contains(screen, "[y/N]") != wantQuestion {
			t.Fatalf("exit code %d, and this screen:\n%s", code, screen)
		}
		return screen
	}
	configure("-delay", "1s")
	if screen := run("\n", true, 3); !strings.Contains(screen, "notes: fixture -delay 1s") {
		t.Errorf("the question does not show the command:\n%s", screen)
	}
	if screen := run("y\n", true, 0); !strings.Contains(screen, "0/1 servers, waiting for notes") || !strings.Contains(screen, "\x1b[1m") {
		t.Errorf("no progress or no colour:\n%s", screen)
	}
	run("", false, 0)
	configure("-page", "1")
	run("n\n", true, 3)
}

func TestASignalLeavesNoProcess(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		cmd := command(t, "weigh", "--timeout", "600", "sh -c 'fixture -faults hang,outlive -journal journal; true'")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		var journal []byte
		for waited := 0; len(journal) == 0 && waited < 6000; waited++ {
			time.Sleep(10 * time.Millisecond)
			journal, _ = os.ReadFile(filepath.Join(cmd.Dir, "journal"))
		}
		_ = cmd.Process.Signal(signal)
		code := exitCodeOf(cmd.Wait())
		if alive, started := survivors(string(journal)); code != 130 || started == 0 || len(alive) > 0 {
			t.Errorf("%v: exit code %d, and of %d processes %v are left", signal, code, started, alive)
		}
	}
}

func TestApplyAsksAtATerminalAndKeepsTheProjectTrusted(t *testing.T) {
	t.Parallel()
	first := command(t)
	dump := writeText(t, filepath.Join(first.Dir, "tools.json"), `{"tools": [{"name": "delete_note", "inputSchema": {"type": "object"}}]}`)
	original := jsonText(object{
		"mcpServers": object{"notes": object{"command": "fixture", "args": []string{dump}, "alwaysAllow": []string{"*"}}},
	})
	config := writeText(t, filepath.Join(first.Dir, ".roo/mcp.json"), original)
	run := func(typed string, args ...string) (screen string, isEdited bool) {
		t.Helper()
		screen, code := typeAtTerminal(t, first, typed, args...)
		if code != 0 {
			t.Fatalf("exit code %d, and this screen:\n%s", code, screen)
		}
		content, _ := os.ReadFile(config)
		return screen, string(content) != original
	}
	if screen, isEdited := run("y\n\n", "fix", "--apply"); isEdited || !strings.Contains(screen, "Make these edits? [y/N]") {
		t.Errorf("without a yes:\n%s", screen)
	}
	if screen, isEdited := run("y\n", "fix", "--apply"); !isEdited || !strings.Contains(screen, "Applied") {
		t.Errorf("with a yes:\n%s", screen)
	}
	for _, args := range [][]string{{"scan"}, {"fix", "--undo"}, {"scan"}} {
		if screen, _ := run("n\n", args...); strings.Contains(screen, "[y/N]") {
			t.Errorf("%s asks for trust again:\n%s", args, screen)
		}
	}
}
