package gitignore

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzARuleKeepsNoFileThatItWouldNotIgnore(f *testing.F) {
	for _, line := range []string{"*.md", "/a/**/b/", "a/**", "[^a-c]{x}?", "[[:alpha:]]", `\#a\`} {
		f.Add(line, "a/x/b/NOTES.md")
	}
	f.Fuzz(func(t *testing.T, line, file string) {
		names := strings.Split(file, "/")
		if !strings.HasPrefix(line, "!") && parseRule("!"+line).fits(names) && !parseRule(line).fits(names) {
			t.Fatal("in doubt, a file must count as ignored")
		}
		isPlain := utf8.ValidString(file) && !strings.ContainsAny(file, "*?[]\\\x00\ufffd") && !slices.Contains(names, "")
		if isPlain && !parseRule("/"+file).fits(names) {
			t.Fatalf("%q does not fit its own path", file)
		}
	})
}
