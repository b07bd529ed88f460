package docstring

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzNoWordIsMadeUp(f *testing.F) {
	f.Add("Adds.\n\n\tArgs:\n\t\ta (int): one\n\t\t  more\n\n\tReturns:\n\t\tit")
	f.Add("Adds.\n\nParameters\n----------\na, b : int\n    one\n")
	f.Add("Adds.\n\n:param int a: one\n  more\n:returns: it")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		cleaned := Clean(text)
		for _, parsed := range []Parsed{ParseAsFastMCP3(cleaned), ParseAsFastMCP4(cleaned)} {
			all := append(slices.Collect(maps.Values(parsed.Parameters)), parsed.Description, Dedent(text))
			for word := range strings.FieldsSeq(strings.Join(all, " ")) {
				if !strings.Contains(text, strings.TrimSuffix(word, ":")) {
					t.Fatalf("%q is not in the docstring", word)
				}
			}
		}
	})
}
