package live

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
)

func modelOf(rows ...audit.Row) *model {
	m := &model{}
	m.clear()
	for _, row := range rows {
		m.add(row)
	}
	return m
}

func TestACallCountsOnceInTheMinuteOfItsStart(t *testing.T) {
	now := time.Now()
	call := func(id, user string, ago time.Duration, state audit.State, tokens int) audit.Row {
		return audit.Row{Type: audit.ToolCall, Tool: "read", Call: id, User: user, Time: now.Add(-ago), State: state, Tokens: tokens}
	}
	m := modelOf(
		call("", "", 2*time.Hour, audit.Succeeded, 1),
		call("a", "ann", 2*time.Minute, audit.Unfinished, 0), call("b", "bob", 0, audit.Unfinished, 0),
		audit.Row{Type: audit.Outcome, Call: "a", Time: now, State: audit.Failed, Tokens: 2},
		audit.Row{Type: audit.Outcome, Call: "before", Time: now, State: audit.Succeeded, Tokens: 4},
		audit.Row{Type: audit.RateLimited, Tool: "read", User: "bob", Time: now})
	v := m.view("", now)
	if m.total != (tally{3, 1, 1, 3}) || m.byTool[name{own: "read"}] != m.total || m.byUser[name{own: "bob"}] != (tally{1, 0, 1, 0}) ||
		v.Minutes[minutes-3].tally != (tally{1, 1, 0, 2}) || len(m.byMinute) != 2 || v.Running.Count != 1 || v.Latest.Count != 4 {
		t.Errorf("%+v", m)
	}
}

func TestAFloodFitsTheModelAndEveryWindow(t *testing.T) {
	m, now := modelOf(), time.Now()
	for i := range 3 * mostNames {
		text := fmt.Sprint(i, strings.Repeat("界", 30))
		m.add(audit.Row{Type: audit.ToolCall, Call: text, Tool: text, User: text, Time: now, State: audit.Unfinished})
	}
	if len(m.byTool) > mostNames+1 || len(m.running) > mostRunning || len(m.latest) > mostEvents || m.total.calls != 3*mostNames {
		t.Errorf("%d tools, %d running, %d events, %+v", len(m.byTool), len(m.running), len(m.latest), m.total)
	}
	for _, s := range []screen{{width: 1, height: 1}, {width: 40, height: 30}, {width: 80, height: 24}, {width: 250, height: 70}} {
		lines := s.lines(m.view("audit.db", now))
		text := strings.Join(lines, "\n")
		for _, line := range lines {
			if ansi.StringWidth(line) > s.width || len(lines) != s.height {
				t.Fatalf("%+v:\n%s", s, text)
			}
		}
		for _, part := range []string{"tokens", "Running", "By tool", "By user", "Latest"} {
			if s.width >= sideBySide && !strings.Contains(text, part) {
				t.Errorf("%+v lacks %s:\n%s", s, part, text)
			}
		}
	}
}
