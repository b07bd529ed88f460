package design

import (
	"slices"
	"strings"

	"github.com/kljensen/snowball/english"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
)

func stem(word string) string {
	const longestWord = 40
	if len(word) > longestWord {
		return word
	}
	return english.Stem(word, true)
}

// wordsOf cuts a script that has no spaces into pairs of characters.
func wordsOf(text string) (words []string) {
	for _, word := range textfacts.NameWords(text) {
		if !strings.ContainsFunc(word, textfacts.IsUnspaced) {
			words = append(words, word)
			continue
		}
		for pair := range slices.Chunk([]rune(word), 2) {
			words = append(words, string(pair))
		}
	}
	return words
}

// These stop words are all that tells zoom_in from zoom_out.
var directions = []string{"in", "out", "up", "down", "on", "off", "before", "after", "above", "below"}

func (t *Table) readDescription(next *tool) {
	words, inName, design := wordsOf(next.Description), map[string]bool{}, next.Design
	for _, word := range next.Words {
		inName[stem(word)] = true
	}
	design.Words = len(words)
	slices.Sort(words)
	seen := map[string]bool{}
	for _, word := range slices.Compact(words) {
		root, isStopWord := stem(word), english.IsStopWord(word)
		if seen[root] || isStopWord && !slices.Contains(directions, word) {
			continue
		}
		switch next.stems, seen[root] = append(next.stems, root), true; {
		case isStopWord:
		case inName[root] && !t.vague[root]:
			design.SpecificWords++
		case t.vague[root] && !inName[root]:
			design.VagueWords++
		case !t.generic[root] && (!strings.HasSuffix(word, "ly") || len(word) <= len("supply")):
			design.SpecificWords, next.added = design.SpecificWords+1, append(next.added, root)
		}
	}
	design.AddedWords = len(next.added)
	slices.Sort(next.stems)
}

// countOwnWords leaves out the words that nearly all tools add, because those do not tell the tools apart.
func countOwnWords(tools []tool) {
	holders := map[string]int{}
	for _, next := range tools {
		for _, word := range next.added {
			holders[word]++
		}
	}
	for _, next := range tools {
		for _, word := range next.added {
			if holders[word] < max(3, len(tools)*9/10) {
				next.Design.OwnWords++
			}
		}
	}
}
