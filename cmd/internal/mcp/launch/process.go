// Package launch starts servers, and ends them with all that they started.
package launch

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
)

// How long a server gets after its stdin is closed, and after it is asked to stop.
const (
	graceAfterClose     = 300 * time.Millisecond
	graceAfterTerminate = time.Second
)

// Command says how to start a server.
type Command struct {
	Program string
	Args    []string
	Env     Environment
	Dir     string // "" is the working directory
	// Stderr, if set, reads the server's stderr to its end, in place of [Process.Stderr].
	Stderr func(io.Reader)
	// Box, if set, confines the server. If there is no sandbox, the server is not started.
	Box *confine.Box
}

// Process is a running server.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.ReadCloser

	command    *exec.Cmd
	tree       tree
	confined   *confine.Run // nil without a box
	stderr     tail
	stderrPipe io.Closer
	stderrRead chan struct{}
	exited     chan struct{}
	stop       sync.Once
}

// Start starts the command. The caller must call [Process.Stop].
func Start(command Command) (*Process, error) {
	if command.Dir != "" && !store.IsFolder(command.Dir) {
		return nil, fmt.Errorf("its working directory %s does not exist; create it or correct cwd", command.Dir)
	}
	path, err := findProgram(command)
	if err != nil {
		return nil, err
	}
	cmd, err := newCmd(path, command.Args)
	if err != nil {
		return nil, err
	}
	cmd.Dir, cmd.Env = command.Dir, command.Env.list()
	var confined *confine.Run
	if command.Box != nil {
		if confined, err = confine.Enclose(cmd, *command.Box); err != nil {
			return nil, err
		}
	}

	// With pipes of our own, Wait neither closes them early nor waits for a grandchild that holds them.
	childStdin, stdin, err1 := os.Pipe()
	stdout, childStdout, err2 := os.Pipe()
	stderr, childStderr, err3 := os.Pipe()
	if err = errors.Join(err1, err2, err3); err == nil {
		cmd.Stdin, cmd.Stdout, cmd.Stderr = childStdin, childStdout, childStderr
		err = start(cmd)
	}
	closeAll(childStdin, childStdout, childStderr)
	if err != nil {
		closeAll(stdin, stdout, stderr)
		if confined != nil {
			err = confined.NotStarted(err)
		}
		return nil, fmt.Errorf("cannot start it: %w", err)
	}
	process := &Process{
		Stdin: stdin, Stdout: stdout, command: cmd, tree: newTree(cmd.Process), stderrPipe: stderr, confined: confined,
		stderrRead: make(chan struct{}), exited: make(chan struct{}),
	}
	go func() {
		if command.Stderr != nil {
			command.Stderr(stderr)
		}
		// Most servers write little, and a file would bring a buffer of 32 KiB.
		_, _ = io.CopyBuffer(&process.stderr, struct{ io.Reader }{stderr}, make([]byte, 4<<10))
		close(process.stderrRead)
	}()
	go func() {
		_ = cmd.Wait()
		if confined != nil {
			confined.Close()
		}
		close(process.exited)
		process.tree.leaderEnded()
	}()
	if confined != nil {
		if err = confined.Started(); err != nil {
			process.Stop()
			return nil, fmt.Errorf("cannot start it: %w", err)
		}
	}
	return process, nil
}

func closeAll(files ...io.Closer) {
	for _, file := range files {
		_ = file.Close()
	}
}

// Exited is closed when the started program has ended. What it started may still run.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// State says how the program ended, or is nil if it has not ended within patience.
func (p *Process) State(patience time.Duration) *os.ProcessState {
	if waitFor(p.exited, patience) {
		return p.command.ProcessState
	}
	return nil
}

// Stop closes stdin, then asks the whole tree to stop, and then kills it.
func (p *Process) Stop() {
	p.stop.Do(func() {
		closeAll(p.Stdin)
		if !waitFor(p.exited, graceAfterClose) {
			p.terminate()
			waitFor(p.exited, graceAfterTerminate)
		}
		p.tree.kill()
		waitFor(p.exited, graceAfterTerminate)
		if p.confined != nil {
			p.confined.Close()
		}
		waitFor(p.stderrRead, graceAfterClose)
		closeAll(p.Stdout, p.stderrPipe)
	})
}

func (p *Process) terminate() {
	if p.confined != nil {
		p.confined.Terminate()
	} else {
		p.tree.terminate()
	}
}

// Stderr returns the end of what the server wrote to stderr, from the start of a line. It may hold secrets.
func (p *Process) Stderr() string { return p.stderr.String() }

func waitFor(done <-chan struct{}, patience time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(patience):
		return false
	}
}
