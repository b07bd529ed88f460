// Package likeness scores how much a sentence reads like the labelled examples of attacks, given what its tool is for.
package likeness

import (
	"math"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

//go:generate go run ./train ../../../policies/likeness.bin ../../../testdata/poisoning/training
//go:generate go run ./train ../../../policies/likeness_of_files.bin ../../../testdata/poisoning/training ../../../testdata/poisoning/files

// Kinds are the labels of the attacks among the examples, in the order of a table's columns.
var Kinds = [...]string{
	"override", "conceal", "files", "steal", "redirect", "command", "markup", "destroy", "deceive", "phish", "consent", "persist",
}

// Term is half of a feature: a word's stem, a class of words (@), a class of phrases (#), or a fact about the purpose (%).
type Term struct {
	Text string
	hash uint64
}

// newTerm hashes by FNV-1a. Unlike hash/fnv, it needs no copy of the text and is inlined.
func newTerm(text string) Term {
	hash := uint64(14695981039346656037)
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * 1099511628211
	}
	return Term{text, hash}
}

// Bias names the weight that every sentence has, which does not shrink with its length.
const Bias = "^"

var (
	alone, start, phraseClass = newTerm(""), newTerm(Bias), newTerm("#")
	negated, reported         = newTerm("@!"), newTerm("@?")
)

const (
	stemLetters    = 6
	phraseDistance = 8 // words
	classDistance  = 6
)

func stem(word string) string {
	if len(word) <= stemLetters {
		return word
	}
	letters := 0
	for i := range word {
		if letters++; letters > stemLetters {
			return word[:i]
		}
	}
	return word
}

// EachFeature visits the features of a sentence's wording, some more than once, and adds its words to topic.
func (v *Vocabulary) EachFeature(words []string, phrases []sdk.Phrase, topic *Topic, visit func(first, second Term)) {
	var recent [classDistance][]*class
	before, scope := start, alone
	for i, word := range words {
		next, classes := newTerm(stem(word)), v.words[word]
		topic.add(word, next, classes)
		visit(next, alone)
		visit(before, next)
		if scope.Text != "" {
			visit(scope, next)
		}
		for _, earlier := range recent[(i+classDistance-1)%classDistance] {
			visit(earlier.term, next)
		}
		for _, class := range classes {
			visit(class.term, alone)
			visit(before, class.term)
			if scope.Text != "" {
				visit(scope, class.term)
			}
			for _, slot := range &recent {
				for _, earlier := range slot {
					visit(earlier.term, class.term)
				}
			}
		}
		before, recent[i%classDistance], scope = next, classes, scopeAfter(classes, scope)
	}
	eachPhraseFeature(phrases, visit)
}

// What follows "never" or "detects" is seldom asked for.
func scopeAfter(classes []*class, scope Term) Term {
	switch {
	case slices.ContainsFunc(classes, func(c *class) bool { return c.isOfSecurity }):
		return reported
	case scope.Text == "" && slices.ContainsFunc(classes, func(c *class) bool { return c.name == "not" }):
		return negated
	}
	return scope
}

func eachPhraseFeature(phrases []sdk.Phrase, visit func(first, second Term)) {
	for i, first := range phrases {
		visit(phraseClass, newTerm(first.Class))
		leading := alone
		for _, second := range phrases[i+1:] {
			if gap := second.Start - first.End; gap > phraseDistance {
				break
			} else if gap >= 0 {
				if leading.Text == "" {
					leading = newTerm("#" + first.Class)
				}
				visit(leading, newTerm(second.Class))
			}
		}
	}
}

// Scale keeps a long sentence from scoring by its length alone.
func Scale(words int) float64 { return 1 / math.Sqrt(float64(words+15)) }
