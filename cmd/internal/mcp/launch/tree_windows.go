package launch

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// tree is a job object.
type tree struct {
	job     windows.Handle
	process *os.Process
}

func newCmd(path string, args []string) (*exec.Cmd, error) {
	cmd := exec.Command(path, args...)
	attributes := &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".cmd" || extension == ".bat" {
		line, err := batchCommandLine(path, args)
		if err != nil {
			return nil, err
		}
		cmd = exec.Command(commandInterpreter())
		attributes.CmdLine = "cmd.exe " + line
	} else if last := len(args) - 1; path == commandInterpreter() && last > 0 && slices.Equal(args[:last], shellFlags) {
		// Go would escape the line's quotes with backslashes, which cmd.exe does not read.
		attributes.CmdLine = "cmd.exe " + strings.Join(shellFlags, " ") + ` "` + args[last] + `"`
	}
	cmd.SysProcAttr = attributes
	return cmd, nil
}

func commandInterpreter() string {
	folder, _ := windows.GetSystemDirectory()
	return filepath.Join(folder, "cmd.exe")
}

func newTree(process *os.Process) tree {
	job := newJob()
	_ = process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return tree{job, process}
}

// newJob returns a job whose processes die when its handle closes, which it does when this process ends.
func newJob() windows.Handle {
	job, _ := windows.CreateJobObject(nil, nil)
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return job
}

func (t tree) terminate() { _ = windows.TerminateJobObject(t.job, 1) }

func (t tree) kill() {
	_ = t.process.Kill()
	_ = windows.CloseHandle(t.job)
}

func (tree) leaderEnded() {}

func start(cmd *exec.Cmd) error { return cmd.Start() }

// Init does nothing here: the system ends a job whose owner was killed, and no process can leave it.
func Init() {}

// AdoptOrphans puts this process in a job, for what a server starts before it has joined its own.
// Those end when this process does.
func AdoptOrphans() (killOrphans func()) {
	_ = windows.AssignProcessToJobObject(newJob(), windows.CurrentProcess())
	return func() {}
}

// shellFlags have cmd.exe skip its AutoRun, and run all that stands between the outer quotes.
var shellFlags = []string{"/d", "/s", "/c"}

// ShellCommand returns the program and arguments that run a line in the system's shell.
func ShellCommand(line string) (string, []string) {
	return commandInterpreter(), append(slices.Clone(shellFlags), line)
}
