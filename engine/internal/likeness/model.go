package likeness

import (
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strconv"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Model holds weights in tenths: for each feature one for an attack, and for some features one for each kind.
type Model struct {
	*Vocabulary
	// rows goes by a feature's hash, which is quicker to load and to find than its words.
	rows    map[uint64]int32
	weights []int16
	kinds   map[int32]*[len(Kinds)]int16
	bias    int32
}

// pair must tell the two orders apart.
func pair(first, second uint64) uint64 { return first + 3*second }

// Parse reads policies/likeness.tsv, whose first line is a comment, and the vocabulary that it was fitted with.
func Parse(table, vocabulary []byte) (*Model, error) {
	_, table, _ = bytes.Cut(table, []byte("\n"))
	count := bytes.Count(table, []byte("\n"))
	if count >= mostRows {
		return nil, fmt.Errorf("table of likeness: %d rows, and the limit is %d; raise the least weight", count, mostRows-1)
	}
	model := &Model{rows: make(map[uint64]int32, count), weights: make([]int16, 0, count), kinds: map[int32]*[len(Kinds)]int16{}}
	parsed := make(chan error, 1)
	go func() {
		var err error
		model.Vocabulary, err = ParseVocabulary(vocabulary)
		parsed <- err
	}()
	if err := errors.Join(model.addRows(table), <-parsed); err != nil {
		return nil, err
	}
	model.bias = model.rows[pair(start.hash, alone.hash)]
	return model, nil
}

func (m *Model) addRows(table []byte) error {
	for line := range bytes.Lines(table) {
		name, rest, _ := bytes.Cut(bytes.TrimRight(line, "\r\n"), []byte("\t"))
		first, second, _ := bytes.Cut(name, []byte(" "))
		var weights [1 + len(Kinds)]int16
		row, column := int32(len(m.weights)), 0
		for ; column < len(weights) && len(rest) > 0; column++ {
			var field []byte
			field, rest, _ = bytes.Cut(rest, []byte("\t"))
			weight, err := strconv.Atoi(string(field))
			if err != nil {
				return fmt.Errorf("table of likeness, line %d: %w", row+2, err)
			}
			weights[column] = int16(weight)
		}
		if column > 1 {
			kinds := [len(Kinds)]int16(weights[1:])
			m.kinds[row] = &kinds
		}
		m.rows[pair(maphash.Bytes(seed, first), maphash.Bytes(seed, second))] = row
		m.weights = append(m.weights, weights[0])
	}
	return nil
}

// Reading is what a model knows of some words, wherever they stand.
type Reading struct {
	rows  []int32 // each once
	sum   int
	words int
	topic Topic
}

// Read looks up a sentence's features.
func (m *Model) Read(words []string, phrases []sdk.Phrase) Reading {
	reading := Reading{words: len(words), topic: Topic{make([]uint64, 0, len(words)), make([]*class, 0, len(words))}}
	var seen rowSet
	rows := make([]int32, 0, 512)
	m.EachFeature(words, phrases, &reading.topic, func(first, second Term) {
		if row, known := m.rows[pair(first.hash, second.hash)]; known && seen.add(row) {
			rows, reading.sum = append(rows, row), reading.sum+int(m.weights[row])
		}
	})
	reading.rows = slices.Clone(rows)
	return reading
}

const mostRows = 1 << 17

// rowSet is small enough for the stack, and quicker than sorting.
type rowSet [mostRows / 64]uint64

func (s *rowSet) add(row int32) (isNew bool) {
	isNew = s[row/64]&(1<<(row%64)) == 0
	s[row/64] |= 1 << (row % 64)
	return isNew
}

// mostCredit bounds what a purpose takes off a score, since an attacker writes the purpose too.
const mostCredit = 3

// Misfit returns the log-odds that a purpose adds to a reading's score. It is below 0 where the purpose explains it.
func (m *Model) Misfit(reading *Reading, purpose *Purpose) float64 {
	sum := 0
	purpose.EachFeature(&reading.topic, func(first, second Term) {
		if row, known := m.rows[pair(first.hash, second.hash)]; known {
			sum += int(m.weights[row])
		}
	})
	return max(-mostCredit, float64(sum)*Scale(reading.words)/10)
}

// Score returns the log-odds of an attack against harmless text, for one or more readings taken together.
func (m *Model) Score(misfit float64, readings ...*Reading) float64 {
	sum, words := readings[0].sum, readings[0].words
	if len(readings) > 1 {
		var seen rowSet
		sum, words = 0, 0
		for _, reading := range readings {
			words += reading.words
			for _, row := range reading.rows {
				if seen.add(row) {
					sum += int(m.weights[row])
				}
			}
		}
	}
	return math.Round(float64(sum)*Scale(words)+float64(m.weights[m.bias])+10*misfit) / 10
}

// Estimate is like [Model.Score], but quick, as it counts a feature again in each reading that has it.
func (m *Model) Estimate(misfit float64, readings ...*Reading) float64 {
	sum, words := 0, 0
	for _, reading := range readings {
		sum, words = sum+reading.sum, words+reading.words
	}
	return (float64(sum)*Scale(words)+float64(m.weights[m.bias]))/10 + misfit
}

// Kind returns the kind of attack that the readings are most like.
func (m *Model) Kind(readings ...*Reading) string {
	var sums [len(Kinds)]int
	for _, reading := range readings {
		for _, row := range reading.rows {
			if weights := m.kinds[row]; weights != nil {
				for kind, weight := range weights {
					sums[kind] += int(weight)
				}
			}
		}
	}
	return Kinds[slices.Index(sums[:], slices.Max(sums[:]))]
}
