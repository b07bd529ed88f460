//go:build linux || darwin

package journal

import (
	"errors"
	"strings"

	"golang.org/x/sys/unix"
)

// orUnsupported recognises the error of a file system that lacks a flag of rename, such as NFS.
func orUnsupported(err error) error {
	if errors.Is(err, unix.EINVAL) {
		return errors.ErrUnsupported
	}
	return err
}

// copyAttributes copies the extended attributes that this user may set. On Linux, they hold the access list.
func copyAttributes(path, model string) {
	buffer := make([]byte, 64<<10)
	size, _ := unix.Listxattr(model, buffer)
	for name := range strings.SplitSeq(string(buffer[:max(0, size)]), "\x00") {
		if size, err := unix.Getxattr(model, name, buffer); err == nil {
			_ = unix.Setxattr(path, name, buffer[:size], 0)
		}
	}
}
