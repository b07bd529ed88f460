package confine

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	parentDescriptor  = 3
	networkDescriptor = 4
	// A shell gives this status, plus the signal's number, to a program that a signal ended. An init cannot end by a signal of its own.
	statusOfSignal = 128
)

// supervisor is the init of a box. In namespaces, the kernel kills all the other processes when it ends.
type supervisor struct {
	plan
	parent channel
	acts   *teller
	means  Means

	began       time.Time
	freeAtStart int64

	server     int
	terminated atomic.Bool
	detached   sync.Map // the processes of a bare box that asked for a session
	ending     sync.Mutex
}

// Init must be called at the start of main. In a process that was started to be a sandbox, it does not return.
func Init() {
	if len(os.Args) != 2 || os.Args[1] != initArgument {
		return
	}
	// This keeps the work of start off the first thread, which cannot end.
	runtime.LockOSThread()
	s := &supervisor{parent: newChannel(os.NewFile(parentDescriptor, "parent"))}
	s.acts = newTeller(func(act sdk.Act) { s.parent.send(sayAct, act.Kind, act.Subject, act.Detail) })
	// Only a process that leads namespaces or a session of its own may mount and kill as an init does.
	if session, _ := unix.Getsid(0); session != os.Getpid() || !s.receiveFrom(s.parent) || !s.isBare() && os.Getpid() != 1 {
		os.Exit(1)
	}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT)
	if err := s.start(); err != nil {
		word := sayFailed
		if errors.As(err, &refusedError{}) {
			word = sayRefused
		}
		s.parent.send(word, err.Error())
		os.Exit(1)
	}
	s.parent.send(append([]string{sayRunning, s.means.Name}, s.means.Unwatched...)...)
	if s.program == "" {
		os.Exit(0)
	}
	// The other ends must see it when the server closes these.
	_, _ = os.Stdin.Close(), os.Stdout.Close()
	go s.obey()
	go func() {
		for received := range signals {
			if number, ok := received.(syscall.Signal); ok {
				s.signal(number)
			}
		}
	}()
	s.watchLimits()
	s.end(s.awaitServer())
}

func (s *supervisor) tell(kind, subject string) {
	if s.watched {
		s.acts.tell(sdk.Act{Kind: kind, Subject: subject})
	}
}

func (s *supervisor) start() error {
	// What our own parent left open to us must not reach the program.
	if err := unix.CloseRange(parentDescriptor, ^uint(0)>>32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return refused("close_range", err)
	}
	s.setLimits()
	if err := s.furnishNamespaces(); err != nil {
		return err
	}
	if err := errors.Join(unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)); err != nil {
		return refused("prctl", err)
	}
	result := make(chan error)
	go func() {
		// The thread is never unlocked, so it ends here, and nothing else runs under its restrictions.
		runtime.LockOSThread()
		err := s.restrictThread()
		if err == nil && s.program != "" {
			err = s.startServer()
		}
		result <- err
	}()
	return <-result
}

func (s *supervisor) furnishNamespaces() error {
	if s.isBare() {
		return nil
	}
	ignoreSentFaults()
	if err := s.enterRoot(); err != nil {
		return err
	}
	return refused("network", prepareNetwork(os.NewFile(networkDescriptor, "network"), s.Hosts))
}

// ignoreSentFaults removes the Go runtime's signal handlers.
// Where Landlock lets signals pass, the program could otherwise end the init with one.
// The kernel drops a signal for which an init has no handler.
func ignoreSentFaults() {
	var usual [4]uint64
	for _, number := range []syscall.Signal{
		unix.SIGILL, unix.SIGTRAP, unix.SIGABRT, unix.SIGBUS, unix.SIGFPE, unix.SIGSEGV, unix.SIGSTKFLT, unix.SIGSYS,
	} {
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(number),
			uintptr(unsafe.Pointer(&usual)), 0, unsafe.Sizeof(usual[0]), 0, 0)
	}
}

func (s *supervisor) restrictThread() error {
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	canWatch := string(scope) != "3\n" && (string(scope) != "2\n" || !s.isBare())
	if err := dropCapabilities(); err != nil {
		return refused("dropping capabilities", err)
	}
	version, rights := landlockVersion(), map[string]uint64{"/": mayRead, "/dev": mayChange}
	switch {
	case s.isBare():
		s.means, rights = Means{fmt.Sprintf("Landlock %d, seccomp, no namespaces", version), []string{sdk.ActNetwork}}, s.bareRights()
	case version >= landlockWithMoves:
		s.means.Name = fmt.Sprintf("namespaces, seccomp, Landlock %d", version)
	default:
		s.means.Name, rights = "namespaces, seccomp, no Landlock", nil
	}
	if rights != nil {
		for _, path := range append(s.scratch(), s.writable()...) {
			rights[path] = mayWrite
		}
		if err := landlock(version, rights); err != nil {
			return refused("Landlock", err)
		}
	}
	if s.watched || s.isBare() {
		if canWatch && s.filterAndWatch(s.rules()) == nil {
			return nil
		}
		s.means.Unwatched = append(s.means.Unwatched, sdk.ActWrote)
	}
	_, err := filter(s.rules(), 0)
	return refused("seccomp", err)
}

// dropCapabilities empties this thread's sets. With no new privileges, no program can fill them again.
func dropCapabilities() error {
	var none [2]unix.CapUserData
	return errors.Join(
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]))
}

func (s *supervisor) startServer() (err error) {
	if !store.Exists(s.dir) {
		s.dir = s.home()
	}
	s.server, err = syscall.ForkExec(s.program, s.args, &syscall.ProcAttr{
		Dir: s.dir, Env: s.env, Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setsid: !s.isBare()},
	})
	if err != nil {
		return fmt.Errorf("%s cannot be run in the sandbox (%w); let the sandbox read the folders of the program and its interpreter",
			s.program, err)
	}
	return nil
}

// obey follows the parent's messages, and ends the box when the parent is gone for whatever reason.
func (s *supervisor) obey() {
	for {
		if _, ok := s.parent.receive(); !ok {
			s.exit(1)
		}
		s.tellDetached()
		s.signal(unix.SIGTERM)
	}
}

// awaitServer reaps orphans until the server has ended, and returns its status.
func (s *supervisor) awaitServer() int {
	for {
		var status unix.WaitStatus
		switch pid, err := unix.Wait4(-1, &status, unix.WALL, nil); {
		case err != nil && !errors.Is(err, unix.EINTR):
			return 1
		case pid != s.server:
		case status.Signaled():
			return statusOfSignal + int(status.Signal())
		default:
			return status.ExitStatus()
		}
	}
}

func (s *supervisor) end(status int) {
	s.ending.Lock()
	s.checkLimitsAtEnd()
	s.tellLeft()
	s.exit(status)
}

func (s *supervisor) exit(status int) {
	if s.isBare() {
		s.killAll()
	}
	os.Exit(status)
}

// signal reaches the server's group, which in a bare box holds every process.
func (s *supervisor) signal(number syscall.Signal) {
	if !s.isBare() {
		_ = unix.Kill(-s.server, number)
		return
	}
	for _, p := range processes() {
		_ = unix.Kill(p.pid, number)
	}
}
