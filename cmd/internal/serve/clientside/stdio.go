package clientside

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// After the client has closed its input, requests get this long before the server hears of it, and then this long.
	finishDelay = 2 * time.Second
	drainLimit  = 8 * time.Second
	lastWords   = 100 * time.Millisecond
)

// SessionEnded says that the server went before the client did.
type SessionEnded struct{ Cause error }

func (e SessionEnded) Error() string { return e.Cause.Error() }

type stdioClient struct {
	// awaited holds the requests that have no reply yet, each with its batch or nil.
	awaited wire.Pending[*batch]
	// broken is closed when the client has stopped reading.
	broken     chan struct{}
	noteBroken func()

	// Holding this keeps the program from ending between the last reply's bookkeeping and its write.
	writing   sync.Mutex
	out       io.Writer
	onDrained func() // set when the end is near
}

type batch struct {
	replies []wire.Message
	missing atomic.Int64
}

// Stdio serves one client until its input ends, the session ends or ctx is done.
func Stdio(ctx context.Context, in io.Reader, out io.Writer, user string, open Opener) error {
	client := &stdioClient{out: out, broken: make(chan struct{})}
	client.noteBroken = sync.OnceFunc(func() { close(client.broken) })
	session, err := open(user, client.send)
	if err != nil {
		return err
	}
	defer session.Close()
	inputEnded := make(chan error, 1)
	go func() { inputEnded <- client.read(in, session) }()
	select {
	case err := <-inputEnded:
		client.drain(ctx, finishDelay)
		go session.Finish()
		client.drain(ctx, drainLimit)
		return err
	case <-session.Done():
		// A request that the client has just sent is owed its error too.
		time.Sleep(lastWords)
		client.drain(ctx, time.Second)
		return SessionEnded{session.Err()}
	case <-client.broken:
	case <-ctx.Done():
	}
	return nil
}

func (c *stdioClient) read(in io.Reader, session Session) error {
	lines := wire.NewLineScanner(in)
	for lines.Scan() {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		messages, refusals, isBatch := parse(lines.Bytes())
		for _, message := range c.await(messages, refusals, isBatch) {
			session.Handle(message)
			if id := message.Cancelled(); id != nil {
				c.settle(id)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("the client sent a message larger than the limit of %d MiB", wire.MaxMessageSize>>20)
	}
	return lines.Err()
}

// await notes the requests, answers what cannot be passed on, and returns the rest.
func (c *stdioClient) await(messages, refusals []wire.Message, isBatch bool) (accepted []wire.Message) {
	var group *batch
	if isBatch {
		group = &batch{}
	}
	for _, message := range messages {
		switch {
		case !message.IsRequest() || message.Method == wire.MethodListen: // a subscription is answered only when it ends
		case !c.awaited.Add(message.ID, group):
			refusals = append(refusals, message.IDIsTaken())
			continue
		case isBatch:
			group.missing.Add(1)
		}
		accepted = append(accepted, message)
	}
	if len(refusals) == 0 {
		return accepted
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	if isBatch {
		c.gather(group, refusals)
	} else {
		c.write(refusals[0].Line())
	}
	return accepted
}

func (c *stdioClient) send(message wire.Message) {
	if message.Method == "" {
		c.settle(message.ID, message)
		return
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	c.write(message.Line())
}

// settle ends the wait for a request. One that was cancelled has no reply.
func (c *stdioClient) settle(id sdk.RawJSON, reply ...wire.Message) {
	c.writing.Lock()
	defer c.writing.Unlock()
	if group := c.awaited.Take(id); group != nil {
		group.missing.Add(-1)
		c.gather(group, reply)
	} else if len(reply) > 0 {
		c.write(reply[0].Line())
	}
	if c.onDrained != nil && c.awaited.Len() == 0 {
		c.onDrained()
	}
}

// gather writes a batch's replies once it has them all.
func (c *stdioClient) gather(group *batch, replies []wire.Message) {
	if group.replies = append(group.replies, replies...); group.missing.Load() == 0 && len(group.replies) > 0 {
		c.write(batchLine(group.replies))
	}
}

func (c *stdioClient) write(line []byte) {
	if _, err := c.out.Write(line); err != nil {
		c.noteBroken()
	}
}

// drain waits until every request has its reply.
func (c *stdioClient) drain(ctx context.Context, limit time.Duration) {
	ctx, drained := context.WithTimeout(ctx, limit)
	defer drained()
	c.writing.Lock()
	if c.onDrained = drained; c.awaited.Len() == 0 {
		drained()
	}
	c.writing.Unlock()
	<-ctx.Done()
}
