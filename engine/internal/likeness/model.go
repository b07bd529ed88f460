package likeness

import (
	"math"
	"slices"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Model holds weights in tenths: for each feature one for an attack, and for some features one for each kind.
type Model struct {
	*Vocabulary
	table
	bias int
}

// Open takes a table that [Encode] has made, and the vocabulary that it was fitted with.
func Open(weights []byte, vocabulary *Vocabulary) (*Model, error) {
	t, err := openTable(weights)
	if err != nil {
		return nil, err
	}
	bias, _, _ := t.find(featureHash(start, alone))
	return &Model{vocabulary, t, t.weight(bias)}, nil
}

// Reading is what a model knows of some words, wherever they stand.
type Reading struct {
	rows  []int32 // each once
	sum   int
	words int
	topic Topic
}

// scratch is the memory that reading a sentence takes. seen is empty between two uses.
type scratch struct {
	hashes  []uint64
	rows    []int32
	seen    slotSet
	topic   Topic
	touched byte // only keeps the compiler from dropping the reads
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Read looks up a sentence's features.
func (m *Model) Read(words []string, phrases []sdk.Phrase) Reading {
	s := scratches.Get().(*scratch)
	hashes, rows, sum := s.hashes[:0], s.rows[:0], 0
	s.topic = Topic{s.topic.stems[:0], s.topic.classes[:0]}
	m.EachFeature(words, phrases, &s.topic, func(first, second Term) { hashes = append(hashes, featureHash(first, second)) })
	// Touching all slots first lets the processor fetch them at once, where the search would wait for each in turn.
	var touched byte
	for _, hash := range hashes {
		touched += m.slots[hash>>46*slotSize]
	}
	for _, hash := range hashes {
		if row, _, known := m.find(hash); known && s.seen.add(row) {
			rows, sum = append(rows, row), sum+m.weight(row)
		}
	}
	for _, row := range rows {
		s.seen[row>>6] = 0
	}
	reading := Reading{slices.Clone(rows), sum, len(words), Topic{slices.Clone(s.topic.stems), slices.Clone(s.topic.classes)}}
	s.hashes, s.rows, s.touched = hashes, rows, touched
	scratches.Put(s)
	return reading
}

// mostCredit limits how much a purpose can lower a score, because an attacker writes the purpose too.
const mostCredit = 3

// Misfit returns the log-odds that a purpose adds to a reading's score. It is below 0 where the purpose explains it.
func (m *Model) Misfit(reading *Reading, purpose *Purpose) float64 {
	sum := 0
	purpose.EachFeature(&reading.topic, func(first, second Term) {
		if row, _, known := m.find(featureHash(first, second)); known {
			sum += m.weight(row)
		}
	})
	return max(-mostCredit, float64(sum)*Scale(reading.words)/10)
}

// Score returns the log-odds of an attack against harmless text, for one or more readings taken together.
func (m *Model) Score(misfit float64, readings ...*Reading) float64 {
	sum, words := readings[0].sum, readings[0].words
	if len(readings) > 1 {
		var seen slotSet
		sum, words = 0, 0
		for _, reading := range readings {
			words += reading.words
			for _, row := range reading.rows {
				if seen.add(row) {
					sum += m.weight(row)
				}
			}
		}
	}
	return math.Round(float64(sum)*Scale(words)+float64(m.bias)+10*misfit) / 10
}

// Estimate is like [Model.Score], but quick, as it counts a feature again in each reading that has it.
func (m *Model) Estimate(misfit float64, readings ...*Reading) float64 {
	sum, words := 0, 0
	for _, reading := range readings {
		sum, words = sum+reading.sum, words+reading.words
	}
	return (float64(sum)*Scale(words)+float64(m.bias))/10 + misfit
}

// Kind returns the kind of attack that the readings are most like.
func (m *Model) Kind(readings ...*Reading) string {
	var sums [len(Kinds)]int
	for _, reading := range readings {
		for _, row := range reading.rows {
			for kind, weight := range m.kindWeights(row) {
				sums[kind] += int(int8(weight))
			}
		}
	}
	return Kinds[slices.Index(sums[:], slices.Max(sums[:]))]
}
