package confine

import "golang.org/x/sys/unix"

const auditArchitecture = unix.AUDIT_ARCH_X86_64

// olderWritingCalls are the system calls that newer architectures do not have.
func olderWritingCalls() []writingCall {
	first, second := []pathArgument{{noFolder, 0}}, []pathArgument{{noFolder, 1}}
	return []writingCall{
		{call: unix.SYS_OPEN, paths: first, follows: true, flags: 1, mode: 2},
		{call: unix.SYS_CREAT, paths: first, follows: true, mode: 1},
		{call: unix.SYS_MKDIR, paths: first, onlyNew: true},
		{call: unix.SYS_MKNOD, paths: first, onlyNew: true, mode: 1},
		{call: unix.SYS_LINK, paths: second},
		{call: unix.SYS_SYMLINK, paths: second},
		{call: unix.SYS_UNLINK, paths: first},
		{call: unix.SYS_RMDIR, paths: first},
		{call: unix.SYS_RENAME, paths: []pathArgument{{noFolder, 0}, {noFolder, 1}}},
		{call: unix.SYS_CHMOD, paths: first, follows: true, mode: 1, changes: mode},
		{call: unix.SYS_CHOWN, paths: first, follows: true, changes: other},
		{call: unix.SYS_LCHOWN, paths: first, changes: other},
		{call: unix.SYS_UTIME, paths: first, follows: true, changes: other},
		{call: unix.SYS_UTIMES, paths: first, follows: true, changes: other},
		{call: unix.SYS_FUTIMESAT, paths: []pathArgument{{0, 1}}, follows: true, changes: other},
		{call: unix.SYS_RENAMEAT, paths: []pathArgument{{0, 1}, {2, 3}}},
	}
}
