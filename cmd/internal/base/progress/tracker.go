package progress

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
)

const (
	interval    = 100 * time.Millisecond
	statusWidth = 72
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// Tracker follows the servers of one run.
type Tracker struct {
	// Stop erases the status.
	Stop func()

	line  *Line
	total int
	slow  time.Duration
	frame int

	mutex    sync.Mutex
	waiting  []*waiting
	finished int
}

type waiting struct {
	name, step string
	since      time.Time
	timeout    time.Duration
	mentioned  bool
}

// Track starts to show progress. Without a terminal it only mentions a server that takes longer than slow.
func Track(line *Line, total int, slow time.Duration) *Tracker {
	t := &Tracker{line: line, total: total, slow: slow}
	t.Stop = line.redraw(interval, t.draw)
	return t
}

// Started notes that a server is being waited for.
func (t *Tracker) Started(name string, timeout time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.waiting = append(t.waiting, &waiting{name: name, since: time.Now(), timeout: timeout})
}

// Doing notes a step of a server that is being waited for, whose time starts anew.
func (t *Tracker) Doing(name, step string, timeout time.Duration) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if i := slices.IndexFunc(t.waiting, func(server *waiting) bool { return server.name == name }); i >= 0 {
		t.waiting[i] = &waiting{name: name, step: " (" + step + ")", since: time.Now(), timeout: timeout}
	}
}

// Finished notes that a server has answered or failed.
func (t *Tracker) Finished(name string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.finished++
	t.waiting = slices.DeleteFunc(t.waiting, func(server *waiting) bool { return server.name == name })
}

func (t *Tracker) draw() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	var names []string
	for _, server := range t.waiting {
		name, waited := inert.ForLog(inert.Line(server.name+server.step)), time.Since(server.since)
		if waited >= t.slow && !t.line.terminal && !server.mentioned {
			server.mentioned = true
			fmt.Fprintf(t.line, "still waiting for %s, which gets %s in all\n", name, server.timeout)
		}
		if waited >= t.slow {
			name += fmt.Sprintf(" (%.0fs of %.0fs)", waited.Seconds(), server.timeout.Seconds())
		}
		names = append(names, name)
	}
	if len(names) > 0 {
		status := fmt.Sprintf("%c %d/%d servers, waiting for %s", spinner[t.frame], t.finished, t.total, strings.Join(names, ", "))
		t.frame = (t.frame + 1) % len(spinner)
		t.line.show(ansi.Truncate(status, statusWidth, "…"))
	}
}
