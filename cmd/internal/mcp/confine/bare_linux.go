package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A bare box has Landlock and seccomp alone, for a system that refuses namespaces, such as Ubuntu 24.04 or a container.
// It shares the user's file system and table of processes, so it forbids more: all sockets, and leaving the process group.

var namespacesRefused struct {
	sync.Once
	err error
}

// Prepare finds out in the background what the first box would have to wait for.
func Prepare() { go func() { _ = tryNamespaces() }() }

// tryNamespaces makes namespaces and a mount in a child that then finds no program, which costs far less than a whole box.
func tryNamespaces() error {
	namespacesRefused.Do(func() {
		attributes := namespaceAttributes()
		attributes.Cloneflags, attributes.Unshareflags = unix.CLONE_NEWUSER, unix.CLONE_NEWNS
		if _, err := syscall.ForkExec("/dev/null/none", nil, &syscall.ProcAttr{Sys: attributes}); !errors.Is(err, unix.ENOTDIR) {
			namespacesRefused.err = err
		}
	})
	return namespacesRefused.err
}

// makeBare turns the plan into that of a bare box. It refuses a plan that only namespaces can enforce.
func (p *plan) makeBare(cause error) error {
	if landlockVersion() < landlockWithScopes {
		return refusal("no namespaces: " + cause.Error() + "; and Landlock alone needs Linux 6.12")
	}
	if len(p.Hosts) > 0 {
		return refusal("allowing hosts needs namespaces: " + cause.Error())
	}
	for _, path := range p.Read {
		if withinAny(path, p.writable()) && !slices.Contains(p.writable(), path) {
			return refusal(fmt.Sprintf("keeping %s read-only inside a writable folder needs namespaces: %v", path, cause))
		}
	}
	folder, err := os.MkdirTemp("", "mcp-checkup-sandbox")
	if err == nil {
		folder, _ = filepath.Abs(folder)
		p.bareFolder = follow(folder, os.Readlink).to
		err = errors.Join(os.Mkdir(p.bareFolder+"/tmp", 0o700), os.Mkdir(p.bareFolder+"/home", 0o700))
	}
	if err != nil {
		return fmt.Errorf("cannot make the sandbox's temporary folder (%w); set TMPDIR to a folder that can be written", err)
	}
	p.Write = append(p.Write, p.bareFolder+"/tmp")
	if p.Home == "" {
		p.Home = p.bareFolder + "/home"
	}
	return nil
}

func (p *plan) isBare() bool { return p.bareFolder != "" }

func (p *plan) removeBareFolder() {
	if p.isBare() && os.RemoveAll(p.bareFolder) != nil {
		_ = filepath.WalkDir(p.bareFolder, func(path string, entry fs.DirEntry, _ error) error {
			if entry != nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700) //nolint:gosec // It is a folder, and the box has ended.
			}
			return nil
		})
		_ = os.RemoveAll(p.bareFolder)
	}
}

// bareRights leaves out the processes' folders in /proc, where the command lines of the user's programs are.
func (p *plan) bareRights() map[string]uint64 {
	rights := map[string]uint64{}
	for _, path := range slices.Concat(p.Read, strings.Fields("/proc/cpuinfo /proc/meminfo /proc/stat /proc/uptime /proc/loadavg")) {
		rights[path] = mayRead
	}
	for name := range strings.FieldsSeq(devices) {
		rights["/dev/"+name] = mayRead | mayChange
	}
	return rights
}

// bareRules forbid what Landlock does not look at, and what would reach the user's other processes.
func bareRules() []rule {
	const (
		pretend       = unix.SECCOMP_RET_ERRNO
		terminalCalls = 0x54ff
		oneProcess    = 1 // IOPRIO_WHO_PROCESS
	)
	rules := slices.Concat(
		always(unix.SECCOMP_RET_ERRNO|uint32(unix.EACCES), unix.SYS_SOCKET),
		always(absent, unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL,
			unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
			unix.SYS_INOTIFY_ADD_WATCH),
		always(unsupported, unix.SYS_GETXATTR, unix.SYS_LGETXATTR, unix.SYS_LISTXATTR, unix.SYS_LLISTXATTR,
			unix.SYS_FSETXATTR, unix.SYS_FREMOVEXATTR),
		always(forbid, unix.SYS_FCHOWN),
		always(pretend, unix.SYS_SETPGID),
		always(unix.SECCOMP_RET_USER_NOTIF, unix.SYS_SETSID, unix.SYS_FCHMOD),
		[]rule{
			// Calls that are newer than this list may be further ways to change a file.
			{call: unix.SYS_SETXATTRAT, andLater: true, answer: absent},
			// In a socket pair, only a datagram socket can be redirected to another address.
			when(unix.SYS_SOCKETPAIR, forbid, hasBits(1, unix.SOCK_DGRAM)),
			when(unix.SYS_IOCTL, unix.SECCOMP_RET_ERRNO|uint32(unix.ENOTTY), hasBits(1, ^uint32(terminalCalls))),
			when(unix.SYS_SETPRIORITY, forbid, isNot(0, unix.PRIO_PROCESS)),
			when(unix.SYS_SETPRIORITY, forbid, isNot(1, 0)),
			when(unix.SYS_IOPRIO_SET, forbid, isNot(0, oneProcess)),
			when(unix.SYS_IOPRIO_SET, forbid, isNot(1, 0)),
		})
	scheduling := []uint32{unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR}
	for _, call := range scheduling {
		rules = append(rules, when(call, forbid, isNot(0, 0)))
	}
	for _, w := range writingCalls() {
		// With both bits set, a device is opened for ioctl alone, which Landlock allows.
		if w.flags != 0 {
			rules = append(rules, when(w.call, forbid, hasBits(w.flags, unix.O_WRONLY), hasBits(w.flags, unix.O_RDWR)))
		}
		if w.changes != content {
			rules = append(rules, when(w.call, unix.SECCOMP_RET_USER_NOTIF))
		}
	}
	return rules
}

// actFor does a call in the program's place, or refuses it. Letting it go on would let the program change the path after the check.
func (s *supervisor) actFor(n *notice, call writingCall) error {
	var path string
	switch {
	case n.call == unix.SYS_SETSID:
		s.detached.Store(int(n.thread), true)
		return nil
	case call.changes == attribute:
		return unix.EOPNOTSUPP
	case call.changes == other:
		return unix.EPERM
	case n.call == unix.SYS_FCHMOD:
		call.mode = 1
		fallthrough
	case call.changes == times && n.arguments[1] == 0:
		path, _ = os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", n.thread, n.number(0)))
	default:
		hasFlags := n.call == unix.SYS_UTIMENSAT || n.call == unix.SYS_FCHMODAT2
		path = n.path(call.paths[0], !hasFlags || n.number(3)&unix.AT_SYMLINK_NOFOLLOW == 0)
	}
	if !withinAny(path, s.writable()) {
		return unix.EPERM
	}
	file, err := openExactly(path)
	if err != nil {
		return err
	}
	defer unix.Close(file)
	var info unix.Stat_t
	if unix.Fstat(file, &info) != nil || int(info.Uid) != os.Geteuid() {
		return unix.EPERM
	}
	if call.changes == times {
		return unix.UtimesNanoAt(file, "", n.times(2), unix.AT_EMPTY_PATH)
	}
	return unix.Chmod(fmt.Sprint("/proc/self/fd/", file), uint32(n.arguments[call.mode]&0o1777))
}

// killAll ends and reaps what is left in a bare box. Processes that fork faster than that are ended with the process group.
func (s *supervisor) killAll() {
	for deadline := time.Now().Add(longestGoodbye / 2); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		s.signal(unix.SIGKILL)
		var err error
		for reaped := 1; reaped > 0; {
			reaped, err = unix.Wait4(-1, nil, unix.WALL|unix.WNOHANG, nil)
		}
		if errors.Is(err, unix.ECHILD) {
			s.removeBareFolder()
			return
		}
	}
	_ = unix.Kill(-os.Getpid(), unix.SIGKILL)
}
