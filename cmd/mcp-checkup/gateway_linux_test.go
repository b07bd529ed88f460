package main_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
)

func residentKilobytes(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	kilobytes, _ := strconv.Atoi(string(regexp.MustCompile(`RssAnon:\s*(\d+)`).FindSubmatch(status)[1]))
	return kilobytes
}

// strain makes calls 64 at a time, kills a server midway and the gateway at the end, and returns its memory early and late.
func strain(t testing.TB, calls int) (early, late int) {
	t.Helper()
	journal := filepath.Join(t.TempDir(), "journal")
	dump := syntheticDump(t, t.TempDir(), 1)
	cmd := gatewayOf(t, "", map[string][]string{"a": {"fixture", "-faults=quiet", "-journal", journal, dump}, "b": {"fixture", dump}})
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Process.Kill(), cmd.Wait() }()
	call := func(id int) {
		const request = `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"%c__get_record_0","arguments":{"size":20}}}`
		fmt.Fprintf(stdin, request+"\n", id, 'a'+id%2)
	}
	replies, sent, lastFailed := make([]int, calls+64), 0, -1
	for ; sent < 64; sent++ {
		call(sent)
	}
	lines := bufio.NewScanner(stdout)
	// The calls go on until all the first ones have their replies, so that some are open at the kill.
	answered := 0
	for owed := calls; owed > 0 && lines.Scan(); {
		id := int(gjson.GetBytes(lines.Bytes(), "id").Int())
		if replies[id]++; id < calls {
			owed--
		}
		if gjson.GetBytes(lines.Bytes(), "error").Exists() {
			if lastFailed = id; id%2 == 1 {
				t.Fatalf("the server that was not killed failed: %s", lines.Bytes())
			}
		}
		switch answered++; answered {
		case calls / 4:
			early = residentKilobytes(cmd.Process.Pid)
		case calls / 2:
			started, _ := os.ReadFile(journal)
			alive, _ := survivors(string(started))
			pid, _ := strconv.Atoi(alive[0])
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		if sent < len(replies) {
			call(sent)
			sent++
		}
	}
	late = residentKilobytes(cmd.Process.Pid)
	_ = cmd.Process.Kill()
	rest, _ := io.ReadAll(stdout)
	answered += strings.Count(string(rest), "\n")
	if slices.Min(replies[:calls]) != 1 || slices.Max(replies) != 1 || lastFailed > calls*3/4 {
		t.Errorf("a call has %d replies and one has %d; the last that failed is %d", slices.Min(replies[:calls]),
			slices.Max(replies), lastFailed)
	}
	audit := func(args ...string) []byte {
		check := command(t, append([]string{"audit"}, args...)...)
		check.Dir, check.Env = cmd.Dir, cmd.Env
		output, err := check.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return output
	}
	audit("verify")
	if recorded := strings.Count(string(audit("--event", "tool_call", "--format", "csv")), ",tool_call,"); recorded < answered {
		t.Errorf("%d calls were answered, and %d are in the audit", answered, recorded)
	}
	return early, late
}

func TestGatewayAnswersEachCallOnceAndAuditsIt(t *testing.T) {
	t.Parallel()
	strain(t, 4000)
}

func BenchmarkGatewayUnderStrain(b *testing.B) {
	for b.Loop() {
		early, late := strain(b, 100_000)
		b.ReportMetric(float64(late)/1024, "MB-at-end")
		b.ReportMetric(float64(late)/float64(early), "x-memory-at-25000")
	}
}
