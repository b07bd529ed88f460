package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
)

// costFlags choose the prices.
type costFlags struct {
	models          []string
	turns           int
	priceFile       string
	refresh, noCost bool
	// allowsUnpriced is for a model that is asked, which may be one's own.
	allowsUnpriced bool
	prices         *cost.Table
}

func (c *costFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&c.models, "model", nil, "price for `MODEL` (repeats; default one of each provider); the first is the one to ask")
	c.turns = 10
	flags.Var(wholeNumber(1, "10", func(turns int) { c.turns = turns }), "turns", "requests in a session")
	flags.Var(filePath(&c.priceFile), "prices", "lay the prices in `FILE` over the built-in ones")
	flags.BoolVar(&c.refresh, "refresh-pricing", false, "fetch LiteLLM's live price table")
	flags.BoolVar(&c.noCost, "no-cost", false, "leave out dollars")
	group(command, "Costs")
	complete(command, "model", cost.KnownModels)
}

func (c *costFlags) table(ctx context.Context, console *console) (*cost.Table, error) {
	if c.prices != nil {
		return c.prices, nil
	}
	c.prices = cost.Embedded()
	if c.refresh {
		if err := c.prices.Refresh(ctx); err != nil {
			console.notice("could not refresh the prices (%v); using the embedded copy of %s", err, c.prices.Source)
		}
	}
	if c.priceFile != "" {
		return c.prices, c.prices.AddFile(c.priceFile)
	}
	return c.prices, nil
}

// load returns the models to price, and where their prices come from.
func (c *costFlags) load(ctx context.Context, console *console) (models []cost.Model, source string, err error) {
	if c.noCost {
		return nil, "", nil
	}
	prices, err := c.table(ctx, console)
	if err != nil {
		return nil, "", err
	}
	priced := slices.DeleteFunc(slices.Clone(c.models), func(id string) bool {
		_, err := prices.Models([]string{id})
		return err != nil && c.allowsUnpriced
	})
	if len(priced) == 0 && len(c.models) > 0 {
		return nil, "", nil
	}
	models, err = prices.Models(priced)
	return models, prices.Source, err
}
