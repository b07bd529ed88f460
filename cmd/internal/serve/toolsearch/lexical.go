package toolsearch

import (
	"math"
	"slices"

	"github.com/kljensen/snowball/english"
)

const (
	saturation  = 1.2 // BM25's k1
	lengthShare = 0.5 // BM25's b
	gramWeight  = 1.5 // all the grams of a word, against its stem
)

var fieldWeights = [fieldCount]float64{nameField: 2, descriptionField: 1, parametersField: 0.3}

// lexical scores tools by the stems and the grams that they share with a query.
type lexical struct {
	stems, grams bm25
	tools        int
}

func newLexical(documents []document) lexical {
	var words [fieldCount][][]string
	for _, document := range documents {
		for field, text := range document {
			list := plainWords(text)
			// In a name, a stop word may be all that tells two tools apart: scroll_up, scroll_down.
			if field != nameField {
				list = slices.DeleteFunc(list, english.IsStopWord)
			}
			words[field] = append(words[field], list)
		}
	}
	return lexical{newBM25(words, stem), newBM25(words, grams), len(documents)}
}

func (l lexical) scores(query string) []float64 {
	scores := make([]float64, l.tools)
	for _, word := range slices.Compact(slices.Sorted(slices.Values(plainWords(query)))) {
		l.stems.addScores(scores, word, rarity(word))
		l.grams.addScores(scores, word, rarity(word)*gramWeight)
	}
	return scores
}

// bm25 is a BM25F index: a term's counts in a tool's fields are weighted and added before they saturate.
type bm25 struct {
	termsOf func(word string) []string
	// counts holds a term's weighted count in each tool that has it.
	counts map[string]map[int]float64
}

// newBM25 takes the words by field and then by tool.
func newBM25(words [fieldCount][][]string, termsOf func(string) []string) bm25 {
	index := bm25{termsOf, map[string]map[int]float64{}}
	for field, lists := range words {
		usual := meanLength(lists)
		for tool, list := range lists {
			weight := fieldWeights[field] / (1 - lengthShare + lengthShare*float64(len(list))/usual)
			for _, word := range list {
				index.add(tool, word, weight)
			}
		}
	}
	return index
}

func (b bm25) add(tool int, word string, weight float64) {
	for _, term := range b.termsOf(word) {
		if b.counts[term] == nil {
			b.counts[term] = map[int]float64{}
		}
		b.counts[term][tool] += weight
	}
}

// meanLength leaves out the empty lists, so that tools without a field do not make it seem long in the others.
func meanLength(lists [][]string) float64 {
	total, filled := 0, 0
	for _, list := range lists {
		total += len(list)
		filled += min(len(list), 1)
	}
	return float64(total) / float64(max(filled, 1))
}

// addScores shares the weight of a word among its terms. A match of just one of several terms is chance, and scores nothing.
func (b bm25) addScores(scores []float64, word string, weight float64) {
	terms := b.termsOf(word)
	sums, hits := make([]float64, len(scores)), make([]int, len(scores))
	for _, term := range terms {
		holders := float64(len(b.counts[term]))
		idf := math.Log(1 + (float64(len(scores))-holders+0.5)/(holders+0.5))
		for tool, count := range b.counts[term] {
			sums[tool] += idf * count * (saturation + 1) / (count + saturation)
			hits[tool]++
		}
	}
	for tool, sum := range sums {
		if hits[tool] > 1 || hits[tool] == 1 && len(terms) == 1 {
			scores[tool] += weight * sum / float64(len(terms))
		}
	}
}
