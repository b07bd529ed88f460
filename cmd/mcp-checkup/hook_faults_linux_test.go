package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// stalledHook has settings that are a pipe, and so is held in a system call that heeds no deadline.
func stalledHook(t *testing.T, args ...string) (cmd *exec.Cmd, pipe string) {
	t.Helper()
	pipe = filepath.Join(t.TempDir(), "stalled.toml")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	return hookCall(t, append(args, "--settings", pipe)...), pipe
}

// signalHook sends a signal in the middle of a decision: to the hook, or to the process that decides, which may be its child.
func signalHook(t *testing.T, client, request string, signal syscall.Signal, toDecider bool, env ...string) hookReply {
	t.Helper()
	cmd, pipe := stalledHook(t, client, "--timeout", "60")
	var stdout, stderr strings.Builder
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = withWord(request, "fine"), &stdout, &stderr, append(cmd.Env, env...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	waitUntil(t, "the hook reads its settings", func() bool {
		writer, err := os.OpenFile(pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			t.Cleanup(func() { _ = writer.Close() })
		}
		return err == nil
	})
	target := cmd.Process.Pid
	lists, _ := filepath.Glob("/proc/" + strconv.Itoa(target) + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			if line, _ := os.ReadFile("/proc/" + child + "/cmdline"); toDecider && strings.Contains(string(line), pipe) {
				target, _ = strconv.Atoi(child)
			}
		}
	}
	if err := syscall.Kill(target, signal); err != nil {
		t.Fatal(err)
	}
	code := exitCodeOf(cmd.Wait())
	return hookReply{code, stdout.String(), stderr.String()}
}

func TestHookFailsClosedWhenItIsHeldOrStopped(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"Claude Code", "Codex", "Cursor", "Gemini CLI", "Copilot CLI"} {
		d := hookDialects()[name]
		for moment, c := range map[string][2]string{
			"start": {d.start, d.warns}, "before": {d.before, d.denies}, "after": {d.after, d.objects},
		} {
			request, answer := c[0], c[1]
			t.Run(name+"/"+moment, func(t *testing.T) {
				t.Parallel()
				held, _ := stalledHook(t, d.named, "--timeout", "0.3")
				askHook(held, withWord(request, "fine")).is(t, 0, because(answer, "time of 300ms is up"))
				signalHook(t, d.named, request, syscall.SIGTERM, false).is(t, 0, because(answer, "a signal"))

				// The runtime takes this signal as it takes a fatal error, or a panic that nothing catches.
				if crashed := signalHook(t, d.named, request, syscall.SIGABRT, true); moment == "before" {
					crashed.is(t, 2, "")
				} else {
					crashed.is(t, 0, because(answer, "internal error"))
				}
			})
		}
	}
}

func TestHookDeniesWhenACrashWouldEndInASignal(t *testing.T) {
	t.Parallel()
	d := hookDialects()["Claude Code"]
	signalHook(t, d.named, d.before, syscall.SIGKILL, true, "GOTRACEBACK=crash").is(t, 0, because(d.denies, "internal error"))
}
