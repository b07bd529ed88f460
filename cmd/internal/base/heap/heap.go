// Package heap sets the pace of the garbage collector for a command that does one job and ends.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// The heap grows by this much between two collections, or by a third of what is in use if that is more.
// A usual scan then needs no collection, and a large one little more memory than its data.
const (
	headroom     = 64 << 20
	leastPercent = 33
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

func percentFor(inUse uint64) int {
	return max(leastPercent, int(100*headroom/max(inUse, smallestHeap)))
}
