package heap

import (
	"bytes"
	"os"
	"runtime"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// useHugePages spares a scan thousands of page faults where Linux gives huge pages only on request.
// Go makes no such request, so this takes memory from it untouched, marks it, and gives it back.
func useHugePages(size int) {
	if mode, _ := os.ReadFile("/sys/kernel/mm/transparent_hugepage/enabled"); !bytes.Contains(mode, []byte("[madvise]")) {
		return
	}
	debug.SetGCPercent(-1)
	// Go clears a block that overlaps memory which was used before, so one large block could cost more than all saves.
	const blockSize = 2 << 20
	for range size / blockSize {
		_ = unix.Madvise(make([]byte, blockSize), unix.MADV_HUGEPAGE) // it is only advice
	}
	runtime.GC()
}
