//go:build unix

package main_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

// writers are the commands that write into the working directory. $IN is the folder of their inputs.
var writers = []string{
	"scan --config $IN/mcp.json -o sub/r.html",
	"scan --config $IN/mcp.json --write-baseline pins.json",
	"fix --config $IN/mcp.json --emit lean",
	"fix --config $IN/mcp.json --emit-proxy-config new.json",
	"dump --config $IN/mcp.json --out tools.json",
	"analyze --config $IN/mcp.json --out run",
	"capture-phases --config $IN/mcp.json --capture $IN/capture.yaml --out-dir phases",
	"gateway init --config $IN/mcp.json",
	"policy new check",
	"policy keygen acme",
	"policy build $IN/acme -o acme.tar.gz",
	"policy pull $SITE/acme.tar.gz",
}

// newInputs returns the variables of writers, and the journal of their server.
func newInputs(t *testing.T, faults string) (variables []string, journal string) {
	in := t.TempDir()
	journal = filepath.Join(in, "journal")
	args := []string{"-journal", journal, "-faults", faults, filepath.Join(repository, "testdata", "demo", "tracker.json")}
	writeJSON(t, filepath.Join(in, "mcp.json"), object{"mcpServers": object{"a": object{"command": "fixture", "args": args}}})
	writeText(t, filepath.Join(in, "capture.yaml"), "phases: [{name: one}, {name: two}]")
	writeText(t, filepath.Join(in, "acme", "rule.rego"), packRule)
	writeText(t, filepath.Join(in, "spine.toml"),
		fmt.Sprintf("[security]\nallowed_commands = ['fixture']\n[[servers]]\nname = 'a'\ncommand = 'fixture'\nargs = ['%s']\n",
			strings.Join(args, "', '")))
	mustRun(t, in, "policy", "build", "acme", "-o", "acme.tar.gz")
	site := httptest.NewServer(http.FileServer(http.Dir(in)))
	t.Cleanup(site.Close)
	return []string{"IN=" + in, "SITE=" + site.URL}, journal
}

// inShell runs a script where command would run the program.
func inShell(t *testing.T, variables []string, script string, prefix ...string) *exec.Cmd {
	plain, words := command(t), slices.Concat(prefix, []string{"sh", "-c", script})
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir, cmd.Env = plain.Dir, slices.Concat(plain.Env, variables)
	return cmd
}

func assertNoneLeft(t *testing.T, journal string) {
	t.Helper()
	if alive, started := survivors(readText(t, journal)); started == 0 || len(alive) > 0 {
		t.Errorf("of %d processes, these are left: %v", started, alive)
	}
}

func TestAFailedWriteKeepsTheEarlierFiles(t *testing.T) {
	t.Parallel()
	variables, _ := newInputs(t, "")
	for _, line := range writers[:7] {
		first, second := inShell(t, variables, "mcp-checkup "+line), inShell(t, variables, "ulimit -f 0; mcp-checkup "+line)
		second.Dir = first.Dir
		_ = first.Run()
		before := filesIn(t, first.Dir)
		output, err := second.CombinedOutput()
		if exitCodeOf(err) != 4 || len(before) == 0 || !maps.Equal(before, filesIn(t, first.Dir)) {
			t.Errorf("%s: %v, or the files have changed\n%s", line, err, output)
		}
	}
}

func TestAClosedPipeIsAnErrorAndLeavesNoProcess(t *testing.T) {
	t.Parallel()
	variables, journal := newInputs(t, "outlive")
	const greeting = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}` + "\n"
	var runs sync.WaitGroup
	for _, line := range []string{
		"scan --config $IN/mcp.json", "inventory --config $IN/mcp.json", "dump --config $IN/mcp.json", "gateway check $IN/spine.toml",
		"policy list", "serve --wrap -- fixture -faults outlive -journal $IN/journal", "serve --gateway $IN/spine.toml", "mcp",
	} {
		cmd := inShell(t, variables, "exec mcp-checkup "+line)
		reader, writer, err := os.Pipe()
		input, inputErr := cmd.StdinPipe()
		if err != nil || inputErr != nil {
			t.Fatal(err, inputErr)
		}
		reader.Close()
		var log strings.Builder
		cmd.Stdout, cmd.Stderr = writer, &log
		_, _ = io.WriteString(input, greeting)
		runs.Go(func() {
			defer writer.Close()
			defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
			// To a server, a client that has gone is the usual end.
			code, isServer := exitCodeOf(cmd.Run()), strings.HasPrefix(line, "serve") || line == "mcp"
			if (code != 4 || !strings.Contains(log.String(), "broken pipe")) && (!isServer || code != 0) {
				t.Errorf("%s: exit code %d\n%s", line, code, &log)
			}
		})
	}
	runs.Wait()
	assertNoneLeft(t, journal)
}

func TestCtrlCLeavesNoFileAndNoProcess(t *testing.T) {
	t.Parallel()
	variables, journal := newInputs(t, "hang")
	lines := append(slices.Clone(writers[:7]), "gateway check $IN/spine.toml", "serve --gateway $IN/spine.toml",
		"serve --wrap -- fixture -faults outlive -journal $IN/journal")
	for _, line := range lines {
		cmd := inShell(t, variables, "exec mcp-checkup "+line)
		writeText(t, journal, "")
		if _, err := cmd.StdinPipe(); err != nil || cmd.Start() != nil {
			t.Fatal("cannot start", line)
		}
		waitUntil(t, line+" has started its server", func() bool { return strings.Contains(readText(t, journal), "start") })
		_ = cmd.Process.Signal(os.Interrupt)
		if code, files := exitCodeOf(cmd.Wait()), filesIn(t, cmd.Dir); code != 130 || len(files) > 0 {
			t.Errorf("%s: exit code %d, and it left %v", line, code, slices.Collect(maps.Keys(files)))
		}
		assertNoneLeft(t, journal)
	}
}

func TestCtrlCDuringAPullLeavesNothing(t *testing.T) {
	t.Parallel()
	needProgram(t, "git")
	for _, source := range []string{"https://%s/a.tar.gz", "oci://%s/a:1", "git+https://%s/a.git"} {
		var asked, left witness
		host, env := startPackSite(newPackDesk(t), func(_ http.ResponseWriter, r *http.Request) {
			asked.note(r)
			<-r.Context().Done()
			left.note(r)
		})
		cmd := command(t, "policy", "pull", fmt.Sprintf(source, host))
		if cmd.Env = slices.Concat(cmd.Env, env, []string{"TMPDIR=" + cmd.Dir}); cmd.Start() != nil {
			t.Fatal("cannot start")
		}
		waitUntil(t, source+" is asked", func() bool { return asked.hasSeen("GET") })
		_ = cmd.Process.Signal(os.Interrupt)
		code := exitCodeOf(cmd.Wait())
		if entries, _ := os.ReadDir(cmd.Dir); code != 130 || len(entries) > 0 {
			t.Errorf("%s: exit code %d, and it left %v", source, code, entries)
		}
		waitUntil(t, "no process holds the connection", func() bool { return left.hasSeen("GET") })
	}
}

func TestCtrlCDuringABuildLeavesNothing(t *testing.T) {
	t.Parallel()
	const slowGo = `#!/bin/sh
mkdir "${GOTMPDIR:-$TMPDIR}/work"; fixture -faults outlive -journal ../journal; true`
	cmd := inShell(t, nil, `chmod +x go; mkdir tmp; TMPDIR=$PWD/tmp PATH=$PWD:$PATH exec mcp-checkup policy build check`)
	writeText(t, filepath.Join(cmd.Dir, "go"), slowGo)
	writeText(t, filepath.Join(cmd.Dir, "check", "go.mod"), "")
	journal := writeText(t, filepath.Join(cmd.Dir, "journal"), "")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	waitUntil(t, "the compiler runs", func() bool { return readText(t, journal) != "" })
	_ = cmd.Process.Signal(os.Interrupt)
	code := exitCodeOf(cmd.Wait())
	if entries, err := os.ReadDir(filepath.Join(cmd.Dir, "tmp")); code != 130 || err != nil || len(entries) > 0 {
		t.Errorf("exit code %d, and it left %v (%v)", code, entries, err)
	}
	assertNoneLeft(t, journal)
}

func TestCtrlCEndsARunThatWaitsForAFile(t *testing.T) {
	t.Parallel()
	cmd := command(t, "scan", "--tools-json", "pipe")
	path := filepath.Join(cmd.Dir, "pipe")
	if err := syscall.Mkfifo(path, 0o600); err != nil || cmd.Start() != nil {
		t.Fatal("cannot start", err)
	}
	// Opening returns once the program has opened the other end.
	pipe, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	_ = cmd.Process.Signal(os.Interrupt)
	if code := exitCodeOf(cmd.Wait()); code != 130 {
		t.Errorf("exit code %d", code)
	}
}

func TestRunsAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	variables, _ := newInputs(t, "")
	const runs = 4
	// Each run has its own $N. The script prints the exit codes.
	together := func(line string) (map[string]string, string) {
		cmd := inShell(t, variables, fmt.Sprintf(`for N in $(seq %d); do (%s >&2; echo $?) & done; wait`, runs, line))
		codes, _ := cmd.Output()
		return filesIn(t, cmd.Dir), string(codes)
	}
	files, _ := together(`cp $IN/acme.tar.gz $IN/$N.tar.gz; mcp-checkup policy pull $SITE/$N.tar.gz -o $N.tar.gz`)
	if strings.Count(files[packLock], `"path"`) != runs || len(files) != runs+1 {
		t.Errorf("there are %d files, and the lock is\n%s", len(files), files[packLock])
	}
	files, _ = together(`echo '[{"name": "t"}]' > $IN/s$N.json
		mcp-checkup scan --tools-json $IN/s$N.json --server s$N --write-baseline pins.json`)
	if strings.Count(files["pins.json"], `"total_anthropic"`) != runs {
		t.Errorf("the baseline has lost a server:\n%s", files["pins.json"])
	}
	for _, line := range []string{
		"mcp-checkup policy keygen acme", "mcp-checkup policy new check", "mcp-checkup gateway init --config $IN/mcp.json",
		`echo '[{"name": "t'$N'"}]' > $IN/s$N.json; mcp-checkup analyze $IN/s$N.json --out run`,
	} {
		if _, codes := together(line); strings.Count(codes, "4") != runs-1 {
			t.Errorf("%s: the exit codes are %q, but one run alone may write", line, codes)
		}
	}
}
