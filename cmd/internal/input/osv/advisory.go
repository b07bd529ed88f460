package osv

import (
	"cmp"
	"slices"
	"strings"

	cvss2 "github.com/pandatix/go-cvss/20"
	cvss30 "github.com/pandatix/go-cvss/30"
	cvss31 "github.com/pandatix/go-cvss/31"
	cvss4 "github.com/pandatix/go-cvss/40"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const longestSummary = 200

// advisories folds the records that are aliases of each other, however indirectly, into one advisory.
func advisories(s subject, records []*record) (found []sdk.Advisory) {
	var groups [][]*record
	for _, r := range records {
		joined := []*record{r}
		groups = slices.DeleteFunc(groups, func(group []*record) bool {
			isSame := slices.ContainsFunc(group, r.isAliasOf)
			if isSame {
				joined = append(joined, group...)
			}
			return isSame
		})
		groups = append(groups, joined)
	}
	for _, group := range groups {
		found = append(found, fold(s, group))
	}
	return found
}

func (r *record) ids() []string { return append([]string{r.ID}, r.Aliases...) }

func (r *record) isAliasOf(other *record) bool {
	return slices.ContainsFunc(r.ids(), func(id string) bool { return id == other.ID || slices.Contains(other.Aliases, id) })
}

func fold(s subject, group []*record) sdk.Advisory {
	// The id must not depend on the order of a reply, as a finding's fingerprint depends on it.
	rank := func(r *record) int {
		return slices.IndexFunc([]string{"MAL-", "GHSA-", ""}, func(prefix string) bool { return strings.HasPrefix(r.ID, prefix) })
	}
	slices.SortFunc(group, func(a, b *record) int { return cmp.Or(rank(a)-rank(b), strings.Compare(a.ID, b.ID)) })
	a := sdk.Advisory{ID: group[0].ID, Package: s.name, Version: s.version}
	var label, scored, details string
	for _, r := range group {
		a.Aliases, a.Malware = lists.Union(a.Aliases, r.ids()), a.Malware || r.isMalware()
		a.Summary, details = cmp.Or(a.Summary, r.Summary), cmp.Or(details, r.Details)
		label, scored = worse(label, r.label()), worse(scored, r.scored(s))
		if fixed := r.fixed(s); a.Fixed == "" || fixed != "" && orderOf(s.ecosystem, "").compare(fixed, a.Fixed) > 0 {
			a.Fixed = fixed
		}
	}
	a.Aliases = slices.DeleteFunc(a.Aliases, func(id string) bool { return id == a.ID })
	a.Summary = human.Clip(strings.Join(strings.Fields(cmp.Or(a.Summary, details)), " "), longestSummary)
	a.Severity = cmp.Or(label, scored)
	return a
}

// isMalware knows the records of the OpenSSF's list, and the weakness "embedded malicious code".
func (r *record) isMalware() bool {
	var weaknesses []string
	_ = jsonio.Decode(jsonio.ObjectOf(r.Specific)["cwe_ids"], &weaknesses) // most records have none
	return slices.ContainsFunc(r.ids(), func(id string) bool { return strings.HasPrefix(id, "MAL-") }) ||
		slices.Contains(weaknesses, "CWE-506")
}

// worse returns the higher severity, and ignores a word that is no severity.
func worse(known, other string) string {
	severities := []string{"", "low", "medium", "high", "critical"}
	return severities[max(slices.Index(severities, known), slices.Index(severities, other))]
}

func (r *record) label() string {
	return strings.Replace(strings.ToLower(jsonio.ObjectOf(r.Specific).Text("severity")), "moderate", "medium", 1)
}

type score struct {
	Type   string `json:"type"`
	Vector string `json:"score"`
}

// scored goes by the newest version of CVSS that the record has.
func (r *record) scored(s subject) string {
	scores := slices.Clone(r.Severity)
	for _, a := range r.entriesOn(s) {
		scores = append(scores, a.Severity...)
	}
	slices.SortStableFunc(scores, func(a, b score) int { return strings.Compare(b.Type, a.Type) })
	for _, score := range scores {
		switch value := score.value(); {
		case value >= 9 && score.Type != "CVSS_V2": // which ends at high
			return "critical"
		case value >= 7:
			return "high"
		case value >= 4:
			return "medium"
		case value >= 0:
			return "low"
		}
	}
	return ""
}

// value returns the score, or a negative number if the text is no CVSS vector.
func (s score) value() float64 {
	if parsed, err := cvss4.ParseVector(s.Vector); err == nil {
		return parsed.Score()
	}
	if parsed, err := cvss31.ParseVector(s.Vector); err == nil {
		return parsed.BaseScore()
	}
	if parsed, err := cvss30.ParseVector(s.Vector); err == nil {
		return parsed.BaseScore()
	}
	if parsed, err := cvss2.ParseVector(s.Vector); err == nil {
		return parsed.BaseScore()
	}
	return -1
}
