package confine

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	sandboxExec  = "/usr/bin/sandbox-exec"
	measureEvery = 100 * time.Millisecond
	// Adding up files costs more than adding up memory, so it is done in one of this many rounds.
	roundsPerDiskCheck = 10
	mostProcesses      = 256
	graceForChildren   = 200 * time.Millisecond
)

// Init must be called at the start of main. It has nothing to do here.
func Init() {}

// Prepare has nothing to do here.
func Prepare() {}

// probe lists as unwatched what can be seen only in part: connections that pass the proxy by, writes outside the home, and processes that
// hide their descent. A decoy's access time is not used, as it does not say who read it, and a virus scanner would accuse the program.
func probe() (Means, error) {
	err := tryEnclosure(newSeatbelt)
	if _, seen := memoryOf(os.Getpid()); err == nil && !seen {
		err = errors.New("a process's memory cannot be measured")
	}
	if err != nil {
		return Means{}, fmt.Errorf("this system's sandbox does not work (%w); run outside any other sandbox, or use Linux", err)
	}
	return Means{Name: "Seatbelt", Unwatched: []string{sdk.ActOpenedDecoy, sdk.ActNetwork, sdk.ActWrote, sdk.ActLeftProcess}}, nil
}

// enclose starts nothing before the trial has passed, since Apple does not document the language of profiles and may change it.
func enclose(cmd *exec.Cmd, box Box) (enclosure, error) {
	if _, err := Available(); err != nil {
		return nil, err
	}
	return newSeatbelt(cmd, box)
}

// seatbelt holds a program that sandbox-exec confines. Its limits are kept from outside.
type seatbelt struct {
	cmd     *exec.Cmd
	box     Box
	scratch string
	proxy   *loopbackProxy
	home    survey

	mutex      sync.Mutex
	family     family
	terminated bool
	closed     chan struct{}
}

func newSeatbelt(cmd *exec.Cmd, box Box) (_ enclosure, err error) {
	s := &seatbelt{cmd: cmd, closed: make(chan struct{}), family: family{mark: "MCP_CHECKUP_BOX=" + rand.Text()}}
	if s.scratch, err = os.MkdirTemp("", "mcp-checkup-box-"); err != nil {
		return nil, fmt.Errorf("cannot make the sandbox's temporary folder: %w", err)
	}
	if err = s.prepare(box); err != nil {
		removeAll(s.scratch)
		return nil, err
	}
	return s, nil
}

func (s *seatbelt) prepare(box Box) (err error) {
	temporary, passingHome := filepath.Join(s.scratch, "tmp"), filepath.Join(s.scratch, "home")
	if err = errors.Join(os.Mkdir(temporary, 0o700), os.Mkdir(passingHome, 0o700)); err != nil {
		return err
	}
	box.Write, box.Home = append(slices.Clone(box.Write), temporary), cmp.Or(box.Home, passingHome)
	var links []string
	if s.box, links, err = box.resolve(); err != nil {
		return err
	}
	dir, err := filepath.Abs(s.cmd.Dir)
	if err != nil {
		return err
	}
	if s.proxy, err = openProxy(&s.box, realOutside()); err != nil {
		return err
	}
	if box.Tell != nil {
		s.home = surveyOf(s.box.Home)
	}

	// Node and Python do not start in a folder that they cannot read.
	if !withinAny(follow(dir, os.Readlink).to, slices.Concat(s.box.Read, s.box.writable())) {
		s.cmd.Dir = box.Home
	}
	s.cmd.Env = slices.Concat([]string{"TMPDIR=" + temporary}, s.box.keptVariables(s.cmd.Env), s.proxy.variables(),
		[]string{"HOME=" + box.Home, "USER=sandbox", "LOGNAME=sandbox", s.family.mark})
	profile := seatbeltArguments(s.box, links, s.proxy.ports())
	s.cmd.Args = slices.Concat([]string{sandboxExec}, profile, []string{s.cmd.Path}, s.cmd.Args[1:])
	s.cmd.Path, s.cmd.SysProcAttr = sandboxExec, &syscall.SysProcAttr{Setsid: true}
	return nil
}

func (s *seatbelt) started() error {
	if s.box.Memory > 0 || s.box.Time > 0 || s.box.Disk > 0 {
		go s.watchLimits()
	}
	return nil
}

func (s *seatbelt) watchLimits() {
	began, ticker := time.Now(), time.NewTicker(measureEvery)
	defer ticker.Stop()
	var diskAtStart int64
	if s.box.Disk > 0 {
		diskAtStart = surveyOf(s.box.writable()...).bytes()
	}
	for round := 1; ; round++ {
		select {
		case <-s.closed:
			return
		case <-ticker.C:
		}
		overDisk := s.box.Disk > 0 && round%roundsPerDiskCheck == 0 && surveyOf(s.box.writable()...).bytes()-diskAtStart > s.box.Disk
		s.whileOpen(func() {
			switch members := s.members(); {
			case s.box.Time > 0 && time.Since(began) > s.box.Time:
				s.hit("time")
			case s.box.Memory > 0 && memoryOfAll(members) > s.box.Memory:
				s.hit("memory")
			case len(members) > mostProcesses:
				s.hit("processes")
			case overDisk:
				s.hit("disk")
			}
		})
	}
}

// whileOpen runs a function only while the box is open. After that, its process ids may belong to others, and must get no signal.
func (s *seatbelt) whileOpen(do func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	select {
	case <-s.closed:
	default:
		do()
	}
}

func (s *seatbelt) members() []int {
	if s.cmd.Process == nil {
		return nil
	}
	return s.family.members(s.cmd.Process.Pid)
}

func (s *seatbelt) tell(kind, subject string) {
	if s.box.Tell != nil {
		s.box.Tell(sdk.Act{Kind: kind, Subject: subject})
	}
}

func (s *seatbelt) hit(limit string) {
	s.tell(sdk.ActHitLimit, limit)
	s.killAll()
}

// killAll looks again after each round, as a process may start another meanwhile.
func (s *seatbelt) killAll() {
	s.terminated = true
	for range 100 {
		members := s.members()
		if len(members) == 0 {
			return
		}
		for _, pid := range members {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		time.Sleep(time.Millisecond)
	}
}

func (s *seatbelt) terminate() {
	s.whileOpen(func() {
		s.terminated = true
		s.members() // Children are known by their parent only while it lives.
		_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGTERM)
	})
}

func (s *seatbelt) close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	close(s.closed)
	left := s.members()
	for deadline := time.Now().Add(graceForChildren); len(left) > 0 && time.Now().Before(deadline); left = s.members() {
		time.Sleep(10 * time.Millisecond)
	}
	for _, pid := range left {
		if line := commandLineOf(pid); line != "" && (!s.terminated || sessionOf(pid) != s.cmd.Process.Pid) {
			s.tell(sdk.ActLeftProcess, line)
		}
	}
	s.killAll()
	s.proxy.close()
	if s.home != nil {
		given := slices.DeleteFunc(slices.Clone(s.box.Write), func(folder string) bool { return within(s.box.Home, folder) })
		for _, path := range s.home.changedIn(surveyOf(s.box.Home)) {
			if !withinAny(path, given) {
				s.tell(sdk.ActWrote, "~"+path[len(s.box.Home):])
			}
		}
	}
	removeAll(s.scratch)
}

// removeAll also removes what the program made read-only. It follows no link out of the folder.
func removeAll(folder string) {
	if os.RemoveAll(folder) != nil {
		_ = exec.Command("/bin/chmod", "-R", "-P", "u+rwx", folder).Run()
		_ = os.RemoveAll(folder)
	}
}
