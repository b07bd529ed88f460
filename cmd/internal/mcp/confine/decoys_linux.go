package confine

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// decoyWatch watches the files themselves, from outside the box, so that no other name for one hides its opening.
type decoyWatch struct {
	events *os.File
	names  map[uint32]string
	tell   func(sdk.Act)
	done   chan struct{}
}

func watchDecoys(box Box) (*decoyWatch, error) {
	w := &decoyWatch{names: map[uint32]string{}, tell: box.Tell, done: make(chan struct{})}
	if box.Tell == nil || len(box.Decoys) == 0 {
		return w, nil
	}
	descriptor, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, fmt.Errorf("cannot watch the sandbox's decoys (%w); raise fs.inotify.max_user_instances", err)
	}
	w.events = os.NewFile(uintptr(descriptor), "decoys")
	for _, path := range box.Decoys {
		// Each file gives at most one event, so the queue cannot be flooded.
		// An earlier run may have removed a decoy, or put a link in its place.
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() && !info.IsDir() {
			continue
		}
		watch, err := unix.InotifyAddWatch(descriptor, path, unix.IN_OPEN|unix.IN_ONESHOT|unix.IN_DONT_FOLLOW)
		if err != nil {
			_ = w.events.Close()
			return nil, fmt.Errorf("cannot watch the decoy %s (%w); raise fs.inotify.max_user_watches", path, err)
		}
		w.names[uint32(watch)] = shownPath(path, box.Home)
	}
	go w.read(descriptor)
	return w, nil
}

// shownPath writes a path in the home as a report does.
func shownPath(path, home string) string {
	if within(path, home) {
		return filepath.Join("~", path[len(home):])
	}
	return path
}

func (w *decoyWatch) read(descriptor int) {
	buffer := make([]byte, (2*len(w.names)+1)*(unix.SizeofInotifyEvent+unix.NAME_MAX+1))
	for stopped := false; !stopped; {
		size, err := w.events.Read(buffer)
		if stopped = err != nil; stopped {
			size, _ = unix.Read(descriptor, buffer)
		}
		for at, nameSize := 0, 0; at < size; at += unix.SizeofInotifyEvent + nameSize {
			// An event with a name is that of a file in a folder.
			nameSize = int(binary.NativeEndian.Uint32(buffer[at+12:]))
			if nameSize == 0 && binary.NativeEndian.Uint32(buffer[at+4:])&unix.IN_OPEN != 0 {
				w.tell(sdk.Act{Kind: sdk.ActOpenedDecoy, Subject: w.names[binary.NativeEndian.Uint32(buffer[at:])]})
			}
		}
	}
	close(w.done)
	_ = w.events.Close() // takes the kernel some milliseconds, for which nobody need wait
}

func (w *decoyWatch) stop() {
	if w.events != nil {
		_ = w.events.SetReadDeadline(time.Now())
		<-w.done
	}
}
