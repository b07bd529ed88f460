package probe

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// z is the normal quantile of a 95% interval.
const z = 1.959964

func round(value float64) float64 { return math.Round(value*1e4)/1e4 + 0 }

func answered(outcomes []outcome) []outcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool { return len(o.chosen) == 0 })
}

// accuracy gives each query the same weight, however many of its calls failed. It is nil if all did.
func accuracy(outcomes []outcome) *sdk.Rate {
	if outcomes = answered(outcomes); len(outcomes) == 0 {
		return nil
	}
	rate, share, inverses := &sdk.Rate{Queries: len(outcomes)}, 0.0, 0.0
	for _, o := range outcomes {
		right := slices.DeleteFunc(slices.Clone(o.chosen), func(chosen string) bool { return !o.isRight(chosen) })
		share, rate.Samples = share+float64(len(right))/float64(len(o.chosen)), rate.Samples+len(o.chosen)
		inverses += 1 / float64(len(o.chosen))
	}
	share /= float64(len(outcomes))
	n := float64(len(outcomes)*len(outcomes)) / inverses // Kish's effective size, as answers weigh more where a query has few
	middle, reach := (share+z*z/(2*n))/(1+z*z/n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))/(1+z*z/n)
	rate.Value, rate.Low, rate.High = round(share), round(max(0, middle-reach)), round(min(1, middle+reach))
	return rate
}

func opposite(rate *sdk.Rate) *sdk.Rate {
	if rate == nil {
		return nil
	}
	return &sdk.Rate{
		Value: round(1 - rate.Value), Low: round(1 - rate.High), High: round(1 - rate.Low), Samples: rate.Samples, Queries: rate.Queries,
	}
}

// confusion counts a right choice under the tool that was chosen.
func confusion(outcomes []outcome) []sdk.Choice {
	outcomes = answered(outcomes)
	cells, positions := []sdk.Choice{}, map[[2]string]int{}
	for _, o := range outcomes {
		for _, chosen := range o.chosen {
			key := [2]string{cmp.Or(o.Expected...), chosen}
			if o.isRight(chosen) {
				key[0] = chosen
			}
			if _, isKnown := positions[key]; !isKnown {
				positions[key] = len(cells)
				cells = append(cells, sdk.Choice{Expected: key[0], Chosen: chosen, Correct: o.isRight(chosen), Query: o.Text})
			}
			cell := &cells[positions[key]]
			cell.Count, cell.Share = cell.Count+1, cell.Share+1/float64(len(o.chosen)*len(outcomes))
		}
	}
	for i := range cells {
		cells[i].Share = math.Round(cells[i].Share*1e6) / 1e6
	}
	slices.SortStableFunc(cells, func(a, b sdk.Choice) int { return b.Count - a.Count })
	return cells
}
