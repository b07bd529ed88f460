// Package progress shows on stderr which servers are being waited for.
package progress

import (
	"io"
	"sync"
	"time"
)

const eraseLine = "\r\x1b[K"

// Line is a stream that keeps a status in the last line of a terminal. Other output is printed above the status.
type Line struct {
	out      io.Writer
	terminal bool

	mutex sync.Mutex
	shown bool
}

// NewLine wraps a stream. A status is shown only on a terminal.
func NewLine(out io.Writer, terminal bool) *Line { return &Line{out: out, terminal: terminal} }

// Write erases the status, which its next update draws again.
func (l *Line) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.replace("")
	return l.out.Write(data)
}

func (l *Line) show(status string) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.replace(status)
}

func (l *Line) replace(status string) {
	if l.terminal && (l.shown || status != "") {
		_, _ = io.WriteString(l.out, eraseLine+status)
	}
	l.shown = status != ""
}

// redraw calls draw at each interval. Stopping it erases the status.
func (l *Line) redraw(interval time.Duration, draw func()) (stop func()) {
	stopping := make(chan struct{})
	go func() {
		for ticks := time.Tick(interval); ; {
			select {
			case <-ticks:
				draw()
			case <-stopping:
				return
			}
		}
	}()
	return func() {
		stopping <- struct{}{}
		l.show("")
	}
}

// Discard returns a line that shows nothing.
func Discard() *Line { return NewLine(io.Discard, false) }
