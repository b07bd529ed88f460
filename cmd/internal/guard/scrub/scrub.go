// Package scrub takes the secrets out of a server's results, and leaves every other byte as it was.
package scrub

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Placeholder stands where a secret stood.
const Placeholder = "[REDACTED]"

// JSON replaces the secrets in the strings of value, and returns their kinds, sorted and each once.
// If there are none, it returns value itself. A nil masker knows no configured secret.
func JSON(value sdk.RawJSON, masker *mask.Masker) (scrubbed sdk.RawJSON, kinds []string) {
	f := finder{masker: cmp.Or(masker, &mask.Masker{})}
	matches, end, ok := f.inJSON(value)
	if !ok || len(bytes.TrimSpace(value[end:])) > 0 {
		matches = append(matches, f.masker.FindInResult(string(value))...)
	}
	if len(matches) == 0 {
		return value, nil
	}
	scrubbed, end = make([]byte, 0, len(value)), 0
	for _, match := range mask.Merge(matches) {
		scrubbed = append(append(scrubbed, value[end:match.Start]...), Placeholder...)
		kinds, end = append(kinds, match.Kind), match.End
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
