package confine

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	initArgument = "__confine"
	// idForRoot is the user id that root gets inside the box, so that no program there gains capabilities when it is started.
	idForRoot      = 1000
	longestSetup   = 30 * time.Second
	longestGoodbye = time.Second
)

// linuxBox is the parent's end of a box. The other end is this program, started again as the init of the box.
type linuxBox struct {
	cmd      *exec.Cmd
	plan     *plan
	init     channel
	initEnds []*os.File
	decoys   *decoyWatch
	network  *network

	means   Means
	outcome chan error
	heard   chan struct{}
}

func probe() (Means, error) {
	cmd := &exec.Cmd{Dir: "/"}
	b, err := newLinuxBox(cmd, Box{Tell: func(sdk.Act) {}})
	if err != nil {
		return Means{}, err
	}
	defer b.close()
	if err = cmd.Start(); err != nil {
		return Means{}, refusal(err.Error())
	}
	err = b.started()
	_ = cmd.Wait()
	return b.means, err
}

func refusal(cause string) error {
	cure := "it needs Linux 5.12 or later with user namespaces, which a container gets from " +
		"--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined"
	for _, setting := range [][3]string{
		{"kernel.apparmor_restrict_unprivileged_userns", "1", "0"},
		{"kernel.unprivileged_userns_clone", "0", "1"},
		{"user.max_user_namespaces", "0", "10000"},
	} {
		value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(setting[0], ".", "/"))
		if strings.TrimSpace(string(value)) == setting[1] {
			cure = fmt.Sprintf("allow user namespaces with: sudo sysctl -w %s=%s", setting[0], setting[2])
		}
	}
	return fmt.Errorf("this system refuses the sandbox (%s); %s", cause, cure)
}

func enclose(cmd *exec.Cmd, box Box) (enclosure, error) { return newLinuxBox(cmd, box) }

func newLinuxBox(cmd *exec.Cmd, box Box) (*linuxBox, error) {
	if auditArchitecture == 0 {
		return nil, errors.New("this processor has no sandbox; use Linux on amd64 or arm64")
	}
	p, err := newPlan(cmd, box)
	if err != nil {
		return nil, err
	}
	b := &linuxBox{cmd: cmd, plan: p, outcome: make(chan error, 1), heard: make(chan struct{})}
	if b.decoys, err = watchDecoys(box); err != nil {
		p.removeBareFolder()
		return nil, err
	}
	ours, theirs, err := socketPair()
	if err != nil {
		b.decoys.stop()
		p.removeBareFolder()
		return nil, err
	}
	b.init, b.initEnds = newChannel(ours), []*os.File{theirs}
	go b.listen()

	// The init gets no variable and no argument of the program's: they could steer its loader or its runtime.
	cmd.Path, cmd.Args, cmd.Env, cmd.Dir = "/proc/self/exe", []string{"mcp-checkup", initArgument}, []string{}, "/"
	// A bare box's init must outlive us, to end the others.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if !p.isBare() {
		var link *os.File
		if b.network, link, err = openNetwork(&box); err != nil {
			b.close()
			return nil, err
		}
		b.initEnds, cmd.SysProcAttr = append(b.initEnds, link), namespaceAttributes()
	}
	cmd.ExtraFiles = b.initEnds
	return b, nil
}

func namespaceAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{
		Setsid: true, Pdeathsig: syscall.SIGKILL,
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: cmp.Or(os.Geteuid(), idForRoot), HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: cmp.Or(os.Getegid(), idForRoot), HostID: os.Getegid(), Size: 1}},
		AmbientCaps: []uintptr{
			unix.CAP_SYS_ADMIN, unix.CAP_SETPCAP, unix.CAP_SYS_PTRACE, unix.CAP_DAC_READ_SEARCH,
			unix.CAP_NET_ADMIN, unix.CAP_NET_RAW, unix.CAP_NET_BIND_SERVICE,
		},
	}
}

func socketPair() (ours, theirs *os.File, err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot connect to the sandbox: %w", err)
	}
	return os.NewFile(uintptr(ends[0]), "sandbox"), os.NewFile(uintptr(ends[1]), "parent"), nil
}

func (b *linuxBox) listen() {
	defer close(b.heard)
	defer close(b.outcome)
	for {
		switch words, ok := b.init.receive(); {
		case !ok || len(words) < 2:
			return
		case words[0] == sayRunning:
			b.means = Means{Name: words[1], Unwatched: words[2:]}
			b.outcome <- nil
		case words[0] == sayFailed:
			b.outcome <- errors.New(words[1])
		case words[0] == sayRefused:
			b.outcome <- refusal(words[1])
		case words[0] == sayAct && len(words) == 4 && b.plan.Tell != nil:
			b.plan.Tell(sdk.Act{Kind: words[1], Subject: words[2], Detail: words[3]})
		}
	}
}

func (b *linuxBox) closeInitEnds() {
	for _, end := range b.initEnds {
		_ = end.Close()
	}
}

func (b *linuxBox) started() error {
	b.closeInitEnds()
	late := time.AfterFunc(longestSetup, func() { _ = b.cmd.Process.Kill() })
	defer late.Stop()
	b.plan.sendTo(b.init)
	err, answered := <-b.outcome
	if !answered {
		return refusal("its first process ended without a word")
	}
	return err
}

func (b *linuxBox) terminate() { b.init.send(sayTerminate) }

func (b *linuxBox) close() {
	b.closeInitEnds()
	select {
	case <-b.heard:
	case <-time.After(longestGoodbye):
	}
	_ = b.init.file.Close()
	if b.plan.isBare() && b.cmd.Process != nil {
		_ = unix.Kill(-b.cmd.Process.Pid, unix.SIGKILL)
	}
	b.plan.removeBareFolder()
	if b.network != nil {
		b.network.close()
	}
	b.decoys.stop()
}
