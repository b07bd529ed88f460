package trim

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

const fence = "```"

// tidy removes the margin that source code gives a text, spaces at the ends of lines, and repeated empty lines.
// Deeper indentation stays, since it tells what belongs to what.
func tidy(text string) string {
	lines, margin := strings.Split(text, "\n"), len(text)
	for _, line := range lines[1:] {
		if strings.TrimSpace(line) != "" {
			margin = min(margin, indentOf(line))
		}
	}
	var kept []string
	for _, line := range lines {
		if line = strings.TrimRight(line[min(margin, indentOf(line)):], " \t\r"); line != "" || len(kept) > 0 && kept[len(kept)-1] != "" {
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

var (
	// wrappedStart begins with two plain words, or with one that ends a phrase. An item, a key or code does not.
	wrappedStart = lazyregexp.New(`^\s*\p{Ll}+(?:[.,;](?: |$)| [\pL\d'"(]|$)`)
	// sectionStart matches the start of a section, which stands out even without an empty line before it.
	sectionStart = lazyregexp.New(`^(?:#+ |\*\*\pL|</?\w+>$|\p{Lu}[\pL ]{1,24}:(?:$| ))`)
)

// A shorter line was ended on purpose.
const shortestWrappedLine = 55

// unwrapped joins the lines that only the width of the source code has broken, and drops the empty line before a heading.
func unwrapped(text string) string {
	var joined strings.Builder
	lines, inCode := strings.Split(text, "\n"), false
	for i, line := range lines {
		switch {
		case i == 0:
		case !inCode && line == "" && i+1 < len(lines) && sectionStart().MatchString(lines[i+1]):
			continue
		case !inCode && len(lines[i-1]) >= shortestWrappedLine && endsInMidSentence(lines[i-1]) && wrappedStart().MatchString(line):
			line = " " + strings.TrimSpace(line)
		default:
			line = "\n" + line
		}
		joined.WriteString(line)
		inCode = inCode != (strings.Count(line, fence)%2 == 1)
	}
	return joined.String()
}

func endsInMidSentence(line string) bool {
	last, _ := utf8.DecodeLastRuneInString(line)
	return unicode.IsLetter(last) || last == ','
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// sentence is a part of a text, with the white space before it.
type sentence struct{ gap, text string }

func sentencesOf(text string) (sentences []sentence) {
	for text = strings.TrimSpace(text); text != ""; {
		rest := strings.TrimLeftFunc(text, unicode.IsSpace)
		next := sentence{text[:len(text)-len(rest)], firstSentence(rest)}
		sentences, text = append(sentences, next), rest[len(next.text):]
	}
	return sentences
}

// withoutSentences removes the sentences for which goes is true. It never removes code, and keeps the line break before a removed sentence.
func withoutSentences(text string, goes func(sentences []sentence, i int) bool) string {
	var kept strings.Builder
	sentences, gap, inCode := sentencesOf(text), "", false
	for i, next := range sentences {
		if gap == "" || strings.Count(next.gap, "\n") >= strings.Count(gap, "\n") {
			gap = next.gap
		}
		fences := strings.Count(next.text, fence)
		if inCode || fences > 0 || !goes(sentences, i) {
			kept.WriteString(gap + next.text)
			gap = ""
		}
		inCode = inCode != (fences%2 == 1)
	}
	return strings.TrimSpace(kept.String())
}
