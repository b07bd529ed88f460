package collect

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/capture"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// Through reads a server with a client that the caller has made, and closes that once the server has had time to linger.
// The surface is the one before any call of the plan. The error is not masked.
func Through(
	ctx context.Context, client *wire.Client, source engine.Source, plan capture.Plan, linger time.Duration,
) (r Result, err error) {
	listing, cancel := context.WithTimeoutCause(ctx, client.Timeout, timedOut(client.Timeout))
	defer cancel()
	defer client.Close()
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("internal error: %v", fault)
		}
	}()
	r.Source = source
	if err = r.readSurface(listing, client); err != nil && client.Noisy() {
		return r, errors.Join(err, errors.New(noiseReason))
	} else if err != nil {
		return r, err
	}
	first := r.Source.Surface
	if err = r.follow(ctx, plan, client.Timeout); err != nil {
		return r, err
	}
	select {
	case <-time.After(linger):
	case <-ctx.Done():
	}
	if r.Source.Surface = first; client.Noisy() {
		r.warn(noiseWarning)
	}
	return r, nil
}
