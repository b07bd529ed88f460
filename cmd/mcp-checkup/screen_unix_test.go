//go:build unix

package main_test

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

func TestAScanFitsOneScreenWithAllThatGoesToStderr(t *testing.T) {
	t.Parallel()
	folder, weather := t.TempDir(), readText(t, filepath.Join(repository, "testdata/demo/weather.json"))
	var dumps, files []string
	for i := range 60 {
		dump := writeText(t, filepath.Join(folder, fmt.Sprintf("server%d.json", i)), weather)
		dumps, files = append(dumps, "--tools-json", dump),
			append(files, "--output", filepath.Join(folder, fmt.Sprintf("report%d.json", i)))
	}
	for _, test := range []struct {
		args []string
		code int
		want []string
	}{
		{nil, 0, []string{"No MCP servers found", "--config FILE"}},
		{append(files, dumps...), 0, []string{"json written to", "more notices are left out", "HIGH H02", "×60"}},
		{append([]string{"--fail-over", "1"}, dumps...), 1, []string{"Verdict  fail", "budget exceeded: server 'server0'", "HIGH H02"}},
		{append([]string{"--output", filepath.Join(dumps[1], "report.md")}, dumps...), 4, []string{"error: ", "HIGH H02"}},
	} {
		cmd := command(t, append([]string{"scan"}, test.args...)...)
		terminal, err := pty.Start(cmd)
		if err != nil {
			t.Fatal(err)
		}
		raw, _ := io.ReadAll(terminal)
		code, screen := exitCodeOf(cmd.Wait()), ""
		_ = terminal.Close()
		for line := range strings.SplitSeq(strings.TrimSuffix(ansi.Strip(string(raw)), "\r\n"), "\r\n") {
			screen += ansi.Hardwrap(line[strings.LastIndex(line, "\r")+1:], 80, true) + "\n" // a status is drawn over
		}
		if rows := strings.Count(screen, "\n"); rows > 40 || code != test.code {
			t.Errorf("exit code %d, and %d rows:\n%s", code, rows, screen)
		}
		for _, want := range test.want {
			if !strings.Contains(screen, want) {
				t.Errorf("%q is not on this screen:\n%s", want, screen)
			}
		}
	}
}
