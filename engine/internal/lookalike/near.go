package lookalike

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// NearNames returns the brands and servers that a whole name is within two edits of. A known name has none.
func (t *Table) NearNames(name string) []sdk.NearName {
	bare := func(name string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, name)
	}
	brands, near, own := slices.Concat(t.Brands, t.WordBrands, t.OtherBrands), []sdk.NearName{}, bare(name)
	all := slices.Concat(brands, t.Servers)
	if slices.Contains(all, name) {
		return near
	}
	const farthest = 2
	for i, known := range all {
		if len(own) > 2*len(known) {
			continue
		}
		distance := levenshtein.ComputeDistance(own, bare(known))
		if editBetween(own, bare(known)) != none {
			distance = 1
		}
		if distance <= farthest {
			kind := map[bool]string{true: "brand", false: "server"}[i < len(brands)]
			near = append(near, sdk.NearName{Name: known, Kind: kind, Distance: distance})
		}
	}
	return near
}
