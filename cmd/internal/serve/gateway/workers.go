package gateway

import "sync/atomic"

// mostIdleWorkers bounds what is left behind by a burst of requests.
const mostIdleWorkers = 8

// workers runs jobs on goroutines that it keeps. A new one would have to grow its stack several times in each call.
type workers struct {
	jobs chan func()
	// ended lets the idle ones go.
	ended <-chan struct{}
	idle  atomic.Int32
}

func newWorkers(ended <-chan struct{}) *workers {
	return &workers{jobs: make(chan func()), ended: ended}
}

// start never waits, and no job waits for another.
func (w *workers) start(job func()) {
	select {
	case w.jobs <- job:
	default:
		go w.work(job)
	}
}

func (w *workers) work(job func()) {
	for ; job != nil; job = w.next() {
		job()
	}
}

// next returns nil if the goroutine is no longer needed.
func (w *workers) next() func() {
	defer w.idle.Add(-1)
	if w.idle.Add(1) > mostIdleWorkers {
		return nil
	}
	select {
	case job := <-w.jobs:
		return job
	case <-w.ended:
		return nil
	}
}
