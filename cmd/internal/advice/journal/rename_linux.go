package journal

import "golang.org/x/sys/unix"

func exchangeNames(a, b string) error {
	return orUnsupported(unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE))
}

func renameExclusive(from, to string) error {
	return orUnsupported(unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE))
}
