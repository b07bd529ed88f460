package baseline

import (
	"cmp"
	"slices"
)

// Finding is a finding that was present when the baseline was written. Only its fingerprint is compared.
type Finding struct {
	// Artifact is the key of its pin.
	Artifact    string `json:"artifact,omitempty"`
	Check       string `json:"check"`
	Fingerprint string `json:"fingerprint"`
	Server      string `json:"server,omitempty"`
	Tool        string `json:"tool,omitempty"`
}

// Record replaces the findings for which wasJudged is true with those given.
func (f *File) Record(findings []Finding, wasJudged func(Finding) bool) {
	f.Findings = append(slices.DeleteFunc(f.Findings, wasJudged), findings...)
	slices.SortFunc(f.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Check, b.Check), cmp.Compare(a.Server, b.Server), cmp.Compare(a.Artifact, b.Artifact),
			cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	f.Findings = slices.Compact(f.Findings)
}

// Known returns the fingerprints that the baselines have.
func (p Pins) Known() map[string]bool {
	known := map[string]bool{}
	for _, layer := range p {
		for _, finding := range layer.Findings {
			known[finding.Fingerprint] = true
		}
	}
	return known
}
