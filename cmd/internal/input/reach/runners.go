package reach

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// WithRunner returns the command that npm:NAME or pypi:NAME stands for, or nil. It takes a command line, or the words of one.
func WithRunner(words []string) []string {
	if len(words) == 1 {
		words, _ = launch.Split(words[0])
	}
	if len(words) == 0 {
		return nil
	}
	ecosystem, spec, _ := strings.Cut(words[0], ":")
	runner := map[string][]string{"npm": {"npx", "-y"}, "pypi": {"uvx"}}[strings.ToLower(ecosystem)]
	if runner == nil || spec == "" || spec[0] == '-' {
		return nil
	}
	return slices.Concat(runner, []string{spec}, words[1:])
}

// Call is a launcher's own command line, taken apart.
type Call struct {
	// Launcher is as in a [Request].
	Launcher string
	// Flags names its options, and Operands is all that follows them.
	Flags, Operands []string
}

// CallOf is false unless the command is a launcher. An option that is not known is the last of the flags, and nothing follows it.
func CallOf(command string, args []string) (Call, bool) {
	name := ProgramName(command)
	for _, l := range launchersOf(name) {
		if c := l.parse(args); c.isMatch {
			found := Call{Launcher: strings.TrimSpace(name + " " + l.subcommands), Operands: c.operands}
			for _, o := range c.options {
				found.Flags = append(found.Flags, o.flag)
			}
			if c.unknown != "" {
				found.Flags[len(found.Flags)-1], found.Operands = c.unknown, nil
			}
			return found, true
		}
	}
	return Call{}, false
}
