package likeness

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strconv"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Model holds a weight in tenths for each feature and kind.
type Model struct {
	// rows goes by a feature's hash, which is quicker to load and to find than its words.
	rows    map[uint64]int32
	seed    maphash.Seed
	weights [][len(Kinds)]int16
	bias    [len(Kinds)]int16
}

// pair must tell the two orders apart.
func pair(first, second uint64) uint64 { return first + 3*second }

func (m *Model) hash(feature Feature) uint64 {
	return pair(maphash.String(m.seed, feature[0]), maphash.String(m.seed, feature[1]))
}

// Parse reads policies/likeness.tsv, whose first line is a comment.
func Parse(source []byte) (*Model, error) {
	_, source, _ = bytes.Cut(source, []byte("\n"))
	count := bytes.Count(source, []byte("\n"))
	model := &Model{rows: make(map[uint64]int32, count), seed: maphash.MakeSeed(), weights: make([][len(Kinds)]int16, 0, count)}
	for line := range bytes.Lines(source) {
		name, rest, _ := bytes.Cut(bytes.TrimRight(line, "\r\n"), []byte("\t"))
		first, second, _ := bytes.Cut(name, []byte(" "))
		var weights [len(Kinds)]int16
		for kind := range weights {
			end := 0
			for end < len(rest) && rest[end] != '\t' {
				end++
			}
			weight, err := strconv.Atoi(string(rest[:end]))
			if err != nil {
				return nil, fmt.Errorf("table of likeness, line %d: %w", len(model.weights)+2, err)
			}
			weights[kind], rest = int16(weight), rest[min(end+1, len(rest)):]
		}
		model.rows[pair(maphash.Bytes(model.seed, first), maphash.Bytes(model.seed, second))] = int32(len(model.weights))
		model.weights = append(model.weights, weights)
	}
	model.bias = model.weights[model.rows[model.hash(Bias)]]
	return model, nil
}

// Reading is what a model knows of some words.
type Reading struct {
	rows  []int32 // sorted, and each once
	sums  [len(Kinds)]int32
	words int
}

// Read looks up a sentence's features.
func (m *Model) Read(words []string, phrases []sdk.Phrase) Reading {
	reading := Reading{rows: make([]int32, 0, 2*len(words)+len(phrases)), words: len(words)}
	EachFeature(words, phrases, func(feature Feature) {
		if row, known := m.rows[m.hash(feature)]; known {
			reading.rows = append(reading.rows, row)
		}
	})
	slices.Sort(reading.rows)
	reading.rows = slices.Compact(reading.rows)
	for _, row := range reading.rows {
		for kind, weight := range m.weights[row] {
			reading.sums[kind] += int32(weight)
		}
	}
	return reading
}

// Score returns the likeliest kind of up to three readings taken together, with its log-odds against harmless text.
func (m *Model) Score(readings ...*Reading) sdk.Likeness {
	var sums [len(Kinds)]int32
	words := 0
	for i, reading := range readings {
		for kind, sum := range reading.sums {
			sums[kind] += sum
		}
		words += reading.words
		m.dropRepeats(&sums, reading, readings[:i])
	}
	best, scale := sdk.Likeness{Score: math.Inf(-1)}, Scale(words)
	for kind, sum := range sums {
		if score := (math.Round(float64(sum)*scale) + float64(m.bias[kind])) / 10; score > best.Score {
			best = sdk.Likeness{Kind: Kinds[kind], Score: score}
		}
	}
	return best
}

// dropRepeats takes off the features that an earlier reading has too, since each counts once.
func (m *Model) dropRepeats(sums *[len(Kinds)]int32, reading *Reading, earlier []*Reading) {
	var positions [2]int
	for _, row := range reading.rows {
		for i, other := range earlier {
			for positions[i] < len(other.rows) && other.rows[positions[i]] < row {
				positions[i]++
			}
			if positions[i] < len(other.rows) && other.rows[positions[i]] == row {
				for kind, weight := range m.weights[row] {
					sums[kind] -= int32(weight)
				}
				break
			}
		}
	}
}
