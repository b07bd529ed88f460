package trim

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// OneLine returns the first sentence of a description, on one line of at most 100 characters.
func OneLine(description string) string {
	const longest = 100
	line := strings.Join(strings.Fields(firstSentence(description)), " ")
	if utf8.RuneCountInString(line) <= longest {
		return line
	}
	line = fmt.Sprintf("%.*s", longest-1, line)
	if space := strings.LastIndexByte(line, ' '); space > len(line)/2 {
		line = line[:space]
	}
	return line + "…"
}
