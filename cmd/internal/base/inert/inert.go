// Package inert makes a stranger's text safe to show: it can move no cursor, hide nothing and command no CI runner.
package inert

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// IsUnsafe is true for a control character, and for one that a person does not see.
func IsUnsafe(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point) ||
		r >= 0xE0100 && r <= 0xE01EF
}

// Line returns text as one line, with control and invisible characters spelled out.
func Line(text string) string {
	var line strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			line.WriteByte(' ')
		case IsUnsafe(r):
			fmt.Fprintf(&line, `\u{%x}`, r)
		default:
			line.WriteRune(r)
		}
	}
	return line.String()
}

// Lines is like [Line], but keeps line breaks. The result can be printed as it is.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return ForLog(strings.Join(lines, "\n"))
}

var (
	githubCommand = lazyregexp.New(`(?m)^((?:[\pZ\t]|\x1b\[[0-9;]*m)*:):`)
	runnerCommand = lazyregexp.New(`(?i)#(#(?:vso|teamcity)?\[)`)
)

// ForLog breaks the marks that CI runners obey. It must see the final lines, because wrapping makes new line starts.
func ForLog(text string) string {
	return runnerCommand().ReplaceAllString(githubCommand().ReplaceAllString(text, "$1 :"), "# $1")
}
