package engine

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/measure"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// AddDesign adds the fact "design", which the checks for authors need. It works from the inventory alone.
func AddDesign(inventory *sdk.Inventory) {
	parallel.Each(len(inventory.Servers), func(i int) { measure.AddDesign(&inventory.Servers[i]) })
	if !slices.Contains(inventory.Facts, sdk.FactDesign) {
		inventory.Facts = append(inventory.Facts, sdk.FactDesign)
		slices.Sort(inventory.Facts)
	}
}
