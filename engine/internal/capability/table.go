package capability

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Table is policies/capabilities.yaml, which describes the format.
type Table struct {
	Verbs        wordSet
	Effects      map[string]wordSet
	Nouns, Final wordSet
	Lists        map[string]wordSet // only holds anchors
	Servers      map[string]kind
	Traits       []trait
	Capabilities map[string][]rule

	effectOf map[string]string
}

// kind is a sort of server.
type kind struct {
	Named wordSet
	Tools []rule
	Share float64
}

// trait is a step on the way to a capability.
type trait struct {
	Name  string
	Rules []rule
}

type rule struct {
	Effect, Words, With, Without, About, And, Unless, Takes, Requires, On, Off, Has wordSet
	Lacks, Given, Says, Offers                                                      wordSet
	Hint                                                                            string
}

// wordSet is written as words with spaces between them, or as a list of such texts.
type wordSet map[string]bool

func (s *wordSet) UnmarshalYAML(node *yaml.Node) error {
	words := strings.Fields(node.Value)
	for _, item := range node.Content {
		if item = cmp.Or(item.Alias, item); node.Kind != yaml.SequenceNode || item.Kind != yaml.ScalarNode {
			return fmt.Errorf("line %d: write words, or a list of texts", item.Line)
		}
		words = append(words, strings.Fields(item.Value)...)
	}
	*s = make(wordSet, len(words))
	for _, word := range words {
		(*s)[word] = true
	}
	return nil
}

func (s wordSet) hasAny(words []string) bool {
	if len(s) == 0 {
		return false
	}
	for _, word := range words {
		if s[word] {
			return true
		}
	}
	return false
}

// allows is true if a rule does not ask for these words, or one is there.
func (s wordSet) allows(words []string) bool { return s == nil || s.hasAny(words) }

// ParseTable reads a table.
func ParseTable(source []byte) (*Table, error) {
	table := Table{effectOf: map[string]string{}}
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	if err := decoder.Decode(&table); err != nil {
		return nil, fmt.Errorf("capability table: %w", err)
	}
	for effect, verbs := range table.Effects {
		for verb := range verbs {
			if other := table.effectOf[verb]; other != "" {
				return nil, fmt.Errorf("capability table: %q is listed under both %s and %s", verb, other, effect)
			}
			table.effectOf[verb] = effect
		}
	}
	return &table, nil
}
