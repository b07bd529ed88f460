package share

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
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

var tagRun = regexp.MustCompile(`[\x{E0020}-\x{E007E}]+`)

// untagged spells out what tag characters say.
func untagged(text string) string {
	return tagRun.ReplaceAllStringFunc(text, func(run string) string {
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

// marked finds the evidence in its text, and reports whether it did. It goes by letters alone, since a check sees text without its disguises.
func marked(text, evidence string) (pieces []piece, isFound bool) {
	const around = 240
	text = clip(text, searched)
	haystack, offsets := letters(text)
	done, from := 0, 0
	for part := range strings.SplitSeq(evidence, " … ") {
		needle, _ := letters(part)
		at := strings.Index(haystack[from:], needle)
		if needle == "" || at < 0 {
			continue
		}
		start, last := offsets[from+at], offsets[from+at+len(needle)-1]
		_, size := utf8.DecodeRuneInString(text[last:])
		start, end := max(done, len(strings.TrimRightFunc(text[:start], isSign))), len(text)-len(strings.TrimLeftFunc(text[last+size:], isSign))
		pieces = append(pieces, piece{text[done:start], ""}, piece{text[start:end], "mark"})
		done, from = end, from+at+len(needle)
	}
	return trimPlain(append(pieces, piece{text[done:], ""}), around), done > 0
}

var word = regexp.MustCompile(`[\pL\pN_]+|\s+|.`)

// difference compares two texts word by word, and keeps this many bytes around each change.
func difference(before, after string, around int) (pieces []piece) {
	// Comparing is quadratic, so longer texts are cut to where they start to differ.
	const longest = 6000
	if len(before) > longest || len(after) > longest {
		shared := 0
		for shared < min(len(before), len(after)) && before[shared] == after[shared] {
			shared++
		}
		cut := func(text string) string {
			return clip(strings.ToValidUTF8(text[max(0, shared-2*around-1):], ""), longest)
		}
		before, after = cut(before), cut(after)
	}
	var words []string
	numbers := map[string]rune{}
	encode := func(text string) (codes []rune) {
		for _, next := range word.FindAllString(text, -1) {
			if _, isKnown := numbers[next]; !isKnown {
				numbers[next], words = rune(len(words)), append(words, next)
			}
			codes = append(codes, numbers[next])
		}
		return codes
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // the same input must give the same report
	for _, edit := range differ.DiffCleanupSemantic(differ.DiffMainRunes(encode(before), encode(after), false)) {
		var text strings.Builder
		for _, code := range edit.Text {
			text.WriteString(words[code])
		}
		pieces = append(pieces, piece{text.String(), map[diffmatchpatch.Operation]string{diffmatchpatch.DiffDelete: "del", diffmatchpatch.DiffInsert: "ins"}[edit.Type]})
	}
	return trimPlain(pieces, around)
}
