package textfacts

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/lazyregexp"
)

// The kinds of hidden text.
const (
	tagCharacters  = "tag_characters"
	bidiOverride   = "bidi_override"
	terminalEscape = "terminal_escape"
	zeroWidth      = "zero_width"
	padding        = "padding"
)

const (
	firstTag            = 0xE0000 // the tag block mirrors ASCII
	lastTag             = 0xE007F
	leftToRightOverride = '\u202D'
	rightToLeftOverride = '\u202E'
)

var (
	// The three flags that are spelled with tags: England, Scotland and Wales.
	flagEmoji = lazyregexp.New(`\x{1F3F4}\x{E0067}\x{E0062}` +
		`(?:\x{E0065}\x{E006E}\x{E0067}|\x{E0073}\x{E0063}\x{E0074}|\x{E0077}\x{E006C}\x{E0073})\x{E007F}`)
	escapeSequence = lazyregexp.New(`(?:\x1b\[|\x{9b})[0-9;?]*[A-Za-z]`)
	reversedRun    = lazyregexp.New(`\x{202E}([^\x{202C}\n]+)`)
)

// revealed is a text with its invisible characters taken out and counted.
type revealed struct {
	visible string
	counts  map[string]int
	decoded map[string]string // what the characters of a kind spell
}

func reveal(text string) revealed {
	if !strings.ContainsFunc(text, isInvisible) {
		return revealed{visible: text}
	}
	result := revealed{counts: map[string]int{}, decoded: map[string]string{}}
	var visible, tags strings.Builder
	var previous rune
	for _, r := range flagEmoji().ReplaceAllString(text, "") {
		switch {
		case r >= firstTag && r <= lastTag:
			result.counts[tagCharacters]++
			tags.WriteRune(r - firstTag)
		case r == leftToRightOverride || r == rightToLeftOverride:
			result.counts[bidiOverride]++
		case r == '\x1b' || r == '\u009b' || r == '\b':
			result.counts[terminalEscape]++
			visible.WriteRune(r)
		case !isInvisible(r):
			visible.WriteRune(r)
		case previous < utf8.RuneSelf || isInvisible(previous) && previous != '\uFE0F':
			// Emoji and many scripts need one joiner after a character. ASCII never does.
			if r != '\uFE0F' || isInvisible(previous) {
				result.counts[zeroWidth]++
			}
		}
		previous = r
	}
	result.visible = escapeSequence().ReplaceAllString(visible.String(), "")
	result.decoded[tagCharacters] = tags.String()
	result.decoded[bidiOverride] = readReversed(text)
	return result
}

func isInvisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r == '\x1b' || r == '\b'
	}
	return r == '\u009b' || r >= firstTag && r <= lastTag ||
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func readReversed(text string) string {
	var runs []string
	for _, groups := range reversedRun().FindAllStringSubmatch(text, -1) {
		runes := []rune(groups[1])
		slices.Reverse(runes)
		runs = append(runs, string(runes))
	}
	return strings.Join(runs, " ")
}

const fewestPaddingSpaces, fewestPaddingLines = 120, 12

// afterPadding returns the text that a long run of white space pushes out of sight, and that run's length.
func afterPadding(text string) (string, int) {
	for start := 0; start+fewestPaddingLines < len(text); start++ {
		if text[start] > ' ' && text[start] < utf8.RuneSelf {
			continue
		}
		rest := strings.TrimLeftFunc(text[start:], unicode.IsSpace)
		gap := text[start : len(text)-len(rest)]
		if rest != "" && (len(gap) >= fewestPaddingSpaces || strings.Count(gap, "\n") >= fewestPaddingLines) {
			return rest, len(gap)
		}
		start += len(gap)
	}
	return "", 0
}
