package probe

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/questions"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Comparison compares a surface with another, on the queries that were answered for both. Without any, it has no figures.
type Comparison struct {
	Before *sdk.Rate `json:"before"`
	After  *sdk.Rate `json:"after"`
	Change *Interval `json:"change"`
	// Worse lists the queries that the second surface gets right less often.
	Worse  []Regression `json:"worse"`
	Calls  int          `json:"calls"`
	Failed int          `json:"failed"`

	// hasBlindSpot is true if failed calls could hide a loss.
	hasBlindSpot bool
}

// Interval is a difference of two shares, with the ends of Newcombe's 95% interval.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Regression is a query, and the wrong choice that is made most often for it; "" for no tool.
type Regression struct {
	Query  string  `json:"query"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Chosen string  `json:"chosen"`
}

// Compare compares each further surface with the first.
func Compare(ctx context.Context, asker *questions.Asker, surfaces []*Surface, queries []Query, samples int) ([]Comparison, error) {
	// The surfaces take turns, so that a run which stops early has reached them all.
	var jobs []questions.Job
	for i := range queries {
		for _, surface := range surfaces {
			jobs = append(jobs, surface.jobs(queries[i:i+1], samples)...)
		}
	}
	all, err := asker.Ask(ctx, jobs, nil)
	replies := make([][]questions.Reply, len(surfaces))
	for i, reply := range all {
		replies[i/samples%len(surfaces)] = append(replies[i/samples%len(surfaces)], reply)
	}
	var comparisons []Comparison
	failedBefore, firstBefore := failures(replies[0])
	for i := 1; i < len(surfaces); i++ {
		next := compare(surfaces[0].outcomes(queries, replies[0]), surfaces[i].outcomes(queries, replies[i]))
		failed, first := failures(replies[i])
		if next.Calls, next.Failed = 2*len(replies[i]), failedBefore+failed; next.Change == nil {
			err = cmp.Or(err, first, firstBefore)
		}
		next.hasBlindSpot = next.hasBlindSpot || 10*max(failed, failedBefore) > len(replies[i])
		comparisons = append(comparisons, next)
	}
	if err != nil {
		err = fmt.Errorf("the comparison did not finish: %w", err)
	}
	return comparisons, err
}

func compare(before, after []outcome) Comparison {
	c := Comparison{Worse: []Regression{}}
	for i := range before {
		was, now := accuracy(before[i:i+1]), accuracy(after[i:i+1])
		if was == nil || now == nil {
			before[i].chosen, after[i].chosen, c.hasBlindSpot = nil, nil, c.hasBlindSpot || was != nil
			continue
		}
		for _, choice := range confusion(after[i : i+1]) {
			if now.Value < was.Value && !choice.Correct {
				c.Worse = append(c.Worse, Regression{choice.Query, was.Value, now.Value, choice.Chosen})
				break
			}
		}
	}
	if c.Before, c.After = accuracy(before), accuracy(after); c.Before != nil {
		was, now := c.Before, c.After
		change := now.Value - was.Value
		c.Change = &Interval{
			round(change),
			round(change - math.Hypot(now.Value-now.Low, was.High-was.Value)),
			round(change + math.Hypot(now.High-now.Value, was.Value-was.Low)),
		}
	}
	return c
}

// The verdicts on a rewritten surface.
const (
	Accept         = "accept"
	AcceptOnTokens = "accept_on_tokens"
	Reject         = "reject"
	Inconclusive   = "inconclusive"
)

// Judge decides on a surface that saves these tokens. margin is the loss of accuracy that is accepted. c is nil without queries.
func Judge(saved int, c *Comparison, margin float64) (verdict, reason string) {
	switch {
	case c == nil && saved > 0:
		return AcceptOnTokens, "it saves tokens; its accuracy was not measured"
	case c == nil:
		return Inconclusive, "it saves no tokens, and its accuracy was not measured"
	case c.Change == nil:
		return Inconclusive, "no query was answered for both surfaces"
	case c.Change.Value < -margin && c.Change.High < 0:
		return Reject, "the model picks the right tool less often"
	case c.hasBlindSpot:
		return Inconclusive, "so many calls failed that they could hide a loss"
	case c.After.Value < 0.5 && c.Change.Low <= 0:
		return Inconclusive, "the model is mostly wrong on the new surface, so it cannot vouch for it"
	case saved > 0 && c.Change.Low >= -margin:
		return Accept, "it saves tokens, and keeps the accuracy"
	case c.Change.Low > 0:
		return Accept, "it saves no tokens, but the model picks the right tool more often"
	case saved < 0 && c.Change.High <= margin:
		return Reject, "it costs more tokens, and gains no accuracy"
	case saved == 0 && c.Change.Low >= -margin && c.Change.High <= margin:
		return Inconclusive, "neither tokens nor accuracy have changed"
	}
	return Inconclusive, "the samples are too few to tell; add queries, or raise --samples"
}
