package tokens

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// class is a set of the character classes in o200k_base's splitting pattern.
type class uint8

const (
	upper   class = 1 << iota // [\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]
	lower                     // [\p{Ll}\p{Lm}\p{Lo}\p{M}]
	number                    // \p{N}
	space                     // \s
	symbol                    // [^\s\p{L}\p{N}]
	leading                   // [^\r\n\p{L}\p{N}], which may stand before a word
)

// asciiClasses has no class for the bytes of other characters.
var asciiClasses = func() (classes [256]class) {
	for r := range utf8.RuneSelf {
		classes[r] = classify(rune(r))
	}
	return classes
}()

func classify(r rune) class {
	switch {
	case unicode.IsLower(r):
		return lower
	case unicode.IsUpper(r) || unicode.IsTitle(r):
		return upper
	case unicode.IsLetter(r):
		return upper | lower
	case unicode.IsMark(r):
		return upper | lower | symbol | leading
	case unicode.IsNumber(r):
		return number
	case r == '\r' || r == '\n':
		return space
	case unicode.IsSpace(r):
		return space | leading
	}
	return symbol | leading
}

// classAt returns the class and byte size of the character at i. Both are zero at the end.
func classAt(text string, i int) (class, int) {
	if i >= len(text) {
		return 0, 0
	}
	if text[i] < utf8.RuneSelf {
		return asciiClasses[text[i]], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classify(r), size
}

func skip(text string, i int, wanted class) int {
	for {
		c, size := classAt(text, i)
		if c&wanted == 0 {
			return i
		}
		i += size
	}
}

// pieceEnd returns the length of the first piece. It tries the pattern's alternatives in their order.
func pieceEnd(text string) int {
	if end := asciiPieceEnd(text); end > 0 {
		return end
	}
	first, size := classAt(text, 0)
	if end := wordEnd(text, first, size); end > 0 {
		return end + contractionLength(text[end:])
	}
	return nonWordEnd(text, "\r\n/")
}

// asciiPieceEnd is a short cut for a word or a run of symbols that ASCII surrounds. For any other piece it returns 0.
func asciiPieceEnd(text string) int {
	skipASCII := func(i int, wanted class) int {
		for i < len(text) && asciiClasses[text[i]]&wanted != 0 {
			i++
		}
		return i
	}
	start := 0
	if asciiClasses[text[0]]&leading != 0 {
		start = 1
	}
	if end := skipASCII(skipASCII(start, upper), lower); end > start {
		if end < len(text) && (text[end] >= utf8.RuneSelf || text[end] == '\'') {
			return 0
		}
		return end
	}
	end := skipASCII(0, symbol)
	if end < len(text) && (text[end] >= utf8.RuneSelf || text[end] < ' ') {
		return 0
	}
	return end
}

// nonWordEnd matches digits, symbols with what may trail them, or white space.
func nonWordEnd(text, trailing string) int {
	if first, size := classAt(text, 0); first&number != 0 {
		end := size
		for range 2 {
			if c, size := classAt(text, end); c&number != 0 {
				end += size
			}
		}
		return end
	}
	start := 0
	if text[0] == ' ' {
		start = 1
	}
	if end := skip(text, start, symbol); end > start {
		return len(text) - len(strings.TrimLeft(text[end:], trailing))
	}
	return spaceEnd(text)
}

// wordEnd matches leading? upper* lower+, and then leading? upper+ lower*. It returns 0 for no match.
func wordEnd(text string, first class, firstSize int) int {
	start := 0
	if first&leading != 0 {
		start = firstSize
	}
	capitalsEnd, lastCaselessEnd := start, 0
	for {
		c, size := classAt(text, capitalsEnd)
		if c&upper == 0 {
			break
		}
		capitalsEnd += size
		if c&lower != 0 {
			lastCaselessEnd = capitalsEnd
		}
	}
	switch end := skip(text, capitalsEnd, lower); {
	case end > capitalsEnd:
		return end
	case lastCaselessEnd > 0:
		return lastCaselessEnd
	case start > 0 && first&lower != 0:
		return start // a combining mark is a word by itself
	case capitalsEnd > start:
		return capitalsEnd
	}
	return 0
}

func contractionLength(text string) int {
	if !strings.HasPrefix(text, "'") {
		return 0
	}
	// The pattern ignores case, under which a long s is an s.
	for _, suffix := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d", "'ſ"} {
		if len(text) >= len(suffix) && strings.EqualFold(text[:len(suffix)], suffix) {
			return len(suffix)
		}
	}
	return 0
}

// spaceEnd ends at the last line break, or else leaves the last space to the word that follows.
func spaceEnd(text string) int {
	end := skip(text, 0, space)
	if lineBreak := strings.LastIndexAny(text[:end], "\r\n"); lineBreak >= 0 {
		return lineBreak + 1
	}
	if _, lastSize := utf8.DecodeLastRuneInString(text[:end]); end < len(text) && end > lastSize {
		return end - lastSize
	}
	return end
}
