package wire

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// exitLag is how far the end of a process and the end of its output may lie apart.
const exitLag = 300 * time.Millisecond

type stdioTransport struct {
	process *launch.Process
	writing sync.Mutex
}

func (c *line) dialStdio(process *launch.Process) *stdioTransport {
	transport := &stdioTransport{process: process}
	c.transport = transport
	drained := make(chan struct{})
	go func() {
		lines := NewLineScanner(process.Stdout)
		for lines.Scan() {
			c.receive(lines.Bytes())
		}
		close(drained)
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			c.end(errTooLarge)
		} else if state := process.State(exitLag); state != nil {
			c.end(fmt.Errorf("it ended without answering (%s)", state))
		} else {
			c.end(errors.New("it closed its stdout without answering"))
		}
	}()
	go func() {
		// A grandchild can hold stdout open. It is the server only if its launcher succeeded.
		<-process.Exited()
		if state := process.State(exitLag); !state.Success() {
			select {
			case <-drained:
			case <-time.After(exitLag):
				c.end(fmt.Errorf("it ended without answering (%s)", state))
			}
		}
	}()
	return transport
}

// send returns no error: a write fails when the server has gone, and the reader can say how it went.
func (t *stdioTransport) send(ctx context.Context, outgoing Message, _ string) error {
	written := make(chan struct{})
	go func() {
		t.write(outgoing)
		close(written)
	}()
	select {
	case <-written:
	case <-ctx.Done():
	}
	return nil
}

func (t *stdioTransport) write(outgoing Message) {
	t.writing.Lock()
	defer t.writing.Unlock()
	_, _ = t.process.Stdin.Write(outgoing.Line())
}

// NewLineScanner reads lines up to the limit of a message.
func NewLineScanner(in io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 16<<10), MaxMessageSize+len("\r\n"))
	lines.Split(newLineSplitter("\n"))
	return lines
}

func (t *stdioTransport) close() { t.process.Stop() }
