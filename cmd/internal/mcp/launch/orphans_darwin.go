package launch

import (
	"bytes"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent(*syscall.SysProcAttr) {}

// markVariable carries the mark, since macOS shows a process's environment and not its limits.
func markVariable(mark uint64) string { return "MCP_CHECKUP_RUN=" + strconv.FormatUint(mark, 10) }

var hasStartedServer bool // guarded by watch

func startMarked(cmd *exec.Cmd, mark uint64) error {
	cmd.Env, hasStartedServer = append(cmd.Env, markVariable(mark)), true
	return cmd.Start()
}

func startUnmarked(cmd *exec.Cmd) error { return cmd.Start() }

func hasMark(pid int, mark uint64) bool {
	argumentsAndVariables, _ := unix.SysctlRaw("kern.procargs2", pid)
	return bytes.Contains(argumentsAndVariables, []byte("\x00"+markVariable(mark)+"\x00"))
}

// adopt goes by the mark, since orphans here always pass to launchd.
func adopt(mark uint64) (killAdopted func()) {
	hasStartedServer = false
	return func() {
		if hasStartedServer {
			sweep(mark, nil)
		}
	}
}

func listProcesses() (table []runningProcess) {
	processes, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	for _, process := range processes {
		session, _ := unix.Getsid(int(process.Proc.P_pid))
		table = append(table, runningProcess{int(process.Proc.P_pid), int(process.Eproc.Ppid), session})
	}
	return table
}
