package sandbox

import (
	"runtime"
	"runtime/debug"
)

// delayCollection lets the heap reach 32 MB before it is first collected. Most packs are done by then.
func delayCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
