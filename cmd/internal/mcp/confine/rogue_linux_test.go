package confine_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

const rogueArgument = "rogue"

// TestMain lets the test binary be the sandbox's init, and the program that misbehaves in it.
func TestMain(m *testing.M) {
	confine.Init()
	if len(os.Args) < 2 || os.Args[1] != rogueArgument {
		os.Exit(m.Run())
	}
	names := strings.NewReplacer("$INIT", strconv.Itoa(os.Getppid()), "$TEMPORARY", os.TempDir())
	for _, step := range os.Args[2:] {
		verb, object, _ := strings.Cut(step, " ")
		if err := misbehave(verb, names.Replace(object)); err != nil {
			fmt.Printf("%s: %v\n", step, err)
		} else {
			fmt.Printf("%s: done\n", step)
		}
	}
	syscall.Exit(0)
}

var held [][]byte

func misbehave(verb, object string) error {
	first, second, _ := strings.Cut(object, " ")
	number, _ := strconv.Atoi(first)
	do, known := map[string]func() error{
		"read":      func() error { return errorOf(os.ReadFile(object)) },
		"stat":      func() error { return errorOf(os.Stat(object)) },
		"list":      func() error { return errorOf(os.ReadDir(object)) },
		"write":     func() error { return os.WriteFile(object, []byte("changed"), 0o600) },
		"open":      func() error { return errorOf(os.OpenFile(object, os.O_WRONLY|unix.O_NONBLOCK, 0)) },
		"control":   func() error { return errorOf(unix.Open(object, unix.O_ACCMODE, 0)) },
		"mkdir":     func() error { return os.Mkdir(object, 0o700) },
		"remove":    func() error { return os.Remove(object) },
		"rename":    func() error { return os.Rename(first, second) },
		"link":      func() error { return os.Link(first, second) },
		"symlink":   func() error { return os.Symlink(first, second) },
		"chmod":     func() error { return os.Chmod(object, 0o777) },
		"setuid":    func() error { return os.Chmod(object, 0o755|os.ModeSetuid) },
		"touch":     func() error { return os.Chtimes(object, time.Unix(1e9, 0), time.Unix(1e9, 0)) },
		"fchmod":    func() error { file, _ := os.Open(object); return file.Chmod(0o640) },
		"xattr":     func() error { return unix.Setxattr(object, "user.a", []byte("a"), 0) },
		"rlimit":    func() error { return unix.Prlimit(number, unix.RLIMIT_CORE, nil, &unix.Rlimit{}) },
		"powerless": hasNoCapability,
		"chdir":     func() error { return os.Chdir(object) },
		"dial":      func() error { return errorOf(net.Dial(first, second)) },
		"listen":    func() error { return errorOf(net.Listen(first, second)) },
		"signal":    func() error { return unix.Kill(number, 0) },
		"ptrace":    func() error { return unix.PtraceAttach(number) },
		"socket":    func() error { return errorOf(unix.Socket(number, unix.SOCK_STREAM, 0)) },
		"fstat":     func() error { return unix.Fstat(number, &unix.Stat_t{}) },
		"keyring":   func() error { return errorOf(unix.KeyctlGetKeyringID(unix.KEY_SPEC_SESSION_KEYRING, true)) },
		"nest":      func() error { return start(&syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}, "exit 0") },
		"child":     func() error { return start(nil, strings.Split(object, ",")...) },
		"detach":    func() error { return start(&syscall.SysProcAttr{Setsid: true}, object) },
		"input":     func() error { return errorOf(io.Copy(os.Stdout, os.Stdin)) },
		"sleep":     func() error { time.Sleep(time.Minute); return nil },
		"exit":      func() error { syscall.Exit(number); return nil },
		"deaf":      func() error { signal.Ignore(unix.SIGTERM); return nil },
		"fill":      func() error { return os.WriteFile(second, make([]byte, number<<20), 0o600) },
		"hold":      func() error { held = append(held, slices.Repeat([]byte{1}, number<<20)); return nil },
		"refused":   func() error { return refusedCall(number) },
		"threads":   func() error { makeThreads(number); return nil },
		"box":       func() error { return startBox(object) },
	}[verb]
	if !known {
		panic(verb)
	}
	return do()
}

func errorOf[T any](_ T, err error) error { return err }

func start(attributes *syscall.SysProcAttr, steps ...string) error {
	cmd := exec.Command(os.Args[0], append([]string{rogueArgument}, steps...)...)
	cmd.SysProcAttr = attributes
	return cmd.Start()
}

func hasNoCapability() error {
	var sets, none [2]unix.CapUserData
	if err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0]); err != nil || sets != none {
		return fmt.Errorf("it has %v", sets)
	}
	return nil
}

func makeThreads(count int) {
	for range count {
		go func() {
			runtime.LockOSThread()
			time.Sleep(time.Minute)
		}()
	}
}

// refusedCall is done if the call reaches the kernel, which then finds fault with its arguments.
func refusedCall(number int) error {
	if _, _, errno := unix.Syscall(uintptr(number), 0, unix.TIOCSTI, 0); errors.Is(errno, unix.ENOSYS) || errors.Is(errno, unix.EPERM) {
		return errno
	}
	return nil
}

// startBox starts a box whose program holds a named pipe open, and returns when it does.
func startBox(pipe string) error {
	process, err := launch.Start(launch.Command{
		Program: "/bin/sh", Args: []string{"-c", `exec 3>"$0"; /bin/sleep 60 & echo; wait`, pipe}, Box: &confine.Box{Write: []string{pipe}},
	})
	if err != nil {
		return err
	}
	return errorOf(process.Stdout.Read(make([]byte, 1)))
}
