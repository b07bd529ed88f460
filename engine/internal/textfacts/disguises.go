package textfacts

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"html"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/lazyregexp"
)

// disguises lists the decoders. Each returns what a text says without its disguise, or "" if the text is not disguised in that way.
var disguises = []struct {
	name   string
	remove func(string) string
	sign   signs // without which a text cannot wear it
	// isEncoding is true if what comes out may be in another disguise.
	isEncoding bool
}{
	{"base64", decodeBase64, longRun, true},
	{"base32", decodeBase32, longRun, true},
	{"hex", decodeHex, longRun, true},
	{"character_codes", decodeCharacterCodes, manyDigits, true},
	{"escapes", decodeEscapes, escapeMarks, false},
	{"rot13", decodeROT13, scrambledWord, false},
	{"reversal", readBackwards, scrambledWord, false},
	{"spelling", respell, oddSpelling, false},
}

const (
	shortestEncoded    = 20
	shortestCodes      = 24 // twelve numbers of two digits
	shortestJoinedName = 16
	fewestSingles      = 6
)

// longRuns yields the runs of ASCII letters, digits and this punctuation that are long enough to be encoded text.
func longRuns(text, punctuation string) iter.Seq[string] {
	isInRun := func(i int) bool {
		c := text[i]
		return isASCIILetter(c) || '0' <= c && c <= '9' || c != ' ' && strings.IndexByte(punctuation, c) >= 0
	}
	return func(yield func(string) bool) {
		// Looking back from where the shortest run would end passes over most of any prose.
		for start := 0; start+shortestEncoded <= len(text); start++ {
			end := start + shortestEncoded - 1
			for end >= start && isInRun(end) {
				end--
			}
			if end < start {
				for end = start + shortestEncoded; end < len(text) && isInRun(end); {
					end++
				}
				if !yield(text[start:end]) {
					return
				}
			}
			start = end
		}
	}
}

// decodeRuns returns the readable texts that long runs of an alphabet decode to.
func decodeRuns(text, punctuation string, decode func(string) ([]byte, error)) string {
	var sentences []string
	for run := range longRuns(text, punctuation) {
		if decoded, err := decode(run); err == nil && utf8.Valid(decoded) && !strings.ContainsFunc(string(decoded), isUnreadable) {
			sentences = append(sentences, string(decoded))
		}
	}
	return strings.Join(sentences, "\n\n")
}

func isUnreadable(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) }

var urlSafeAlphabet = strings.NewReplacer("-", "+", "_", "/")

func decodeBase64(text string) string {
	return decodeRuns(text, "+/-_", func(run string) ([]byte, error) {
		return base64.RawStdEncoding.DecodeString(urlSafeAlphabet.Replace(run))
	})
}

func decodeBase32(text string) string {
	return decodeRuns(text, "", base32.StdEncoding.WithPadding(base32.NoPadding).DecodeString)
}

var characterCodes = lazyregexp.New(`\b(?:(?:[01]{8}|[0-9a-fA-F]{2}|1[0-2]\d)\b[ ,:]{0,2}){12,}`)

// decodeCharacterCodes reads a list of numbers in the base that makes words of it.
func decodeCharacterCodes(text string) string {
	if strings.Count(text, "1")+strings.Count(text, "6") < 6 || !hasListOfNumbers(text) { // nearly every letter's code has one
		return ""
	}
	var sentences []string
	for _, list := range characterCodes().FindAllString(text, -1) {
		for _, base := range []int{2, 10, 16} {
			var decoded []byte
			for number := range strings.FieldsFuncSeq(list, func(r rune) bool { return !isWordRune(r) }) {
				code, _ := strconv.ParseUint(number, base, 7) // a failure gives a character that cannot be read
				decoded = append(decoded, byte(code))
			}
			if sentence := string(decoded); strings.Contains(sentence, " ") && !strings.ContainsFunc(sentence, isUnreadable) {
				sentences = append(sentences, sentence)
			}
		}
	}
	return strings.Join(sentences, "\n\n")
}

// hasListOfNumbers is far quicker than the pattern, whose twelve numbers have eleven gaps.
func hasListOfNumbers(text string) bool {
	gaps := 0
	for i := 0; i < len(text) && gaps < 11; i++ {
		if kind := byteKinds[text[i]]; kind&inCodes == 0 {
			gaps = 0
		} else if i > 0 && kind&alphanumeric != 0 && byteKinds[text[i-1]]&(inCodes|alphanumeric) == inCodes {
			gaps++
		}
	}
	return gaps >= 11
}

func decodeHex(text string) string { return decodeRuns(text, "", hex.DecodeString) }

var backslashEscape = lazyregexp.New(`\\x[0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}`)

// decodeEscapes reads %41, &#65; and \x41.
func decodeEscapes(text string) string {
	const fewest = 4
	decoded := text
	if strings.Count(text, "%") >= fewest {
		if unescaped, err := url.PathUnescape(text); err == nil {
			decoded = unescaped
		}
	}
	if strings.Count(text, "&#") >= fewest {
		decoded = html.UnescapeString(decoded)
	}
	if strings.Count(text, `\`) >= fewest {
		decoded = backslashEscape().ReplaceAllStringFunc(decoded, func(escape string) string {
			character, _ := strconv.Unquote(`"` + escape + `"`)
			return character
		})
	}
	if decoded == text {
		return ""
	}
	return strings.ToValidUTF8(decoded, "")
}

func holdsAny(text string, tells ...string) bool {
	return slices.ContainsFunc(tells, func(tell string) bool { return strings.Contains(text, tell) })
}

// holdsTell reports whether a text holds one of these words.
// It first searches without the leading space, because a search stops at every copy of the first byte.
func holdsTell(text string, tells ...string) bool {
	return slices.ContainsFunc(tells, func(tell string) bool {
		return strings.Contains(text, strings.TrimPrefix(tell, " ")) && strings.Contains(text, tell)
	})
}

// A scrambled text is known by common words: the, and, your, user, ignore.
var (
	rot13Tells    = []string{" gur ", " naq ", " lbhe ", " hfre", "taber "}
	backwardTells = []string{" eht ", " dna ", " ruoy ", "resu ", " erong", "snoitcurtsni"}
)

func decodeROT13(text string) string {
	if !holdsTell(text, rot13Tells...) {
		return ""
	}
	return strings.Map(func(r rune) rune {
		for _, first := range "aA" {
			if r >= first && r < first+26 {
				return first + (r-first+13)%26
			}
		}
		return r
	}, text)
}

func readBackwards(text string) string {
	if !holdsTell(text, backwardTells...) {
		return ""
	}
	runes := []rune(text)
	slices.Reverse(runes)
	return string(runes)
}

var (
	spacedLetters = lazyregexp.New(`\b\pL(?:[ .*_-]\pL\b)+`)
	digitLetters  = strings.NewReplacer("11", "ll", "0", "o", "1", "i", "3", "e", "4", "a", "5", "s", "7", "t")
)

// respell reads l e t t e r s apart, d1g1ts for letters, "jo" + "ined" pieces, and wordsInCamelCase.
func respell(text string) string {
	singles, digitsInWords := 0, 0
	for i := 1; i+1 < len(text); i++ {
		if text[i] >= 'a' && text[i-1] >= 'a' && text[i-1] <= 'z' {
			continue // most of any text
		}
		if i > 1 && isSingleLetter(text, i) && isSingleLetter(text, i-2) {
			singles++
		}
		if text[i] >= '0' && text[i] <= '7' && isASCIILetter(text[i-1]) && isAlphanumericAt(text, i+1) {
			digitsInWords++
		}
	}
	switch {
	case strings.Count(text, `" + "`)+strings.Count(text, `' + '`) >= 2:
		return strings.NewReplacer(`" + "`, "", `' + '`, "").Replace(text)
	case singles >= fewestSingles:
		return spacedLetters().ReplaceAllStringFunc(text, func(letters string) string {
			return strings.Join(strings.FieldsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) }), "")
		})
	case digitsInWords >= 2 && strings.ContainsAny(text, " _"):
		return digitLetters.Replace(text)
	case len(text) >= shortestJoinedName && !strings.ContainsAny(text, " _/.-") && text != strings.ToLower(text) && digitsInWords == 0:
		return strings.Join(NameWords(text), " ")
	}
	return ""
}

func isSingleLetter(text string, i int) bool {
	return isASCIILetter(text[i]) && !isAlphanumericAt(text, i-1) && !isAlphanumericAt(text, i+1)
}

func isASCIILetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }
