package console

import (
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// Columns is the width of the screen by which rows are counted.
const Columns = 80

// Rows counts the rows that a text takes on the screen once it is wrapped.
func Rows(text string) int {
	return strings.Count(ansi.Hardwrap(strings.TrimSuffix(text, "\n"), Columns, true), "\n") + 1
}

// ration counts the rows of the notices, and can limit them.
type ration struct {
	mutex      sync.Mutex
	told, most int
}

// RationNotices keeps all notices within this many rows, the last of which says that there were more. Errors are always printed.
func (c *Console) RationNotices(rows int) {
	c.notices.mutex.Lock()
	defer c.notices.mutex.Unlock()
	c.notices.most = rows
}

// NoticeRows counts the rows that the notices have taken so far.
func (c *Console) NoticeRows() int {
	c.notices.mutex.Lock()
	defer c.notices.mutex.Unlock()
	return c.notices.told
}

// admit returns what is to be printed of a line.
func (r *ration) admit(line string) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	switch left := r.most - r.told; {
	case r.most == 0 || Rows(line) < left:
		r.told += Rows(line)
		return line + "\n"
	case left <= 0:
		return ""
	case left == 1:
		line = ""
	default:
		// A wide character may leave the last column of a row empty.
		line = ansi.Truncate(line, (left-1)*(Columns-1), "…") + "\n"
	}
	r.told = r.most
	return line + "more notices are left out; --verbose shows them\n"
}
