package progress

import (
	"fmt"
	"sync/atomic"
	"time"
)

// Count shows how much of a known amount of work is done: in the status line on a terminal, and elsewhere in an occasional line.
func Count(line *Line, what string, done *atomic.Int64, total int) (stop func()) {
	every := 10 * time.Second
	if line.terminal {
		every = 200 * time.Millisecond
	}
	said := ""
	return line.redraw(every, func() {
		if status := fmt.Sprintf("%d of %d %s", done.Load(), total, what); line.terminal {
			line.show(status)
		} else if status != said {
			said = status
			fmt.Fprintln(line, status)
		}
	})
}
