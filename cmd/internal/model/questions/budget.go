package questions

import (
	"fmt"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
)

// Budget keeps the calls to one model below a sum in dollars.
type Budget struct {
	// Dollars is nil if the prices are unknown, and nothing can then be added up.
	Dollars func(llm.Usage) float64
	Limit   float64

	mutex   sync.Mutex
	settled *sync.Cond
	running int
	// reserved is the most that the running calls can cost, and dearest the most that one call has cost.
	spent, reserved, dearest float64
}

// These err on the high side: no caching, and a tokenizer that needs more tokens than most.
const (
	bytesPerToken  = 3
	promptOverhead = 500
	usualOutput    = 150
)

func (b *Budget) estimate(question llm.Question, size int) float64 {
	if b.Dollars == nil || question.Count {
		return 0
	}
	return b.Dollars(llm.Usage{Input: promptOverhead + size/bytesPerToken, Output: usualOutput})
}

func money(dollars float64) string {
	if dollars < 0.1 {
		return fmt.Sprintf("$%.4f", dollars)
	}
	return fmt.Sprintf("$%.2f", dollars)
}

func (b *Budget) describe(dollars float64) string {
	if b.Dollars == nil {
		return "at an unknown cost, as the model has no price"
	}
	return fmt.Sprintf("at an estimated cost of %s (--max-cost %v)", money(dollars), b.Limit)
}

func (b *Budget) allow(dollars float64) error {
	if b.Spent()+dollars > b.Limit {
		return fmt.Errorf("the estimate of %s passes --max-cost %v, so these calls were not made; "+
			"raise it, or ask less", money(b.Spent()+dollars), b.Limit)
	}
	return nil
}

// atMost is the cost of a call whose answer takes all the room that it has.
func (b *Budget) atMost(estimate float64) float64 {
	return estimate + b.Dollars(llm.Usage{Output: llm.MaxOutput - usualOutput})
}

// reserve lets fewer calls run side by side as the limit comes near, and at last only one.
func (b *Budget) reserve(estimate float64) error {
	if estimate == 0 {
		return nil
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.settled == nil {
		b.settled = sync.NewCond(&b.mutex)
	}
	for b.running > 0 && b.spent+max(b.reserved+b.atMost(estimate), float64(b.running+1)*b.dearest) > b.Limit {
		b.settled.Wait()
	}
	if b.spent+max(estimate, b.dearest) > b.Limit {
		return fmt.Errorf("stopped at --max-cost %v, with %s spent; raise it to go on", b.Limit, money(b.spent))
	}
	b.running, b.reserved = b.running+1, b.reserved+b.atMost(estimate)
	return nil
}

// settle charges the estimate where the provider does not say what was used, unless it has turned the request down.
func (b *Budget) settle(estimate float64, usage llm.Usage, err error) {
	if estimate == 0 {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	dollars := b.Dollars(usage)
	if usage == (llm.Usage{}) && !llm.IsTurnedDown(err) {
		dollars = estimate
	}
	b.running, b.reserved, b.spent, b.dearest = b.running-1, b.reserved-b.atMost(estimate), b.spent+dollars, max(b.dearest, dollars)
	b.settled.Broadcast()
}

// Spent returns the dollars so far.
func (b *Budget) Spent() float64 {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.spent
}

// Summary says what was spent, or is "".
func (b *Budget) Summary() string {
	if b.Spent() == 0 {
		return ""
	}
	return "spent about " + money(b.Spent())
}
