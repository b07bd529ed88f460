package live

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
)

// These bound the model, whatever the database holds. A client can make up any number of tools' names.
const (
	mostEvents  = 100
	mostRunning = 2000
	mostNames   = 2000
	// minutes is the length of the charts.
	minutes = 60
)

// tally counts requests to servers. calls includes failed.
type tally struct{ calls, failed, refused, tokens int }

func (t tally) plus(other tally) tally {
	return tally{t.calls + other.calls, t.failed + other.failed, t.refused + other.refused, t.tokens + other.tokens}
}

// name is a tool and its server, or a user.
type name struct{ own, server string }

type tallies map[name]tally

func (t tallies) add(key name, counts tally) {
	if _, isKnown := t[key]; !isKnown && len(t) >= mostNames {
		key = name{own: "(others)"}
	}
	t[key] = t[key].plus(counts)
}

func (t tallies) busiestFirst() []name {
	return slices.SortedFunc(maps.Keys(t), func(a, b name) int {
		return cmp.Or(t[b].calls+t[b].refused-t[a].calls-t[a].refused, cmp.Compare(a.own, b.own), cmp.Compare(a.server, b.server))
	})
}

// model sums up the rows from a time on.
type model struct {
	tail  *audit.Tail
	since time.Time
	// warning says why the sums may be stale, or have started anew.
	warning    string
	wasRewound bool

	total          tally
	byTool, byUser tallies
	byMinute       map[int64]tally
	// running and latest are oldest first, and share their rows.
	running, latest []*audit.Row
}

func newModel(ctx context.Context, database string, since time.Time) (*model, error) {
	m := &model{tail: audit.NewTail(database, since), since: since}
	m.clear()
	return m, m.tail.Read(ctx, m.clear, m.add)
}

func (m *model) clear() {
	m.total, m.byTool, m.byUser, m.byMinute, m.running, m.latest = tally{}, tallies{}, tallies{}, map[int64]tally{}, nil, nil
}

// update reads the new rows. It survives an error, because a file that was moved away comes back with the next gateway.
func (m *model) update(ctx context.Context) {
	switch err := m.tail.Read(ctx, func() { m.clear(); m.wasRewound = true }, m.add); {
	case err != nil:
		m.warning = "Not up to date: " + err.Error()
	case m.wasRewound:
		m.warning = rewound
	default:
		m.warning = ""
	}
}

const rewound = "The database was replaced or rolled back, and is read anew."

func (m *model) add(row audit.Row) {
	if row.IsEnd() {
		m.end(row)
		return
	}
	m.latest = keepLast(append(m.latest, &row), mostEvents)
	counts := outcomeOf(row)
	if row.IsRequest() {
		counts.calls = 1
	} else if row.IsRefusal() {
		counts.refused = 1
	}
	if m.count(row, counts); row.State == audit.Unfinished {
		m.running = keepLast(append(m.running, &row), mostRunning)
	}
}

// end passes over the outcome of a request that was made before the model's time.
func (m *model) end(end audit.Row) {
	for i, request := range slices.Backward(m.running) {
		if request.Call == end.Call {
			m.count(*request, outcomeOf(end))
			*request, m.running = request.EndedBy(end), slices.Delete(m.running, i, i+1)
			return
		}
	}
}

func outcomeOf(row audit.Row) tally {
	if row.State == audit.Failed {
		return tally{failed: 1, tokens: row.Tokens}
	}
	return tally{tokens: row.Tokens}
}

func (m *model) count(row audit.Row, counts tally) {
	if counts == (tally{}) {
		return
	}
	m.total = m.total.plus(counts)
	m.byTool.add(name{cmp.Or(row.Tool, "("+row.Type+")"), row.Server}, counts)
	m.byUser.add(name{own: cmp.Or(row.User, "(not recorded)")}, counts)
	minute := row.Time.Unix() / 60
	if _, isKnown := m.byMinute[minute]; !isKnown {
		first := time.Now().Unix()/60 - minutes
		if maps.DeleteFunc(m.byMinute, func(old int64, _ tally) bool { return old < first }); minute < first {
			return
		}
	}
	m.byMinute[minute] = m.byMinute[minute].plus(counts)
}

func keepLast[T any](all []T, most int) []T { return all[max(0, len(all)-most):] }
