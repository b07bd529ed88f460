package cost

import (
	"context"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/llm"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Choice says what a run is priced for.
type Choice struct {
	Models          []string
	Turns           int
	File            string
	Refresh, NoCost bool
	// AllowsUnpriced allows a model without a price, because the model that is asked may be the user's own.
	AllowsUnpriced bool

	table *Table
}

// Pricing is the result of loading a [Choice]. It has no models if nothing is to be priced.
type Pricing struct {
	Models []Model
	Turns  int
	Source string
}

// Table reads the prices once.
func (c *Choice) Table(ctx context.Context, out *console.Console) (*Table, error) {
	if c.table != nil {
		return c.table, nil
	}
	if c.table = Embedded(); c.Refresh {
		if err := c.table.Refresh(ctx); err != nil {
			out.Notice("could not refresh the prices (%v); using the embedded copy of %s", err, c.table.Source)
		}
	}
	if c.File != "" {
		return c.table, c.table.AddFile(c.File)
	}
	return c.table, nil
}

// Load looks up the models.
func (c *Choice) Load(ctx context.Context, out *console.Console) (Pricing, error) {
	if c.NoCost || c.Turns == 0 {
		return Pricing{}, nil
	}
	table, err := c.Table(ctx, out)
	if err != nil {
		return Pricing{}, err
	}
	priced := slices.DeleteFunc(slices.Clone(c.Models), func(id string) bool { return c.AllowsUnpriced && table.PriceOf(id) == nil })
	if len(priced) == 0 && len(c.Models) > 0 {
		return Pricing{}, nil
	}
	models, err := table.Models(priced)
	return Pricing{models, c.Turns, table.Source}, err
}

// PriceOf returns nil for a model that the table lacks.
func (t *Table) PriceOf(id string) func(llm.Usage) float64 {
	if models, err := t.Models([]string{id}); err == nil {
		return models[0].Dollars
	}
	return nil
}

// ExactTokens returns the provider's count of a tool for the first model that has counted, or nil.
func ExactTokens(server sdk.Server, tool sdk.Tool) *int {
	if len(server.Exact) > 0 {
		if tokens, isCounted := server.Exact[0].Tools[tool.Name]; isCounted {
			return &tokens
		}
	}
	return nil
}

// Headline returns the exact count of a measured server's tools, or else the estimate. Budgets go by it.
func Headline(server sdk.Server) int {
	if len(server.Exact) == 0 {
		return server.Tokens.Anthropic
	}
	tokens := server.Exact[0].Tokens
	for _, tool := range server.Tools {
		if ExactTokens(server, tool) == nil {
			tokens += tool.Tokens.Anthropic // being refused must not get a server under a budget
		}
	}
	return tokens
}
