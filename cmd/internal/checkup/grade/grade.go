// Package grade sums findings into one score, of which a letter and the bands are views. What costs how much is up to the checks.
package grade

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Names are the dimensions, in the order in which they are shown.
var Names = []string{"context_efficiency", needsModel, Redundancy, "schema_hygiene", "description_quality"}

// The dimensions that the probe measures, and that consolidate prints.
const (
	needsModel = "selection_robustness"
	Redundancy = "surface_redundancy"
)

// The weights and letters are mcp-xray's.
var (
	weights = []float64{.30, .25, .15, .15, .15}
	letters = []string{"A+", "A", "A-", "B+", "B", "B-", "C+", "C", "C-", "D+", "D", "D-"}
	floors  = []float64{97, 93, 90, 87, 83, 80, 77, 73, 70, 67, 63, 60}
)

// Grade has neither score nor letter if no dimension was measured, or if it is withheld.
type Grade struct {
	Score      *float64             `json:"score"`
	Letter     *string              `json:"letter"`
	Dimensions map[string]Dimension `json:"dimensions"`
	// CappedBy names the checks with a high finding, and Withheld says which check has not judged the server.
	CappedBy []string `json:"capped_by,omitempty"`
	Withheld string   `json:"withheld,omitempty"`
	// Incomplete says why the score may be better than the server: a part of it is unknown, or a high check is disabled.
	Incomplete []string `json:"incomplete,omitempty"`
	// Gap is the first of the reasons in Incomplete, if a part is unknown.
	Gap string `json:"-"`
	// Fixes has the checks that cap the score first, and then the greatest gain.
	Fixes  []Fix            `json:"-"`
	Layers map[string]Layer `json:"-"`

	checks map[string]engine.Check
	shares map[string]float64
	// points are those of each dimension, which may pass 100. capCost is what the cap takes for each high finding.
	points  map[string]float64
	capCost float64
}

// Dimension is one part of a grade.
type Dimension struct {
	Score    *float64 `json:"score"`
	Measured bool     `json:"measured"`
	// Reason says why it was not measured.
	Reason string  `json:"reason,omitempty"`
	Weight float64 `json:"weight"`
	// Share is the dimension's weight among the dimensions that were measured.
	Share float64 `json:"share"`
}

// Fix is all findings of one check.
type Fix struct {
	Check     string `json:"check"`
	Dimension string `json:"dimension"`
	// Cost is what the findings take from the score.
	// Gain, what fixing them gives back, is less under a cap and where the dimension has lost more than its 100 points.
	Cost float64 `json:"cost"`
	Gain float64 `json:"gain"`
}

// New grades a server by the findings that count. A dimension is measured if a check of it has run and none has failed.
func New(result engine.Result, server sdk.Server, withheld string) *Grade {
	g := &Grade{
		Withheld: withheld, Dimensions: map[string]Dimension{},
		checks: map[string]engine.Check{}, shares: map[string]float64{}, points: map[string]float64{},
	}
	for _, outcome := range result.Outcomes {
		g.checks[outcome.ID] = outcome.Check
	}
	pointsOf, highOf, high := map[string]float64{}, map[string]float64{}, 0.0
	for _, finding := range result.Findings {
		// No finding can take more than a dimension has, which also keeps the sums finite.
		g.points[g.checks[finding.Check].Dimension] += min(100, finding.Points)
		pointsOf[finding.Check] += min(100, finding.Points)
		if finding.Severity == sdk.High {
			highOf[finding.Check], high = highOf[finding.Check]+1, high+1
		}
	}
	mean := g.weigh(result.Outcomes, server)
	score := capped(mean, high)
	g.CappedBy, g.capCost = slices.Sorted(maps.Keys(highOf)), (mean-score)/max(1, high)
	if len(g.shares) > 0 && withheld == "" {
		g.Score, g.Letter = new(round(score, 1)), new("F")
		if i := slices.IndexFunc(floors, func(floor float64) bool { return *g.Score >= floor }); i >= 0 {
			g.Letter = new(letters[i])
		}
	}
	for check, points := range pointsOf {
		dimension := g.checks[check].Dimension
		cost, all := g.cost(dimension, points, highOf[check]), g.points[dimension]
		if cost > 0 || highOf[check] > 0 {
			fixed := capped(mean+g.shares[dimension]*(min(100, all)-min(100, all-points)), high-highOf[check])
			gain := min(cost, round(fixed-score, 9)) // or the subtraction's error would round it apart from an equal cost
			g.Fixes = append(g.Fixes, Fix{check, dimension, round(cost, 2), round(gain, 2)})
		}
	}
	slices.SortFunc(g.Fixes, func(a, b Fix) int {
		return cmp.Or(cmp.Compare(min(1, highOf[b.Check]), min(1, highOf[a.Check])),
			cmp.Compare(b.Gain, a.Gain), cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.Check, b.Check))
	})
	g.judgeLayers(result.Findings, len(server.Tools))
	g.markUnchecked(result.Outcomes)
	return g
}

// capped squeezes the scores from 60 to 100 into those from 60 to 65 if there is a high finding.
// So the best is a D, and every other fix still counts for something.
func capped(score, highFindings float64) float64 {
	const lowestD, squeeze = 60, 8
	if highFindings == 0 || score <= lowestD {
		return score
	}
	return lowestD + (score-lowestD)/squeeze
}

// weigh fills in the dimensions, and returns the weighted mean of those that were measured.
func (g *Grade) weigh(outcomes []engine.Outcome, server sdk.Server) (mean float64) {
	total := 0.0
	for i, name := range Names {
		has := func(status engine.Status) bool {
			return slices.ContainsFunc(outcomes, func(o engine.Outcome) bool { return o.Dimension == name && o.Status == status })
		}
		if len(server.Tools) > 0 && has(engine.Ran) && !has(engine.Failed) {
			g.shares[name], total = weights[i], total+weights[i]
		}
	}
	for i, name := range Names {
		dimension := Dimension{Weight: weights[i], Measured: g.shares[name] > 0}
		switch left := max(0, 100-g.points[name]); {
		case dimension.Measured:
			g.shares[name] /= total
			dimension.Score, dimension.Share, mean = new(round(left, 1)), round(g.shares[name], 4), mean+left*g.shares[name]
		case len(server.Tools) == 0:
			dimension.Reason = "there is no tool"
		case name != needsModel:
			dimension.Reason = "no check ran"
		case server.Probe == nil:
			dimension.Reason = "it needs --llm"
		case server.Probe.Accuracy == nil:
			dimension.Reason = "no call was answered"
		default:
			dimension.Reason = "the probe was stopped"
		}
		g.Dimensions[name] = dimension
	}
	return mean
}

func round(value float64, places int) float64 {
	return math.Round(value*math.Pow10(places)) / math.Pow10(places)
}

// Cost returns what a finding takes from the score. The costs of all findings add up to 100 minus the score.
func (g *Grade) Cost(finding sdk.Finding) float64 {
	high := map[sdk.Severity]float64{sdk.High: 1}[finding.Severity]
	return round(g.cost(g.checks[finding.Check].Dimension, min(100, finding.Points), high), 3)
}

func (g *Grade) cost(dimension string, points, highFindings float64) float64 {
	return g.shares[dimension]*points*100/max(100, g.points[dimension]) + highFindings*g.capCost
}
