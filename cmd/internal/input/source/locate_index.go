package source

import (
	"iter"
	"slices"
	"strings"
)

// A text is searched for by its runs of words. Line breaks, quotes, escapes and comment marks do not change those.
const (
	runLength = 3
	// mostWords is how much of a text is sought.
	mostWords = 150
	// mostOwners is the most things that may share a run or a name. Beyond that, it identifies none of them.
	mostOwners = 32
)

// index holds all that is sought, so that each file is read once however much that is.
type index struct {
	// literals and identifiers hold the things by their names, the latter as [folded] spells them.
	literals, identifiers map[string][]int
	runs                  map[run][]owner
	// weights holds the total weight of each thing's runs. A run weighs less the more things share it.
	weights []float64
	lengths []int
}

// owner is a thing that has a run, with the index of the word at which the run first ends in its text.
type owner struct{ thing, position int }

// run holds the hashes of its words. That of a shorter text starts with zeros.
type run [runLength]uint64

func (r run) then(word uint64) run { return run{r[1], r[2], word} }

func newIndex(sought []Sought) *index {
	x := &index{
		literals: map[string][]int{}, identifiers: map[string][]int{}, runs: map[run][]owner{},
		weights: make([]float64, len(sought)), lengths: make([]int, len(sought)),
	}
	for thing, s := range sought {
		for _, name := range slices.DeleteFunc(slices.Clone(s.Names), func(name string) bool { return name == "" }) {
			own(x.literals, name, thing)
			own(x.identifiers, string(folded(nil, []byte(name))), thing)
		}
		var last run
		for word := range wordsOf([]byte(s.Text)) {
			last = last.then(word.hash)
			if x.lengths[thing]++; x.lengths[thing] >= runLength {
				x.addRun(last, thing)
			}
			if x.lengths[thing] == mostWords {
				break
			}
		}
		if x.lengths[thing] == runLength-1 {
			x.addRun(last, thing)
		}
	}
	for key, owners := range x.runs {
		if len(owners) == mostOwners {
			delete(x.runs, key)
			continue
		}
		for _, o := range owners {
			x.weights[o.thing] += 1 / float64(len(owners))
		}
	}
	return x
}

func (x *index) addRun(key run, thing int) {
	if known := x.runs[key]; len(known) == 0 || len(known) < mostOwners && known[len(known)-1].thing != thing {
		x.runs[key] = append(known, owner{thing, x.lengths[thing]})
	}
}

func own(owners map[string][]int, key string, thing int) {
	if known := owners[key]; len(known) < mostOwners && !slices.Contains(known, thing) {
		owners[key] = append(known, thing)
	}
}

func isAlphanumeric(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' }

// folded spells read_file, readFile, READ_FILE and ReadFileAsync alike.
func folded(into, name []byte) []byte {
	for _, b := range name {
		if isAlphanumeric(b) {
			into = append(into, b|0x20)
		}
	}
	for _, suffix := range []string{"async", "tool"} {
		if rest := len(into) - len(suffix); rest > 0 && string(into[rest:]) == suffix {
			into = into[:rest]
		}
	}
	return into
}

type word struct {
	hash       uint64
	start, end int
}

// wordsOf takes each letter of a script other than Latin for a word, as some have no spaces.
// It passes over accents and typographic marks, which source code often writes as escapes.
func wordsOf(text []byte) iter.Seq[word] {
	const prime = 1099511628211
	return func(yield func(word) bool) {
		for i := 0; i < len(text); {
			w := word{start: i}
			switch b := text[i]; {
			case b == '\\':
				i += escapeLength(text[i:])
				continue
			case isAlphanumeric(b):
				for ; i < len(text) && isAlphanumeric(text[i]); i++ {
					w.hash = (w.hash ^ uint64(text[i]|0x20)) * prime
				}
			case b >= 0xce && b < 0xf0 && b != 0xe2: // from Greek on, but for punctuation and emoji
				for ; i == w.start || i < len(text) && text[i]&0xc0 == 0x80; i++ {
					w.hash = (w.hash ^ uint64(text[i])) * prime
				}
			default:
				i++
				continue
			}
			if w.end = i; !yield(w) {
				return
			}
		}
	}
}

func escapeLength(text []byte) int {
	switch {
	case len(text) < 2:
	case strings.IndexByte(`nrt\`, text[1]) >= 0:
		return 2
	case text[1] == 'u' || text[1] == 'x':
		length, longest := 2, len(`\xe9`)
		if text[1] == 'u' {
			longest = len(`\u2019`)
		}
		for length < min(len(text), longest) && strings.IndexByte("0123456789abcdefABCDEF{", text[length]) >= 0 {
			length++
		}
		return length
	}
	return 1
}
