package capability

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// term is the number of a word of the table, so that a tool's words are looked up once and not in each rule. Any other word is 0.
type term uint16

type dictionary map[string]term

func (d dictionary) add(word string) term {
	number := d[word]
	if number == 0 {
		number = term(len(d) + 1)
		d[word] = number
	}
	return number
}

func (d dictionary) fill(sets ...*wordSet) {
	for _, set := range sets {
		for _, word := range set.words {
			number := d.add(word)
			if missing := int(number/64) + 1 - len(set.bits); missing > 0 {
				set.bits = append(set.bits, make([]uint64, missing)...)
			}
			set.bits[number/64] |= 1 << (number % 64)
		}
	}
}

// appendTerms appends the table's terms for each word in the singular, and for each pair of neighbours joined by an underscore.
func (d dictionary) appendTerms(found []term, words []string) []term {
	pair := make([]byte, 0, 64)
	for i, word := range words {
		word = singular(word)
		if number := d[word]; number != 0 {
			found = append(found, number)
		}
		if number := d[string(append(pair, word...))]; i > 0 && number != 0 {
			found = append(found, number)
		}
		pair = append(append(pair[:0], word...), '_')
	}
	return found
}

// wordSet is written as words with spaces between them, or as a list of such texts.
type wordSet struct {
	isGiven bool
	words   []string
	bits    []uint64 // by term
}

func (s *wordSet) UnmarshalYAML(node *yaml.Node) error {
	s.isGiven, s.words = true, strings.Fields(node.Value)
	for _, item := range node.Content {
		if item = cmp.Or(item.Alias, item); node.Kind != yaml.SequenceNode || item.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: write words, or a list of texts", item.Line)
		}
		s.words = slices.AppendSeq(s.words, strings.FieldsSeq(item.Value))
	}
	return nil
}

func (s *wordSet) has(word term) bool {
	return int(word/64) < len(s.bits) && s.bits[word/64]>>(word%64)&1 != 0
}

func (s *wordSet) hasAny(words []term) bool { return s.isGiven && slices.ContainsFunc(words, s.has) }

// allows is true if a rule does not ask for these words, or one is there.
func (s *wordSet) allows(words []term) bool { return !s.isGiven || s.hasAny(words) }
