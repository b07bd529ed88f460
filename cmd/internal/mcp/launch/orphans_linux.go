package launch

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }

// AdoptOrphans makes this process the parent of whatever leaves a server's group, as a daemon does.
// The function that it returns kills those, and must be called only when every server has been stopped.
func AdoptOrphans() (killOrphans func()) {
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

func childrenInOtherSessions() []int {
	var info unix.Siginfo
	if unix.Waitid(unix.P_ALL, 0, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) != nil {
		return nil // no children, so /proc need not be read
	}
	ownSession, _ := unix.Getsid(0)
	entries, _ := os.ReadDir("/proc")
	var children []int
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
		var state string
		var parent, group, session int
		_, err = fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group, &session)
		if err == nil && parent == os.Getpid() && session != ownSession {
			children = append(children, pid)
		}
	}
	return children
}
