// Package scrub takes the secrets out of a server's results, and leaves every other byte as it was.
package scrub

import (
	"bytes"
	"cmp"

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
		matches = append(matches, f.inPlain(string(value))...)
	}
	if len(matches) == 0 {
		return value, nil
	}
	return apply(value, matches)
}
