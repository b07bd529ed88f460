// Package scrub takes the secrets out of a server's results, and leaves every other byte as it was.
package scrub

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const placeholder = "[REDACTED]"

// JSON replaces the secrets in the strings of value, and returns their kinds, sorted and each once.
// If there are none, it returns value itself. A nil masker knows no configured secret.
func JSON(value sdk.RawJSON, masker *mask.Masker) (scrubbed sdk.RawJSON, kinds []string) {
	f := finder{masker: cmp.Or(masker, &mask.Masker{})}
	matches, end, ok := f.inJSON(value)
	if !ok || len(bytes.TrimSpace(value[end:])) > 0 {
		matches = append(matches, f.inPlainText(string(value))...)
	}
	if len(matches) == 0 {
		return value, nil
	}
	slices.SortStableFunc(matches, func(a, b mask.Match) int { return cmp.Compare(a.Start, b.Start) })
	scrubbed, end = make([]byte, 0, len(value)), -1
	for _, match := range matches {
		if match.Start > end {
			scrubbed = append(append(scrubbed, value[max(end, 0):match.Start]...), placeholder...)
			kinds = append(kinds, match.Kind)
		}
		end = max(end, match.End)
	}
	slices.Sort(kinds)
	return append(scrubbed, value[end:]...), slices.Compact(kinds)
}

func shifted(matches []mask.Match, offset int) []mask.Match {
	for i := range matches {
		matches[i].Start += offset
		matches[i].End += offset
	}
	return matches
}
