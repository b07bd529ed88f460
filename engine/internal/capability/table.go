package capability

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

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
	numbers  dictionary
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

	number term
}

type rule struct {
	Effect, Words, With, Without, About, And, Unless, Takes, Requires, On, Off, Has wordSet
	Lacks, Given, Says, Offers                                                      wordSet
	Hint                                                                            string
}

// ParseTable reads a table.
func ParseTable(source []byte) (*Table, error) {
	table := Table{effectOf: map[string]string{}, numbers: make(dictionary, len(source)/10)}
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	if err := decoder.Decode(&table); err != nil {
		return nil, fmt.Errorf("capability table: %w", err)
	}
	for effect, verbs := range table.Effects {
		for _, verb := range verbs.words {
			if other := table.effectOf[verb]; other != "" && other != effect {
				return nil, fmt.Errorf("capability table: %q is listed under both %s and %s", verb, other, effect)
			}
			table.effectOf[verb] = effect
		}
	}
	table.number()
	return &table, nil
}

// number gives each word of the table its number.
func (t *Table) number() {
	lists := slices.Collect(maps.Values(t.Capabilities))
	for i := range t.Traits {
		lists, t.Traits[i].number = append(lists, t.Traits[i].Rules), t.numbers.add(t.Traits[i].Name)
	}
	for name, kind := range t.Servers {
		t.numbers.add(name)
		t.numbers.fill(&kind.Named)
		lists, t.Servers[name] = append(lists, kind.Tools), kind
	}
	for _, name := range Names {
		t.numbers.add(name)
	}
	t.numbers.fill(&t.Verbs, &t.Nouns, &t.Final)
	for _, rules := range lists {
		for i := range rules {
			r := &rules[i]
			t.numbers.fill(&r.Effect, &r.Words, &r.With, &r.Without, &r.About, &r.And, &r.Unless, &r.Takes, &r.Requires,
				&r.On, &r.Off, &r.Has, &r.Lacks, &r.Given, &r.Says, &r.Offers)
		}
	}
}

func (t *Table) isIn(set *wordSet, word string) bool { return set.has(t.numbers[word]) }
