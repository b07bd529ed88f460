package journal

import (
	"io/fs"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// isWritable passes over a folder's read-only attribute, which protects nothing.
func isWritable(_ string, info fs.FileInfo) bool { return info.IsDir() || info.Mode()&0o200 != 0 }

func countNames(path string, _ fs.FileInfo) int {
	var info windows.ByHandleFileInformation
	if file, err := os.Open(path); err == nil {
		_, _ = windows.GetFileInformationByHandle(windows.Handle(file.Fd()), &info), file.Close()
	}
	return int(info.NumberOfLinks)
}

// copyAccess copies the access list, where the file system has any.
func copyAccess(file *os.File, model string, _ fs.FileInfo) error {
	what := windows.SECURITY_INFORMATION(windows.DACL_SECURITY_INFORMATION)
	descriptor, _ := windows.GetNamedSecurityInfo(model, windows.SE_FILE_OBJECT, what)
	if descriptor == nil {
		return nil
	}
	list, _, _ := descriptor.DACL()
	if list == nil {
		return nil
	}
	if control, _, _ := descriptor.Control(); control&windows.SE_DACL_PROTECTED != 0 {
		what |= windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(file.Name(), windows.SE_FILE_OBJECT, what, nil, nil, list, nil)
}

// watchers lists the commands to try, in turn, for the recovery process. Not every job object lets a process leave it.
func watchers() (all []*exec.Cmd) {
	for _, flag := range []uint32{windows.CREATE_BREAKAWAY_FROM_JOB, 0} {
		watcher := exec.Command(program, recoverArgument)
		watcher.SysProcAttr = &syscall.SysProcAttr{CreationFlags: flag | windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
		all = append(all, watcher)
	}
	return all
}
