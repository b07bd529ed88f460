package hook

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// ExitBlocks is the one exit code that stops a call in every client. Go's runtime also ends with it after a crash.
const ExitBlocks = 2

const (
	// longestWindingUp lets work that is cut short end its servers.
	longestWindingUp = time.Second
	longestRecording = 2 * time.Second
	// workersGrace lets a worker give up by itself, since it can tell the cause.
	workersGrace = longestWindingUp + longestRecording + time.Second
	longestCause = 1000
	// workerVariable marks the process that decides for another.
	workerVariable = "MCP_CHECKUP_HOOK_WORKER"
)

// Responder answers one request, and refuses the call whatever goes wrong.
type Responder struct {
	// Client is the id of the client that the command line names, or "".
	Client   string
	Deadline time.Duration
	// Fault is what is wrong with the command line, if anything.
	Fault error
	// Decide records its own errors, and Record puts any other refusal into the audit.
	Decide func(context.Context, Request) (Answer, error)
	Record func(ctx context.Context, r Request, reason string)
}

// Respond returns the exit code. The caller must then exit, as work that has passed the deadline is left running.
func (p Responder) Respond(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (code int) {
	defer func() {
		if recover() != nil { // its value might quote the request
			fmt.Fprintln(stderr, "mcp-checkup denies this call: an internal error has kept it from answering; please report it")
			code = ExitBlocks
		}
	}()
	forWorker, stop := context.WithTimeout(ctx, p.Deadline+workersGrace)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, p.Deadline)
	defer cancel()
	received := &received{}
	_, readErr := within(ctx, 0, func() (int64, error) { return io.Copy(received, io.LimitReader(stdin, largestRequest+1)) })
	if readErr != nil {
		readErr = fmt.Errorf("the request has not come to its end: %w", readErr)
	}
	data := received.bytes()
	m, messageErr := readMessage(data)
	r, requestErr := requestOf(m, p.Client)
	isAnyMoment := errors.Is(requestErr, errNoEvent)

	var text []byte
	var isRecorded atomic.Bool
	fault := cmp.Or(p.Fault, readErr, messageErr, requestErr)
	switch {
	case r.Moment == OtherMoment && !isAnyMoment:
		text, fault = reply(m, r, Answer{}), nil
	case fault != nil:
	case needsWorker(r):
		text, fault = askWorker(forWorker, data)
	default:
		text, fault = within(ctx, longestWindingUp, func() ([]byte, error) {
			answer, err := p.Decide(ctx, r)
			isRecorded.Store(err != nil)
			return reply(m, r, answer), err
		})
	}
	if fault != nil {
		if isAnyMoment {
			r.Moment = BeforeCall
		}
		reason := p.explain(ctx, r, fault)
		if !isRecorded.Load() && r.Moment != ConversationStarts {
			p.record(ctx, r, reason)
		}
		text = reply(m, r, Answer{Verdict: Deny, Reason: reason})
		// We may be speaking the wrong protocol.
		if r.Moment == BeforeCall && (isAnyMoment || p.Client == "") {
			fmt.Fprintln(stderr, reason)
			code = ExitBlocks
		}
	}
	if _, err := stdout.Write(text); err != nil && len(text) > 0 {
		fmt.Fprintln(stderr, "mcp-checkup cannot write its answer; check that the hook's command does not redirect stdout")
		return ExitBlocks
	}
	return code
}

func (p Responder) explain(ctx context.Context, r Request, fault error) string {
	cause := fault.Error()
	switch {
	case errors.Is(fault, context.DeadlineExceeded) && ctx.Err() != nil:
		cause = strings.ReplaceAll(cause, context.DeadlineExceeded.Error(), fmt.Sprintf("the time of %v is up", p.Deadline)) +
			"; try again, or raise the hook's --timeout and the client's"
	case errors.Is(fault, context.Canceled):
		cause = "a signal has stopped the hook; try again"
	}
	outcome := map[Moment]string{
		ConversationStarts: "could not check this setup", BeforeCall: "denies this call, which it could not judge",
		AfterCall: "could not check this call's result",
	}[r.Moment]
	return "mcp-checkup " + outcome + ": " + inert.Line(human.Clip(new(mask.Masker).Log(cause), longestCause))
}

// record must not keep the refusal from the client, so it has a deadline of its own and cannot fail.
func (p Responder) record(ctx context.Context, r Request, reason string) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestRecording)
	defer cancel()
	_, _ = within(ctx, 0, func() (any, error) {
		p.Record(ctx, r, reason)
		return nil, nil
	})
}

// within returns at most the grace after the context ends, even if the work does not heed it. It turns a panic into an error.
func within[T any](ctx context.Context, grace time.Duration, work func() (T, error)) (none T, _ error) {
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("internal error, please report it: %v", fault)
			}
			done <- err
		}()
		result, err = work()
	}()
	select {
	case err := <-done:
		// Work that was cut short may have seen too little to object.
		return result, cmp.Or(ctx.Err(), err)
	case <-ctx.Done():
	}
	select {
	case err := <-done:
		return none, cmp.Or(ctx.Err(), err)
	case <-time.After(grace):
		return none, ctx.Err()
	}
}

// needsWorker is true where a crash that cannot be caught must still be answered. Before a call, the runtime's own exit code
// refuses, and that spares each call a second process. GOTRACEBACK can put a signal in place of that code.
func needsWorker(r Request) bool {
	return os.Getenv(workerVariable) == "" && (r.Moment != BeforeCall || os.Getenv("GOTRACEBACK") != "")
}

// askWorker runs this same command line in a child, and returns its answer.
func askWorker(ctx context.Context, request []byte) ([]byte, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	worker := exec.CommandContext(ctx, program, os.Args[1:]...)
	worker.Env, worker.Stdin, worker.WaitDelay = append(os.Environ(), workerVariable+"=1"), bytes.NewReader(request), workersGrace
	worker.Cancel = func() error {
		if errors.Is(ctx.Err(), context.Canceled) && worker.Process.Signal(syscall.SIGTERM) == nil {
			return nil
		}
		return worker.Process.Kill()
	}
	text, err := worker.Output()
	if worker.ProcessState != nil && worker.ProcessState.Success() {
		return text, nil
	}
	if exit, isExit := errors.AsType[*exec.ExitError](err); isExit {
		err = fmt.Errorf("internal error, please report it: %s", cmp.Or(crashLine(string(exit.Stderr)), exit.String()))
	}
	return nil, cmp.Or(ctx.Err(), err)
}

func crashLine(stderr string) string {
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// received can be read while a pipe that never closes still fills it.
type received struct {
	mutex sync.Mutex
	data  []byte
}

func (r *received) Write(data []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.data = append(r.data, data...)
	return len(data), nil
}

func (r *received) bytes() []byte {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.data
}
