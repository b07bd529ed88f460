package toolsearch

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
	"golang.org/x/text/unicode/norm"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/identifier"
)

var cjkRun = lazyregexp.New(`[ー\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]+`)

// splitWords cuts text at punctuation, inside camelCase, and where CJK text starts or ends.
func splitWords(text string) []string {
	if strings.ContainsFunc(text, isCJK) {
		text = cjkRun().ReplaceAllString(text, " $0 ")
	}
	return identifier.Words(text)
}

func isSeparator(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) }

func isCJK(r rune) bool {
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
}

// plainWords returns words in small letters and without accents. CJK text has no spaces, so each character and
// each pair counts as a word.
func plainWords(text string) (words []string) {
	for field := range strings.FieldsFuncSeq(fold(text), isSeparator) {
		parts := splitWords(field)
		if len(parts) > 1 && !strings.ContainsFunc(field, isCJK) {
			parts = append(parts, field) // Others write a name such as "PostScript" in small letters.
		}
		for _, part := range parts {
			if runes := []rune(part); isCJK(runes[0]) {
				words = append(append(words, runs(runes, 1)...), runs(runes, 2)...)
			} else {
				words = append(words, strings.ToLower(part))
			}
		}
	}
	return words
}

// fold drops accents, and turns full-width letters and ligatures into plain ones.
func fold(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36F {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}

func stem(word string) []string { return []string{english.Stem(word, true)} }

// grams returns the runs of a few letters in a word. They match inside run-together names, across typing
// mistakes, and between related words that the stemmer keeps apart.
func grams(word string) []string {
	if english.IsStopWord(word) {
		return nil
	}
	runes := []rune("^" + word + "$")
	return append(runs(runes, 3), runs(runes, 4)...)
}

func runs(runes []rune, length int) (all []string) {
	for i := 0; i+length <= len(runes); i++ {
		all = append(all, string(runes[i:i+length]))
	}
	return all
}
