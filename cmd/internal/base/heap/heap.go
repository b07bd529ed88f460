// Package heap sets the pace of the garbage collector for a command that does one job and ends.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// A usual scan ends before the heap has grown by this much, and needs no collection.
	headroom = 96 << 20
	// A larger one collects seldom until all of Go's memory nears this size. Beyond it, memory counts for more than time.
	comfortableSize = 244 << 20
	// Go takes a smaller heap for this size.
	smallestHeap = 4 << 20
)

// Pace applies to the rest of the process. It leaves the collector alone if the user has set it up.
var Pace = sync.OnceFunc(func() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	useHugePages(headroom)
	adjust(0)
})

// adjust runs again after each collection.
func adjust(inUse uint64) {
	percent, limit := paceFor(int64(inUse))
	debug.SetGCPercent(percent)
	debug.SetMemoryLimit(limit)
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		adjust(live[0].Value.Uint64())
	}, struct{}{})
}

// paceFor says by how much the heap may grow before the next collection, and how much memory Go may hold.
// The limit rises with the data, or the collector would run without a pause once that fills it.
func paceFor(inUse int64) (percent int, limit int64) {
	size := max(inUse, smallestHeap)
	return int(100 * max(headroom, 3*size) / size), max(comfortableSize, size*7/4)
}
