package launch

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// startMarked puts the mark in the limit on file locks, which Linux has not enforced since 2.4.25.
// Unlike a variable or an open file, a limit outlasts all that a daemon does to detach itself.
func startMarked(cmd *exec.Cmd, mark uint64) error {
	var usual unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_LOCKS, &usual) == nil {
		_ = unix.Setrlimit(unix.RLIMIT_LOCKS, &unix.Rlimit{Cur: min(mark, usual.Max), Max: usual.Max})
		defer func() { _ = unix.Setrlimit(unix.RLIMIT_LOCKS, &usual) }()
	}
	return cmd.Start()
}

// startUnmarked drops the mark that this process has if it is itself a server.
func startUnmarked(cmd *exec.Cmd) error { return startMarked(cmd, unix.RLIM_INFINITY) }

func hasMark(pid int, mark uint64) bool {
	var limit unix.Rlimit
	return unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &limit) == nil && limit.Cur == mark
}

// adopt makes this process the parent of every orphan below it, so that no mark is needed while this process lives.
func adopt(uint64) (killAdopted func()) {
	// A shell that replaced itself with this program may have left it children.
	inherited := childrenInOtherSessions()
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return func() {
		spared := inherited
		for killed := true; killed; {
			killed = false
			for _, pid := range childrenInOtherSessions() {
				if slices.Contains(spared, pid) {
					continue
				}
				if unix.Kill(pid, unix.SIGKILL) != nil {
					spared = append(spared, pid)
					continue
				}
				// Once it is reaped, its own children are ours.
				_, _ = unix.Wait4(pid, nil, 0, nil)
				killed = true
			}
		}
	}
}

func childrenInOtherSessions() (children []int) {
	var info unix.Siginfo
	if unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) != nil {
		return nil // no children, so /proc need not be read
	}
	ownSession, _ := unix.Getsid(0)
	for _, p := range listProcesses() {
		if p.parent == os.Getpid() && p.session != ownSession {
			children = append(children, p.pid)
		}
	}
	return children
}

func listProcesses() (table []runningProcess) {
	// In a new PID namespace, /proc may still be the outer one's, whose numbers mean other processes here.
	if self, _ := os.Readlink("/proc/self"); self != strconv.Itoa(os.Getpid()) {
		return nil
	}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		var state string
		var parent, group, session int
		if _, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group, &session); err == nil {
			table = append(table, runningProcess{pid, parent, session})
		}
	}
	return table
}
