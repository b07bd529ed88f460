package main_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestProxyUsesAndRenewsALogin(t *testing.T) {
	t.Parallel()
	u := newLoginUser(t, guardedHabits{})
	through := "fixture -run mcp-checkup serve --wrap " + u.server.url // The fixture keeps the scan from seeing through the proxy
	if _, stderr := u.run(3, "weigh", through); !strings.Contains(stderr, "run: mcp-checkup login") {
		t.Errorf("got %s", stderr)
	}
	u.run(0, "login", u.server.url)
	u.server.with(func() { u.server.access = "revoked" })
	if stdout, _ := u.run(0, "weigh", through+" --allow-tools whoami"); !strings.Contains(stdout, "whoami") {
		t.Errorf("got %s", stdout)
	}
	u.wantRefreshes(1)
}

func TestListeningProxyTurnsStrangersAway(t *testing.T) {
	t.Parallel()
	const token = "Bearer open-sesame"
	open, guarded := startListening(t, nil, "--wrap", "fixture"),
		startListening(t, []string{"MCP_CHECKUP_TOKEN=open-sesame"}, "--wrap", "fixture")
	for _, c := range []struct {
		address, header, value string
		status                 int
	}{
		{open, "Origin", "http://localhost:3000", 200},
		{open, "Origin", "https://page.example", 403},
		{open, "Origin", "null", 403},
		{open, "Host", "rebound.example", 403},
		{open, "Content-Type", "text/plain", 415},
		{guarded, "Authorization", token, 200},
		{guarded, "Authorization", token + "x", 401},
		{guarded, "Accept", "*/*", 401},
	} {
		request, _ := http.NewRequest(http.MethodPost, c.address, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize"}`))
		request.Header.Set("Content-Type", "application/json")
		if request.Header.Set(c.header, c.value); c.header == "Host" {
			request.Host = c.value
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.status {
			t.Errorf("%s: %s gives %d, want %d", c.header, c.value, response.StatusCode, c.status)
		}
	}
}

// caller returns a function that times one call to the fixture, for a result of that size.
func caller(b *testing.B, cmd *exec.Cmd, size int) func() time.Duration {
	b.Helper()
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _, _ = stdin.Close(), cmd.Wait() })
	replies := bufio.NewReaderSize(stdout, 1<<20)
	request := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_record_0","arguments":{"size":%d}}}`+"\n",
		size)
	return func() time.Duration {
		start := time.Now()
		_, _ = io.WriteString(stdin, request)
		reply, _ := replies.ReadSlice('\n')
		took := time.Since(start)
		if len(reply) < size || !strings.Contains(string(reply[:min(len(reply), 60)]), `"result"`) {
			b.Fatalf("got %.200s", reply)
		}
		return took
	}
}

// compareCalls takes turns between a call straight to the server and one through the proxy.
func compareCalls(b *testing.B, dump string, proxy *exec.Cmd, size int) {
	b.Helper()
	calls := []func() time.Duration{caller(b, exec.Command(filepath.Join(binaries, "fixture"), dump), size), caller(b, proxy, size)}
	_, _ = calls[0](), calls[1]()
	var direct, proxied []time.Duration
	for b.Loop() {
		direct, proxied = append(direct, calls[0]()), append(proxied, calls[1]())
	}
	median := func(times []time.Duration) float64 {
		return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(median(proxied)-median(direct), "added-ms")
	b.ReportMetric(median(proxied)/median(direct), "x-direct")
}

func BenchmarkProxiedCall(b *testing.B) {
	dump := syntheticDump(b, b.TempDir(), 20)
	for _, flags := range []string{"--trim", "--block-severity=high"} {
		for _, size := range []int{20, 100_000} {
			b.Run(fmt.Sprint(flags, "/", size, "B"), func(b *testing.B) {
				compareCalls(b, dump, command(b, "serve", flags, "--wrap", "--", "fixture", dump), size)
			})
		}
	}
}
