package sandbox

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
)

// process is a running child.
type process struct {
	command  *exec.Cmd
	stdout   *bufio.Reader
	requests *gob.Encoder
	replies  *gob.Decoder
	stderr   head
	greeted  bool
	ended    bool
}

func start(program string) (*process, error) {
	p := &process{command: exec.Command(program, Argument)}
	// Nothing of this process's environment is there for a fault in a host to give away.
	p.command.Env = []string{fmt.Sprint("GOMAXPROCS=", min(max(runtime.NumCPU(), 2), 4))}
	if root := os.Getenv("SYSTEMROOT"); runtime.GOOS == "windows" {
		p.command.Env = append(p.command.Env, "SYSTEMROOT="+root)
	}
	p.command.Stderr = &p.stderr
	stdin, inErr := p.command.StdinPipe()
	stdout, outErr := p.command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := p.command.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the sandbox: %w", err)
	}
	p.stdout = bufio.NewReader(stdout)
	p.requests, p.replies = gob.NewEncoder(stdin), gob.NewDecoder(p.stdout)
	return p, nil
}

// ask sends a request, and kills the child if ctx ends first.
func (p *process) ask(ctx context.Context, r request, log io.Writer) ([]byte, error) {
	stillRunning := context.AfterFunc(ctx, func() { _ = p.command.Process.Kill() })
	last, err := p.exchange(r, log)
	if !stillRunning() || err != nil || last.Fatal {
		p.stop()
	}
	switch {
	case err == nil && last.Error != "":
		return nil, errors.New(last.Error)
	case err == nil:
		return last.output, nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case !p.greeted:
		return nil, fmt.Errorf("%s is not a sandbox of this release; call engine.Init at the top of its main", p.command.Path)
	}
	return nil, p.crash()
}

func (p *process) exchange(r request, log io.Writer) (reply, error) {
	if !p.greeted {
		line, _ := p.stdout.Peek(len(greeting))
		if p.greeted = string(line) == greeting; !p.greeted {
			return reply{}, io.ErrUnexpectedEOF
		}
		_, _ = p.stdout.Discard(len(greeting))
	}
	// A child that dies while it reads may still say why.
	_ = p.requests.Encode(r)
	for {
		var next reply
		if err := p.replies.Decode(&next); err != nil {
			return next, err
		}
		if next.Log == "" {
			next.output = make([]byte, next.OutputSize)
			_, err := io.ReadFull(p.stdout, next.output)
			return next, err
		}
		_, _ = io.WriteString(log, next.Log)
	}
}

// crash words the end of a child that had no time to say why.
func (p *process) crash() error {
	said := p.stderr.String()
	says := func(words string) bool { return strings.Contains(said, words) }
	switch {
	case says("stack exceeds"):
		return errors.New("it is nested too deeply, and overflowed the stack")
	case says("out of memory"), says("cannot allocate memory"), says("out of range") && says("makeslice"):
		return contract.ErrTooMuchMemory
	}
	line, _, _ := strings.Cut(strings.TrimSpace(said), "\n")
	return fmt.Errorf("its process ended (%s) %.300s", p.command.ProcessState, line)
}

func (p *process) stop() {
	if !p.ended {
		p.ended = true
		_ = p.command.Process.Kill()
		_ = p.command.Wait()
	}
}

// head keeps the start of a stream, which is where Go says why it crashed.
type head struct{ kept bytes.Buffer }

func (h *head) Write(data []byte) (int, error) {
	h.kept.Write(data[:min(len(data), 4096-h.kept.Len())])
	return len(data), nil
}

func (h *head) String() string { return h.kept.String() }
