package wire

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strconv"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// eventStream reads server-sent events. It keeps the id and retry fields, which resuming a stream needs.
type eventStream struct {
	lastID string
	retry  time.Duration
}

// read calls handle for each event until the body ends.
func (s *eventStream) read(body io.Reader, handle func(name string, data []byte)) error {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, MaxMessageSize+len("data: \r\n"))
	lines.Split(newLineSplitter("\r\n"))
	var name string
	var data []byte
	dispatch := func() {
		if len(bytes.TrimSpace(data)) > 0 {
			handle(name, data[:len(data)-1])
		}
		name, data = "", nil
	}
	for lines.Scan() {
		field, value, _ := bytes.Cut(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")), []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch string(field) {
		case "data":
			if data = append(append(data, value...), '\n'); len(data) > MaxMessageSize+1 {
				return errTooLarge
			}
		case "event":
			name = string(value)
		case "id":
			s.lastID = string(value)
		case "retry":
			if milliseconds, err := strconv.ParseUint(string(value), 10, 31); err == nil {
				s.retry = time.Duration(milliseconds) * time.Millisecond
			}
		}
		if len(lines.Bytes()) == 0 {
			dispatch()
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errTooLarge
	}
	// Some servers leave out the last blank line. An event that was cut short is dropped.
	if jsonio.Decode(data, &Message{}) == nil {
		dispatch()
	}
	return lines.Err()
}

// newLineSplitter splits at any of the ends, with CR LF as one. Unlike bufio.ScanLines it searches
// each byte once, which matters when a line of many megabytes arrives in small reads.
func newLineSplitter(ends string) bufio.SplitFunc {
	searched, afterCR := 0, false
	return func(data []byte, atEOF bool) (advance int, line []byte, err error) {
		start := 0
		if afterCR && len(data) > 0 && data[0] == '\n' {
			start = 1
		}
		from := max(start, searched)
		if offset := bytes.IndexAny(data[from:], ends); offset >= 0 {
			searched, afterCR = 0, data[from+offset] == '\r'
			return from + offset + 1, data[start : from+offset], nil
		}
		if atEOF && len(data) > start {
			searched = 0
			return len(data), data[start:], nil
		}
		searched = len(data)
		return 0, nil, nil
	}
}
