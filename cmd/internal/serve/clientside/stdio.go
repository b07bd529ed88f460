package clientside

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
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
	out io.Writer
	// broken is closed when the client has stopped reading.
	broken     chan struct{}
	noteBroken func()
	writing    sync.Mutex

	mutex sync.Mutex
	// awaited holds the requests that have no reply yet, each with its batch or nil.
	awaited   map[string]*batch
	onDrained func() // set when the end is near
}

type batch struct {
	replies []wire.Message
	missing int
}

// Stdio serves one client until its input ends, the session ends or ctx is done.
func Stdio(ctx context.Context, in io.Reader, out io.Writer, open Opener) error {
	client := &stdioClient{out: out, broken: make(chan struct{}), awaited: map[string]*batch{}}
	client.noteBroken = sync.OnceFunc(func() { close(client.broken) })
	session, err := open(client.send)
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
				c.settle(wire.IDKey(id), nil)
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
	c.mutex.Lock()
	for _, message := range messages {
		// A subscription is answered only when it ends.
		if key := wire.IDKey(message.ID); message.IsRequest() && message.Method != wire.MethodListen {
			if _, isTaken := c.awaited[key]; isTaken {
				refusals = append(refusals, message.Refusal(wire.CodeInvalidRequest, "another request with this id awaits its reply"))
				continue
			}
			if c.awaited[key] = group; isBatch {
				group.missing++
			}
		}
		accepted = append(accepted, message)
	}
	isDeferred := isBatch && group.missing > 0
	if isDeferred {
		group.replies = refusals
	}
	c.mutex.Unlock()
	switch {
	case len(refusals) == 0 || isDeferred:
	case isBatch:
		c.write(batchLine(refusals))
	default:
		c.write(refusals[0].Line())
	}
	return accepted
}

func (c *stdioClient) send(message wire.Message) {
	if message.Method != "" {
		c.write(message.Line())
	} else {
		c.settle(wire.IDKey(message.ID), &message)
	}
}

// settle ends the wait for a request. The reply is nil if it was cancelled.
func (c *stdioClient) settle(key string, reply *wire.Message) {
	// Holding this keeps the program from ending between the last reply's bookkeeping and its write.
	c.writing.Lock()
	defer c.writing.Unlock()
	c.mutex.Lock()
	group := c.awaited[key]
	delete(c.awaited, key)
	var line []byte
	switch {
	case group != nil:
		if reply != nil {
			group.replies = append(group.replies, *reply)
		}
		if group.missing--; group.missing == 0 && len(group.replies) > 0 {
			line = batchLine(group.replies)
		}
	case reply != nil:
		line = reply.Line()
	}
	if len(c.awaited) == 0 && c.onDrained != nil {
		defer c.onDrained()
	}
	c.mutex.Unlock()
	c.writeLocked(line)
}

func (c *stdioClient) write(line []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()
	c.writeLocked(line)
}

func (c *stdioClient) writeLocked(line []byte) {
	if len(line) == 0 {
		return
	}
	if _, err := c.out.Write(line); err != nil {
		c.noteBroken()
	}
}

// drain waits until every request has its reply.
func (c *stdioClient) drain(ctx context.Context, limit time.Duration) {
	drained := make(chan struct{})
	c.writing.Lock()
	c.mutex.Lock()
	if c.onDrained = sync.OnceFunc(func() { close(drained) }); len(c.awaited) == 0 {
		c.onDrained()
	}
	c.mutex.Unlock()
	c.writing.Unlock()
	select {
	case <-drained:
	case <-time.After(limit):
	case <-ctx.Done():
	}
}
