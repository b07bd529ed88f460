package cost

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// defaultOverhead is Anthropic's tool-use prompt, in tokens, for a model whose entry has none.
const defaultOverhead = 346

// Model is an entry of a price table.
type Model struct {
	ID     string
	fields entry
}

// Cost is what a set of tools costs on one model. A figure that the table cannot give is nil.
type Cost struct {
	Model    string `json:"model"`
	Provider string `json:"provider"`
	// Tokens includes Overhead.
	Tokens              int      `json:"tokens"`
	Overhead            int      `json:"overhead_tokens"`
	Exact               bool     `json:"exact,omitempty"`
	USDPerRequest       float64  `json:"usd_per_request"`
	USDPerSession       float64  `json:"usd_per_session"`
	USDPerRequestCached *float64 `json:"usd_per_request_cached"`
	USDPerSessionCached *float64 `json:"usd_per_session_cached"`
	Turns               int      `json:"turns"`
	ContextPercent      *float64 `json:"context_pct"`
}

// Cost prices tools that are sent with each of a session's requests.
func (m Model) Cost(tools sdk.Tokens, turns int) Cost {
	overhead := 0
	// The overhead comes once in a request, however many servers there are, and only with tools.
	if m.provider() == "anthropic" && m.tokensOf(tools) > 0 {
		overhead = defaultOverhead
		if own, known := m.fields.number(fieldOverhead); known {
			overhead = int(own)
		}
	}
	cost := m.ExactCost(m.tokensOf(tools), overhead, turns)
	cost.Exact = false
	return cost
}

// ExactCost is like [Model.Cost], for the provider's own count.
func (m Model) ExactCost(tokens, overhead, turns int) Cost {
	cost := Cost{Model: m.ID, Provider: m.provider(), Turns: turns, Tokens: tokens + overhead, Overhead: overhead, Exact: true}
	request, _ := m.dollars(fieldInput, cost.Tokens)
	cost.USDPerRequest, cost.USDPerSession = round(request, 6), round(request*float64(turns), 6)
	if read, cached := m.dollars(fieldCacheRead, cost.Tokens); cached {
		write, charged := m.dollars(fieldCacheWrite, cost.Tokens)
		if !charged || write == 0 {
			write = request
		}
		cost.USDPerRequestCached, cost.USDPerSessionCached = new(round(read, 6)), new(round(write+read*float64(turns-1), 6))
	}
	if window, _ := m.fields.number(fieldWindow); window > 0 {
		cost.ContextPercent = new(round(float64(cost.Tokens)/window*100, 2))
	}
	return cost
}

func (m Model) tokensOf(tools sdk.Tokens) int {
	return map[string]int{"anthropic": tools.Anthropic, "openai": tools.OpenAI, "gemini": tools.Gemini}[m.provider()]
}

// UsualOverhead returns the tool-use prompt that the default Anthropic model adds to these tools.
func UsualOverhead(tools sdk.Tokens) int {
	return Model{DefaultModels[0], Embedded().models[DefaultModels[0]]}.Cost(tools, 1).Overhead
}

// provider names the request format. Whoever is not Anthropic or Google mostly follows OpenAI's.
func (m Model) provider() string {
	switch name := strings.ToLower(jsonio.Object(m.fields).Text(fieldProvider) + " " + m.ID); {
	case strings.Contains(name, "anthropic") || strings.Contains(name, "claude"):
		return "anthropic"
	case strings.Contains(name, "gemini"):
		return "gemini"
	}
	return "openai"
}

// dollars uses the highest long-context tier that the tokens reach, which then prices all of them.
func (m Model) dollars(field string, tokens int) (float64, bool) {
	price, known := m.fields.number(field)
	reached := 0
	for name := range m.fields {
		var thousands int
		if _, err := fmt.Sscanf(name, field+"_above_%dk", &thousands); err != nil || !strings.HasSuffix(name, "k_tokens") {
			continue
		}
		if tierPrice, valid := m.fields.number(name); valid && tokens > thousands*1000 && thousands > reached {
			price, reached = tierPrice, thousands
		}
	}
	return price * float64(tokens), known
}

// round rounds the exact value. Scaling by a power of ten first would round some halves the wrong way.
func round(value float64, places int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'f', places, 64), 64)
	return rounded
}
