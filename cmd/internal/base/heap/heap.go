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
	headroom = 64 << 20
	// A larger one collects less often while the heap is below this size. Beyond it, memory counts for more than time.
	comfortableSize = 184 << 20
	leastPercent    = 25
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
	debug.SetGCPercent(percentFor(inUse))
	runtime.AddCleanup(new([64]byte), func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		adjust(live[0].Value.Uint64())
	}, struct{}{})
}

// percentFor says by how much a heap may grow before the next collection.
func percentFor(inUse uint64) int {
	size := max(int64(inUse), smallestHeap)
	growth := min(max(headroom, 2*size), comfortableSize-size)
	return max(leastPercent, int(100*growth/size))
}
