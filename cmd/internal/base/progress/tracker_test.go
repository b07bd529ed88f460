package progress_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/progress"
)

// waitFor follows a quick server and a slow one for a minute of a made-up clock, and returns what was shown.
func waitFor(t *testing.T, isTerminal bool) string {
	var screen strings.Builder
	synctest.Test(t, func(*testing.T) {
		tracker := progress.Track(progress.NewLine(&screen, isTerminal), 2, 5*time.Second)
		tracker.Started("quick", time.Minute)
		tracker.Started("slow\x1b[2J", time.Minute)
		time.Sleep(time.Second)
		tracker.Finished("quick")
		time.Sleep(time.Minute)
		tracker.Stop()
	})
	return screen.String()
}

func TestALogMentionsOnlyASlowServerAndThatOnce(t *testing.T) {
	if got := waitFor(t, false); strings.Count(got, "\n") != 1 || !strings.Contains(got, "for slow") || strings.Contains(got, "\x1b") {
		t.Errorf("got %q", got)
	}
}

func TestATerminalShowsAStatusThatLeavesNoTrace(t *testing.T) {
	got := waitFor(t, true)
	if !strings.Contains(got, "1/2 servers") || !strings.HasSuffix(got, "\r\x1b[K") || strings.Contains(got, "\n") {
		t.Errorf("it ends in %q", got[max(0, len(got)-200):])
	}
}
