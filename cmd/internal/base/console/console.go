// Package console is where results, messages and logs go. All text that passes through it is made safe to print.
package console

import (
	"errors"
	"fmt"
	"io"
	"os"

	"charm.land/lipgloss/v2"
	"github.com/hashicorp/go-hclog"
	"golang.org/x/term"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/progress"
)

// Console writes results to stdout, and all else to stderr.
type Console struct {
	Log    hclog.Logger
	Stderr *progress.Line

	notices ration
}

// New logs warnings and errors.
func New() *Console {
	c := &Console{Stderr: progress.NewLine(os.Stderr, IsTerminal(os.Stderr))}
	c.Log = hclog.New(&hclog.LoggerOptions{Level: hclog.Warn, Output: inertWriter{c.Stderr}, DisableTime: true})
	if os.Getenv("MCP_CHECKUP_DEBUG") != "" {
		c.Log.SetLevel(hclog.Debug)
	}
	return c
}

// IsTerminal is true if the file takes a terminal's escapes.
func IsTerminal(file *os.File) bool {
	if !term.IsTerminal(int(file.Fd())) || os.Getenv("TERM") == "dumb" {
		return false
	}
	lipgloss.EnableLegacyWindowsANSI(file)
	return true
}

// CanAsk is true if someone could see and answer a question.
func CanAsk() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stderr.Fd()))
}

// WantsColor says whether results on stdout are to have colour.
func WantsColor() bool {
	forced := os.Getenv("CLICOLOR_FORCE") != "" && os.Getenv("CLICOLOR_FORCE") != "0"
	return os.Getenv("NO_COLOR") == "" && (forced || IsTerminal(os.Stdout))
}

// Notice prints one line for the user on stderr.
func (c *Console) Notice(format string, args ...any) { c.Show(fmt.Sprintf(format, args...)) }

// Show passes on a line that a check or a server has written.
func (c *Console) Show(line string) {
	if text := c.notices.admit(inert.ForLog(inert.Line(line))); text != "" {
		fmt.Fprint(c.Stderr, text)
	}
}

// Warn prints each warning on a line of its own.
func (c *Console) Warn(warnings ...string) {
	for _, warning := range warnings {
		c.Show("warning: " + warning)
	}
}

// Fail prints an error, which may have several lines.
func (c *Console) Fail(err error) { fmt.Fprintln(c.Stderr, inert.Lines("error: "+err.Error())) }

// CannotPrint is the error for a write to stdout that has failed, or nil.
func CannotPrint(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrCannotPrint, cause)
}

// ErrCannotPrint is in each error of [CannotPrint].
var ErrCannotPrint = errors.New("cannot write the result")

// Print prints a text unchanged, so that it keeps its colours. The text must already be safe to print.
func (c *Console) Print(text string) error {
	_, err := io.WriteString(os.Stdout, text)
	return CannotPrint(err)
}

// Printf formats a text, makes it safe to print, and prints it.
func (c *Console) Printf(format string, args ...any) error {
	return c.Print(inert.Lines(fmt.Sprintf(format, args...)))
}

// PrintJSON prints an indented document.
func (c *Console) PrintJSON(value any) error { return CannotPrint(inert.WriteJSON(os.Stdout, value)) }

type inertWriter struct{ io.Writer }

func (w inertWriter) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.Writer, inert.Lines(string(data)))
	return len(data), err
}
