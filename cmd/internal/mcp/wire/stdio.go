package wire

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"
)

// exitLag is how far the end of a process and the end of its output may lie apart.
const exitLag = 300 * time.Millisecond

// readProcess receives what a started server writes, and ends the link when that has gone.
func (l *Link) readProcess() {
	drained := make(chan struct{})
	go func() {
		lines := NewLineScanner(l.process.Stdout)
		for lines.Scan() {
			l.receive(lines.Bytes())
		}
		close(drained)
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			l.end(errTooLarge)
		} else if state := l.process.State(exitLag); state != nil {
			l.end(fmt.Errorf("it ended without answering (%s)", state))
		} else {
			l.end(errors.New("it closed its stdout without answering"))
		}
	}()
	go func() {
		// A grandchild can hold stdout open. It is the server only if its launcher succeeded.
		<-l.process.Exited()
		if state := l.process.State(exitLag); !state.Success() && !closesWithin(drained, exitLag) {
			l.end(fmt.Errorf("it ended without answering (%s)", state))
		}
	}()
}

// NewLineScanner reads lines up to the limit of a message.
func NewLineScanner(in io.Reader) *bufio.Scanner {
	lines := bufio.NewScanner(in)
	lines.Buffer(make([]byte, 16<<10), MaxMessageSize+len("\r\n"))
	lines.Split(newLineSplitter("\n"))
	return lines
}
