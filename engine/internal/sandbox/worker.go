package sandbox

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/regohost"
)

// Preparing is the host's work and not the check's, so a short time limit must not cut it off.
const (
	leastTimeForRego = 10 * time.Second
	leastTimeForWASM = 60 * time.Second
)

// Inventory is a document that a child is sent once, however many checks read it.
type Inventory struct{ JSON []byte }

// Worker runs one [Code], and starts its child again after it was killed. It is safe for concurrent use.
type Worker struct {
	Program string
	Spare   *Spare
	Code    Code
	Timeout time.Duration
	Log     io.Writer

	mutex   sync.Mutex
	process *process
	holds   *Inventory
}

// Describe compiles the code and returns its checks.
func (w *Worker) Describe(ctx context.Context) (checks []contract.Declared, err error) {
	err = w.decode(ctx, request{Describe: true}, &checks)
	return checks, err
}

// Test runs the unit tests of Rego code.
func (w *Worker) Test(ctx context.Context) (report regohost.TestReport, err error) {
	err = w.decode(ctx, request{Test: true}, &report)
	return report, err
}

// Bundle prepares Rego code for stock OPA.
func (w *Worker) Bundle(ctx context.Context, name string) (bundle regohost.Bundle, err error) {
	err = w.decode(ctx, request{Bundle: name}, &bundle)
	return bundle, err
}

// Run returns findings as a JSON list.
func (w *Worker) Run(ctx context.Context, inventory *Inventory, run Run) ([]byte, error) {
	return w.ask(ctx, inventory, request{Run: &run})
}

// Close ends the child.
func (w *Worker) Close() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.process != nil {
		w.process.stop()
	}
}

func (w *Worker) decode(ctx context.Context, r request, into any) error {
	output, err := w.ask(ctx, nil, r)
	if err != nil {
		return err
	}
	return contract.Decode(output, into)
}

func (w *Worker) ask(ctx context.Context, inventory *Inventory, r request) ([]byte, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if err := w.prepare(ctx, inventory); err != nil {
		return nil, err
	}
	return w.askWithin(ctx, w.Timeout, r)
}

func (w *Worker) prepare(ctx context.Context, inventory *Inventory) (err error) {
	timeout := max(w.Timeout, leastTimeForRego)
	if w.Code.WASM != nil {
		timeout = max(w.Timeout, leastTimeForWASM)
	}
	if w.process == nil || w.process.ended {
		if w.process, err = w.Spare.takeOrStart(w.Program); err != nil {
			return err
		}
		w.holds = nil
		if _, err := w.askWithin(ctx, timeout, request{Compile: &w.Code}); err != nil {
			w.process.stop()
			return err
		}
	}
	if inventory != nil && inventory != w.holds {
		w.holds = nil
		if _, err := w.askWithin(ctx, timeout, request{Inventory: inventory.JSON}); err != nil {
			return fmt.Errorf("while reading the inventory, %w", err)
		}
		w.holds = inventory
	}
	return nil
}

func (w *Worker) askWithin(ctx context.Context, timeout time.Duration, r request) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("it passed the time limit of %s (--policy-timeout)", timeout))
	defer cancel()
	return w.process.ask(ctx, r, w.Log)
}
