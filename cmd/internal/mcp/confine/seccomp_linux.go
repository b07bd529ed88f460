package confine

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	forbid = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	// absent makes a program fall back on what it does with an older kernel.
	absent      = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
	unsupported = unix.SECCOMP_RET_ERRNO | uint32(unix.EOPNOTSUPP)
	noFamily    = unix.SECCOMP_RET_ERRNO | uint32(unix.EAFNOSUPPORT)

	newNamespace = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC |
		unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	firstX32Call = 0x40000000
)

// rule gives the answer to a call whose arguments pass all the tests. The first rule that fits decides.
type rule struct {
	call   uint32
	answer uint32
	tests  []test
	// andLater also matches all calls with a higher number.
	andLater bool
}

// test looks at the low half of an argument, which is all that the kernel reads of those that are tested here.
type test struct {
	argument int
	jump     uint16
	value    uint32
	negated  bool
}

func hasBits(argument int, bits uint32) test { return test{argument, unix.BPF_JSET, bits, false} }
func is(argument int, value uint32) test     { return test{argument, unix.BPF_JEQ, value, false} }
func isNot(argument int, value uint32) test  { return test{argument, unix.BPF_JEQ, value, true} }

func when(call, answer uint32, tests ...test) rule {
	return rule{call: call, answer: answer, tests: tests}
}

func always(answer uint32, calls ...uint32) (rules []rule) {
	for _, call := range calls {
		rules = append(rules, when(call, answer))
	}
	return rules
}

// rules close the ways around namespaces and Landlock, and the parts of the kernel that no server needs.
func (p *plan) rules() []rule {
	rules := slices.Concat(
		always(forbid, unix.SYS_SETNS, unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_PIVOT_ROOT, unix.SYS_OPEN_TREE, unix.SYS_MOVE_MOUNT,
			unix.SYS_FSOPEN, unix.SYS_FSPICK, unix.SYS_MOUNT_SETATTR, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_PTRACE, unix.SYS_PIDFD_GETFD,
			unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD,
			unix.SYS_SYSLOG, unix.SYS_FANOTIFY_INIT, unix.SYS_QUOTACTL, unix.SYS_KEXEC_LOAD, unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE),
		// The arguments of clone3 and openat2 lie in memory, where a filter cannot look.
		always(absent, unix.SYS_CLONE3, unix.SYS_OPENAT2, unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY,
			unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER),
		[]rule{
			when(unix.SYS_CLONE, forbid, hasBits(0, newNamespace)),
			when(unix.SYS_UNSHARE, forbid, hasBits(0, newNamespace|unix.CLONE_NEWTIME)),
			// An init with no files left to open could measure nothing.
			when(unix.SYS_PRLIMIT64, forbid, isNot(0, 0)),
			when(unix.SYS_SECCOMP, forbid, hasBits(1, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)),
			when(unix.SYS_IOCTL, forbid, is(1, unix.TIOCSTI)),
			when(unix.SYS_IOCTL, forbid, is(1, unix.TIOCLINUX)),
			when(unix.SYS_SOCKET, noFamily,
				isNot(0, unix.AF_UNIX), isNot(0, unix.AF_INET), isNot(0, unix.AF_INET6), isNot(0, unix.AF_NETLINK)),
			when(unix.SYS_SOCKET, noFamily, is(0, unix.AF_NETLINK), isNot(2, unix.NETLINK_ROUTE)),
			when(unix.SYS_SOCKETPAIR, noFamily, isNot(0, unix.AF_UNIX)),
		})
	// These hold memory that belongs to no process, and take disk space faster than it can be watched.
	if p.Memory > 0 {
		rules = append(rules, always(absent, unix.SYS_MEMFD_CREATE, unix.SYS_MEMFD_SECRET, unix.SYS_SHMGET, unix.SYS_MSGGET)...)
	}
	if p.Disk > 0 {
		rules = append(rules, when(unix.SYS_FALLOCATE, unsupported))
	}
	for _, w := range writingCalls() {
		// A program that is left in a folder must not run as its owner, who may be root.
		if w.mode != 0 {
			rules = append(rules, when(w.call, forbid, append(w.tests(), hasBits(w.mode, unix.S_ISUID|unix.S_ISGID))...))
		}
	}
	rules = append(rules, when(unix.SYS_FCHMOD, forbid, hasBits(1, unix.S_ISUID|unix.S_ISGID)))
	if p.isBare() {
		return append(rules, bareRules()...)
	}
	return rules
}

func compile(rules []rule) []unix.SockFilter {
	const callAt, architectureAt, argumentsAt = 0, 4, 16
	load := func(at int) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(at)}
	}
	answer := func(value uint32) unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET, K: value} }
	program := []unix.SockFilter{
		load(architectureAt), {Code: unix.BPF_JMP | unix.BPF_JEQ, K: auditArchitecture, Jt: 1}, answer(unix.SECCOMP_RET_KILL_PROCESS),
		load(callAt), {Code: unix.BPF_JMP | unix.BPF_JGE, K: firstX32Call, Jf: 1}, answer(absent),
	}
	for _, r := range rules {
		left := uint8(2*len(r.tests) + 1)
		fits := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: r.call, Jf: left}
		if r.andLater {
			fits.Code = unix.BPF_JMP | unix.BPF_JGE
		}
		program = append(program, fits)
		for _, t := range r.tests {
			left -= 2
			jump := unix.SockFilter{Code: unix.BPF_JMP | t.jump, K: t.value, Jf: left}
			if t.negated {
				jump.Jt, jump.Jf = left, 0
			}
			program = append(program, load(argumentsAt+8*t.argument), jump)
		}
		if program = append(program, answer(r.answer)); len(r.tests) > 0 {
			program = append(program, load(callAt))
		}
	}
	return append(program, answer(unix.SECCOMP_RET_ALLOW))
}

// filter puts the rules on this thread and on what it starts. If the flags ask for a listener, it returns the listener's descriptor.
func filter(rules []rule, flags uintptr) (int, error) {
	program := compile(rules)
	header := unix.SockFprog{Len: uint16(len(program)), Filter: &program[0]}
	listener, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return -1, errno
	}
	return int(listener), nil
}
