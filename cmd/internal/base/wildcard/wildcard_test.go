package wildcard_test

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
)

func TestGlobs(t *testing.T) {
	for _, c := range []struct{ pattern, fits, fitsNot string }{
		{"get_*", "get_a/b", "forget_a"},
		{"draft?", "drafté", "draft"},
		{"*.py[!x]", "a.pyc", "a.pyx"},
		{"v[a-c0-9_]", "v7", "v-"},
		{"[_A-z]", "]", "-"},
		{"[!a-c0-9]", "d", "5"},
		{"[#-&]", "$", "-"},
		{"{read,list}_a-c", "list_a-c", "list_b"},
		{`\[a-c]`, "[a-c]", "[abc]"},
		{wildcard.Quote(`a*[b-d]{e}\`), `a*[b-d]{e}\`, `ax[b-d]{e}\`},
	} {
		pattern, err := wildcard.Compile(c.pattern)
		if err != nil || !pattern.Match(c.fits) || pattern.Match(c.fitsNot) {
			t.Errorf("%s must take %q and not %q (%v)", c.pattern, c.fits, c.fitsNot, err)
		}
	}
	for _, malformed := range []string{"[a", "[]", "{a,b", `a\`} {
		if _, err := wildcard.Compile(malformed); err == nil {
			t.Errorf("%s was accepted", malformed)
		}
	}
}

func FuzzOnlyTheStarIsSpecial(f *testing.F) {
	f.Add(`a?[b]{c,d}\*`, `a?[b]{c,d}\/e`)
	f.Add("a*a", "a")
	f.Add("?*", "a")
	f.Add(strings.Repeat("*a", 40)+"*b*", strings.Repeat("a", 4000))
	f.Fuzz(func(t *testing.T, pattern, text string) {
		oracle, err := regexp.Compile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
		if err == nil && utf8.ValidString(text) && wildcard.Matches(pattern, text) != oracle.MatchString(text) {
			t.Errorf("%q on %q: want %v", pattern, text, oracle.MatchString(text))
		}
	})
}
