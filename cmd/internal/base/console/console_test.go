package console_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/progress"
)

func TestOnlyAYesConfirms(t *testing.T) {
	for answer, want := range map[string]bool{"y\n": true, " YES \r\n": true, "\n": false, "": false, "yes but\n": false, "n\ny\n": false} {
		if got, err := console.Confirm(t.Context(), strings.NewReader(answer), io.Discard, "Go on?"); got != want || err != nil {
			t.Errorf("%q: got %t, %v", answer, got, err)
		}
	}
	interrupted, interrupt := context.WithCancel(t.Context())
	silent, keyboard := io.Pipe()
	defer keyboard.Close()
	interrupt()
	if got, err := console.Confirm(interrupted, silent, io.Discard, "Go on?"); got || err == nil {
		t.Errorf("an interruption gives %t, %v", got, err)
	}
}

func TestNoticesAreInertAndStayWithinTheirRows(t *testing.T) {
	for _, notice := range []string{"a\x1b[2J\nb", strings.Repeat("word ", 50), strings.Repeat("語", 500)} {
		var screen strings.Builder
		out := &console.Console{Stderr: progress.NewLine(&screen, false)}
		out.RationNotices(6)
		for range 10 {
			out.Show(notice)
		}
		if got := screen.String(); console.Rows(got) > 6 || strings.Count(got, "left out") != 1 || strings.Contains(got, "\x1b") {
			t.Errorf("got %q", got)
		}
		if out.Fail(errors.New("it broke")); !strings.HasSuffix(screen.String(), "error: it broke\n") {
			t.Error("an error is left out with the notices")
		}
	}
}

func TestNoColorOutranksForcedColor(t *testing.T) {
	t.Setenv("TERM", "dumb")
	for variables, want := range map[[2]string]bool{{"", ""}: false, {"1", ""}: true, {"0", ""}: false, {"1", "1"}: false} {
		t.Setenv("CLICOLOR_FORCE", variables[0])
		if t.Setenv("NO_COLOR", variables[1]); console.WantsColor() != want {
			t.Errorf("%q: want %t", variables, want)
		}
	}
}
