//go:build unix

package launch

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	sweepArgument = "__sweep"
	// A mark lies between this number and its double, where no process has such a value by chance.
	lowestMark = 1 << 61
)

// watchScript keeps the last list of servers until its input ends, which it does however this process dies.
// A waiting shell costs a fraction of this program's start and memory. The loop is for a program that was removed meanwhile.
const watchScript = `while read -r line; do leaders=$line; done
"$SWEEPER" ` + sweepArgument + ` "$MARK" $leaders || for leader in $leaders; do kill -9 "-$leader"; done`

// watch sees to it that what servers start ends with this process, even if that is killed.
var watch struct {
	sync.Mutex
	program string // "" unless Init has run
	scopes  int    // the calls of AdoptOrphans that have not ended
	mark    uint64 // is inherited by all that a server starts
	leaders []int

	killAdopted func()
	watcher     *exec.Cmd
	lifeline    *os.File
}

// Init must be called at the start of main. In a process that was started to clean up after another, it does not return.
func Init() {
	if len(os.Args) < 3 || os.Args[1] != sweepArgument {
		watch.program, _ = os.Executable()
		return
	}
	mark, _ := strconv.ParseUint(os.Args[2], 10, 64)
	if mark/lowestMark != 1 {
		return
	}
	words := os.Args[3:]
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		words = strings.Fields(lines.Text())
	}
	var leaders []int
	for _, word := range words {
		if leader, _ := strconv.Atoi(word); leader > 1 {
			leaders = append(leaders, leader)
		}
	}
	sweep(mark, leaders)
	os.Exit(0)
}

// AdoptOrphans follows whatever a server starts from now on, also out of its group, as a daemon goes.
// The function that it returns kills those, and must be called only when every server has been stopped.
func AdoptOrphans() (killOrphans func()) {
	watch.Lock()
	defer watch.Unlock()
	if watch.scopes++; watch.scopes == 1 {
		watch.mark = lowestMark + rand.Uint64N(lowestMark)
		watch.killAdopted = adopt(watch.mark)
	}
	return func() {
		watch.Lock()
		defer watch.Unlock()
		if watch.scopes--; watch.scopes > 0 {
			return
		}
		if watch.watcher != nil {
			_, _, _ = watch.watcher.Process.Kill(), watch.watcher.Wait(), watch.lifeline.Close()
		}
		watch.watcher, watch.leaders = nil, nil
		watch.killAdopted()
	}
}

func start(cmd *exec.Cmd) error {
	watch.Lock()
	defer watch.Unlock()
	if watch.scopes == 0 {
		return cmd.Start()
	}
	// The watcher comes first, or a kill between the two starts would leave the server's children behind.
	if watch.watcher == nil && watch.program != "" {
		startWatcher()
	}
	if err := startMarked(cmd, watch.mark); err != nil {
		return err
	}
	setLeaders(append(watch.leaders, cmd.Process.Pid))
	return nil
}

// forget tells the watcher that a server has ended, because another process may get its id.
func forget(leader int) {
	watch.Lock()
	defer watch.Unlock()
	setLeaders(slices.DeleteFunc(watch.leaders, func(other int) bool { return other == leader }))
}

func setLeaders(leaders []int) {
	if watch.leaders = leaders; watch.watcher != nil {
		_ = watch.lifeline.SetWriteDeadline(time.Now().Add(time.Second))
		_, _ = fmt.Fprintln(watch.lifeline, strings.Trim(fmt.Sprint(leaders), "[]"))
	}
}

func startWatcher() {
	input, lifeline, err := os.Pipe()
	if err != nil {
		return
	}
	defer input.Close()
	mark := strconv.FormatUint(watch.mark, 10)
	// In an image without a shell, this program waits itself.
	for _, watcher := range []*exec.Cmd{exec.Command("/bin/sh", "-c", watchScript), exec.Command(watch.program, sweepArgument, mark)} {
		// With a session of its own and our name off its command line, it outlives a kill by group or by name.
		watcher.Stdin, watcher.Dir, watcher.SysProcAttr = input, "/", &syscall.SysProcAttr{Setsid: true}
		watcher.Env = []string{"SWEEPER=" + watch.program, "MARK=" + mark}
		if startUnmarked(watcher) == nil {
			watch.watcher, watch.lifeline = watcher, lifeline
			return
		}
	}
	_ = lifeline.Close()
}
