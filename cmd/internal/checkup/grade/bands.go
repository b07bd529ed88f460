package grade

import (
	"math"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The layers, which are mcp-scorecard's.
const (
	Footprint = "footprint"
	Scoping   = "scoping"
	Security  = "security"
	Name      = "name"
)

// Layers are in the order in which they are shown.
var Layers = []string{Footprint, Scoping, Security, Name}

// Band is a colour for a grade. A greater one is worse.
type Band int

// The bands.
const (
	Green Band = iota
	Yellow
	Orange
	Red
)

var bandNames = []string{"GREEN", "YELLOW", "ORANGE", "RED"}

func (b Band) String() string { return bandNames[b] }

// MarshalText gives the name.
func (b Band) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

// Letter returns the letter for something that has a band but no score: a layer, or a name alone.
func (b Band) Letter() string { return []string{"A", "B", "D", "F"}[b] }

// Layer sums up the findings of one layer.
type Layer struct {
	Band Band `json:"band"`
	// Incomplete is true if something unknown keeps the layer from being green.
	Incomplete bool `json:"incomplete,omitzero"`
	// NotMeasured says that none of its checks ran.
	NotMeasured bool `json:"not_measured,omitzero"`
}

// BandOfScore is green for an A or a B, yellow for a C, orange for a D and red for an F.
func BandOfScore(score float64) Band { return Band(min(max(math.Ceil((80-score)/10), 0), 3)) }

// Band is that of the letter, but no better than any of these layers.
// It is at least yellow if the grade is incomplete, and orange under a cap and if the grade is withheld.
func (g *Grade) Band(layers []string) (band Band) {
	if g.Score != nil {
		band = BandOfScore(*g.Score)
	}
	if len(g.Incomplete) > 0 {
		band = max(band, Yellow)
	}
	if len(g.CappedBy) > 0 || g.Withheld != "" {
		band = max(band, Orange)
	}
	for _, name := range layers {
		band = max(band, g.Layers[name].Band)
	}
	return band
}

// LayerOf returns the layer of a check. A check that names none belongs to security if it is a third party's or high, and else to no layer.
func LayerOf(check engine.Check) string {
	if check.Layer == "" && (check.Pack != engine.BuiltInPack || check.Severity == sdk.High) {
		return Security
	}
	return check.Layer
}

// BandOf returns the band that a finding names, or else yellow. A high finding is at least orange.
func BandOf(finding sdk.Finding) Band {
	band := Band(slices.Index(bandNames, strings.ToUpper(finding.Band)))
	switch {
	case finding.Severity == sdk.High:
		return max(band, Orange)
	case band < Green:
		return Yellow
	}
	return band
}

// judgeLayers gives each layer the worst band of its findings. What is unknown sets a floor for all.
func (g *Grade) judgeLayers(findings []sdk.Finding, tools int) {
	floor, worst, scoping := Green, map[string]Band{}, []sdk.Finding{}
	if g.Withheld != "" {
		floor = Yellow
	}
	for _, finding := range findings {
		check, band := g.checks[finding.Check], BandOf(finding)
		if slices.Contains(check.Traits, sdk.TraitMarksGap) {
			floor = max(floor, band, Yellow)
			g.Gap = "a part of the server is unknown (" + check.ID + ")"
			g.Incomplete = []string{g.Gap}
			continue
		}
		if worst[LayerOf(check)] = max(worst[LayerOf(check)], band); LayerOf(check) == Scoping && band > Green {
			scoping = append(scoping, finding)
		}
	}
	// In scoping, findings also add up. A single low one is excused. At least three, and as many as there are tools, make the layer orange.
	switch {
	case worst[Scoping] != Yellow:
	case len(scoping) >= max(3, tools):
		worst[Scoping] = Orange
	case len(scoping) == 1 && scoping[0].Severity == sdk.Low:
		worst[Scoping] = Green
	}
	g.Layers = map[string]Layer{}
	for _, name := range Layers {
		g.Layers[name] = Layer{Band: max(floor, worst[name]), Incomplete: floor > Green}
	}
}

// markUnchecked keeps a layer from being green if none of its checks ran, or a high one is disabled.
func (g *Grade) markUnchecked(outcomes []engine.Outcome) {
	hasRun, lacksHigh := map[string]bool{}, map[string]bool{}
	var disabled []string
	for _, outcome := range outcomes {
		switch layer := LayerOf(outcome.Check); {
		case outcome.Status == engine.Ran && !slices.Contains(outcome.Traits, sdk.TraitMarksGap):
			hasRun[layer] = true
		case outcome.Status == engine.Disabled && outcome.Severity == sdk.High && !outcome.JudgesCalls() && !outcome.JudgesResults():
			lacksHigh[layer], disabled = true, append(disabled, outcome.ID)
		}
	}
	if disabled != nil {
		g.Incomplete = append(g.Incomplete, "high checks are disabled ("+strings.Join(disabled, ", ")+")")
	}
	for name, layer := range g.Layers {
		if lacksHigh[name] || !hasRun[name] {
			g.Layers[name] = Layer{Band: max(layer.Band, Yellow), Incomplete: true, NotMeasured: !hasRun[name]}
		}
	}
}

// MarkIncomplete keeps a layer from being green, and says why the server may be worse than its grade.
func (g *Grade) MarkIncomplete(layer, reason string) {
	marked := g.Layers[layer]
	marked.Band, marked.Incomplete = max(marked.Band, Yellow), true
	g.Layers[layer], g.Incomplete = marked, append(g.Incomplete, reason)
}
