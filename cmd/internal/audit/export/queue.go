package export

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
)

const (
	queueLength = 4096
	// flushLimit is short, because a client kills a server that is slow to exit.
	flushLimit      = time.Second
	betweenWarnings = 10 * time.Minute
)

var (
	errFull     = errors.New("events come faster than it takes them")
	errFlush    = errors.New("it did not take them before the gateway stopped sending")
	errRejected = errors.New("it rejected them; its own log says why")
)

// queue feeds one destination, one request at a time.
type queue struct {
	to      Destination
	log     hclog.Logger
	waiting chan *entry
	// life ends when the time to flush is over.
	life context.Context
	end  context.CancelFunc

	dropped  atomic.Int64
	why      error
	warnedAt time.Time
}

func newQueue(to Destination, log hclog.Logger) *queue {
	q := &queue{to: to, log: log, waiting: make(chan *entry, queueLength), why: errFull}
	q.life, q.end = context.WithCancel(context.Background())
	return q
}

func (q *queue) add(e *entry) {
	select {
	case q.waiting <- e:
	default:
		q.dropped.Add(1)
	}
}

func (q *queue) close() {
	close(q.waiting)
	time.AfterFunc(flushLimit, q.end)
}

func (q *queue) run() {
	defer q.warn()
	for first := range q.waiting {
		batch := q.gather(first)
		lost, err := deliver(q.life, q.to, batch)
		if q.life.Err() != nil && err != nil {
			q.dropped.Add(lost + int64(len(q.waiting)))
			q.why = err
			return
		}
		if err != nil {
			q.dropped.Add(lost)
			q.why = err
		}
		if time.Since(q.warnedAt) >= betweenWarnings {
			q.warn()
		}
	}
}

func (q *queue) gather(first *entry) []*entry {
	most, linger := q.to.batching()
	batch, enough := []*entry{first}, time.After(linger)
	for len(batch) < most {
		select {
		case e, isOpen := <-q.waiting:
			if !isOpen {
				return batch
			}
			batch = append(batch, e)
		case <-enough:
			return batch
		}
	}
	return batch
}

// warn tells of all that was dropped since it last did.
func (q *queue) warn() {
	if count := q.dropped.Swap(0); count > 0 {
		q.log.Warn("events were not sent; the audit still has them", "to", q.to.Address().Name, "dropped", count, "why", q.why.Error())
		q.why, q.warnedAt = errFull, time.Now()
	}
}
