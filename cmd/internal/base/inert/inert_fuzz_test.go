package inert_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
)

func FuzzTextStaysInert(f *testing.F) {
	for _, seed := range []string{
		"a\x1b[2J\u202e\n ::error::x ###[group] ##vso[a]\x7f", "1. [a](b) ![c](d) <b> *e* a_b _f_ `g` www.a.b http://c @d #1 &amp; |",
		"- a", "> a", "---", "    a",
	} {
		f.Add(seed)
	}
	command := regexp.MustCompile(`(?im)^\s*::|##(vso|teamcity)?\[`)
	isUnsafe := func(r rune) bool { return r != '\n' && inert.IsUnsafe(r) }
	markdown := goldmark.New(goldmark.WithExtensions(extension.GFM))
	f.Fuzz(func(t *testing.T, text string) {
		document, err := inert.JSON(text)
		for _, shown := range []string{inert.Lines(text), string(document)} {
			if strings.ContainsFunc(shown, isUnsafe) || command.MatchString(shown) || !utf8.ValidString(shown) {
				t.Errorf("%q is shown as %q", text, shown)
			}
		}
		var decoded string
		if err != nil || json.Unmarshal(document, &decoded) != nil || utf8.ValidString(text) && decoded != text {
			t.Errorf("%q is written as %s", text, document)
		}
		var page bytes.Buffer
		err = markdown.Convert([]byte(inert.Markdown(text)), &page)
		withoutMarkup := strings.NewReplacer("<p>", "", "</p>", "", "<!-- raw HTML omitted -->", "")
		if rest := withoutMarkup.Replace(page.String()); err != nil || strings.Contains(rest, "<") {
			t.Errorf("%q, as %q, is rendered as %s", text, inert.Markdown(text), &page)
		}
	})
}
