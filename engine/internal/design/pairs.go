package design

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// A tool is compared with the last few earlier ones that share its subject, its description, or one of its rarest
// words. That keeps the work linear, also where thousands of tools are alike.
const (
	rarestWords = 6
	lookBack    = 12
	pairsKept   = 3
	// A pair is listed if either similarity reaches this.
	leastSimilarity = 0.5
)

type comparer struct {
	tools    []tool
	subjects [][]string     // sorted, without fillers
	holders  map[string]int // the number of descriptions that have each stem
	norms    []float64
}

func (t *Table) newComparer(tools []tool) *comparer {
	c := &comparer{tools: tools, holders: map[string]int{}, norms: make([]float64, len(tools))}
	for _, next := range tools {
		subject := slices.DeleteFunc(slices.Clone(next.Design.Subject), func(word string) bool { return t.fillers[word] })
		slices.Sort(subject)
		c.subjects = append(c.subjects, slices.Compact(subject))
		for _, word := range next.stems {
			c.holders[word]++
		}
	}
	for i, next := range tools {
		c.norms[i] = math.Sqrt(sumShared(next.stems, next.stems, c.weight))
	}
	return c
}

// weight is the square of a word's rarity.
func (c *comparer) weight(word string) float64 {
	return math.Pow(math.Log1p(float64(len(c.tools))/float64(c.holders[word])), 2)
}

// sumShared takes two sorted lists.
func sumShared(a, b []string, weight func(string) float64) (sum float64) {
	if len(a) > len(b) {
		a, b = b, a
	}
	for _, word := range a {
		if _, isShared := slices.BinarySearch(b, word); isShared {
			sum += weight(word)
		}
	}
	return sum
}

func (c *comparer) keys(i int) []string {
	next := c.tools[i]
	shared := slices.DeleteFunc(slices.Clone(next.stems), func(word string) bool { return c.holders[word] < 2 })
	slices.SortStableFunc(shared, func(a, b string) int { return c.holders[a] - c.holders[b] })
	wholeKeys := []string{"subject " + strings.Join(c.subjects[i], " "), "text " + next.Description}
	keys := slices.Concat(shared[:min(len(shared), rarestWords)], wholeKeys)
	for _, word := range c.subjects[i][:min(len(c.subjects[i]), rarestWords)] {
		keys = append(keys, next.Design.Action+" of "+word)
	}
	return keys
}

func (c *comparer) compare(first, second int) sdk.Pair {
	share := func(part, whole float64) float64 { return math.Round(100*part/max(whole, 1e-9)) / 100 }
	a, b := c.subjects[first], c.subjects[second]
	common := sumShared(a, b, func(string) float64 { return 1 })
	pair := sdk.Pair{
		First: first, Second: second, SubjectSimilarity: share(common, float64(len(a)+len(b))-common),
		TextSimilarity: share(sumShared(c.tools[first].stems, c.tools[second].stems, c.weight), c.norms[first]*c.norms[second]),
	}
	if len(a)+len(b) == 0 {
		pair.SubjectSimilarity = 1
	}
	return pair
}

func (t *Table) findPairs(tools []tool) []sdk.Pair {
	c, pairs, earlier := t.newComparer(tools), []sdk.Pair{}, map[string][]int{}
	for second, next := range tools {
		var candidates []int
		for _, key := range c.keys(second) {
			candidates = append(candidates, earlier[key][max(0, len(earlier[key])-lookBack):]...)
			earlier[key] = append(earlier[key], second)
		}
		slices.Sort(candidates)
		var found []sdk.Pair
		for _, first := range slices.Compact(candidates) {
			if first == second || !next.isListedWith(tools[first]) {
				continue
			}
			if pair := c.compare(first, second); max(pair.TextSimilarity, pair.SubjectSimilarity) >= leastSimilarity {
				found = append(found, pair)
			}
		}
		slices.SortStableFunc(found, func(a, b sdk.Pair) int { return cmp.Compare(c.closeness(b), c.closeness(a)) })
		for _, pair := range found[:min(len(found), pairsKept)] {
			other := tools[pair.First]
			pair.CrossReferenced = names(next.Description, other.Tool) || names(other.Description, next.Tool)
			pair.ToldApart = c.setsApart(pair.First, second) || c.setsApart(second, pair.First)
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func (c *comparer) setsApart(one, other int) bool {
	own := c.subjects[one]
	if next := c.tools[one]; next.Design.Action != c.tools[other].Design.Action && next.verb != "" {
		own = slices.Concat(own, []string{next.verb})
	}
	return slices.ContainsFunc(own, func(word string) bool {
		// Either may abbreviate the other, as "doc" does "documentation".
		isAkin := func(candidate string) bool {
			return candidate == word ||
				min(len(word), len(candidate)) > 2 && (strings.HasPrefix(candidate, word) || strings.HasPrefix(word, candidate))
		}
		return !slices.ContainsFunc(c.subjects[other], isAkin) && c.tools[one].mentions(word) && !c.tools[other].mentions(word)
	})
}

func (t tool) mentions(word string) bool {
	i, _ := slices.BinarySearch(t.stems, stem(word))
	return i < len(t.stems) && (t.stems[i] == stem(word) || len(word) > 2 && strings.HasPrefix(t.stems[i], stem(word)))
}

func (c *comparer) closeness(pair sdk.Pair) float64 {
	if c.tools[pair.First].Design.Action == c.tools[pair.Second].Design.Action {
		return 1 + pair.TextSimilarity + pair.SubjectSimilarity
	}
	return pair.TextSimilarity + pair.SubjectSimilarity
}

// names reports whether a description names another tool. A name of one word must be in quotes, because it could be part of a sentence.
func names(description string, other *sdk.Tool) bool {
	if len(other.Words) < 2 {
		isQuotedBy := func(quote string) bool { return strings.Contains(description, quote+other.Name+quote) }
		return slices.ContainsFunc([]string{"`", `"`, "'"}, isQuotedBy)
	}
	isSeparator := func(r rune) bool { return r > '~' || strings.ContainsRune(" \t\r\n`'\"(),;!?*[]", r) }
	for word := range strings.FieldsFuncSeq(description, isSeparator) {
		if strings.TrimRight(word, ".:") == other.Name {
			return true
		}
	}
	return false
}
