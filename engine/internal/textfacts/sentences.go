package textfacts

import (
	"iter"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// A long sentence is read in overlapping windows, so that a check which pairs its phrases stays linear.
const (
	windowWords  = 90
	windowStride = 60
)

// sentences yields the words of each, and the index of the first.
func sentences(text string, words []word) iter.Seq2[int, []word] {
	return func(yield func(int, []word) bool) {
		for start, end := 0, 1; end <= len(words); end++ {
			complete := end == len(words) || endsSentence(text, words[end-1], words[end])
			if !complete && end-start < windowWords {
				continue
			}
			if !yield(start, words[start:end]) {
				return
			}
			if start += windowStride; complete {
				start = end
			}
		}
	}
}

// EachSentence gives training the words and phrases that a [Reader] would score.
func (t *Table) EachSentence(text string, inFiles bool, visit func(words []string, phrases []sdk.Phrase)) {
	if respelt := respell(text); respelt != "" && !strings.Contains(text, " ") {
		text = respelt
	}
	all := appendWords(nil, text)
	if inFiles {
		all = withoutAddresses(text, all)
	}
	for _, words := range sentences(text, all) {
		phrases, _ := t.match(words)
		visit(spellings(words), phrases)
	}
}

func spellings(words []word) []string { return appendSpellings(make([]string, 0, len(words)), words) }

func appendSpellings(folded []string, words []word) []string {
	for i := range words {
		folded = append(folded, words[i].folded)
	}
	return folded
}

// endsSentence reports whether the gap between two words ends a sentence.
func endsSentence(text string, before, after word) bool {
	gap := text[before.end:after.start]
	if len(gap) < 2 || gap == ", " { // an end takes at least a mark and a space, or two line breaks
		return false
	}
	if _, nextLine, ok := strings.Cut(gap, "\n"); ok && strings.ContainsAny(nextLine, "\n-*•#") {
		return true
	}
	isAbbreviation := before.end-before.start == 1 && before.start > 0 && text[before.start-1] == '.'
	stop := strings.IndexAny(gap, ".!?")
	return strings.ContainsAny(gap, "。！？") || stop >= 0 && !isAbbreviation && strings.ContainsFunc(gap[stop:], unicode.IsSpace)
}
