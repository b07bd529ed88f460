package main_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// startOnFreePort gives a server the port in its command line and as PORT, and returns its URL.
func startOnFreePort(t *testing.T, path string, line func(port int) []string) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	words := line(address.Port)
	server := exec.CommandContext(t.Context(), words[0], words[1:]...)
	server.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), fmt.Sprint("PORT=", address.Port)}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for range 600 {
		if connection, err := net.Dial("tcp", address.String()); err == nil {
			connection.Close()
			return fmt.Sprintf("http://%s%s", address, path)
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatal(words[0], "did not start")
	return ""
}

// startListening runs serve --listen until the test ends, and returns its URL.
func startListening(t testing.TB, env []string, args ...string) string {
	t.Helper()
	proxy := command(t, append([]string{"serve", "--listen", "0"}, args...)...)
	proxy.Env = append(proxy.Env, env...)
	stderr, _ := proxy.StderrPipe()
	if err := proxy.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { stop(proxy) })
	lines := bufio.NewReader(stderr)
	first, _ := lines.ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	address, isListening := strings.CutPrefix(strings.TrimSpace(first), "listening on ")
	if !isListening {
		t.Fatal(first)
	}
	return address
}
