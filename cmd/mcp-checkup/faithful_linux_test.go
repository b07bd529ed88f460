package main_test

import (
	"io"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

func TestDescendantsEndWithTheProgram(t *testing.T) {
	t.Parallel()
	// One stays in the group, one leaves the session, and one also drops its variables and loses its parent.
	script := writeText(t, filepath.Join(t.TempDir(), "server.sh"), `linger="$(command -v fixture) -delay 1h -journal $1"
$linger &
setsid $linger &
env -i "$(command -v setsid)" -f $linger
exec fixture -journal "$@"
`)
	for way, prepare := range map[string]func(journal string) *exec.Cmd{
		"scan": func(journal string) *exec.Cmd {
			return command(t, "weigh", "--timeout=600", "sh "+script+" "+journal+" -delay 1h")
		},
		"proxy": func(journal string) *exec.Cmd { return command(t, "serve", "--wrap", "--", "sh", script, journal) },
		"gateway": func(journal string) *exec.Cmd {
			return gatewayOf(t, "", map[string][]string{"notes": {"sh", script, journal}})
		},
	} {
		for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
			t.Run(way+"/"+signal.String(), func(t *testing.T) {
				journal, bystander := writeText(t, filepath.Join(t.TempDir(), "journal"), ""), exec.Command("sleep", "600")
				cmd := prepare(journal)
				cmd.SysProcAttr, bystander.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}, &syscall.SysProcAttr{Setsid: true}
				stdin, _ := cmd.StdinPipe()
				if cmd.Start() != nil || bystander.Start() != nil {
					t.Fatal("cannot start")
				}
				_, _ = io.WriteString(stdin, initializeLine)
				waitUntil(t, "all have started", func() bool { alive, _ := survivors(readText(t, journal)); return len(alive) >= 4 })
				_, _ = syscall.Kill(-cmd.Process.Pid, signal), cmd.Wait()
				waitUntil(t, "all have ended", func() bool { alive, _ := survivors(readText(t, journal)); return len(alive) == 0 })
				_, _ = bystander.Process.Signal(syscall.SIGTERM), bystander.Wait()
				if bystander.ProcessState.String() != "signal: terminated" {
					t.Errorf("another process ended with %s", bystander.ProcessState)
				}
			})
		}
	}
}
