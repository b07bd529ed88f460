package textfile

import (
	"os"
	"strings"
	"sync"
)

// held maps the path of a pipe to all that came through it.
var held sync.Map

// Hold lets a pipe be read again by this package, for as long as the program runs. It does nothing to another file.
func Hold(path string) error {
	// On some systems /dev/stdin goes on where the last reader stopped, also if it is a file.
	if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() && !strings.HasPrefix(path, "/dev/") {
		return nil //nolint:nilerr // the reader says why
	}
	data, err := ReadBytes(path)
	if err == nil {
		held.Store(path, string(data))
	}
	return err
}
