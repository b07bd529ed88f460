package formats

import (
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
)

const (
	longestShown = 4000
	longestName  = 300
	// This many blanks in a row push what follows out of a person's sight.
	padding = 40
)

// isHidden adds the variation selectors, which can spell bytes, but for the two that choose an emoji's look.
func isHidden(r rune) bool {
	return inert.IsUnsafe(r) && r != '\n' && r != '\r' && r != '\t' || r >= 0xFE00 && r < 0xFE0E
}

// visible escapes a stranger's text, and shows what a person would not see of it.
func visible(text string) template.HTML {
	var out strings.Builder
	for runes := []rune(human.Clip(text, longestShown)); len(runes) > 0; {
		kind := kindOf(runes[0])
		length := slices.IndexFunc(runes, func(r rune) bool { return kindOf(r) != kind })
		if length < 0 {
			length = len(runes)
		}
		switch run := runes[:length]; {
		case kind == "hidden":
			out.WriteString(chip(spellHidden(run)))
		case kind == "blank" && length >= padding:
			out.WriteString(" " + chip(human.Counted(length, "blank")) + " ")
		default:
			out.WriteString(html.EscapeString(string(run)))
		}
		runes = runes[length:]
	}
	return template.HTML(out.String())
}

func kindOf(r rune) string {
	switch {
	case isHidden(r):
		return "hidden"
	case unicode.IsSpace(r):
		return "blank"
	}
	return "plain"
}

func chip(text string) string { return `<span class="unseen">` + html.EscapeString(text) + `</span>` }

func spellHidden(run []rune) string {
	const mostCodes = 6
	var tagged, codes []string
	for _, r := range run {
		if ascii, isTag := untag(r); isTag {
			tagged = append(tagged, string(ascii))
		} else {
			codes = append(codes, fmt.Sprintf("%U", r))
		}
	}
	if len(codes) > mostCodes {
		codes = append(codes[:mostCodes], fmt.Sprintf("and %s more", human.Number(len(codes)-mostCodes)))
	}
	if tagged != nil {
		codes = append(codes, "invisible: "+strings.Join(tagged, ""))
	}
	return strings.Join(codes, " ")
}

// visiblePieces leaves out those that have the element without.
func visiblePieces(pieces []piece, without string) template.HTML {
	var out strings.Builder
	for _, next := range pieces {
		if next.element == "" || next.element != without {
			out.WriteString(next.wrap(string(visible(next.text))))
		}
	}
	return template.HTML(out.String())
}

// quotes shows the evidence in its text. Evidence that is not there as such, as when it was decoded, stands below it.
func quotes(finding Finding) (shown []template.HTML) {
	if finding.Evidence == "" {
		return nil
	}
	// Several lines are the check's own account, unless they are found in the text.
	pieces, absent := marked(finding.Context, finding.Evidence)
	if strings.Contains(finding.Evidence, "\n") && !slices.ContainsFunc(pieces, func(p piece) bool { return p.element != "" }) {
		return []template.HTML{visible(finding.Evidence)}
	}
	if len(pieces) > 0 {
		shown = append(shown, visiblePieces(pieces, ""))
	}
	if absent != nil {
		shown = append(shown, visiblePieces([]piece{{strings.Join(absent, " … "), "mark"}}, ""))
	}
	return shown
}

// breakable lets a name wrap between its words.
func breakable(name string) template.HTML {
	var out strings.Builder
	for part := range strings.SplitAfterSeq(human.Clip(name, longestName), "_") {
		out.WriteString(string(visible(part)) + "<wbr>")
	}
	return template.HTML(out.String())
}
