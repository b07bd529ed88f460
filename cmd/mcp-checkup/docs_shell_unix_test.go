//go:build unix

package main_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	shellexpand "mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// docsShell plays a reader who types the commands of one page at a terminal, and agrees to every question.
type docsShell struct {
	*testing.T
	world *docsWorld
	// root holds the home, the project, and whatever a command names by an absolute path.
	root   string
	runner *interp.Runner
	screen *os.File
	// guarded is started by the first login.
	guarded *guardedServer
}

func (w *docsWorld) newShell(t *testing.T) *docsShell {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	if output, err := exec.Command("cp", "-Rp", w.files+"/.", root).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return w.shellIn(t, root)
}

func (w *docsWorld) shellIn(t *testing.T, root string) *docsShell {
	s := &docsShell{T: t, world: w, root: root}
	var err error
	if s.screen, err = os.OpenFile(filepath.Join(t.TempDir(), "screen"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.screen.Close() })
	s.runner, err = interp.New(
		interp.Dir(root+"/project"), interp.Params("-e", "-o", "pipefail"), interp.StdIO(nil, s.screen, s.screen),
		interp.Env(shellexpand.ListEnviron(append(slices.Clone(w.env), "HOME="+root+"/home")...)),
		interp.ExecHandlers(func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return s.execute }),
		interp.OpenHandler(func(ctx context.Context, path string, flag int, mode os.FileMode) (io.ReadWriteCloser, error) {
			return interp.DefaultOpenHandler()(ctx, s.rooted(path), flag, mode)
		}),
	)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *docsShell) emptyProject() {
	if err := errors.Join(os.RemoveAll(s.root+"/project"), os.Mkdir(s.root+"/project", 0o700)); err != nil {
		s.Fatal(err)
	}
}

// rooted keeps an absolute path, such as one in /etc, inside the test's own folder.
func (s *docsShell) rooted(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, s.root) || path == os.DevNull {
		return path
	}
	path = filepath.Join(s.root, strings.Replace(path, "/path/to/", "/project/", 1))
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	return path
}

func (s *docsShell) write(name, text string) {
	path := s.rooted(strings.Replace(name, "~", s.root+"/home", 1))
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.root, "project", path)
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	writeText(s, path, text)
}

var namedExitCode = regexp.MustCompile(`#.*\bexits? (\d)`)

// run returns what the script has shown.
func (s *docsShell) run(script string) (output string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		s.Fatalf("%v in:\n%s", err, script)
	}
	lines := strings.Split(script, "\n")
	for _, statement := range file.Stmts {
		text := strings.Join(lines[statement.Pos().Line()-1:statement.End().Line()], "\n")
		ctx, cancel := context.WithTimeout(s.Context(), 2*time.Minute)
		err := s.runner.Run(ctx, statement)
		cancel()
		shown := strings.ReplaceAll(readText(s, s.screen.Name()), "\r\n", "\n")
		output, _ = output+shown, s.screen.Truncate(0)
		code, hasExited := errors.AsType[interp.ExitStatus](err)
		named := namedExitCode.FindStringSubmatch(text)
		if isNamed := hasExited && named != nil && named[1] == fmt.Sprint(uint8(code)); err != nil && !isNamed {
			s.Errorf("%s\n%v, after:\n%s", text, err, shown)
		}
	}
	return output
}

// plainPrograms are all that a page may run beside ours.
var plainPrograms = []string{"cat", "cp", "head", "jq", "ls", "mkdir", "mv", "rm", "tee"}

func (s *docsShell) execute(ctx context.Context, args []string) error {
	if isRunElsewhere(s.T, args) {
		return nil
	}
	// Of a line that adds a server to Claude Code, we run the server's command as that client would.
	if strings.HasPrefix(strings.Join(args, " "), "claude mcp add ") {
		args = args[slices.Index(args, "--")+1:]
	}
	call := interp.HandlerCtx(ctx)
	cmd := exec.CommandContext(ctx, args[0])
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = call.Dir, call.Stdin, call.Stdout, call.Stderr
	for _, arg := range args[1:] {
		cmd.Args = append(cmd.Args, s.rooted(arg))
	}
	for name, variable := range call.Env.Each {
		if variable.Exported {
			cmd.Env = append(cmd.Env, name+"="+variable.String())
		}
	}
	var err error
	switch {
	case args[0] == "mcp-checkup":
		cmd.Path, cmd.Err = filepath.Join(binaries, args[0]), nil
		err = s.runOurs(cmd)
	case !slices.Contains(plainPrograms, args[0]):
		return fmt.Errorf("no test runs %s: add it to plainPrograms or runElsewhere", args[0])
	case cmd.Err != nil:
		s.lacks(args[0])
	default:
		err = cmd.Run()
	}
	if code := exitCodeOf(err); code > 0 {
		return interp.ExitStatus(code)
	}
	return err
}

// lacks passes over a command for which this machine is not fitted, except in .ci/run.
func (s *docsShell) lacks(what string) {
	if s.Log("a command was not run, as it needs", what); os.Getenv("MCP_CHECKUP_TEST_TOOLS") != "" {
		s.Fail()
	}
}

var (
	servesStdio = regexp.MustCompile(`^(serve|mcp)\b`)
	runsOn      = regexp.MustCompile(`^audit watch|--listen`)
	// These make what the project's files have already. A reader would not have it yet.
	makesFiles = map[*regexp.Regexp]string{
		regexp.MustCompile(`^policy new (\w\S*).*`):    "$1",
		regexp.MustCompile(`^policy keygen (\w\S*).*`): "$1.key $1.pub",
		regexp.MustCompile(`^gateway init.*`):          "spine.toml",
	}
)

func (s *docsShell) runOurs(cmd *exec.Cmd) error {
	line := strings.Join(cmd.Args[1:], " ")
	for command, files := range makesFiles {
		if command.MatchString(line) {
			for file := range strings.FieldsSeq(command.ReplaceAllString(line, files)) {
				_ = os.RemoveAll(filepath.Join(cmd.Dir, file))
			}
		}
	}
	if strings.HasPrefix(line, "log") {
		s.aimAtLogin(cmd)
	}
	if strings.Contains(line, " npm:") {
		// It needs the real npm and Node.js, which the launchers of the fixture hide.
		if cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH")); !s.world.runsPackages {
			s.lacks("npm and a sandbox")
			return nil
		}
	}
	switch {
	case cmd.Stdin != nil:
		return cmd.Run()
	case servesStdio.MatchString(line) && !runsOn.MatchString(line):
		return runForClient(cmd)
	}
	return s.runAtTerminal(cmd, runsOn.MatchString(line))
}

// runAtTerminal says yes to each question, and opens each page of a login.
// A command that runs on is interrupted once it has shown something.
func (s *docsShell) runAtTerminal(cmd *exec.Cmd, runsOn bool) error {
	terminal, tty, err := pty.Open()
	if err != nil {
		return err
	}
	defer terminal.Close()
	if cmd.Stdin, cmd.Stderr = tty, tty; runsOn {
		cmd.Stdout = tty
	}
	err = cmd.Start()
	if tty.Close(); err != nil {
		return err
	}
	lines := bufio.NewReader(terminal)
	if !runsOn {
		_, _ = io.WriteString(terminal, strings.Repeat("y\n", 5))
	} else if _, err := lines.Peek(1); err == nil {
		_ = cmd.Process.Signal(os.Interrupt)
	}
	for err == nil {
		var line string
		if line, err = lines.ReadString('\n'); line != "y\r\n" {
			_, _ = s.screen.WriteString(line)
			s.consent(strings.TrimSpace(line))
		}
	}
	if err = cmd.Wait(); runsOn && exitCodeOf(err) == 130 {
		return nil
	}
	return err
}

// runForClient lists the tools, calls one, and hangs up.
func runForClient(cmd *exec.Cmd) error {
	cmd.Stdout = nil
	requests, _ := cmd.StdinPipe()
	replies, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		return err
	}
	fmt.Fprintln(requests, `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", `+
		`"capabilities": {}, "clientInfo": {"name": "reader", "version": "1"}}}`)
	hasListed := false
	for lines := bufio.NewScanner(replies); lines.Scan(); {
		switch reply := lines.Text(); {
		case strings.Contains(reply, `"protocolVersion"`):
			fmt.Fprintln(requests, `{"jsonrpc": "2.0", "method": "notifications/initialized"}`)
			fmt.Fprintln(requests, `{"jsonrpc": "2.0", "id": 2, "method": "tools/list"}`)
		case strings.Contains(reply, `"inputSchema"`):
			hasListed = true
			fmt.Fprintln(requests, `{"jsonrpc": "2.0", "id": 3, "method": "tools/call", "params": {"name": "count_pages"}}`)
		case strings.Contains(reply, `"id"`):
			requests.Close()
		}
	}
	if err := cmd.Wait(); err != nil || hasListed {
		return err
	}
	return errors.New("it listed no tool")
}

// aimAtLogin lets the server that a login or logout names, by its address or as "tracker", be one that demands OAuth.
func (s *docsShell) aimAtLogin(cmd *exec.Cmd) {
	if s.guarded == nil {
		s.guarded = newGuardedServer(s.T, guardedHabits{})
		for _, file := range []string{".mcp.json", "~/.claude.json"} {
			s.write(file, fmt.Sprintf(`{"mcpServers": {"tracker": {"type": "http", "url": %q}}}`, s.guarded.url))
		}
	}
	if i := slices.Index(cmd.Args, "https://example.com/mcp"); i >= 0 {
		cmd.Args[i] = s.guarded.url
	}
}

// consent opens a line that is the address of a login.
func (s *docsShell) consent(line string) {
	if s.guarded == nil || !strings.HasPrefix(line, s.guarded.issuer) {
		return
	}
	if page, err := s.guarded.issuerServer.Client().Get(line); err != nil {
		s.Error(err)
	} else {
		page.Body.Close()
	}
}
