package inert

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

var (
	markdownMark = lazyregexp.New("(?i)[\\pL\\pN]+(?:_+[\\pL\\pN]+)+|[\\\\`*_\\[\\]<|~&#$]")
	blockStart   = lazyregexp.New(`^(\s*\d*)(>|[-+=.)]\B)`)
	// GitHub finds links and mentions in the rendered text, so a Markdown escape does not stop them.
	linkStart = lazyregexp.New(`(?i)(:)(//)|(www)(\.)|(@)()|(#|\bGH-)(\d)`)
	// A message is plain text, in which a package's version should stay as it is.
	plainLinkStart = lazyregexp.New(`(?i)(:)(//)|(www)(\.)|(\B@)(\w)`)
)

// Markdown returns text as one line that makes no link, image, mention or markup.
func Markdown(text string) string {
	// Four spaces would start a block of code.
	if text = Line(text); strings.HasPrefix(text, "    ") {
		text = " " + strings.TrimLeft(text, " ")
	}
	text = markdownMark().ReplaceAllStringFunc(text, func(mark string) string {
		switch {
		case len(mark) > 1:
			return mark // an underscore inside a word marks nothing
		case mark == "<":
			return "&lt;"
		}
		return `\` + mark
	})
	return linkStart().ReplaceAllString(blockStart().ReplaceAllString(text, `$1\$2`), "$1$3$5$7<!-- -->$2$4$8")
}

var sarifMarks = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}", "<", "‹")

// SARIF returns the text of a message that has no link or placeholder, also in a viewer that takes it for Markdown.
func SARIF(text string) string {
	return plainLinkStart().ReplaceAllString(sarifMarks.Replace(Line(text)), "$1$3$5 $2$4$6")
}
