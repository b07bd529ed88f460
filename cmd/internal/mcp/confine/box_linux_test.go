package confine_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needSandbox(t *testing.T) confine.Means {
	t.Helper()
	t.Parallel()
	means, err := confine.Available()
	if err != nil {
		t.Skip(err)
	}
	return means
}

func isBare() bool {
	means, _ := confine.Available()
	return strings.Contains(means.Name, "no namespaces")
}

// folderWith makes files in a new folder. That lies outside /tmp if it can, since a box has a /tmp of its own.
func folderWith(t *testing.T, files ...string) string {
	t.Helper()
	folder, err := os.MkdirTemp("/var/tmp", "confine") //nolint:usetesting // See above.
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	for _, file := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, file)), 0o700))
		must(t, os.WriteFile(filepath.Join(folder, file), []byte("kept"), 0o700))
	}
	return folder
}

type boxed struct {
	*launch.Process
	lines *bufio.Reader
	acts  []string
}

func startIn(t *testing.T, box confine.Box, dir, program string, args ...string) *boxed {
	t.Helper()
	b := &boxed{}
	box.Tell = func(act sdk.Act) {
		if act.Kind != sdk.ActNetwork {
			b.acts = append(b.acts, act.Kind+" "+act.Subject)
		}
	}
	var err error
	b.Process, err = launch.Start(launch.Command{
		Program: program, Args: args, Dir: dir, Box: &box, Env: launch.Environment{"PATH": "/usr/bin:/bin", "GIVEN": "a\xff b"},
	})
	must(t, err)
	t.Cleanup(b.Stop)
	b.lines = bufio.NewReader(b.Stdout)
	return b
}

func startRogue(t *testing.T, box confine.Box, dir string, steps ...string) *boxed {
	t.Helper()
	self, err := os.Executable()
	must(t, err)
	return startIn(t, box, dir, self, append([]string{rogueArgument}, steps...)...)
}

func (b *boxed) output() string {
	text, _ := io.ReadAll(b.lines)
	<-b.Exited()
	b.Stop()
	return string(text)
}

func (b *boxed) expectActs(t *testing.T, want ...string) {
	t.Helper()
	if got := slices.Sorted(slices.Values(b.acts)); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("acts: %q\nwant: %q\nstderr: %s", got, want, b.Stderr())
	}
}

// try runs steps, of which those that start with "!" must fail and the others succeed.
func try(t *testing.T, box confine.Box, dir string, steps ...string) *boxed {
	t.Helper()
	var plain []string
	for _, step := range steps {
		plain = append(plain, strings.TrimPrefix(step, "!"))
	}
	b := startRogue(t, box, dir, plain...)
	lines := strings.Split(b.output(), "\n")
	if len(lines) != len(steps)+1 {
		t.Fatalf("it stopped early: %q\n%s", lines, b.Stderr())
	}
	for i, step := range steps {
		if strings.HasSuffix(lines[i], ": done") != (step == plain[i]) {
			t.Errorf("%s gave %s", step, lines[i])
		}
	}
	return b
}

func TestBoxOnlyTheNamedFilesAreReached(t *testing.T) {
	needSandbox(t)
	at := folderWith(t, "secret", "single", "read/file", "write/file", "real/file", "read/open/file")
	must(t, os.Symlink("real", at+"/linked"))
	must(t, os.Symlink("../secret", at+"/read/out"))
	box := confine.Box{
		Read:  []string{at + "/read", at + "/single", at + "/linked"},
		Write: []string{at + "/write", at + "/read/open"},
	}
	try(t, box, at,
		"read read/file", "read single", "read linked/file", "read real/file", "write write/new", "write read/open/new", "write /dev/null",
		"mkdir write/folder", "rename write/new write/folder/new", "fchmod write/file", "chmod write/folder", "touch write/file",
		"!fchmod read/file", "!touch read/file", "!touch secret", "!xattr read/file", "symlink ../secret write/out", "!chmod write/out",
		"!read secret", "!read read/out", "!read read/../secret", "!read /proc/self/root"+at+"/secret", "!read /proc/1/root"+at+"/secret",
		"!write read/file", "!write single", "!write new", "!remove read/file", "!chmod read/file",
		"!chmod secret", "!link read/file write/l",
		"!setuid write/file", "!read /etc/shadow", "!list /run", "!list /home", "!open /etc/passwd", "!open /dev/tty",
		"!control secret")
	if info, err := os.Stat(at + "/write/file"); err != nil || info.Mode() != 0o640 || info.ModTime().Unix() != 1e9 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestBoxAReadInsideAWriteStaysAsItIs(t *testing.T) {
	needSandbox(t)
	at := folderWith(t, ".git/hooks/file")
	box := confine.Box{Read: []string{at + "/.git/hooks"}, Write: []string{at}}
	if !isBare() {
		try(t, box, at, "read .git/hooks/file", "write .git/other", "!write .git/hooks/file",
			"!rename .git moved", "!rename .git/hooks .git/a")
		return
	}
	for _, box := range []confine.Box{box, {Hosts: []string{"allowed.test"}}} {
		if _, err := launch.Start(launch.Command{Program: "/bin/true", Box: &box}); !strings.Contains(fmt.Sprint(err), "needs namespaces") {
			t.Errorf("got %v", err)
		}
	}
}

func TestBoxTemporaryFilesAreNotKept(t *testing.T) {
	needSandbox(t)
	paths := strings.Fields(startIn(t, confine.Box{}, "", "sh", "-c", `mktemp; mktemp -p "$HOME"; mkdir -p ~/a/b; chmod 0 ~/a`).output())
	if len(paths) != 2 || errorOf(os.Stat(paths[0])) == nil || errorOf(os.Stat(filepath.Dir(paths[1]))) == nil {
		t.Errorf("got %q", paths)
	}
}

func TestBoxTheProgramHasNoPowers(t *testing.T) {
	needSandbox(t)
	leaked, err := unix.FcntlInt(os.Stderr.Fd(), unix.F_DUPFD, 700)
	must(t, err)
	defer unix.Close(leaked)
	steps := []string{
		"!nest", "!keyring", "!ptrace $INIT", "!rlimit $INIT", "!read /proc/$INIT/environ",
		"!open /proc/$INIT/mem", "!list /proc/$INIT/fd",
		"!open /proc/sys/kernel/domainname", fmt.Sprint("!signal ", os.Getpid()), fmt.Sprint("!rlimit ", os.Getpid()), "powerless",
		fmt.Sprint("!socket ", unix.AF_VSOCK), fmt.Sprint("!fstat ", leaked), fmt.Sprintf("!read /proc/%d/cmdline", os.Getpid()),
	}
	for _, call := range []int{unix.SYS_IO_URING_SETUP, unix.SYS_IOCTL, unix.SYS_BPF, unix.SYS_PIDFD_GETFD, unix.SYS_CLONE3} {
		steps = append(steps, fmt.Sprint("!refused ", call))
	}
	try(t, confine.Box{}, "", append(steps, fmt.Sprint("refused ", unix.SYS_GETPID))...)
	if isBare() {
		return
	}
	got := startIn(t, confine.Box{}, "", "sh", "-c",
		`grep -E 'CapPrm|CapEff|CapAmb|NoNew' /proc/self/status; ls /proc/self/fd; id -un`).output()
	const none = "\t0000000000000000\n"
	if want := "CapPrm:" + none + "CapEff:" + none + "CapAmb:" + none + "NoNewPrivs:\t1\n0\n1\n2\n3\nsandbox\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBoxTheProgramCannotEndItsWatcher(t *testing.T) {
	needSandbox(t)
	b := startIn(t, confine.Box{}, "", "sh", "-c", `for s in ABRT SEGV SYS TRAP KILL STOP; do kill -s $s $PPID; done; sleep 60 &`)
	b.output()
	b.expectActs(t, "left_process sleep 60")
}

func TestBoxOnlyTheGivenVariablesAreThere(t *testing.T) {
	needSandbox(t)
	home := folderWith(t)
	got := startIn(t, confine.Box{Home: home}, "", "env", "-u", "TMPDIR", "-u", "GIT_CONFIG_NOSYSTEM").output()
	if want := "GIVEN=a\xff b\nPATH=/usr/bin:/bin\nHOME=" + home + "\nUSER=sandbox\nLOGNAME=sandbox\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBoxOurSocketsCannotBeReached(t *testing.T) {
	needSandbox(t)
	at := folderWith(t, "read/file", "write/file")
	steps := []string{"listen unix write/own", "dial unix write/own"}
	if isBare() {
		steps = []string{"!listen tcp 127.0.0.1:0"}
	}
	for _, address := range [][2]string{{"tcp", "127.0.0.1:0"}, {"unix", at + "/read/s"}, {"unix", at + "/write/s"}, {"unix", "@" + at}} {
		listener, err := net.Listen(address[0], address[1])
		must(t, err)
		defer listener.Close()
		steps = append(steps, "!dial "+address[0]+" "+listener.Addr().String())
	}
	try(t, confine.Box{Read: []string{at + "/read"}, Write: []string{at + "/write"}}, at, steps...)
}

func TestBoxWritesAreTold(t *testing.T) {
	needSandbox(t)
	at := folderWith(t, "read/file", "write/file", "home/file")
	box := confine.Box{Read: []string{at + "/read"}, Write: []string{at + "/write"}, Home: at + "/home"}
	steps := []string{
		"write write/new", "write $TEMPORARY/own", "write /dev/null", "!mkdir read", "!mkdir read/__pycache__", "read read/file",
	}
	for i := range 600 {
		steps = append(steps, fmt.Sprint("!write home/.cache/", i))
	}
	b := try(t, box, at, append(steps, "write home/.bashrc", "!write absent/file", "!remove read/file", "!rename write/new moved",
		"symlink ../beyond write/link", "!write write/link", "chdir write", "!mkdir ../made", "!write /proc/self/cwd/../round")...)
	all := len(b.acts)
	b.acts = slices.DeleteFunc(b.acts, func(act string) bool { return strings.HasPrefix(act, "wrote ~/.cache/") })
	if cached := all - len(b.acts); cached != 20 {
		t.Errorf("%d writes to the cache were told", cached)
	}
	wrote := "wrote " + at
	b.expectActs(t, "wrote ~/.bashrc", wrote+"/absent/file", wrote+"/read/file", wrote+"/moved",
		wrote+"/beyond", wrote+"/made", wrote+"/round")
}

func TestBoxOpeningADecoyIsTold(t *testing.T) {
	needSandbox(t)
	home := folderWith(t, ".ssh/key", ".aws/credentials", ".npmrc")
	box := confine.Box{Home: home, Decoys: []string{home + "/.ssh/key", home + "/.aws/credentials", home + "/.npmrc"}}
	try(t, box, home, "stat .npmrc", "list .", "list .ssh").expectActs(t)
	try(t, box, home, "read .ssh/key", "read .ssh/key", "link .aws/credentials other", "read other").
		expectActs(t, "opened_decoy ~/.ssh/key", "opened_decoy ~/.aws/credentials", "wrote ~/other")
}

func TestBoxListingAFolderOfDecoysIsTold(t *testing.T) {
	needSandbox(t)
	home := folderWith(t, ".ssh/key")
	box := confine.Box{Home: home, Decoys: []string{home + "/.ssh/key", home + "/.ssh"}}
	try(t, box, home, "list .", "stat .ssh").expectActs(t)
	try(t, box, home, "list .ssh").expectActs(t, "opened_decoy ~/.ssh")
	try(t, box, home, "read .ssh/key").expectActs(t, "opened_decoy ~/.ssh/key")
	// This makes the sandbox add up the files.
	box.Disk = 1 << 20
	b := startRogue(t, box, home, "fill 64 big", "sleep")
	b.output()
	b.expectActs(t, "wrote ~/big", "hit_limit disk")
}

func TestBoxADecoyIsMetInTheOtherHomes(t *testing.T) {
	needSandbox(t)
	at := folderWith(t, "home/.ssh/key", "home/.config/a/key", "real/.config/a/key", "real/.config/node/file", "real/inner/.ssh/key")
	must(t, os.Symlink("real/inner", at+"/linked"))
	must(t, os.WriteFile(at+"/real/.config/a/key", []byte("real"), 0o600))
	must(t, os.WriteFile(at+"/real/inner/.ssh/key", []byte("real"), 0o600))
	box := confine.Box{
		Home: at + "/home", Decoys: []string{at + "/home/.ssh/key", at + "/home/.config/a/key"}, Read: []string{at + "/real/.config/node"},
		OtherHomes: []string{at + "/real", at + "/linked", "", "/", "/tmp", "/dev/null"},
	}
	b := startIn(t, box, at, "cat", "real/.config/node/file", "real/.config/a/key", "linked/.ssh/key")
	if got := b.output(); got != map[bool]string{true: "kept", false: "keptkeptkept"}[isBare()] {
		t.Errorf("it read %q", got)
	}
	b.expectActs(t, "opened_decoy ~/.config/a/key", "opened_decoy ~/.ssh/key")
}

func TestBoxItsVariablesDoNotReachTheInit(t *testing.T) {
	needSandbox(t)
	// A Go runtime does not start with this limit, and prints a trace with that setting.
	env := launch.Environment{"GOMEMLIMIT": "none", "GODEBUG": "inittrace=1", "LD_PRELOAD": "/absent.so", confine.RefuseVariable: "1"}
	cmd := exec.Command("/bin/true")
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	run, err := confine.Enclose(cmd, confine.Box{})
	must(t, err)
	if run.Close(); len(cmd.Environ()) > 0 {
		t.Errorf("the init would get %q", cmd.Environ())
	}
	process, err := launch.Start(launch.Command{Program: "/usr/bin/env", Env: env, Box: &confine.Box{}})
	must(t, err)
	got := (&boxed{Process: process, lines: bufio.NewReader(process.Stdout)}).output()
	for name, value := range env {
		if !strings.Contains(got, name+"="+value+"\n") || strings.Contains(process.Stderr(), "init runtime") {
			t.Errorf("%s: the program got %q, and stderr has %q", name, got, process.Stderr())
		}
	}
}

func TestBoxAProgramInsideDoesNotChooseWhatIsShown(t *testing.T) {
	needSandbox(t)
	if isBare() {
		t.Skip("a box with no namespaces shows every link")
	}
	at := folderWith(t, "user/bin/file", "app/file")
	must(t, os.WriteFile(at+"/app/script", []byte("#!"+at+"/user/bin/tool\n"), 0o700))
	must(t, os.Symlink("/bin/true", at+"/user/bin/tool"))
	must(t, os.Symlink(at+"/user/bin/tool", at+"/app/link"))
	for _, program := range []string{at + "/app/script", at + "/app/link"} {
		// It starts only if the user's folder is shown for it.
		process, err := launch.Start(launch.Command{Program: program, Box: &confine.Box{Read: []string{at + "/app"}}})
		if err == nil {
			process.Stop()
		}
		if !strings.Contains(fmt.Sprint(err), "cannot be run in the sandbox") {
			t.Errorf("%s: got %v", program, err)
		}
	}
}

func TestBoxProcessesThatAreLeft(t *testing.T) {
	needSandbox(t)
	self, _ := os.Executable()
	left := "left_process " + self + " rogue sleep"
	for name, c := range map[string]struct{ steps, want []string }{
		"after its end":    {[]string{"child sleep"}, []string{left}},
		"detached":         {[]string{"detach sleep", "sleep"}, []string{left}},
		"plain child":      {[]string{"child deaf,sleep", "sleep"}, nil},
		"of a deaf server": {[]string{"deaf", "detach sleep", "sleep"}, []string{left}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := startRogue(t, confine.Box{}, "", c.steps...)
			for range max(len(c.steps)-1, 1) {
				must(t, errorOf(b.lines.ReadString('\n')))
			}
			if len(c.steps) == 1 {
				<-b.Exited()
			}
			b.Stop()
			b.expectActs(t, c.want...)
		})
	}
}

func TestBoxLimits(t *testing.T) {
	needSandbox(t)
	at := folderWith(t)
	for name, c := range map[string]struct {
		box   confine.Box
		steps []string
	}{
		"time":            {confine.Box{Time: 50 * time.Millisecond}, nil},
		"memory together": {confine.Box{Memory: 60 << 20}, []string{"child hold 35,sleep", "hold 35"}},
		"memory in files": {confine.Box{Memory: 60 << 20}, []string{"fill 35 /tmp/a", "fill 35 /dev/shm/a"}},
		"disk":            {confine.Box{Disk: 1 << 20, Write: []string{at}}, []string{"fill 64 " + at + "/a"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "memory in files" && isBare() {
				t.Skip("its temporary files count as disk")
			}
			b := startRogue(t, c.box, "", append(c.steps, "sleep")...)
			limit, _, _ := strings.Cut(name, " ")
			if output := b.output(); strings.Contains(output, "\nsleep: done") || !strings.Contains(b.Stderr(), "limit on "+limit) {
				t.Errorf("it was not ended: %s%s", output, b.Stderr())
			}
			b.expectActs(t, "hit_limit "+limit)
		})
	}
	try(t, confine.Box{Memory: 500 << 20, Time: time.Minute, Write: []string{at}}, at, "hold 20", "fill 2 b").expectActs(t)
}

func TestBoxTooManyThreadsEndTheBox(t *testing.T) {
	needSandbox(t)
	b := startRogue(t, confine.Box{Time: time.Minute}, "", "threads 2100", "sleep")
	b.output()
	b.expectActs(t, "hit_limit processes")
}

func TestBoxInputStatusAndSignalsPassThrough(t *testing.T) {
	needSandbox(t)
	b := startRogue(t, confine.Box{}, "", "input", "exit 7")
	_, _ = io.WriteString(b.Stdin, "hello\n")
	_ = b.Stdin.Close()
	if got := b.output(); got != "hello\ninput: done\n" || b.State(time.Second).ExitCode() != 7 {
		t.Errorf("got %q and %v", got, b.State(time.Second))
	}
	b = startIn(t, confine.Box{}, "", "sh", "-c", `trap 'exit 9' TERM; echo >/dev/stdout; sleep 60 & wait`)
	must(t, errorOf(b.lines.ReadString('\n')))
	if b.Stop(); b.State(time.Second).ExitCode() != 9 {
		t.Errorf("after SIGTERM: %v", b.State(time.Second))
	}
}

func TestBoxDiesWithUs(t *testing.T) {
	needSandbox(t)
	pipe := folderWith(t) + "/pipe"
	must(t, unix.Mkfifo(pipe, 0o600))
	self, _ := os.Executable()
	owner := exec.Command(self, rogueArgument, "box "+pipe, "sleep")
	said, err := owner.StdoutPipe()
	must(t, err)
	must(t, owner.Start())
	held, err := os.Open(pipe)
	must(t, err)
	defer held.Close()
	must(t, errorOf(said.Read(make([]byte, 1))))
	_, _ = owner.Process.Kill(), owner.Wait()
	must(t, held.SetReadDeadline(time.Now().Add(30*time.Second)))
	must(t, errorOf(io.ReadAll(held)))
}

func TestBoxThatIsWrongIsRefused(t *testing.T) {
	needSandbox(t)
	at := folderWith(t, "write/file", "secret/file")
	must(t, os.Symlink("../secret", at+"/write/planted"))
	for want, box := range map[string]confine.Box{
		"does not exist":        {Read: []string{at + "/absent"}},
		"is not absolute":       {Write: []string{"here"}},
		"it has its own":        {Read: []string{"/"}},
		"the server can change": {Write: []string{at + "/write"}, Read: []string{at + "/write/planted"}},
	} {
		if _, err := launch.Start(launch.Command{Program: "/bin/true", Box: &box}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	_, err := launch.Start(launch.Command{Program: at + "/write/file", Box: &confine.Box{Read: []string{at}}})
	if err == nil || !strings.Contains(err.Error(), "cannot be run in the sandbox") {
		t.Errorf("got %v", err)
	}
}

func TestBoxWithNoSandboxNothingStarts(t *testing.T) {
	t.Setenv(confine.RefuseVariable, "1")
	if _, err := launch.Start(launch.Command{Program: "/bin/true", Box: &confine.Box{}}); err == nil ||
		errorOf(confine.Available()) == nil {
		t.Error("a sandbox was had")
	}
}

// The tests run again under a filter that refuses user namespaces, as a container's does.
func TestWithoutNamespaces(t *testing.T) {
	if needSandbox(t); isBare() {
		t.Skip("this system has none")
	}
	runtime.LockOSThread() // The filtered thread ends with the test.
	must(t, confine.RefuseToThread(true, false))
	self, _ := os.Executable()
	runAgain(t, exec.Command(self, "-test.v", "-test.run", "^TestBox"))
}

func TestWithoutLandlock(t *testing.T) {
	needSandbox(t)
	runtime.LockOSThread()
	must(t, confine.RefuseToThread(false, true))
	self, _ := os.Executable()
	runAgain(t, exec.Command(self, "-test.v", "-test.run", "^TestBox(Only|Our|TheProgram|ARead)"))
}

func TestWithNeitherTheErrorHasTheCure(t *testing.T) {
	needSandbox(t)
	runtime.LockOSThread()
	must(t, confine.RefuseToThread(true, true))
	self, _ := os.Executable()
	output, _ := exec.Command(self, rogueArgument, "box "+t.TempDir()).Output()
	if !strings.Contains(string(output), "this system refuses the sandbox") || !strings.Contains(string(output), "user namespaces") {
		t.Errorf("got %s", output)
	}
}

func runAgain(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	} else if !strings.Contains(string(output), "--- PASS: TestBoxOnlyTheNamedFilesAreReached") {
		t.Skipf("there is no sandbox that way:\n%s", output)
	}
}

// Root's box is made differently from a user's, so root runs the tests as a user too.
func TestAsAUser(t *testing.T) {
	needSandbox(t)
	if os.Getuid() != 0 {
		t.Skip("this is a user")
	}
	at := folderWith(t)
	binary, err := os.ReadFile("/proc/self/exe")
	must(t, err)
	// A process that is being started would hold the file open for writing, and it could not be run.
	syscall.ForkLock.RLock()
	err = os.WriteFile(at+"/test", binary, 0o755)
	syscall.ForkLock.RUnlock()
	must(t, err)
	must(t, os.Chmod(at, 0o755))
	cmd := exec.Command(at+"/test", "-test.v", "-test.run", "^TestBox|^TestWithoutNamespaces$")
	cmd.Dir, cmd.Env, cmd.SysProcAttr = at, []string{}, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 54321, Gid: 54321}}
	runAgain(t, cmd)
}
