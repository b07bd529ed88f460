package osv

import (
	"cmp"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// record holds what we use of OSV's schema.
type record struct {
	ID        string     `json:"id"`
	Aliases   []string   `json:"aliases"`
	Withdrawn string     `json:"withdrawn"`
	Summary   string     `json:"summary"`
	Details   string     `json:"details"`
	Severity  []score    `json:"severity"`
	Affected  []affected `json:"affected"`
	// Each database gives this a shape of its own.
	Specific sdk.RawJSON `json:"database_specific"`
}

type affected struct {
	Package struct {
		Ecosystem string `json:"ecosystem"`
		Name      string `json:"name"`
	} `json:"package"`
	Severity []score  `json:"severity"`
	Versions []string `json:"versions"`
	Ranges   []span   `json:"ranges"`
}

type span struct {
	Type   string  `json:"type"`
	Events []event `json:"events"`
}

// event is a point in a range of versions. Exactly one of its fields is set.
type event struct {
	Introduced   string `json:"introduced"`
	Fixed        string `json:"fixed"`
	LastAffected string `json:"last_affected"`
	Limit        string `json:"limit"`
}

// nameInOSV returns OSV's name for an ecosystem of ours, or "".
func nameInOSV(ecosystem string) string {
	switch ecosystem {
	case sdk.EcosystemNPM:
		return "npm"
	case sdk.EcosystemPyPI:
		return "PyPI"
	}
	return ""
}

var pythonSeparators = lazyregexp.New(`[-_.]+`)

func canonical(ecosystem, name string) string {
	if ecosystem == sdk.EcosystemPyPI {
		return pythonSeparators().ReplaceAllString(strings.ToLower(name), "-")
	}
	return name
}

// named returns the package, with no version.
func (a affected) named() subject {
	ecosystem := strings.ToLower(a.Package.Ecosystem)
	return subject{ecosystem: ecosystem, name: canonical(ecosystem, a.Package.Name)}
}

func (r *record) entriesOn(s subject) []affected {
	return slices.DeleteFunc(slices.Clone(r.Affected), func(a affected) bool { return a.named() != subject{s.ecosystem, s.name, ""} })
}

// affects follows the schema's rules of evaluation. isSure is false if the answer rests on a version that cannot be ordered.
func (r *record) affects(s subject) (isAffected, isSure bool) {
	isSure = true
	for _, a := range r.entriesOn(s) {
		o := orderOf(s.ecosystem, "")
		if s.version == "" || slices.ContainsFunc(a.Versions, func(listed string) bool { return o.isSame(listed, s.version) }) {
			return true, true
		}
		for _, span := range a.Ranges {
			isIn, isOrdered := span.includes(s)
			if isIn {
				return true, true
			}
			isSure = isSure && isOrdered
		}
	}
	return false, isSure
}

func (e event) version() string { return cmp.Or(e.Introduced, e.Fixed, e.LastAffected, e.Limit) }

// sorted returns the events but the limits, and false if they cannot be ordered.
func (s span) sorted(o order) ([]event, bool) {
	events := slices.DeleteFunc(slices.Clone(s.Events), func(e event) bool { return e.Limit != "" })
	// One range may begin at the version that has fixed another, and a range of one version ends where it begins.
	rank := func(e event) int { return slices.Index([]string{e.Fixed, e.Introduced, e.LastAffected}, e.version()) }
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Or(o.compare(a.version(), b.version()), rank(a)-rank(b)) })
	return events, !slices.ContainsFunc(events, func(e event) bool { return !o.knows(e.version()) })
}

func (s span) includes(of subject) (isIn, isOrdered bool) {
	if s.Type == "GIT" { // a package's record lists the versions of these commits too
		return false, true
	}
	o := orderOf(of.ecosystem, s.Type)
	events, isOrdered := s.sorted(o)
	if len(s.Events) == 1 && s.Events[0].Introduced == first {
		return true, true
	}
	if !isOrdered || !o.knows(of.version) {
		return false, false
	}
	for _, e := range events {
		switch place := o.compare(of.version, e.version()); {
		case e.Introduced != "" && place >= 0:
			isIn = true
		case e.Fixed != "" && place >= 0, e.LastAffected != "" && place > 0:
			isIn = false
		}
	}
	isBelow := func(e event) bool {
		return e.Limit != "" && (strings.Contains(e.Limit, "*") || !o.knows(e.Limit) || o.compare(of.version, e.Limit) < 0)
	}
	return isIn && (len(events) == len(s.Events) || slices.ContainsFunc(s.Events, isBelow)), true
}

// isOpenEnded is true if all versions from some on are affected.
func (r *record) isOpenEnded(of subject) bool {
	for _, a := range r.entriesOn(of) {
		for _, span := range a.Ranges {
			events, isOrdered := span.sorted(orderOf(of.ecosystem, span.Type))
			if isOrdered && len(events) > 0 && len(events) == len(span.Events) && events[len(events)-1].Introduced != "" {
				return true
			}
		}
	}
	return false
}

// fixed returns the first later version that is not affected, if the record names one.
func (r *record) fixed(of subject) (fixed string) {
	o := orderOf(of.ecosystem, "")
	for _, a := range r.entriesOn(of) {
		for _, span := range a.Ranges {
			for _, e := range span.Events {
				if span.Type == "GIT" || !o.knows(e.Fixed) || !o.knows(of.version) || o.compare(e.Fixed, of.version) <= 0 {
					continue
				}
				isAffected, _ := r.affects(subject{of.ecosystem, of.name, e.Fixed})
				if !isAffected && (fixed == "" || o.compare(e.Fixed, fixed) < 0) {
					fixed = e.Fixed
				}
			}
		}
	}
	return fixed
}

// Fits is false if a version is known to be outside what a config asks for. No version is known to fit a tag.
func Fits(asked sdk.Package, version string) bool {
	if asked.Version == "" {
		return true
	}
	constraint, err := orderOf(asked.Ecosystem, "").system.ParseConstraint(asked.Version)
	return err == nil && constraint.Match(version)
}

// first comes before every version.
const first = "0"

// order compares the versions of one ecosystem.
type order struct{ system semver.System }

func orderOf(ecosystem, rangeType string) order {
	if ecosystem == sdk.EcosystemPyPI && rangeType != "SEMVER" {
		return order{semver.PyPI}
	}
	return order{semver.NPM}
}

func (o order) knows(version string) bool {
	parsed, err := o.system.Parse(version)
	return err == nil && !parsed.IsWildcard()
}

func (o order) isSame(a, b string) bool {
	return a == b || o.knows(a) && o.knows(b) && o.system.Compare(a, b) == 0
}

func (o order) compare(a, b string) int {
	switch {
	case a == b:
		return 0
	case a == first:
		return -1
	case b == first:
		return 1
	}
	return o.system.Compare(a, b)
}
