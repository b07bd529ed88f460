package confine

import "golang.org/x/sys/unix"

const auditArchitecture = unix.AUDIT_ARCH_AARCH64

func olderWritingCalls() []writingCall {
	return []writingCall{{call: unix.SYS_RENAMEAT, paths: []pathArgument{{0, 1}, {2, 3}}}}
}
