package packages

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

const (
	maxToolOutput  = 64 << 20
	quotedLines    = 8
	quotedLineSize = 300
	exitPatience   = 10 * time.Second
)

// toolError is the failure of one of the user's tools.
type toolError struct {
	program, state string
	// stderr is masked.
	stderr string
}

func (e *toolError) Error() string {
	lines := slices.DeleteFunc(strings.Split(e.stderr, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	lines = lines[max(0, len(lines)-quotedLines):]
	for i, line := range lines {
		lines[i] = inert.Line(cutShort(strings.TrimSpace(line), quotedLineSize))
	}
	if len(lines) == 0 {
		return fmt.Sprintf("%s failed (%s)", e.program, e.state)
	}
	return fmt.Sprintf("%s failed (%s)", e.program, strings.Join(lines, " "))
}

func cutShort(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}

// hasTool says whether a program is on the user's PATH.
func hasTool(program string) bool {
	_, err := exec.LookPath(program)
	return err == nil
}

// runTool runs one of the user's own tools with no input, and returns what it prints, even if it fails with a [*toolError].
// With no Env it gets all of the user's variables. When ctx ends, so does all that it started.
func runTool(ctx context.Context, command launch.Command) ([]byte, error) {
	if command.Env == nil {
		command.Env = launch.InheritedEnvironment()
	}
	process, err := launch.Start(command)
	if err != nil {
		return nil, err
	}
	defer process.Stop()
	defer context.AfterFunc(ctx, process.Stop)()
	_ = process.Stdin.Close()
	output, _ := io.ReadAll(io.LimitReader(process.Stdout, maxToolOutput+1))
	if len(output) > maxToolOutput {
		return nil, fmt.Errorf("%s printed more than %d MiB; check the package and its registry", command.Program, maxToolOutput>>20)
	}
	select {
	case <-process.Exited():
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return nil, fmt.Errorf("%s did not finish: %w", command.Program, context.Cause(ctx))
	}
	if state := process.State(exitPatience); !state.Success() {
		process.Stop()
		return output, &toolError{command.Program, state.String(), maskerOf(command).Log(process.Stderr())}
	}
	return output, nil
}

// maskerOf knows the secrets that a tool was given.
func maskerOf(command launch.Command) *mask.Masker {
	masker := &mask.Masker{}
	masker.LearnArgs(append([]string{command.Program}, command.Args...))
	for name, value := range command.Env {
		if masker.LearnInherited(name, value); isAddress(value) {
			masker.LearnURL(value)
		}
	}
	return masker
}
