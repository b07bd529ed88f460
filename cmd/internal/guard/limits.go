package guard

import (
	"cmp"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/audit"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
)

// window counts the calls of the last minute by their second, so that its size does not depend on the limit.
type window [61]struct {
	second int64
	calls  int
}

func (w *window) calls(now int64) (sum int) {
	for _, slot := range w {
		if now-slot.second < int64(len(w)) {
			sum += slot.calls
		}
	}
	return sum
}

func (w *window) add(now int64) {
	slot := &w[now%int64(len(w))]
	if slot.second != now {
		slot.second, slot.calls = now, 0
	}
	slot.calls++
}

type rates struct {
	mutex  sync.Mutex
	all    window
	byTool map[[2]string]*window
}

// take counts a call, or names the limit that it would pass. A limit of 0 is none.
func (r *rates) take(now time.Time, allLimit int, key [2]string, toolLimit int) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	second := now.Unix()
	if r.byTool[key] == nil {
		if r.byTool == nil {
			r.byTool = map[[2]string]*window{}
		}
		r.byTool[key] = &window{}
	}
	switch {
	case allLimit > 0 && r.all.calls(second) >= allLimit:
		return fmt.Sprintf("%d calls a minute in all", allLimit)
	case toolLimit > 0 && r.byTool[key].calls(second) >= toolLimit:
		return fmt.Sprintf("%d calls a minute to this tool", toolLimit)
	}
	r.all.add(second)
	r.byTool[key].add(second)
	return ""
}

type budgetReading struct {
	taken time.Time
	// offset is what was spent then, less this gateway's own count then.
	offset int64
}

func (r budgetReading) atMost(own int64) float64 {
	if time.Since(r.taken) > time.Second {
		return math.Inf(1)
	}
	return float64(r.offset + own)
}

// CheckLimits holds a request to the day's budget, its server's, and the rates. The tool is "" for a resource or a prompt.
func (g *Guard) CheckLimits(s *Server, tool string, toolRate int) *Denial {
	overAll := g.checkBudget("", g.file.Budget.DailyLimit, "the daily token budget")
	if denial := cmp.Or(overAll, g.checkBudget(s.Name, s.TokenLimit, "the daily token_limit of "+s.Name)); denial != nil {
		return denial
	}
	if limit := g.rates.take(time.Now(), g.file.Security.GlobalRateLimit, [2]string{s.Name, tool}, toolRate); limit != "" {
		return &Denial{audit.RateLimited, "rate limit: " + limit + "; try again later"}
	}
	return nil
}

// Spend counts tokens that were recorded towards the budgets.
func (g *Guard) Spend(tokens int) { g.ownTokens.Add(int64(tokens)) }

func (g *Guard) checkBudget(server string, limit int, name string) *Denial {
	if limit == 0 {
		return nil
	}
	// Far from the limit, the database is asked once a second, for what other gateways have spent.
	own := g.ownTokens.Load()
	if last, known := g.budgetReadings.Load(server); known && last.(budgetReading).atMost(own) < g.file.Budget.WarnAt*float64(limit) {
		return nil
	}
	spent, err := g.audit.Spent(server)
	if err != nil {
		return &Denial{audit.BudgetExceeded, name + " cannot be read: " + err.Error()}
	}
	g.budgetReadings.Store(server, budgetReading{time.Now(), int64(spent) - own})
	state, event := fmt.Sprintf("%d of the %d tokens of %s are spent", spent, limit, name), audit.BudgetWarn
	switch {
	case spent >= limit && g.file.Budget.Action == gatewayfile.Block:
		return &Denial{audit.BudgetExceeded, state + "; it starts anew at midnight"}
	case spent >= limit:
		event = audit.BudgetExceeded
	case float64(spent) < g.file.Budget.WarnAt*float64(limit):
		return nil
	}
	if _, hasWarned := g.warnedOf.LoadOrStore([3]string{time.Now().Format(time.DateOnly), server, event}, nil); !hasWarned {
		g.log.Warn(state)
		if err := g.audit.Record(audit.Event{Type: event, Server: server, Details: details{"spent": spent, "limit": limit, "success": true}}); err != nil {
			g.log.Error("the audit cannot be written", "error", err)
		}
	}
	return nil
}
