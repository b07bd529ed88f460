package collect

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// These limit how much of a server's own output is shown.
const (
	longestReason = 2000
	longestLine   = 300
	stderrLines   = 8
)

func (r *Result) warn(warning string) {
	if r.cookies != nil {
		warning = r.cookies.hide(warning)
	}
	r.Source.Warnings = append(r.Source.Warnings, human.Clip(r.Source.Masker.Log(warning), longestLine))
}

func (r *Result) fail(err error, server *discover.Server, client *wire.Client) {
	r.Source.Status = sdk.StatusFailed
	if refusalOf(err) != nil {
		r.Source.Status = sdk.StatusNeedsLogin
	}
	reason := explain(err, server, client.Endpoint, r.Source.Masker)
	if client.Noisy() && client.Endpoint.Command != nil {
		reason += "\n" + noiseReason
	}
	r.Source.Error = reason + EndOfStderr(client.Stderr(), r.Source.Masker)
}

// EndOfStderr returns the last lines that tell something, masked, each after a line break.
func EndOfStderr(stderr string, masker *mask.Masker) string {
	var lines []string
	for line := range strings.Lines(masker.Log(colourCode().ReplaceAllString(stderr, ""))) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, "stderr: "+human.Clip(line, longestLine))
		}
	}
	return strings.Join(append([]string{""}, lastTellingLines(lines)...), "\n")
}

var (
	colourCode = lazyregexp.New(`\x1b\[[0-9;]*m`)
	stackFrame = lazyregexp.New(`^stderr: (at .*(:\d+\)?|\))( \{)?|[~^]+)$`)
)

// lastTellingLines leaves out stack frames, which in Node and Java follow the message and would push it out,
// and the marks under a line of code.
func lastTellingLines(lines []string) []string {
	lines = slices.DeleteFunc(lines, stackFrame().MatchString)
	return lines[max(0, len(lines)-stderrLines):]
}
