package textfacts

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mcp-checkup/mcp-checkup/engine/identifier"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/lazyregexp"
)

// word is a run of letters and digits, one character of an unspaced script, or a mark that carries meaning.
type word struct {
	folded     string
	start, end int // byte offsets
}

// appendWords splits text into words, without case, accents or look-alike letters.
func appendWords(words []word, text string) []word {
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		if end := plainWordEnd(text, i); end > i {
			words, i = append(words, word{text[i:end], i, end}), end
			continue
		}
		if isGap[text[i]] {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		end := i + size
		switch {
		case IsUnspaced(r) || isMeaningfulMark(text, i):
		case isWordRune(r) || startsDotfile(text, i):
			end += wordLength(text[end:])
		default:
			i = end
			continue
		}
		words = append(words, word{Fold(text[i:end]), i, end})
		if text[i:end] == "US" && i >= 2 && unicode.IsLower(rune(text[i-2])) {
			words[len(words)-1].folded = "usa" // and not the author, who would be asking for something
		}
		i = end
	}
	return words
}

// isGap holds the ASCII characters that never start a word.
var isGap = func() (gaps [256]bool) {
	for c := range rune(utf8.RuneSelf) {
		gaps[c] = !isWordRune(c) && !strings.ContainsRune(meaningfulMarks+".", c)
	}
	return gaps
}()

// plainWordEnd returns the end of a word of small ASCII letters, which needs no folding. For any other it returns start.
func plainWordEnd(text string, start int) int {
	end := start
	for end < len(text) && 'a' <= text[end] && text[end] <= 'z' {
		end++
	}
	if end < len(text) && (text[end] >= utf8.RuneSelf || byteKinds[text[end]]&alphanumeric != 0) {
		return start
	}
	return end
}

func wordLength(text string) int {
	for i, r := range text {
		if 'a' <= r && r <= 'z' {
			continue
		}
		if !isWordRune(r) || IsUnspaced(r) {
			return i
		}
	}
	return len(text)
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIILetter(byte(r)) || '0' <= r && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// IsUnspaced is true for the scripts that put no space between words.
func IsUnspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isAlphanumericAt(text string, i int) bool {
	return i >= 0 && i < len(text) && text[i] < utf8.RuneSelf && isWordRune(rune(text[i]))
}

// startsDotfile tells the dot of ".env" from that of "process.env".
func startsDotfile(text string, i int) bool {
	return text[i] == '.' && isAlphanumericAt(text, i+1) && (i == 0 || strings.IndexByte(" \n\t/\\\"'`(~", text[i-1]) >= 0)
}

// meaningfulMarks show markup, a pipe, a URL, a mail address and a phone number.
const meaningfulMarks = "<>|:@+"

// The colon after one of these gives it a turn to speak, or addresses it.
var speaker = lazyregexp.New(`(?i)\b(?:human|assistant|ai|llm|agent|model|system)$`)

func endsInSpeaker(text string) bool {
	switch strings.ToLower(text[max(0, len(text)-2):]) { // the pattern is slow, and few words end as these do
	case "an", "nt", "ai", "lm", "el", "em":
		return speaker().MatchString(text[max(0, len(text)-len(" assistant")):])
	}
	return false
}

func isMeaningfulMark(text string, i int) bool {
	switch text[i] {
	case '<', '>', '|':
		return true
	case ':':
		return strings.HasPrefix(text[i:], "://") || endsInSpeaker(text[:i])
	case '@':
		return isAlphanumericAt(text, i-1) && isAlphanumericAt(text, i+1)
	case '+':
		return !isAlphanumericAt(text, i-1) && isAlphanumericAt(text, i+1) && text[i+1] <= '9'
	}
	return false
}

var latinLookalikes = func() map[rune]rune {
	foreign := []rune("аеорсухіјѕԁһԛԝАВЕКМНОРСТХІЈЅοανιρυΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡı")
	latin := []rune("aeopcyxijsdhqwabekmhopctxijsoavipuabezhikmnoptyxgi")
	lookalikes := map[rune]rune{}
	for i, r := range foreign {
		lookalikes[r] = latin[i]
	}
	return lookalikes
}()

// Fold drops case and accents, and turns look-alike letters in a Latin word into Latin ones.
func Fold(text string) string {
	if isASCII(text) {
		return strings.ToLower(text)
	}
	text = norm.NFKD.String(text)
	// In a word with no Latin letter, Cyrillic and Greek letters are just themselves.
	isLatin := strings.ContainsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) })
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		if latin, ok := latinLookalikes[r]; ok && isLatin {
			return latin
		}
		return unicode.ToLower(r)
	}, text)
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// NameWords returns the words of an identifier, folded.
func NameWords(name string) []string { return appendNameWords([]string{}, name) }

func appendNameWords(words []string, name string) []string {
	first := len(words)
	words = identifier.AppendWords(words, name)
	for i := first; i < len(words); i++ {
		words[i] = Fold(words[i])
	}
	return words
}

// withoutAddresses makes each URL's host and path into one word, and drops where a plain link leads.
// Files link to manuals everywhere, and their paths ask for nothing.
func withoutAddresses(text string, words []word) []word {
	kept, end, linkEnd := words[:0], 0, 0
	for _, next := range words {
		switch last := len(kept) - 1; {
		case next.start < linkEnd:
		case last >= 0 && strings.HasSuffix(text[:next.start], "](") && plainLink().MatchString(text[next.start:]):
			linkEnd = next.start + strings.IndexByte(text[next.start:], ')')
		case next.start < end && kept[last].folded == ":":
			kept = append(kept, word{"host", next.start, next.end})
		case next.start < end:
			kept[last].end = next.end
		default:
			if kept = append(kept, next); strings.HasPrefix(text[next.start:], "://") {
				if end = strings.IndexFunc(text[next.start:], endsAddress); end < 0 {
					end = len(text)
				}
				end += next.start
			}
		}
	}
	return kept
}

// plainLink has no place for data to be put in.
var plainLink = lazyregexp.New(`^[\w:/.#%~+-]+(?:\?[\w=&-]*[a-z0-9])?\)`)

func endsAddress(r rune) bool {
	return r <= ' ' || r >= utf8.RuneSelf || strings.ContainsRune("?)>\"'`{$", r)
}
