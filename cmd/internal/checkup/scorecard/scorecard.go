// Package scorecard sorts findings into mcp-scorecard's four layers, and gives each a band.
package scorecard

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The layers.
const (
	Footprint = "footprint"
	Scoping   = "scoping"
	Security  = "security"
	Name      = "name"
)

// Layers are in the order in which they are shown.
var Layers = []string{Footprint, Scoping, Security, Name}

// Band is a verdict. A greater one is worse.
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

// Letter is the grade that goes with the band.
func (b Band) Letter() string { return []string{"A", "B", "D", "F"}[b] }

// ExitCode is 0 up to yellow, 1 for orange and 2 for red.
func (b Band) ExitCode() int { return max(0, int(b-Yellow)) }

// layerOf puts a third-party check that names no layer under security. For a built-in one it is then "".
func layerOf(check engine.Check) string {
	if check.Pack == engine.BuiltInPack {
		return check.Layer
	}
	return cmp.Or(check.Layer, Security)
}

// GapCheck reports what a source does not tell. Every layer judges the tools, so it bears on them all.
const GapCheck = "F03"

// LayerAmong returns the one of these layers that lists a check's findings, or "".
func LayerAmong(layers []string, check engine.Check) string {
	switch own := layerOf(check); {
	case slices.Contains(layers, own):
		return own
	case check.ID == GapCheck:
		return layers[0]
	}
	return ""
}

// BandOf returns the band that a finding names, or else that of its severity.
func BandOf(finding sdk.Finding) Band {
	if i := slices.Index(bandNames, strings.ToUpper(finding.Band)); i >= 0 {
		return Band(i)
	}
	if finding.Severity == sdk.High {
		return Orange
	}
	return Yellow
}

// Judge returns the worst band of a layer's findings. In scoping they also add up: a lone low one is excused,
// and as many as there are tools, from three, are orange.
func Judge(layer string, findings []sdk.Finding, tools int) Band {
	worst, counted := Green, slices.DeleteFunc(slices.Clone(findings), func(finding sdk.Finding) bool { return BandOf(finding) == Green })
	for _, finding := range counted {
		worst = max(worst, BandOf(finding))
	}
	switch {
	case layer != Scoping || worst != Yellow:
		return worst
	case len(counted) >= max(3, tools):
		return Orange
	case len(counted) == 1 && counted[0].Severity == sdk.Low:
		return Green
	}
	return Yellow
}
