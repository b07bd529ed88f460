package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"charm.land/lipgloss/v2"
	"github.com/hashicorp/go-hclog"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/progress"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

// console is where results, messages and logs go. All that passes through it is inert.
type console struct {
	log    hclog.Logger
	stderr *progress.Line
}

func newConsole() *console {
	c := &console{stderr: progress.NewLine(os.Stderr, isTerminal(os.Stderr))}
	c.log = hclog.New(&hclog.LoggerOptions{Level: hclog.Warn, Output: inertWriter{c.stderr}, DisableTime: true})
	if os.Getenv("MCP_CHECKUP_DEBUG") != "" {
		c.log.SetLevel(hclog.Debug)
	}
	return c
}

func (c *console) addFlags(root *cobra.Command) {
	levels := []string{"trace", "debug", "info", "warn", "error", "off"}
	value := choice("LEVEL", levels, func(level string) { c.log.SetLevel(hclog.LevelFromString(level)) })
	value.shown = "warn"
	root.PersistentFlags().Var(value, "log-level", "what to log on stderr: trace, debug, info, warn, error or off")
	complete(root, "log-level", func() []string { return levels })
}

func isTerminal(file *os.File) bool {
	if !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return false
	}
	lipgloss.EnableLegacyWindowsANSI(file)
	return true
}

// prompter returns nil if nobody could see or answer a question.
func (c *console) prompter() *trust.Terminal {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil
	}
	return &trust.Terminal{In: os.Stdin, Out: os.Stderr}
}

func (c *console) style(verbose bool) report.Style {
	forced := os.Getenv("CLICOLOR_FORCE") != "" && os.Getenv("CLICOLOR_FORCE") != "0"
	return report.Style{Color: os.Getenv("NO_COLOR") == "" && (forced || isTerminal(os.Stdout)), Verbose: verbose}
}

// notice tells the user one line on stderr.
func (c *console) notice(format string, args ...any) {
	fmt.Fprintln(c.stderr, inert.ForLog(inert.Line(fmt.Sprintf(format, args...))))
}

// checkLog shows a line that a check has printed.
func (c *console) checkLog(line string) { c.notice("%s", line) }

func (c *console) fail(err error) { fmt.Fprintln(c.stderr, inert.Lines("error: "+err.Error())) }

var errCannotPrint = errors.New("cannot write the result")

func (c *console) print(text string) error {
	if _, err := io.WriteString(os.Stdout, text); err != nil {
		return fmt.Errorf("%w: %w", errCannotPrint, err)
	}
	return nil
}

func (c *console) printJSON(value any) error {
	if err := inert.WriteJSON(os.Stdout, value); err != nil {
		return fmt.Errorf("%w: %w", errCannotPrint, err)
	}
	return nil
}

type inertWriter struct{ io.Writer }

func (w inertWriter) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.Writer, inert.Lines(string(data)))
	return len(data), err
}
