package cost_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func price(t *testing.T, table *cost.Table, model string, tokens int) cost.Cost {
	t.Helper()
	models, err := table.Models([]string{model})
	if err != nil {
		t.Fatal(err)
	}
	return models[0].Cost(sdk.Tokens{Anthropic: tokens, OpenAI: tokens, Gemini: tokens}, 10)
}

func TestEveryEmbeddedModelHasEveryFigure(t *testing.T) {
	for _, model := range cost.KnownModels() {
		got := price(t, cost.Embedded(), model, 10_000)
		if got.USDPerRequest <= 0 || got.ContextPercent == nil || got.USDPerSessionCached == nil ||
			*got.USDPerSessionCached >= got.USDPerSession {
			t.Errorf("%s: %+v", model, got)
		}
	}
}

func TestALongContextIsPricedWholeAtItsTier(t *testing.T) {
	for tokens, want := range map[int]float64{200_000: 0.25, 300_000: 0.75} {
		if got := price(t, cost.Embedded(), "gemini-2.5-pro", tokens).USDPerRequest; got != want {
			t.Errorf("%d tokens cost %v, want %v", tokens, got, want)
		}
	}
}

func TestRefreshReadsLiteLLMsFormat(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"sample_spec": {"input_cost_per_token": "USD"},
			"claude-sonnet-5": {"input_cost_per_token": 0.001, "litellm_provider": "anthropic"},
			"gpt-5.5": {"input_cost_per_token": "soon"},
			"gemini-3.5-flash": {"input_cost_per_token": 9, "litellm_provider": "vertex_ai-language-models"},
			"gemini/gemini-3.5-flash": {"input_cost_per_token": 0.002, "litellm_provider": "gemini"}}`)
	}))
	defer server.Close()
	t.Setenv("MCP_CHECKUP_PRICES_URL", server.URL)
	table := cost.Embedded()
	if err := table.Refresh(t.Context()); err != nil {
		t.Fatal(err)
	}
	for model, want := range map[string]float64{"claude-sonnet-5": 1.354, "gpt-5.5": 0.005, "gemini-3.5-flash": 2} {
		if got := price(t, table, model, 1000).USDPerRequest; got != want {
			t.Errorf("%s costs %v, want %v", model, got, want)
		}
	}
}
