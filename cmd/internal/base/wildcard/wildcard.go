// Package wildcard matches names against patterns.
package wildcard

import (
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// Pattern is a compiled glob. Its Match method takes a whole name.
type Pattern = glob.Pattern

var (
	escapeOrClass = lazyregexp.New(`\\.|\[(?:\\.|[^\\\]])+\]`)
	escapeOrRange = lazyregexp.New(`\\.|[\pL\pN]-[\pL\pN]`)
)

// Compile reads a glob with *, ?, [a-z0-9], [!a-z], {one,two}, and \ before a character that is meant as it is. A slash is not special.
func Compile(pattern string) (*Pattern, error) {
	// The library takes a class that is one range or a list, but no mixture.
	return glob.Compile(escapeOrClass().ReplaceAllStringFunc(pattern, func(class string) string {
		return escapeOrRange().ReplaceAllStringFunc(class, spellOut)
	}))
}

func spellOut(span string) string {
	ends := []rune(span)
	if ends[0] == '\\' || ends[0] > ends[2] {
		return span
	}
	var list strings.Builder
	for r := ends[0]; r <= ends[2]; r++ {
		list.WriteString(Quote(string(r)))
	}
	return list.String()
}

// Quote returns the glob that matches only this text.
func Quote(text string) string { return glob.QuoteMeta(text) }

// Matches reports whether the whole text fits a pattern in which * stands for any text, and nothing else is special.
func Matches(pattern, text string) bool {
	if !strings.Contains(pattern, "*") {
		return pattern == text
	}
	compiled, err := glob.Compile(strings.ReplaceAll(Quote(pattern), `\*`, "*"))
	return err == nil && compiled.Match(text) // the only error is invalid UTF-8
}

// MatchesAny reports whether the text fits one of the patterns, as [Matches] reads them.
func MatchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Matches(pattern, text) })
}

// FitsAnyName reports whether one of the names that a thing has fits one of the patterns.
func FitsAnyName(patterns, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return MatchesAny(patterns, name) })
}
