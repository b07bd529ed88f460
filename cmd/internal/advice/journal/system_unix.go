//go:build unix

package journal

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// isWritable heeds the mode for root too, since it tells what the user wants.
func isWritable(path string, info fs.FileInfo) bool {
	return info.Mode()&0o222 != 0 && unix.Access(path, unix.W_OK) == nil
}

func countNames(_ string, info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Nlink) }

func copyAccess(file *os.File, model string, info fs.FileInfo) error {
	own, err := file.Stat()
	if err != nil {
		return err
	}
	if has, wants := own.Sys().(*syscall.Stat_t), info.Sys().(*syscall.Stat_t); has.Uid != wants.Uid || has.Gid != wants.Gid {
		if err = file.Chown(int(wants.Uid), int(wants.Gid)); err != nil {
			return err
		}
	}
	copyAttributes(file.Name(), model)
	if own.Mode() == info.Mode() {
		return nil
	}
	return file.Chmod(info.Mode())
}

// watchers lists the commands to try, in turn, for the recovery process.
// The shell has its own session and our name is not on its command line, so it survives a kill by group or by name.
func watchers() []*exec.Cmd {
	viaShell := exec.Command("/bin/sh", "-c", `read -r line; exec "$PROGRAM" `+recoverArgument)
	all := []*exec.Cmd{viaShell, exec.Command(program, recoverArgument)}
	for _, watcher := range all {
		watcher.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	}
	return all
}
