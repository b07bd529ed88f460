package confine

import "golang.org/x/sys/unix"

// RefuseToThread makes this a system without user namespaces or without Landlock, for what the thread starts.
func RefuseToThread(namespaces, landlock bool) error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	var rules []rule
	if namespaces {
		rules = append(rules, when(unix.SYS_CLONE, forbid, hasBits(0, unix.CLONE_NEWUSER)))
	}
	if landlock {
		rules = append(rules, when(unix.SYS_LANDLOCK_CREATE_RULESET, absent))
	}
	_, err := filter(rules, 0)
	return err
}
