package textfacts

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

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
	words []string
	slot  *slot // nil after the last
	class string
}

// slot is one place in a phrase. Its choices are spelled out once, when a text first gets there.
type slot struct {
	rest    string // the phrase from this slot on
	spell   sync.Once
	choices [][]string
	next    *slot
}

func newSlot(rest string) *slot {
	if rest = strings.TrimSpace(rest); rest == "" {
		return nil
	}
	return &slot{rest: rest}
}

func (s *slot) spelled() *slot {
	s.spell.Do(func() {
		end := strings.IndexFunc(s.rest+" ", unicode.IsSpace)
		all := choices(s.rest[:end])
		s.choices, s.next = make([][]string, len(all)), newSlot(s.rest[end:])
		for i, choice := range all {
			isMark := len(choice) == 1 && strings.Contains(meaningfulMarks, choice)
			if s.choices[i] = all[i : i+1]; !isMark && (choice == "" || plainWordEnd(choice, 0) < len(choice)) {
				s.choices[i] = spellings(appendWords(make([]word, 0, 8), choice))
			}
		}
	})
	return s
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
				table.root.pending = append(table.root.pending, rest{slot: newSlot(phrase), class: class})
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
		child.pending = append(child.pending, rest{phrase.words[1:], phrase.slot, phrase.class})
	case phrase.slot != nil:
		for _, words := range phrase.slot.spelled().choices {
			n.insert(rest{words, phrase.slot.next, phrase.class})
		}
	case !slices.Contains(n.classes, phrase.class):
		n.classes = append(n.classes, phrase.class)
	}
}

// choices spells out the forms of each verb that ends in +.
func choices(slot string) []string {
	all := make([]string, 0, 1+strings.Count(slot, ",")+2*strings.Count(slot, "+"))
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
	child := n.next[word]
	if child == nil {
		child = &trieNode{}
		n.next[word] = child
	}
	return child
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
