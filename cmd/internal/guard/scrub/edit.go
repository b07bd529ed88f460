package scrub

import (
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// edit is a span to replace: a secret, or base64 that holds some.
type edit struct {
	mask.Match
	recoded string   // the base64 without its secrets; empty for a secret
	kinds   []string // of the secrets in the base64
}

func edits(matches []mask.Match) (all []edit) {
	for _, match := range matches {
		all = append(all, edit{Match: match})
	}
	return all
}

func shifted(all []edit, offset int) []edit {
	for i := range all {
		all[i].Start += offset
		all[i].End += offset
	}
	return all
}

// merge sorts edits. Those that overlap become one secret.
func merge(all []edit) (merged []edit) {
	slices.SortStableFunc(all, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	matches := make([]mask.Match, len(all))
	for i := range all {
		matches[i] = all[i].Match
	}
	for _, match := range mask.Merge(matches) {
		count := 1
		for count < len(all) && all[count].Start <= match.End {
			count++
		}
		if count > 1 {
			all[0] = edit{Match: match}
		}
		merged, all = append(merged, all[0]), all[count:]
	}
	return merged
}

// apply also returns the kinds of the secrets, sorted and each once.
func apply(data []byte, all []edit) (scrubbed []byte, kinds []string) {
	scrubbed = make([]byte, 0, len(data))
	end := 0
	for _, e := range merge(all) {
		scrubbed = append(append(scrubbed, data[end:e.Start]...), cmp.Or(e.recoded, Placeholder)...)
		kinds, end = append(append(kinds, e.Kind), e.kinds...), e.End
	}
	slices.Sort(kinds)
	return append(scrubbed, data[end:]...), slices.Compact(kinds)
}
