package confine

import (
	"bytes"
	"encoding/binary"
	"os"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// family finds a program's processes by their session, their descent, or a variable that they inherit.
// A process that loses all three between two scans is not found, but stays confined.
type family struct {
	mark string
	// judged says of each process that was seen whether it belongs.
	judged map[processID]bool
}

// processID has the start time, as numbers are used again.
type processID struct {
	pid   int32
	began unix.Timeval
}

func (f *family) members(leader int) (found []int) {
	const zombie = 5
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	judged, belongs := map[processID]bool{}, map[int32]bool{}
	for grew := true; grew; {
		grew = false
		for i := range table {
			pid := table[i].Proc.P_pid
			id := processID{pid, table[i].Proc.P_starttime}
			if belongs[pid] || table[i].Proc.P_stat == zombie || int(pid) == os.Getpid() {
				continue
			}
			if _, done := judged[id]; !done {
				before, seen := f.judged[id]
				judged[id] = before || sessionOf(int(pid)) == leader || !seen && f.isMarked(int(pid))
			}
			if judged[id] || belongs[table[i].Eproc.Ppid] {
				judged[id], belongs[pid], found, grew = true, true, append(found, int(pid)), true
			}
		}
	}
	f.judged = judged
	return found
}

func sessionOf(pid int) int {
	session, _ := unix.Getsid(pid)
	return session
}

func (f *family) isMarked(pid int) bool {
	argumentsAndVariables, _ := unix.SysctlRaw("kern.procargs2", pid)
	return bytes.Contains(argumentsAndVariables, []byte("\x00"+f.mark+"\x00"))
}

// commandLineOf reads the number of arguments, the program's path, padding, and the arguments. The variables come after them.
func commandLineOf(pid int) string {
	raw, _ := unix.SysctlRaw("kern.procargs2", pid)
	if len(raw) < 4 {
		return ""
	}
	_, rest, _ := strings.Cut(string(raw[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	return strings.Join(words[:min(len(words), int(binary.NativeEndian.Uint32(raw)))], " ")
}

// memoryOf returns a process's footprint, which counts its compressed memory too. It is proc_pid_rusage, which x/sys does not have.
func memoryOf(pid int) (int64, bool) {
	const procInfo, callPIDUsage, usageVersion = 336, 9, 0
	var usage struct {
		_         [16]byte
		_         [7]uint64
		footprint int64
		_         [2]uint64
	}
	_, _, failure := syscall.Syscall6(procInfo, callPIDUsage, uintptr(pid), usageVersion, 0, uintptr(unsafe.Pointer(&usage)), 0)
	return usage.footprint, failure == 0 && usage.footprint > 0
}

func memoryOfAll(pids []int) (sum int64) {
	for _, pid := range pids {
		footprint, _ := memoryOf(pid)
		sum += footprint
	}
	return sum
}
