// Package grade sums the points of findings into a score. What costs how much is up to the checks.
package grade

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/policies"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Names are the dimensions, in the order in which they are shown.
var Names = []string{"context_efficiency", NeedsModel, "surface_redundancy", "schema_hygiene", "description_quality"}

// NeedsModel is the dimension that the probe measures.
const NeedsModel = "selection_robustness"

// The weights and letters are mcp-xray's.
var (
	weights = []float64{.30, .25, .15, .15, .15}
	letters = []string{"A+", "A", "A-", "B+", "B", "B-", "C+", "C", "C-", "D+", "D", "D-"}
	floors  = []float64{97, 93, 90, 87, 83, 80, 77, 73, 70, 67, 63, 60}
)

// Grade has neither score nor letter if no dimension was measured.
type Grade struct {
	Score      *float64             `json:"score"`
	Letter     *string              `json:"letter"`
	Dimensions map[string]Dimension `json:"dimensions"`
}

// Dimension is one part of a grade.
type Dimension struct {
	Score    *float64 `json:"score"`
	Measured bool     `json:"measured"`
	// Reason says why it was not measured.
	Reason string  `json:"reason,omitempty"`
	Weight float64 `json:"weight"`
	// Share is its weight among those that were measured.
	Share float64 `json:"share"`
}

// Fix is all findings of one check.
type Fix struct {
	Check     string `json:"check"`
	Dimension string `json:"dimension"`
	// Cost is what they take from the score. Gain is less where the dimension has more faults than points.
	Cost float64 `json:"cost"`
	Gain float64 `json:"gain"`
}

// Sheet is a grade in the making.
type Sheet struct {
	dimensionOf map[string]string // by check
	shares      map[string]float64
	// The points of each dimension and of each check, which may pass 100.
	byDimension, byCheck map[string]float64
	hasTools             bool
}

// New takes the findings that were not waived. A dimension is measured if a check of it has run and none has failed.
func New(result engine.Result, hasTools bool) *Sheet {
	s := &Sheet{dimensionOf: map[string]string{}, shares: map[string]float64{}, byDimension: map[string]float64{}, byCheck: map[string]float64{}, hasTools: hasTools}
	total := 0.0
	for i, name := range Names {
		has := func(status engine.Status) bool {
			return slices.ContainsFunc(result.Outcomes, func(o engine.Outcome) bool { return o.Dimension == name && o.Status == status })
		}
		if hasTools && has(engine.Ran) && !has(engine.Failed) {
			s.shares[name], total = weights[i], total+weights[i]
		}
	}
	for name := range s.shares {
		s.shares[name] /= total
	}
	for _, outcome := range result.Outcomes {
		s.dimensionOf[outcome.ID] = outcome.Dimension
	}
	for _, finding := range result.Findings {
		// No finding can take more than a dimension has, which also keeps the sums finite.
		s.byDimension[s.dimensionOf[finding.Check]] += min(100, finding.Points)
		s.byCheck[finding.Check] += min(100, finding.Points)
	}
	return s
}

func round(value float64, places int) float64 {
	return math.Round(value*math.Pow10(places)) / math.Pow10(places)
}

// Grade returns the weighted mean of the dimensions that were measured.
func (s *Sheet) Grade() Grade {
	grade, score := Grade{Dimensions: map[string]Dimension{}}, 0.0
	for i, name := range Names {
		dimension := Dimension{Weight: weights[i], Share: round(s.shares[name], 4), Measured: s.shares[name] > 0}
		switch left := max(0, 100-s.byDimension[name]); {
		case dimension.Measured:
			dimension.Score, score = new(round(left, 1)), score+left*s.shares[name]
		case !s.hasTools:
			dimension.Reason = "there is no tool"
		case name == NeedsModel:
			dimension.Reason = "it needs --llm"
		default:
			dimension.Reason = "no check ran"
		}
		grade.Dimensions[name] = dimension
	}
	if len(s.shares) > 0 {
		grade.Score, grade.Letter = new(round(score, 1)), new("F")
		if i := slices.IndexFunc(floors, func(floor float64) bool { return *grade.Score >= floor }); i >= 0 {
			grade.Letter = new(letters[i])
		}
	}
	return grade
}

// Cost returns what a finding takes from the score. The costs of all findings add up to what it lacks of 100.
func (s *Sheet) Cost(finding sdk.Finding) float64 {
	return round(s.cost(s.dimensionOf[finding.Check], min(100, finding.Points)), 3)
}

func (s *Sheet) cost(dimension string, points float64) float64 {
	return s.shares[dimension] * points * 100 / max(100, s.byDimension[dimension])
}

// Fixes returns the checks that cost points, the greatest gain first.
func (s *Sheet) Fixes() []Fix {
	fixes := []Fix{}
	for check, points := range s.byCheck {
		if dimension := s.dimensionOf[check]; s.cost(dimension, points) > 0 {
			all := s.byDimension[dimension]
			gain := s.shares[dimension] * (min(100, all) - min(100, all-points))
			fixes = append(fixes, Fix{check, dimension, round(s.cost(dimension, points), 2), round(gain, 2)})
		}
	}
	slices.SortFunc(fixes, func(a, b Fix) int {
		return cmp.Or(cmp.Compare(b.Gain, a.Gain), cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.Check, b.Check))
	})
	return fixes
}

// Includes leaves out the scorecard's own checks, and those whose ground the checks with a dimension cover.
func Includes(check engine.Check) bool {
	isOfScorecard := check.Pack == engine.BuiltInPack && check.Dimension == "" && policies.IsAuthorCheck(check.ID)
	return !isOfScorecard && !slices.Contains(check.Traits, sdk.TraitNotGraded)
}
