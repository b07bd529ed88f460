package live

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

// The alternate screen preserves the user's own. With wrapping off, a glyph that is wider than we think cannot shift the lines.
const (
	enterScreen = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.ResetModeAutoWrap
	leaveScreen = ansi.SetModeAutoWrap + ansi.ShowCursor + ansi.ResetModeAltScreenSaveCursor
)

// redraw asks for the window's size several times a second, since Windows has no signal for a change.
func (w Watch) redraw(ctx context.Context, out *console.Console, m *model) error {
	ctx, quit := context.WithCancel(ctx)
	defer quit()
	// Keys that were echoed would spoil the screen.
	if before, err := term.MakeRaw(int(os.Stdin.Fd())); err == nil {
		defer func() { _ = term.Restore(int(os.Stdin.Fd()), before) }()
		go awaitQuit(quit)
	}
	if err := out.Print(enterScreen); err != nil {
		return err
	}
	defer func() { _ = out.Print(leaveScreen) }()
	rows, sizes := time.Tick(w.Refresh), time.Tick(250*time.Millisecond)
	s, shown := screen{Style: report.StyleOfStdout(false)}, ""
	for {
		width, height, err := term.GetSize(int(os.Stdout.Fd()))
		if err != nil || width == 0 || height == 0 {
			width, height = report.Width, 24
		}
		if width != s.width || height != s.height {
			s.width, s.height, shown = width, height, ""
		}
		var frame strings.Builder
		for i, line := range s.lines(m.view(w.Database, time.Now())) {
			fmt.Fprint(&frame, ansi.CursorPosition(1, i+1), ansi.EraseEntireLine, line)
		}
		if frame.String() != shown {
			if shown = frame.String(); out.Print(shown) != nil {
				return console.ErrCannotPrint
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-rows:
			m.update(ctx)
		case <-sizes:
		}
	}
}

func awaitQuit(quit func()) {
	defer quit()
	const ctrlC, ctrlD = "\x03", "\x04"
	for keys := make([]byte, 64); ; {
		if count, err := os.Stdin.Read(keys); err != nil || strings.ContainsAny(string(keys[:count]), "q"+ctrlC+ctrlD) {
			return
		}
	}
}
