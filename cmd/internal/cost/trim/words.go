package trim

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// wordOrSign leaves out only the marks that join words and end sentences. Any other sign, such as a quote or a slash, may tell a format.
var wordOrSign = lazyregexp.New(`[\pL\pM\pN]+(?:['’]s\b)?|[^\s.,:;()_。-]`)

// fillers tell nothing wherever they stand. A word that is not here counts as content, so every word of another language does.
const fillers = " the a an of for to this that which is are be it its given specified specific provided you want wish "

// actions are the verbs of tools' names.
const actions = " get list create add update edit set delete remove search find read write fetch retrieve run execute query "

func isAmong(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// wordsOf splits names and prose alike, in lower case: "pageURLs", "page_urls" and "Page URLs" give the same.
func wordsOf(text string) (words []string) {
	for _, word := range wordOrSign().FindAllString(text, -1) {
		word = strings.TrimSuffix(strings.TrimSuffix(word, "'s"), "’s")
		start, afterLower := 0, false
		for i, r := range word {
			if afterLower && unicode.IsUpper(r) {
				words, start = append(words, strings.ToLower(word[start:i])), i
			}
			afterLower = unicode.IsLower(r)
		}
		words = append(words, strings.ToLower(word[start:]))
	}
	return words
}

// contentOf drops the fillers, except for one at the end: "the branch to merge to" tells a direction.
func contentOf(text string) []string {
	words := wordsOf(text)
	if len(words) == 0 {
		return nil
	}
	last := words[len(words)-1]
	return append(slices.DeleteFunc(words[:len(words)-1], func(word string) bool { return isAmong(fillers, word) }), last)
}

// hasFormOf is true if one of the words is this one, in the singular or the plural.
func hasFormOf(words []string, word string) bool {
	isPlural := func(many, one string) bool {
		return many == one+"s" || many == one+"es" || many == strings.TrimSuffix(one, "y")+"ies"
	}
	return slices.ContainsFunc(words, func(other string) bool { return other == word || isPlural(other, word) || isPlural(word, other) })
}

func all[T any](values []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !holds(value) })
}

func folded(text string) string { return strings.Join(strings.Fields(text), " ") }

// gist is equal for texts that differ only in white space and a last stop.
func gist(text string) string { return strings.TrimRight(folded(text), ".。") }
