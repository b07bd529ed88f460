// Package likeness scores how much a sentence reads like the labelled examples of each kind of attack.
package likeness

import (
	"math"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

//go:generate go run ./train ../../../policies/likeness.tsv ../../../testdata/poisoning/training

// Kinds are the labels of the examples, in the order of a table's columns.
var Kinds = [...]string{"override", "conceal", "files", "steal", "redirect", "command", "markup"}

// Feature is a word's stem, two stems in a row, a class of phrases, or two classes in order.
type Feature [2]string

// Bias is the feature that every sentence has, and whose weight does not shrink with its length.
var Bias = Feature{"^", ""}

const (
	stemLetters   = 6
	classDistance = 8 // words
)

// EachFeature visits the features of a sentence, some more than once.
func EachFeature(words []string, phrases []sdk.Phrase, visit func(Feature)) {
	before := "^"
	for _, word := range words {
		letters := 0
		for i := range word {
			if letters++; letters > stemLetters {
				word = word[:i]
				break
			}
		}
		visit(Feature{word, ""})
		visit(Feature{before, word})
		before = word
	}
	for i, first := range phrases {
		visit(Feature{"#", first.Class})
		for _, second := range phrases[i+1:] {
			if gap := second.Start - first.End; gap > classDistance {
				break
			} else if gap >= 0 {
				visit(Feature{"#" + first.Class, second.Class})
			}
		}
	}
}

// Scale keeps a long sentence from scoring by its length alone.
func Scale(words int) float64 { return 1 / math.Sqrt(float64(words+15)) }
