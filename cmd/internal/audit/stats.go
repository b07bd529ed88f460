package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// Stats says which tools earn their tokens.
type Stats struct {
	Tools []*Usage `json:"tools"`
	// Hours holds those in which there was traffic, in order.
	Hours []Hour `json:"hours"`
	// Offered counts the tools that are on offer.
	Offered int `json:"offered"`
	// NeverCalled are those of them that nobody called, dearest first. They add WastedTokens to each request.
	NeverCalled  []Offered `json:"never_called"`
	WastedTokens int       `json:"never_called_tokens"`
	// AllowList holds TOML rules that take SavedTokens off each request. It is empty if they would save nothing, or allow nothing.
	AllowList   string `json:"allow_list"`
	SavedTokens int    `json:"allow_list_saves_tokens"`
}

// Usage is what happened to one tool.
type Usage struct {
	Server string `json:"server"`
	Tool   string `json:"tool"`
	Traffic
	// RefusedFor counts the refusals by the type of their event.
	RefusedFor map[string]int `json:"refused_for,omitempty"`
	MedianMS   *float64       `json:"median_duration_ms"`
	Tokens     int            `json:"tokens"`

	wasCalled bool
	durations []float64
}

// Traffic counts what came of requests. Calls includes Errors and Unfinished.
type Traffic struct {
	Calls    int `json:"calls"`
	Errors   int `json:"errors"`
	Refusals int `json:"refusals"`
	// Unfinished calls were cancelled, or have no outcome.
	Unfinished int `json:"unfinished"`
}

// Hour is the traffic of all tools in one hour.
type Hour struct {
	Start time.Time `json:"start"`
	Traffic
}

type toolID struct{ server, tool string }

// Summarize reads the chain from a time on. Spine's rows are left out: they spread a call over several.
func Summarize(ctx context.Context, path string, since time.Time) (*Stats, error) {
	usages := map[toolID]*Usage{}
	hours := map[time.Time]Traffic{}
	var offered map[toolID]Offered
	err := view(ctx, path, func(s snapshot) (err error) {
		if !s.hasChain {
			return errOnlySpine
		}
		if offered, err = s.offered(since); err != nil {
			return err
		}
		where, args := Filter{Since: since}.where()
		return s.eachFolded("audit_log", where+" AND tool_name NOTNULL", args, func(row Row) error {
			if row.IsWithholding() {
				return nil
			}
			id := toolID{row.Server, row.Tool}
			if usages[id] == nil {
				usages[id] = &Usage{Server: row.Server, Tool: row.Tool, RefusedFor: map[string]int{}}
			}
			if counts, start := usages[id].add(row), row.Time.UTC().Truncate(time.Hour); counts != (Traffic{}) {
				hours[start] = hours[start].plus(counts)
			}
			return nil
		})
	})
	if err != nil {
		return nil, explain(path, err)
	}
	stats := newStats(usages, offered)
	for _, start := range slices.SortedFunc(maps.Keys(hours), time.Time.Compare) {
		stats.Hours = append(stats.Hours, Hour{start, hours[start]})
	}
	return stats, nil
}

func (t Traffic) plus(other Traffic) Traffic {
	return Traffic{t.Calls + other.Calls, t.Errors + other.Errors, t.Refusals + other.Refusals, t.Unfinished + other.Unfinished}
}

// add returns what the row has added.
func (u *Usage) add(row Row) (counts Traffic) {
	u.Tokens += row.Tokens
	switch {
	case row.Type == ToolCall:
		counts.Calls, u.wasCalled = 1, true
		if row.State == Unfinished || row.State == Abandoned {
			counts.Unfinished = 1
			break
		}
		if row.State == Failed {
			counts.Errors = 1
		}
		if row.Duration != nil {
			u.durations = append(u.durations, *row.Duration)
		}
	case row.Type == Cancelled:
		u.wasCalled = true
	case row.IsRefusal():
		counts.Refusals = 1
		u.RefusedFor[row.Type]++
	}
	u.Traffic = u.plus(counts)
	return counts
}

// offered joins the last lists of the sessions that have been active since the newest list.
// Older lists would charge for tools that have since been taken away.
func (s snapshot) offered(since time.Time) (map[toolID]Offered, error) {
	offered := map[toolID]Offered{}
	err := s.eachIn("audit_log", `id IN (SELECT max(id) FILTER (WHERE event_type = ?1) FROM audit_log GROUP BY session_id
		HAVING max(timestamp) >= ?2 AND max(id) >= (SELECT max(id) FROM audit_log WHERE event_type = ?1))`,
		[]any{toolList, seconds(since)}, func(row Row) error {
			var tools []Offered
			_ = jsonio.Decode(row.fields["tools"], &tools) // a damaged row is for verify to report
			for _, tool := range tools {
				offered[toolID{storedName(tool.Server), storedName(tool.Tool)}] = tool
			}
			return nil
		})
	return offered, err
}

func newStats(usages map[toolID]*Usage, offered map[toolID]Offered) *Stats {
	stats := &Stats{Tools: []*Usage{}, Hours: []Hour{}, Offered: len(offered), NeverCalled: []Offered{}}
	called := map[string]bool{}
	for id, usage := range usages {
		if count := len(usage.durations); count > 0 {
			slices.Sort(usage.durations)
			usage.MedianMS = new((usage.durations[(count-1)/2] + usage.durations[count/2]) / 2)
		}
		if usage.wasCalled {
			called[id.tool] = true
			delete(offered, id)
		}
		stats.Tools = append(stats.Tools, usage)
	}
	slices.SortFunc(stats.Tools, func(a, b *Usage) int {
		return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Server, b.Server), cmp.Compare(a.Tool, b.Tool))
	})
	for id, tool := range offered {
		stats.NeverCalled = append(stats.NeverCalled, tool)
		stats.WastedTokens += tool.Tokens
		// A rule goes by the name alone, so it also keeps another server's tool of that name.
		if len(called) > 0 && !called[id.tool] {
			stats.SavedTokens += tool.Tokens
		}
	}
	slices.SortFunc(stats.NeverCalled, func(a, b Offered) int {
		return cmp.Or(cmp.Compare(b.Tokens, a.Tokens), cmp.Compare(a.Server, b.Server), cmp.Compare(a.Tool, b.Tool))
	})
	if stats.SavedTokens > 0 {
		stats.AllowList = allowList(slices.Sorted(maps.Keys(called)))
	}
	return stats
}
