// Package export sends the audit's events to webhooks and to an OpenTelemetry receiver. No call ever waits for it.
package export

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
)

// Endpoint is what all destinations have.
type Endpoint struct {
	// Name stands for it in the log, as no part of the URL may.
	Name    string
	URL     string
	Headers map[string]string
	Timeout time.Duration
	// WithArguments lets a call's arguments go out, and all that may quote them.
	WithArguments bool
}

// Address returns the part that all destinations have.
func (e Endpoint) Address() Endpoint { return e }

// Destination is a [Webhook] or a [Collector].
type Destination interface {
	Address() Endpoint
	wants(*entry) bool
	// batching gives the most entries of a request, and how long the first may wait for others.
	batching() (most int, linger time.Duration)
	encode([]*entry) (contentType string, body []byte, err error)
	// rejected reads how many entries a reply of success has turned down.
	rejected(reply []byte) int64
}

// Exporter has a queue for each destination. It is safe for concurrent use.
type Exporter struct {
	log     hclog.Logger
	running sync.WaitGroup

	mu       sync.Mutex
	queues   []*queue
	requests openRequests
}

// New returns one that sends nothing yet. The caller must call [Exporter.Close].
func New(log hclog.Logger) *Exporter { return &Exporter{log: log, requests: openRequests{}} }

// SendTo replaces the destinations. One that stays keeps its queue, and one that goes has a moment to empty it.
func (x *Exporter) SendTo(destinations []Destination) {
	x.mu.Lock()
	defer x.mu.Unlock()
	left := x.queues
	x.queues = nil
	for _, to := range destinations {
		if i := slices.IndexFunc(left, func(q *queue) bool { return reflect.DeepEqual(q.to, to) }); i >= 0 {
			x.queues = append(x.queues, left[i])
			left = slices.Delete(left, i, i+1)
			continue
		}
		q := newQueue(to, x.log)
		x.queues = append(x.queues, q)
		x.running.Go(q.run)
	}
	for _, q := range left {
		q.close()
	}
	if len(x.queues) == 0 {
		clear(x.requests)
	}
}

// Send only puts the events in the queues.
func (x *Exporter) Send(events ...audit.Event) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if len(x.queues) == 0 {
		return
	}
	for _, event := range events {
		e := newEntry(event)
		x.requests.follow(e)
		for _, q := range x.queues {
			if q.to.wants(e) {
				q.add(e)
			}
		}
	}
}

// Close sends what is waiting, within [flushLimit].
func (x *Exporter) Close() {
	x.SendTo(nil)
	x.running.Wait()
}
