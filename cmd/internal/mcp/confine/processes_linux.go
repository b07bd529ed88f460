package confine

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// graceForChildren lets a helper notice that its server has ended.
const graceForChildren = 250 * time.Millisecond

type process struct {
	folder                        string
	pid, parent, session, threads int
	ended                         bool
}

// processes lists all in the box but the init.
func processes() (all []process) {
	self := os.Getpid()
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		p := process{folder: "/proc/" + entry.Name()}
		if p.pid, _ = strconv.Atoi(entry.Name()); p.pid <= 1 || p.pid == self {
			continue
		}
		// A bare box is its init's session.
		if session, _ := unix.Getsid(p.pid); self != 1 && session != self {
			continue
		}
		stat, _ := os.ReadFile(p.folder + "/stat")
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > 17 {
			_, _ = fmt.Sscan(fields[1]+" "+fields[3]+" "+fields[17], &p.parent, &p.session, &p.threads)
			p.ended = fields[0] == "Z" && p.threads <= 1
			// Once the first thread has ended, only the others show the process's memory and command line.
			if fields[0] == "Z" && !p.ended {
				if threads, _ := os.ReadDir(p.folder + "/task"); len(threads) > 1 {
					others := slices.DeleteFunc(threads, func(thread os.DirEntry) bool { return thread.Name() == entry.Name() })
					p.folder += "/task/" + others[0].Name()
				}
			}
			all = append(all, p)
		}
	}
	return all
}

func running() []process {
	return slices.DeleteFunc(processes(), func(p process) bool { return p.ended })
}

func (p process) commandLine() string {
	line, _ := os.ReadFile(p.folder + "/cmdline")
	if len(bytes.Trim(line, "\x00 ")) == 0 {
		line, _ = os.ReadFile(p.folder + "/comm")
	}
	return strings.TrimSpace(strings.ReplaceAll(string(line), "\x00", " "))
}

func (s *supervisor) tellProcess(p process) {
	if line := p.commandLine(); line != "" || store.Exists(p.folder) {
		s.tell(sdk.ActLeftProcess, line)
	}
}

func (s *supervisor) hasOwnSession(p process) bool {
	if s.isBare() {
		_, asked := s.detached.Load(p.pid)
		return asked
	}
	return p.session != s.server
}

// tellDetached reports the processes that have detached from the server.
// It runs before we stop the server, whose ordinary children are then not its fault.
func (s *supervisor) tellDetached() {
	if !s.watched {
		return
	}
	all := running()
	if !slices.ContainsFunc(all, func(p process) bool { return p.pid == s.server }) {
		return
	}
	s.terminated.Store(true)
	for _, p := range all {
		if p.pid != s.server && (p.parent == os.Getpid() || s.hasOwnSession(p)) {
			s.tellProcess(p)
		}
	}
}

// tellLeft reports the processes that remain after the server has ended.
func (s *supervisor) tellLeft() {
	if !s.watched {
		return
	}
	left := running()
	for deadline := time.Now().Add(graceForChildren); len(left) > 0 && time.Now().Before(deadline); left = running() {
		time.Sleep(5 * time.Millisecond)
	}
	for _, p := range left {
		if !s.terminated.Load() || s.hasOwnSession(p) {
			s.tellProcess(p)
		}
	}
}
