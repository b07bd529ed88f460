// Package parallel spreads work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for 0 to count-1. A panic in it is raised again in the caller, who can recover it.
func Each(count int, work func(int)) {
	if count == 1 {
		work(0)
		return
	}
	panics := make([]any, count)
	try := func(i int) {
		defer func() { panics[i] = recover() }()
		work(i)
	}
	// A goroutine for each call would grow a deep stack anew each time.
	var group sync.WaitGroup
	var taken atomic.Int64
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			GrowStack()
			for next := taken.Add(1); next <= int64(count); next = taken.Add(1) {
				try(int(next - 1))
			}
		})
	}
	group.Wait()
	for _, value := range panics {
		if value != nil {
			panic(value)
		}
	}
}

// GrowStack gives a new goroutine a stack of 32 KiB at once. Growing step by step, deep in its work, costs many times as much.
//
//go:noinline
func GrowStack() {
	var frame [20 << 10]byte
	runtime.KeepAlive(&frame)
}
