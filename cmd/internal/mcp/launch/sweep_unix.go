//go:build unix

package launch

import (
	"os"
	"slices"
	"syscall"
)

// runningProcess is a row of the system's table of processes.
type runningProcess struct{ pid, parent, session int }

// sweep kills the processes that have the mark or are in a leader's session, with all their descendants.
func sweep(mark uint64, leaders []int) {
	killed := map[int]bool{}
	// A process may start another while the table is read, so it is read until it holds nothing new.
	for {
		table := slices.DeleteFunc(listProcesses(), func(p runningProcess) bool { return killed[p.pid] || p.pid == os.Getpid() })
		var found []int
		children := map[int][]int{}
		for _, p := range table {
			if slices.Contains(leaders, p.session) || hasMark(p.pid, mark) {
				found = append(found, p.pid)
			} else {
				children[p.parent] = append(children[p.parent], p.pid)
			}
		}
		if len(found) == 0 {
			break
		}
		for i := 0; i < len(found); i++ {
			_ = syscall.Kill(found[i], syscall.SIGKILL)
			killed[found[i]], found = true, append(found, children[found[i]]...)
		}
	}
	for _, leader := range leaders {
		_ = syscall.Kill(-leader, syscall.SIGKILL) // for a system that does not show its table
	}
}
