//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// timing is zero for a command that was not given.
type timing struct {
	time      time.Duration
	megabytes int64
	gaveUp    bool
	// tokens is the total in its report.
	tokens string
}

func (t timing) String() string {
	text := fmt.Sprintf("%.3g ms", t.time.Seconds()*1000)
	switch {
	case t.time == 0:
		return "–"
	case t.gaveUp:
		return fmt.Sprintf("over %.0f s", t.time.Seconds())
	case t.time >= time.Second:
		text = fmt.Sprintf("%.3g s", t.time.Seconds())
	}
	if t.megabytes > 0 {
		text += fmt.Sprintf(", %d MB", t.megabytes)
	}
	return text
}

func (b *bench) commands() error {
	server, err := b.writeServer(b.folder, 0, 26)
	if err == nil {
		_, err = b.compare("`--version`", b.folder, b.peer, "--version")
	}
	if err == nil {
		_, err = b.compare("`weigh`, 26 tools", b.folder, b.peer, "weigh", strings.Join(server, " "), "--json")
	}
	return err
}

func (b *bench) scans() (scans []scanned, err error) {
	for _, size := range []struct{ tools, servers int }{{128, 5}, {1280, 50}, {12800, 500}} {
		home, err := b.writeHome(size.tools, size.servers)
		if err != nil {
			return nil, err
		}
		scan, peer := scanned{work: fmt.Sprintf("`scan`, %d tools on %d servers", size.tools, size.servers), tools: size.tools}, b.peer
		if !b.only.MatchString(scan.work) {
			continue
		}
		if size.tools > b.peerTools {
			peer = nil
		}
		if scan.ours, err = b.compare(scan.work, home, peer, "scan", "--json", "--timeout", "120"); err == nil {
			err = b.measureFloor(home, &scan)
		}
		if err != nil {
			return nil, err
		}
		scans = append(scans, scan)
	}
	return scans, nil
}

// compare lets the two take turns, so that a busy moment hits both. It prints their row, and returns our time.
func (b *bench) compare(work, home string, peerCommand []string, args ...string) (timing, error) {
	if !b.only.MatchString(work) {
		return timing{}, nil
	}
	const enough = 30 * time.Second
	var runs [2][]timing
	var spent [2]time.Duration
	for range b.runs {
		for i, program := range [][]string{peerCommand, b.ours} {
			if len(program) == 0 || spent[i] > enough {
				continue
			}
			next, err := b.time(home, slices.Concat(program, args))
			if err != nil {
				return timing{}, err
			}
			runs[i], spent[i] = append(runs[i], next), spent[i]+next.time
		}
	}
	peer, ours := median(runs[0]), median(runs[1])
	if peer.tokens != "" && peer.tokens != ours.tokens {
		const differ = "%s: the peer counts %s tokens and we %s, so the two did not do the same work"
		return timing{}, fmt.Errorf(differ, work, peer.tokens, ours.tokens)
	}
	printRow(work, peer, ours)
	return ours, nil
}

// median has the greatest memory of all.
func median(runs []timing) (middle timing) {
	slices.SortFunc(runs, func(a, b timing) int { return int(a.time - b.time) })
	for _, run := range runs {
		peak := max(middle.megabytes, run.megabytes)
		middle = runs[len(runs)/2]
		middle.megabytes = peak
	}
	return middle
}

func (b *bench) command(ctx context.Context, home string, line []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, line[0], line[1:]...)
	cmd.Dir, cmd.Env = home, append(os.Environ(), "HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	return cmd
}

var lastTotal = regexp.MustCompile(`(?m)^  "totals": \{\s*"anthropic": (\d+)`)

func (b *bench) time(home string, line []string) (timing, error) {
	ctx, cancel := context.WithTimeout(context.Background(), b.patience)
	defer cancel()
	cmd, stderr := b.command(ctx, home, line), &bytes.Buffer{}
	cmd.Stderr = stderr
	start := time.Now()
	report, err := cmd.Output()
	took := time.Since(start)
	switch {
	case ctx.Err() != nil:
		return timing{time: b.patience, gaveUp: true}, nil
	case err != nil:
		return timing{}, fmt.Errorf("%s: %w\n%.2000s", strings.Join(line, " "), err, stderr)
	}
	result := timing{time: took, megabytes: cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10}
	if runtime.GOOS == "darwin" { // which counts bytes
		result.megabytes >>= 10
	}
	if total := lastTotal.FindSubmatch(report); total != nil {
		result.tokens = string(total[1])
	}
	return result, nil
}
