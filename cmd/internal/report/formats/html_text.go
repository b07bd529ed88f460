package formats

import (
	"fmt"
	"html"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
)

const (
	// longestShown bounds what one text of a server's can take of a screen, in bytes.
	longestShown = 4000
	longestName  = 300
	// This many blanks in a row push what follows out of a person's sight.
	padding = 40
)

// isHidden also counts the variation selectors, which can encode bytes, except for the two that choose an emoji's look.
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
	codes, rest := Some(codes, mostCodes)
	return Joined(" ", strings.Join(codes, " "), rest, If(tagged != nil, "invisible: "+strings.Join(tagged, "")))
}

// visiblePieces is like visible for marked pieces. It leaves out the pieces whose element is the one named by without.
func visiblePieces(pieces []piece, without string) template.HTML {
	var out strings.Builder
	for _, next := range pieces {
		if next.element == "" || next.element != without {
			out.WriteString(next.wrap(string(visible(next.text))))
		}
	}
	return template.HTML(out.String())
}

// Quotes shows the evidence in its text. Evidence that is not there as such, as when it was decoded, stands below it.
func (p *page) Quotes(finding checkup.Finding) (shown []template.HTML) {
	if finding.Evidence == "" {
		return nil
	}
	// Evidence of several lines is the check's own explanation, unless those lines are found in the text.
	pieces, absent := marked(p.textAt(finding), finding.Evidence)
	if strings.Contains(finding.Evidence, "\n") && !slices.ContainsFunc(pieces, func(next piece) bool { return next.element != "" }) {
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

// textAt returns the text at a finding's pointer or line, or "".
func (p *page) textAt(finding checkup.Finding) string {
	if artifact := p.artifacts[finding.Artifact]; artifact != nil {
		return linesAround(artifact, finding)
	}
	key := [2]string{finding.Server, finding.Tool}
	if _, isDecoded := p.subjects[key].(map[string]any); !isDecoded {
		var decoded any
		_ = jsonio.Decode(jsonio.Encode(p.subjects[key]), &decoded) // an inventory is made of JSON
		p.subjects[key] = decoded
	}
	value := p.subjects[key]
	for token := range jsontext.Pointer(finding.Pointer).Tokens() {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[token]
		if i, err := strconv.Atoi(token); err == nil && i >= 0 && i < len(list) {
			value = list[i]
		}
	}
	text, _ := value.(string)
	return text
}

// breakable lets a name wrap between its words.
func breakable(name string) template.HTML {
	var out strings.Builder
	for part := range strings.SplitAfterSeq(human.Clip(name, longestName), "_") {
		out.WriteString(string(visible(part)) + "<wbr>")
	}
	return template.HTML(out.String())
}
