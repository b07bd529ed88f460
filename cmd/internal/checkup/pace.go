package checkup

import (
	"context"
	"runtime"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/heap"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// warmUp has the tokenizer and the tables load while the servers start.
var warmUp = sync.OnceFunc(func() { go loadTables() })

// prepareProcess is for a command that is about to find servers and measure them. It gives the other processors their first work.
var prepareProcess = sync.OnceFunc(func() {
	go func() {
		heap.Pace()
		warmUp()
	}()
})

func loadTables() {
	parallel.GrowStack()
	engine.NewInventory([]engine.Source{{Surface: &engine.Surface{Tools: []sdk.RawJSON{[]byte(`{"name":"a"}`)}}}}, nil)
}

// earlyMeasurer measures each server as soon as it has answered.
type earlyMeasurer struct {
	survey    engine.Survey
	positions map[*discover.Server]int
	waiting   chan func()
	workers   sync.WaitGroup
}

// startMeasuring returns a measurer that works until it is finished or the context ends.
func startMeasuring(ctx context.Context, servers []*discover.Server) *earlyMeasurer {
	m := &earlyMeasurer{positions: map[*discover.Server]int{}, waiting: make(chan func(), len(servers))}
	for i, server := range servers {
		m.positions[server] = i
	}
	for range min(len(servers), runtime.GOMAXPROCS(0)) {
		m.workers.Go(func() { m.work(ctx) })
	}
	return m
}

func (m *earlyMeasurer) work(ctx context.Context) {
	// A panic here would leave servers running. What was not measured is measured at the end, where the caller can recover.
	defer func() { _ = recover() }()
	parallel.GrowStack()
	for {
		select {
		case measure, isOpen := <-m.waiting:
			if !isOpen {
				return
			}
			measure()
		case <-ctx.Done():
			return
		}
	}
}

// add leaves out a server with phases, whose surface is not yet their union.
func (m *earlyMeasurer) add(server *discover.Server, result *collect.Result) {
	if source := result.Source; result.Phases == nil {
		m.waiting <- func() { m.survey.Add(m.positions[server], source) }
	}
}

func (m *earlyMeasurer) finish() *engine.Survey {
	close(m.waiting)
	m.workers.Wait()
	return &m.survey
}
