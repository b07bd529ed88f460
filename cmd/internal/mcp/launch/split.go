package launch

import (
	"errors"
	"runtime"
	"strings"
	"unicode"
)

// Split splits a command line into words by quotes alone: nothing is expanded, and no shell runs it.
func Split(line string) ([]string, error) { return split(line, runtime.GOOS != "windows") }

// split keeps backslashes unless they escape, because on Windows they separate the parts of a path.
func split(line string, backslashEscapes bool) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	inWord, escaped := false, false
	for _, r := range line {
		switch {
		case escaped:
			if quote == '"' && r != '"' && r != '\\' {
				word.WriteByte('\\')
			}
			word.WriteRune(r)
			escaped = false
		case r == '\\' && backslashEscapes && quote != '\'':
			escaped, inWord = true, true
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote, inWord = r, true
		case quote == 0 && unicode.IsSpace(r):
			if inWord {
				words = append(words, word.String())
				word.Reset()
			}
			inWord = false
		default:
			word.WriteRune(r)
			inWord = true
		}
	}
	if inWord {
		words = append(words, word.String())
	}
	switch {
	case quote != 0 || escaped:
		return nil, errors.New("the command line ends inside a quote or after a backslash; close it")
	case len(words) == 0:
		return nil, errors.New("the command line is empty; name the program that starts the server")
	}
	return words, nil
}

// Join returns a line that [Split] splits into these words, on any system.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		// Single quotes keep everything but themselves, and double quotes keep those.
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
	}
	return strings.Join(quoted, " ")
}
