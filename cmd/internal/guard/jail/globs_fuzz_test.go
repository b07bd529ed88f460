package jail

import (
	"path"
	"strings"
	"testing"
)

// A pattern must deny all that the standard library's matcher would, or be refused.
func FuzzANameMatchesAsInPackagePath(f *testing.F) {
	for _, seed := range [][2]string{
		{"*.pem", "a.pem"}, {"{a,b}", "{a,b}"}, {"{a,b}", "a"}, {"[a-c0-9_]?", "_é"},
		{"[^a-c]x", "dx"}, {"a*a", "a"}, {"[#-%x]", "$"}, {"a]", "a]"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, pattern, name string) {
		parts, names := foldedParts(pattern), foldedParts(name)
		if len(parts) != 1 || len(names) != 1 || parts[0] == "**" || strings.Contains(parts[0], "[!") {
			return
		}
		want, malformed := path.Match(parts[0], names[0])
		if compiled, err := compileParts(pattern); err == nil && malformed == nil && fits(compiled, names, false) != want {
			t.Errorf("%q against %q: want %v", name, pattern, want)
		}
	})
}
