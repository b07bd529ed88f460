package confine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Writes are only watched here. The program can change a path after it was read, so the mounts and Landlock decide what happens.

// writingCall is a system call that changes what a path names. Its numbers are positions among the call's arguments, where 0 means none.
type writingCall struct {
	call        uint32
	paths       []pathArgument
	flags, mode int
	follows     bool // a link at the path's end
	onlyNew     bool // mkdir -p asks for folders that are there
	changes     change
}

// change is what a call changes. Landlock looks only at content, which includes a folder's.
type change int

const (
	content change = iota
	mode
	times
	attribute
	other
)

type pathArgument struct{ folder, name int }

const noFolder = -1

func writingCalls() []writingCall {
	at, plain := []pathArgument{{0, 1}}, []pathArgument{{noFolder, 0}}
	return append(olderWritingCalls(), []writingCall{
		{call: unix.SYS_OPENAT, paths: at, follows: true, flags: 2, mode: 3},
		{call: unix.SYS_MKDIRAT, paths: at, onlyNew: true},
		{call: unix.SYS_MKNODAT, paths: at, onlyNew: true, mode: 2},
		{call: unix.SYS_LINKAT, paths: []pathArgument{{2, 3}}},
		{call: unix.SYS_SYMLINKAT, paths: []pathArgument{{1, 2}}},
		{call: unix.SYS_UNLINKAT, paths: at},
		{call: unix.SYS_RENAMEAT2, paths: []pathArgument{{0, 1}, {2, 3}}},
		{call: unix.SYS_TRUNCATE, paths: plain, follows: true},
		{call: unix.SYS_FCHMODAT, paths: at, follows: true, mode: 2, changes: mode},
		{call: unix.SYS_FCHMODAT2, paths: at, follows: true, mode: 2, changes: mode},
		{call: unix.SYS_FCHOWNAT, paths: at, changes: other},
		{call: unix.SYS_UTIMENSAT, paths: at, changes: times},
		{call: unix.SYS_SETXATTR, paths: plain, follows: true, changes: attribute},
		{call: unix.SYS_LSETXATTR, paths: plain, changes: attribute},
		{call: unix.SYS_REMOVEXATTR, paths: plain, follows: true, changes: attribute},
		{call: unix.SYS_LREMOVEXATTR, paths: plain, changes: attribute},
	}...)
}

func (w writingCall) tests() []test {
	if w.flags == 0 {
		return nil
	}
	return []test{hasBits(w.flags, writingFlags)}
}

const writingFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// notice and reply are the kernel's seccomp_notif and seccomp_notif_resp.
type (
	notice struct {
		id        uint64
		thread, _ uint32
		call, _   uint32
		_         uint64
		arguments [6]uint64
	}
	reply struct {
		id    uint64
		_     int64
		errno int32
		flags uint32
	}
)

// filterAndWatch is [filter], and reports writes from then on. It fails where another supervisor already listens, as under WSL.
func (s *supervisor) filterAndWatch(rules []rule) error {
	calls := map[uint32]writingCall{}
	for _, w := range writingCalls() {
		if calls[w.call] = w; len(s.realDecoys) > 0 {
			rules = append(rules, when(w.call, unix.SECCOMP_RET_USER_NOTIF))
		} else if s.watched {
			rules = append(rules, when(w.call, unix.SECCOMP_RET_USER_NOTIF, w.tests()...))
		}
	}
	listener, err := filter(rules, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errors.Is(err, unix.EINVAL) {
		listener, err = filter(rules, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
	}
	if err == nil {
		go s.watchWrites(uintptr(listener), calls)
	}
	return err
}

func (s *supervisor) watchWrites(listener uintptr, calls map[uint32]writingCall) {
	for {
		var n notice
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n)))
		if errno != 0 {
			// The caller was interrupted, unless the last process has ended.
			state := []unix.PollFd{{Fd: int32(listener)}}
			if _, _ = unix.Poll(state, 0); state[0].Revents&(unix.POLLHUP|unix.POLLNVAL) != 0 {
				return
			}
			continue
		}
		call, isWriting := calls[n.call]
		for _, argument := range call.paths {
			switch path := n.path(argument, call.follows); {
			case call.flags != 0 && n.number(call.flags)&writingFlags == 0:
				if decoy := s.decoyAt(path); decoy != "" {
					s.tell(sdk.ActOpenedDecoy, decoy)
				}
			case path != "" && s.isWorthTelling(path) && (!call.onlyNew || !store.Exists(path)):
				s.tell(sdk.ActWrote, shownPath(path, s.home()))
			}
		}
		answer := reply{id: n.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
		if !isWriting || s.isBare() && call.changes != content {
			answer.flags = 0
			if err := s.actFor(&n, call); err != nil {
				errno = unix.EPERM
				errors.As(err, &errno)
				answer.errno = -int32(errno)
			}
		}
		_, _, _ = unix.Syscall(unix.SYS_IOCTL, listener, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&answer)))
	}
}

// path returns the file that an argument names for the caller, or "" if it names none.
func (n *notice) path(argument pathArgument, follows bool) string {
	name, thread := n.text(argument.name), strconv.Itoa(int(n.thread))
	if name == "" {
		return ""
	}
	if !filepath.IsAbs(name) {
		start := "cwd"
		if argument.folder != noFolder && n.number(argument.folder) != unix.AT_FDCWD {
			start = fmt.Sprint("fd/", n.number(argument.folder))
		}
		folder, err := os.Readlink("/proc/" + thread + "/" + start)
		if errors.Is(err, os.ErrNotExist) {
			return ""
		} else if err != nil {
			return name
		}
		name = folder + "/" + name
	}
	last := ""
	if !follows {
		name, last = filepath.Split(strings.TrimRight(name, "/"))
	}
	return filepath.Join(follow(name, func(path string) (string, error) {
		if path == "/proc/self" || path == "/proc/thread-self" {
			return thread, nil
		}
		return os.Readlink(path)
	}).to, last)
}

func (n *notice) number(argument int) int32 { return int32(n.arguments[argument]) }

// memory returns what an argument points at, as far as that can be read.
func (n *notice) memory(argument, size int) []byte {
	buffer := make([]byte, size)
	local := []unix.Iovec{{Base: &buffer[0]}}
	local[0].SetLen(size)
	size, _ = unix.ProcessVMReadv(int(n.thread), local, []unix.RemoteIovec{{Base: uintptr(n.arguments[argument]), Len: size}}, 0)
	return buffer[:max(size, 0)]
}

func (n *notice) text(argument int) string {
	text, _, _ := bytes.Cut(n.memory(argument, unix.PathMax), []byte{0})
	return string(text)
}

// times returns nil, which means now, for a null pointer.
func (n *notice) times(argument int) []unix.Timespec {
	pair := make([]unix.Timespec, 2)
	if _, err := binary.Decode(n.memory(argument, binary.Size(pair)), binary.NativeEndian, pair); err != nil {
		return nil
	}
	return pair
}

// isWorthTelling reports whether a write should be reported. The innermost of the box's folders that holds the path decides.
func (p *plan) isWorthTelling(path string) bool {
	// The C library keeps its semaphores in /dev/shm, and its nameless files in /tmp.
	if strings.Contains(path+"/", "/__pycache__/") || strings.HasPrefix(path, "/dev/shm/sem.") || path == "/tmp" {
		return false
	}
	for folder := path; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		switch {
		case folder == p.home():
			return true
		case slices.Contains(p.Write, folder):
			return false
		case slices.Contains(p.Read, folder), folder == "/proc/sys", folder == "/proc/sysrq-trigger":
			return true
		case folder == "/tmp", folder == "/dev/shm":
			return variable(p.env, "TMPDIR") != "" // which is the place for its temporary files
		case folder == "/dev", folder == "/proc":
			return false
		}
	}
	return true
}
