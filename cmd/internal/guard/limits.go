package guard

import (
	"cmp"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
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

// Usage is what each user has had of a gateway. It outlasts a reload.
type Usage struct {
	Audit *audit.Log

	ownTokens      atomic.Int64 // those that this gateway has recorded
	budgetReadings sync.Map     // by account
	warnedOf       sync.Map     // the days and budgets that have had their warning
	// scrubbedFor holds the users who are known to have been shown a placeholder.
	scrubbedFor sync.Map

	mutex sync.Mutex
	rates map[account]*window
}

// account is what a limit is kept for. It leaves out the server or the tool to mean all of them.
type account struct{ user, server, tool string }

// takeCall counts a call, or names the limit that it would pass. A limit of 0 is none.
func (u *Usage) takeCall(now time.Time, key account, allLimit, toolLimit int) string {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	second, all, own := now.Unix(), u.window(account{user: key.user}), u.window(key)
	switch {
	case allLimit > 0 && all.calls(second) >= allLimit:
		return fmt.Sprintf("%d calls a minute in all", allLimit)
	case toolLimit > 0 && own.calls(second) >= toolLimit:
		return fmt.Sprintf("%d calls a minute to this tool", toolLimit)
	}
	all.add(second)
	own.add(second)
	return ""
}

func (u *Usage) window(key account) *window {
	if u.rates == nil {
		u.rates = map[account]*window{}
	}
	if u.rates[key] == nil {
		u.rates[key] = &window{}
	}
	return u.rates[key]
}

// Spend counts tokens that were recorded towards the budgets.
func (u *Usage) Spend(tokens int) { u.ownTokens.Add(int64(tokens)) }

type budgetReading struct {
	taken time.Time
	// offset is the tokens that were spent at that time, minus those that this gateway had counted by then.
	offset int64
}

func (r budgetReading) atMost(own int64) float64 {
	if time.Since(r.taken) > time.Second {
		return math.Inf(1)
	}
	return float64(r.offset + own)
}

// CheckLimits holds a request to its user's budget for the day, that for its server, and the rates.
func (g *Guard) CheckLimits(call *Call) *Denial {
	server, toolRate := call.Server, cmp.Or(call.Rule.RateLimit, g.file.Security.PerToolRateLimit)
	if call.Name == "" { // a resource or a prompt
		toolRate = 0
	}
	overAll := g.checkBudget(call, "", g.file.Budget.DailyLimit, "the daily token budget")
	overServer := g.checkBudget(call, server.Name, server.TokenLimit, "the daily token_limit of "+server.Name)
	if denial := cmp.Or(overAll, overServer); denial != nil {
		return denial
	}
	key := account{call.User, server.Name, call.Name}
	if limit := g.usage.takeCall(time.Now(), key, g.file.Security.GlobalRateLimit, toolRate); limit != "" {
		return newDenial(audit.RateLimited, "rate_limit", "rate limit: "+limit+"; try again later")
	}
	return nil
}

func (g *Guard) checkBudget(call *Call, server string, limit int, name string) *Denial {
	const check = "token_budget"
	if limit == 0 {
		return nil
	}
	// Far from the limit, the database is asked once a second, for what other gateways have spent.
	u, key, warnAt := g.usage, account{user: call.User, server: server}, g.file.Budget.WarnAt*float64(limit)
	own := u.ownTokens.Load()
	if last, known := u.budgetReadings.Load(key); known && last.(budgetReading).atMost(own) < warnAt {
		return nil
	}
	spent, err := u.Audit.Spent(call.User, server)
	if err != nil {
		return newDenial(audit.BudgetExceeded, check, name+" cannot be read: "+err.Error())
	}
	u.budgetReadings.Store(key, budgetReading{time.Now(), int64(spent) - own})

	state, kind := fmt.Sprintf("%d of the %d tokens of %s are spent", spent, limit, name), audit.BudgetWarn
	switch {
	case spent >= limit && g.file.Budget.Action == gatewayfile.Block:
		figures := details{"spent": spent, "limit": limit}
		return &Denial{Event: audit.BudgetExceeded, Check: check, Reason: state + "; it starts anew at midnight", Figures: figures}
	case spent >= limit:
		kind = audit.BudgetExceeded
	case float64(spent) < warnAt:
		return nil
	}
	if _, hasWarned := u.warnedOf.LoadOrStore([4]string{time.Now().Format(time.DateOnly), call.User, server, kind}, nil); !hasWarned {
		g.log.Warn(state, "user", call.User)
		about := details{"reason": state, "spent": spent, "limit": limit, "success": true}
		call.Alerts = append(call.Alerts, audit.Event{Type: kind, Check: check, Details: about})
	}
	return nil
}
