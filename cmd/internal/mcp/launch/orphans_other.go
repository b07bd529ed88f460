//go:build unix && !linux

package launch

import "syscall"

func dieWithParent(*syscall.SysProcAttr) {}

// AdoptOrphans does nothing here: these systems cannot follow a process that leaves its group.
func AdoptOrphans() (killOrphans func()) { return func() {} }
