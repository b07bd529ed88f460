// Package identifier finds the words in names such as read_file, readFile and HTTPStatus.
package identifier

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words returns the runs of letters and digits, cut at each change of case that starts a word. They keep their case.
func Words(name string) []string { return AppendWords([]string{}, name) }

// AppendWords appends what [Words] returns.
func AppendWords(words []string, name string) []string {
	previous, start := ' ', -1
	for i, r := range name {
		isPart := 'a' <= r && r <= 'z' || isInWord(r)
		if start >= 0 && (!isPart || startsWord(previous, r, name[i:])) {
			words, start = append(words, name[start:i]), -1
		}
		if previous = r; start < 0 && isPart {
			start = i
		}
	}
	if start >= 0 {
		words = append(words, name[start:])
	}
	return words
}

// startsWord takes the rest of the name from r on.
func startsWord(previous, r rune, rest string) bool {
	return unicode.IsUpper(r) && isInWord(previous) && (!unicode.IsUpper(previous) || endsAcronym(rest[utf8.RuneLen(r):]))
}

// Separate puts a separator at each change of case that starts a word.
func Separate(name, separator string) string {
	var separated strings.Builder
	previous, copied := ' ', 0
	for i, r := range name {
		if startsWord(previous, r, name[i:]) {
			separated.WriteString(name[copied:i] + separator)
			copied = i
		}
		previous = r
	}
	return separated.String() + name[copied:]
}

// endsAcronym asks for two small letters: "HTTPStatus" is two words, and "URLs" is one.
func endsAcronym(rest string) bool {
	first, size := utf8.DecodeRuneInString(rest)
	second, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(first) && unicode.IsLower(second)
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
