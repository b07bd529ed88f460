package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ExactTotal is a provider's count of all servers, as if one request carried them.
type ExactTotal struct {
	Model    string `json:"model"`
	Provider string `json:"provider"`
	Tokens   int    `json:"tokens"`
	Overhead int    `json:"overhead"`
	Total    int    `json:"total"`
}

// exactOf returns the count that is the headline, or nil.
func exactOf(server sdk.Server) *sdk.Exact {
	if len(server.Exact) == 0 {
		return nil
	}
	return &server.Exact[0]
}

// exactTotals has an element for each model that has counted, the headline's first.
func (r *Report) exactTotals() (totals []ExactTotal) {
	for _, server := range r.Inventory.Servers {
		for i, exact := range server.Exact {
			if i == len(totals) {
				totals = append(totals, ExactTotal{Model: exact.Model, Provider: exact.Provider})
			}
			total := &totals[i]
			if total.Tokens == 0 {
				total.Overhead = exact.Overhead
			}
			total.Tokens += exact.Tokens
			total.Total = total.Tokens + total.Overhead
		}
	}
	return totals
}

// Price sets the costs, by its provider's count for each model that has one.
func (r *Report) Price(models []cost.Model, turns int) {
	if totals := r.Totals(); totals != nil {
		r.Costs = price(models, *totals, r.exactTotals(), turns)
	}
}

func price(models []cost.Model, estimate sdk.Tokens, exact []ExactTotal, turns int) (costs []cost.Cost) {
	for _, model := range models {
		if i := slices.IndexFunc(exact, func(total ExactTotal) bool { return total.Model == model.ID || "gemini/"+total.Model == model.ID }); i >= 0 {
			costs = append(costs, model.ExactCost(exact[i].Tokens, exact[i].Overhead, turns))
		} else {
			costs = append(costs, model.Cost(estimate, turns))
		}
	}
	return costs
}

// modelNotes names the tools that a provider refuses, and the texts that a model has not judged.
func modelNotes(server sdk.Server) (notes []string) {
	for _, exact := range server.Exact {
		for _, tool := range slices.Sorted(maps.Keys(exact.Refused)) {
			notes = append(notes, fmt.Sprintf("%s is refused for %s, and not counted: %s", tool, exact.Model, exact.Refused[tool]))
		}
	}
	if review := server.Review; review != nil && review.Failed > 0 {
		var places []string
		for _, place := range review.Unjudged[:min(len(review.Unjudged), placesShown)] {
			places = append(places, strings.TrimSpace(place.Tool+" "+place.Pointer))
		}
		notes = append(notes, fmt.Sprintf("%d of its %s got no verdict from %s, such as %s", review.Failed, human.Counted(review.Texts, "text"), review.Model, strings.Join(places, ", ")))
	}
	return notes
}

func exactCell(tokens *int) span {
	if tokens != nil {
		return span{human.Number(*tokens), bold}
	}
	return span{"refused", red}
}

func (v *verdictJSON) setExact(totals []ExactTotal) {
	if v.Exact = totals; totals != nil {
		v.Note = "What is called exact or precise is the provider's own count. " + strings.Replace(estimateNote, "Token", "Other token", 1)
	}
	if i := slices.IndexFunc(totals, func(total ExactTotal) bool { return total.Provider == "anthropic" }); i >= 0 {
		v.Precise = &totals[i].Total
	}
}
