package journal

import "golang.org/x/sys/unix"

func exchangeNames(a, b string) error { return orUnsupported(unix.RenamexNp(a, b, unix.RENAME_SWAP)) }

func renameExclusive(from, to string) error {
	return orUnsupported(unix.RenamexNp(from, to, unix.RENAME_EXCL))
}
