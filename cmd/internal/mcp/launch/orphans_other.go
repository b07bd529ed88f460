//go:build unix && !linux && !darwin

package launch

import (
	"os/exec"
	"syscall"
)

// On these systems a server's group ends with this process, and what leaves the group is not followed.

func dieWithParent(*syscall.SysProcAttr) {}

func startMarked(cmd *exec.Cmd, _ uint64) error { return cmd.Start() }

func startUnmarked(cmd *exec.Cmd) error { return cmd.Start() }

func hasMark(int, uint64) bool { return false }

func adopt(uint64) (killAdopted func()) { return func() {} }

func listProcesses() []runningProcess { return nil }
