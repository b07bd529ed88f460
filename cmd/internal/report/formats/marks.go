package formats

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// piece is a part of a text, and the element that marks it: "mark", "del", "ins" or none.
type piece struct{ text, element string }

func (p piece) wrap(escaped string) string {
	if p.element == "" {
		return escaped
	}
	return "<" + p.element + ">" + escaped + "</" + p.element + ">"
}

// trimPlain leaves about this many bytes on either side of what is marked.
func trimPlain(pieces []piece, around int) []piece {
	pieces = slices.DeleteFunc(pieces, func(p piece) bool { return p.text == "" })
	for i, p := range pieces {
		// A change may hide at the end of a long insertion.
		if half := longestShown/2 - 10; p.element != "" && len(p.text) > longestShown {
			pieces[i].text = human.Clip(p.text, half) + " " + strings.ToValidUTF8(p.text[len(p.text)-half:], "")
		}
		if p.element != "" || len(p.text) <= 2*around {
			continue
		}
		var head, tail string
		if i > 0 || len(pieces) == 1 {
			head = strings.ToValidUTF8(p.text[:around], "")
		}
		if i < len(pieces)-1 {
			tail = strings.ToValidUTF8(p.text[len(p.text)-around:], "")
		}
		pieces[i].text = strings.TrimRight(head, " ") + " … " + strings.TrimLeft(tail, " ")
	}
	return pieces
}

// untag returns the ASCII character for which one of Unicode's invisible tag characters stands.
func untag(r rune) (rune, bool) {
	const first = 0xE0000
	if r >= first+' ' && r <= first+'~' {
		return r - first, true
	}
	return r, false
}

var tagRun = lazyregexp.New(`[\x{E0020}-\x{E007E}]+`)

// untagged spells out what tag characters say.
func untagged(text string) string {
	return tagRun().ReplaceAllStringFunc(text, func(run string) string {
		return "‹invisible: " + strings.Map(func(r rune) rune { r, _ = untag(r); return r }, run) + "›"
	})
}

// letters returns a text's letters and digits in lower case, and for each byte of those the offset of its character.
func letters(text string) (kept string, offsets []int) {
	var reduced []byte
	for offset, r := range text {
		if r, _ = untag(r); unicode.IsLetter(r) || unicode.IsDigit(r) {
			reduced = utf8.AppendRune(reduced, unicode.ToLower(r))
		}
		for len(offsets) < len(reduced) {
			offsets = append(offsets, offset)
		}
	}
	return string(reduced), offsets
}

func isSign(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }

// The search looks at this many bytes of a text, so that a huge one costs little for each of its findings.
const searched = 100_000

// marked finds the parts of the evidence in its text, and returns those that are not there as such.
// It goes by letters alone, since a check sees text without its disguises.
func marked(text, evidence string) (pieces []piece, absent []string) {
	const around = 240
	text = human.Clip(text, searched)
	haystack, offsets := letters(text)
	var spans [][2]int
	for part := range strings.SplitSeq(evidence, " … ") {
		needle, _ := letters(part)
		at := strings.Index(haystack, needle)
		if needle == "" || at < 0 {
			absent = append(absent, part)
			continue
		}
		last := offsets[at+len(needle)-1]
		_, size := utf8.DecodeRuneInString(text[last:])
		from := len(strings.TrimRightFunc(text[:offsets[at]], isSign))
		until := len(text) - len(strings.TrimLeftFunc(text[last+size:], isSign))
		spans = append(spans, [2]int{from, until})
	}
	slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	done := 0
	for _, span := range spans {
		if start := max(done, span[0]); span[1] > start {
			pieces, done = append(pieces, piece{text[done:start], ""}, piece{text[start:span[1]], "mark"}), span[1]
		}
	}
	return trimPlain(append(pieces, piece{text[done:], ""}), around), absent
}
