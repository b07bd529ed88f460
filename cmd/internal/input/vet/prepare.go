package vet

import (
	"context"
	"fmt"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// stepTime keeps a script that waits for the network from using up the time of the others.
const stepTime = 2 * time.Minute

// prepare runs the install scripts and the build. Many fail only for want of a download that the lists do not need.
func (v *vetting) prepare(ctx context.Context) {
	deadline := time.Now().Add(prepareTime)
	for i, step := range v.fetched.Prepare {
		left := min(stepTime, time.Until(deadline).Round(time.Second))
		if ctx.Err() != nil {
			return
		}
		if left <= 0 {
			v.stage.note(sdk.Act{Kind: sdk.ActHitLimit, During: sdk.DuringInstall, Subject: "time"})
			v.source.Warnings = append(v.source.Warnings, fmt.Sprintf("the last %d of its install scripts were not run, for want of "+
				"time", len(v.fetched.Prepare)-i))
			return
		}
		v.Progress.Doing(v.name, "installing", left)
		output := &tail{}
		if err := v.runStep(ctx, step, left, output); err != nil {
			failure := v.word(fmt.Errorf("%s failed in the sandbox, which has no network (%w)", step.Name, err))
			v.source.Warnings = append(v.source.Warnings, failure)
			v.Log.Debug(failure + collect.EndOfStderr(v.stage.hide(output.String()), v.source.Masker))
		}
	}
}

func (v *vetting) runStep(ctx context.Context, step packages.Step, limit time.Duration, output *tail) error {
	command, err := v.stage.command(step, sdk.DuringInstall, limit, output)
	if err != nil {
		return err
	}
	process, err := launch.Start(*command)
	if err != nil {
		return err
	}
	_ = process.Stdin.Close()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		v.stage.watch(process.Stdout, sdk.DuringInstall, inStdout, output)
	}()
	select {
	case <-process.Exited():
	case <-ctx.Done():
	case <-time.After(limit + grace):
	}
	state := process.State(linger)
	select {
	case <-drained:
	case <-time.After(linger):
	}
	process.Stop()
	switch <-drained; {
	case state == nil:
		return fmt.Errorf("it was stopped after %s", limit)
	case !state.Success():
		return fmt.Errorf("%s", state)
	}
	return nil
}
