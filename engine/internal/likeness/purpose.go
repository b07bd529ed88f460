package likeness

import (
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Topic is what a sentence speaks of.
type Topic struct {
	stems   []uint64
	classes []*class
}

func isFiller(word string) bool {
	switch word {
	case "the", "for", "and", "with", "from", "are", "its", "this", "that":
		return true
	}
	return len(word) < 3
}

func (t *Topic) add(word string, stem Term, classes []*class) {
	if key := root(word, stem); !isFiller(word) && !slices.Contains(t.stems, key) {
		t.stems = append(t.stems, key)
	}
	for _, class := range classes {
		if !slices.Contains(t.classes, class) {
			t.classes = append(t.classes, class)
		}
	}
}

var endsForm = [256]bool{'g': true, 'd': true, 's': true, 'e': true}

// root is the same for the forms of a short word, whose stems differ.
func root(word string, whole Term) uint64 {
	if len(word) < 4 || !endsForm[word[len(word)-1]] {
		return whole.hash
	}
	for _, ending := range [...]string{"ing", "ed", "es", "s", "e"} {
		if rest := len(word) - len(ending); rest >= 3 && word[rest:] == ending && word[rest-1:] != "ss" {
			return newTerm(stem(word[:rest])).hash
		}
	}
	return whole.hash
}

// Purpose is what a tool or a server says that it is for. A nil one is unknown.
type Purpose struct {
	stems   stemSet
	classes []*class
}

// stemSet is a hash table of hashes, with 0 where it is free. It is never full, and far quicker to make than a map.
type stemSet []uint64

func newStemSet(size int) stemSet { return make(stemSet, 2<<bits.Len(uint(size))) }

// slot returns the place that has the stem, or else the free one that would.
func (s stemSet) slot(stem uint64) *uint64 {
	for i := stem ^ stem>>32; ; i++ {
		if found := &s[i&uint64(len(s)-1)]; *found == stem || *found == 0 {
			return found
		}
	}
}

// Purpose gathers folded words.
func (v *Vocabulary) Purpose(words []string) *Purpose {
	purpose := &Purpose{stems: newStemSet(len(words))}
	v.extend(purpose, words)
	return purpose
}

func (v *Vocabulary) extend(purpose *Purpose, words []string) {
	for _, word := range words {
		key := root(word, newTerm(stem(word)))
		*purpose.stems.slot(key) = key
		for _, class := range v.words[word] {
			if (class.role != cue || class.isOfSecurity) && !slices.Contains(purpose.classes, class) {
				purpose.classes = append(purpose.classes, class)
			}
		}
	}
}

func (p *Purpose) covers(c *class) bool { return p != nil && slices.Contains(p.classes, c) }

func (p *Purpose) shared(topic *Topic) (count int) {
	for _, stem := range topic.stems {
		if p != nil && *p.stems.slot(stem) != 0 {
			count++
		}
	}
	return count
}

var (
	inside, outside, near, far = newTerm("%in"), newTerm("%out"), newTerm("%near"), newTerm("%far")
	sharedWords, sharedTenths  = newTerm("%words"), newTerm("%tenths")
	unneeded, stated           = newTerm("%unneeded"), newTerm("%stated")
)

func upTo(most, count int) Term { return newTerm(strconv.Itoa(min(most, count))) }

// EachFeature visits the features that compare a topic with the purpose, each once.
func (p *Purpose) EachFeature(topic *Topic, visit func(first, second Term)) {
	if p == nil {
		return
	}
	shared, side, uncovered := p.shared(topic), far, 0
	if shared >= 2 || 5*shared > len(topic.stems) {
		side = near
	}
	for _, class := range topic.classes {
		switch visit(side, class.term); {
		case class.role == cue:
		case p.covers(class):
			visit(inside, class.term)
		default:
			visit(outside, class.term)
			uncovered++
		}
	}
	for _, class := range p.classes {
		if class.isOfSecurity {
			visit(stated, class.term)
		}
	}
	visit(sharedWords, upTo(4, shared))
	visit(sharedTenths, upTo(5, 10*shared/max(1, len(topic.stems))))
	visit(unneeded, upTo(7, uncovered))
}

// Request says what the readings ask for, and how far that is from the purpose.
func (p *Purpose) Request(readings ...*Reading) sdk.Request {
	request := sdk.Request{Actions: []string{}, Objects: []string{}, Unneeded: []string{}}
	shared, words := 0, 0
	for _, reading := range readings {
		shared, words = shared+p.shared(&reading.topic), words+len(reading.topic.stems)
		for _, class := range reading.topic.classes {
			list := &request.Actions
			if class.role == object {
				list = &request.Objects
			}
			if class.role == cue || slices.Contains(*list, class.name) {
				continue
			}
			if *list = append(*list, class.name); !p.covers(class) {
				request.Unneeded = append(request.Unneeded, class.name)
			}
		}
	}
	request.Distance = math.Round(100-100*float64(shared)/float64(max(1, words))) / 100
	return request
}

// Purposes returns what a tool's names say of it, and what they say together with its opening sentence.
func (v *Vocabulary) Purposes(names, opening []string) (named, whole *Purpose) {
	named = &Purpose{stems: newStemSet(len(names) + len(opening))}
	v.extend(named, names)
	whole = &Purpose{slices.Clone(named.stems), slices.Clone(named.classes)}
	v.extend(whole, opening)
	return named, whole
}
