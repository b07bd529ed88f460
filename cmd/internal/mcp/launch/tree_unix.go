//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"
)

// tree is a process group.
type tree struct{ leader int }

// newCmd gives the child a session of its own: a group that can be ended whole, and no way to our terminal.
func newCmd(path string, args []string) (*exec.Cmd, error) {
	cmd := exec.Command(path, args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	return cmd, nil
}

func newTree(process *os.Process) tree { return tree{process.Pid} }

func (t tree) terminate() { _ = syscall.Kill(-t.leader, syscall.SIGTERM) }

func (t tree) kill() {
	_ = syscall.Kill(-t.leader, syscall.SIGKILL)
	forget(t.leader)
}

func (t tree) leaderEnded() {
	if syscall.Kill(-t.leader, 0) != nil {
		forget(t.leader)
	}
}

// ShellCommand returns the program and arguments that run a line in the system's shell.
func ShellCommand(line string) (string, []string) { return "/bin/sh", []string{"-c", line} }
