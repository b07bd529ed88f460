// Package identifier finds the words in names such as read_file, readFile and HTTPStatus.
package identifier

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Words returns the runs of letters and digits, cut at each change of case that starts a word. They keep their case.
func Words(name string) []string {
	return strings.FieldsFunc(Separate(name, " "), func(r rune) bool { return !isInWord(r) })
}

// Separate puts a separator at each change of case that starts a word.
func Separate(name, separator string) string {
	var separated strings.Builder
	previous, copied := ' ', 0
	for i, r := range name {
		if unicode.IsUpper(r) && isInWord(previous) && (!unicode.IsUpper(previous) || endsAcronym(name[i+utf8.RuneLen(r):])) {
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
