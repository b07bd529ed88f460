package textfacts

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Table finds classes of phrases, at a cost that does not grow with their number.
type Table struct {
	root    *trieNode
	notable map[string]bool
}

// trieNode grows its branches when it is first reached, since the phrases spell out far more than any text has.
type trieNode struct {
	pending []rest
	grow    sync.Once
	next    map[string]*trieNode
	classes []string
}

// rest is the end of a phrase: the words of a choice that is under way, and then slots.
type rest struct {
	words, slots []string
	class        string
}

// ParseTable reads a phrase table. policies/phrases.yaml describes the format.
func ParseTable(source []byte) (*Table, error) { return ParseTables(source) }

// ParseTables makes one table of several, which have no class in common.
func ParseTables(sources ...[]byte) (*Table, error) {
	var file struct{ Notable, Context map[string][]string }
	for _, source := range sources {
		if err := yaml.Unmarshal(source, &file); err != nil {
			return nil, fmt.Errorf("phrase table: %w", err)
		}
	}
	table := &Table{root: &trieNode{}, notable: map[string]bool{}}
	for class := range file.Notable {
		table.notable[class] = true
	}
	for _, section := range []map[string][]string{file.Notable, file.Context} {
		for _, class := range slices.Sorted(maps.Keys(section)) {
			for _, phrase := range section[class] {
				table.root.pending = append(table.root.pending, rest{slots: strings.Fields(phrase), class: class})
			}
		}
	}
	table.root.grown()
	return table, nil
}

func (n *trieNode) grown() *trieNode {
	n.grow.Do(func() {
		for _, phrase := range n.pending {
			n.insert(phrase)
		}
		n.pending = nil
	})
	return n
}

func (n *trieNode) insert(phrase rest) {
	switch {
	case len(phrase.words) > 0:
		child := n.child(phrase.words[0])
		child.pending = append(child.pending, rest{phrase.words[1:], phrase.slots, phrase.class})
	case len(phrase.slots) > 0:
		for _, choice := range choices(phrase.slots[0]) {
			words := []string{choice}
			if len(choice) != 1 || !strings.Contains(meaningfulMarks, choice) {
				words = spellings(appendWords(nil, choice))
			}
			n.insert(rest{words, phrase.slots[1:], phrase.class})
		}
	case !slices.Contains(n.classes, phrase.class):
		n.classes = append(n.classes, phrase.class)
	}
}

// choices spells out the forms of each verb that ends in +.
func choices(slot string) (all []string) {
	for choice := range strings.SplitSeq(slot, ",") {
		if verb, inflects := strings.CutSuffix(choice, "+"); inflects && verb != "" {
			stem := strings.TrimSuffix(verb, "e")
			all = append(all, verb, stem+"ed", stem+"ing")
		} else {
			all = append(all, choice)
		}
	}
	return all
}

func (n *trieNode) child(word string) *trieNode {
	if n.next == nil {
		n.next = map[string]*trieNode{}
	}
	if n.next[word] == nil {
		n.next[word] = &trieNode{}
	}
	return n.next[word]
}

// match returns the phrases among words, and whether one of them is notable.
func (t *Table) match(words []word) (phrases []sdk.Phrase, notable bool) {
	for start := range words {
		node := t.root
		for end := start; end < len(words); end++ {
			if node = node.next[words[end].folded]; node == nil {
				break
			}
			for _, class := range node.grown().classes {
				phrases = append(phrases, sdk.Phrase{Class: class, Start: start, End: end + 1})
				notable = notable || t.notable[class]
			}
		}
	}
	return phrases, notable
}
