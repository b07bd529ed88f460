package cost

import "github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"

// Where a table has no price for output, it is taken as this many times that of input, which few models exceed.
const outputFactor = 8

// Dollars prices a request.
func (m Model) Dollars(usage llm.Usage) (dollars float64) {
	input, _ := m.fields.number(fieldInput)
	prompt := max(1, usage.Input+usage.CacheRead+usage.CacheWrite)
	for _, part := range []struct {
		field    string
		tokens   int
		fallback float64
	}{
		{fieldInput, usage.Input, input},
		{fieldCacheRead, usage.CacheRead, input},
		{fieldCacheWrite, usage.CacheWrite, input},
		{fieldOutput, usage.Output, outputFactor * input},
	} {
		// The whole prompt decides the tier.
		price, isKnown := m.dollars(part.field, prompt)
		if price /= float64(prompt); !isKnown {
			price = part.fallback
		}
		dollars += price * float64(max(0, part.tokens))
	}
	return dollars
}
