package checkup

import (
	"cmp"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Identity tells apart the servers that different machines know by one name.
type Identity struct {
	Package string `json:"package,omitempty"`
	Version string `json:"version,omitempty"`
	Host    string `json:"host,omitempty"`
	Command string `json:"command,omitempty"`
}

// Spread counts the inventories of a fleet that have a server or a finding, and names the first.
type Spread struct {
	Identity
	Count int      `json:"inventories"`
	Where []string `json:"where"`
	// Novelty is set in a diff of two fleets.
	Novelty Novelty `json:"novelty,omitempty"`
	// FirstFile is used as the place of a finding. Label is used as the name of a server that shares its name with another.
	FirstFile, Label string `json:"-"`
}

// Novelty says whether something is new to the whole fleet, or only to a machine.
type Novelty string

// The novelties.
const (
	NewToFleet Novelty = "new"    // no machine had it
	HasSpread  Novelty = "spread" // other machines had it
	WasKnown   Novelty = "known"  // these very machines had it
)

// MostPlaces is the number of inventories that a [Spread] names.
const MostPlaces = 20

// Reach counts one more inventory.
func (s *Spread) Reach(place string) {
	if s.Count++; len(s.Where) < MostPlaces {
		s.Where = append(s.Where, place)
	}
}

// Owner names the finding's server or artifact. It is "" for the whole setup.
func (f Finding) Owner() string {
	if f.Spread != nil && f.Label != "" {
		return f.Label
	}
	return cmp.Or(f.Server, f.Artifact)
}

// Subject names the owner and the tool, or is "".
func (f Finding) Subject() string {
	if f.Owner() == "" || f.Tool == "" {
		return f.Owner() + f.Tool
	}
	return f.Owner() + " › " + f.Tool
}

// IsNew is true for a finding that is not waived, and that the baseline lacks.
func (f Finding) IsNew() bool { return f.New != nil && *f.New && f.Waiver == nil }

// IsChange reports whether the finding is about a difference from a baseline.
func (f Finding) IsChange() bool { return needsBaseline(*f.By) }

// findingFields is a finding without its methods.
type findingFields Finding

// findingJSON starts with the keys that the Python program's findings always have.
type findingJSON struct {
	Check     string       `json:"check"`
	Severity  sdk.Severity `json:"severity"`
	Server    *string      `json:"server"`
	Tool      *string      `json:"tool"`
	Summary   string       `json:"summary"`
	Detail    string       `json:"detail"`
	Remedy    string       `json:"remedy,omitempty"`
	Dimension string       `json:"dimension,omitempty"`
	findingFields
	// These shadow the finding's own fields: its points are reported as its cost, and a line of 0 is left out.
	Points float64 `json:"points,omitzero"`
	Line   int     `json:"line,omitzero"`
}

// MarshalJSON gives the finding as every report has it.
func (f Finding) MarshalJSON() ([]byte, error) {
	if f.Band = strings.ToUpper(f.Band); f.Layer == "" {
		f.Band = ""
	}
	return jsonio.Encode(findingJSON{
		f.Check, f.Severity, NullIfEmpty(f.Server), NullIfEmpty(f.Tool), f.Summary, cmp.Or(f.Detail, f.By.Description),
		f.By.Remedy, f.By.Dimension, findingFields(f), 0, f.Line,
	}), nil
}

// UnmarshalJSON reads a finding of a stored report, which holds only some fields of its check.
func (f *Finding) UnmarshalJSON(data []byte) error {
	var stored struct {
		findingFields
		Remedy    string `json:"remedy"`
		Dimension string `json:"dimension"`
	}
	err := jsonio.Decode(data, &stored)
	*f = Finding(stored.findingFields)
	f.By = &engine.Check{Check: sdk.Check{ID: f.Check, Severity: f.Severity, Remedy: stored.Remedy, Dimension: stored.Dimension}}
	return err
}

// NullIfEmpty returns nil for "", so that a key that is always present is written as null.
func NullIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
