package embed

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordRunes is the length beyond which BERT takes a word as unknown.
const maxWordRunes = 100

var specialTokens = [...]string{"[CLS]", "[SEP]", "[UNK]", "[PAD]", "[MASK]"}

// wordPiece is BERT's tokenizer.
type wordPiece struct {
	ids                 map[string]int
	lower, stripAccents bool
}

func (w *wordPiece) validate(words int) error {
	for _, token := range specialTokens {
		if _, found := w.ids[token]; !found {
			return fmt.Errorf("the vocabulary has no %s", token)
		}
	}
	for _, id := range w.ids {
		if id < 0 || id >= words {
			return fmt.Errorf("the vocabulary does not fit the %d words of %s", words, configFile)
		}
	}
	return nil
}

// encode returns at most limit tokens, of which the first and the last mark the ends.
func (w *wordPiece) encode(text string, limit int) []int {
	ids := []int{w.ids["[CLS]"]}
	for text != "" && len(ids) < limit {
		plain, special, rest := cutSpecial(text)
		for word := range strings.FieldsSeq(w.spaceWords(plain)) {
			if ids = append(ids, w.pieces(word)...); len(ids) >= limit {
				break
			}
		}
		if special != "" {
			ids = append(ids, w.ids[special])
		}
		text = rest
	}
	return append(ids[:min(len(ids), limit-1)], w.ids["[SEP]"])
}

func cutSpecial(text string) (before, special, after string) {
	for i := range len(text) {
		for _, token := range specialTokens {
			if strings.HasPrefix(text[i:], token) {
				return text[:i], token, text[i+len(token):]
			}
		}
	}
	return text, "", ""
}

// spaceWords normalises text, and puts spaces round each character that is a word by itself.
func (w *wordPiece) spaceWords(text string) string {
	if w.stripAccents {
		text = norm.NFD.String(text)
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			out.WriteByte(' ')
		case r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		case w.stripAccents && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r) || isIdeograph(r):
			out.WriteString(" " + string(r) + " ")
		case w.lower:
			out.WriteRune(unicode.ToLower(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isIdeograph holds for the blocks that BERT knew, which are fewer than unicode.Han.
func isIdeograph(r rune) bool {
	return 0x3400 <= r && r <= 0x4DBF || 0x4E00 <= r && r <= 0x9FFF || 0xF900 <= r && r <= 0xFAFF ||
		0x20000 <= r && r <= 0x2A6DF || 0x2A700 <= r && r <= 0x2CEAF || 0x2F800 <= r && r <= 0x2FA1F
}

// pieces cuts the longest known piece off a word, again and again.
func (w *wordPiece) pieces(word string) (ids []int) {
	if utf8.RuneCountInString(word) > maxWordRunes {
		return []int{w.ids["[UNK]"]}
	}
	prefix := ""
	for end := len(word); word != ""; {
		if end == 0 {
			return []int{w.ids["[UNK]"]}
		}
		if id, found := w.ids[prefix+word[:end]]; found {
			ids, word, prefix = append(ids, id), word[end:], "##"
			end = len(word)
		} else {
			end--
		}
	}
	return ids
}
