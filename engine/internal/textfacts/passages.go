package textfacts

import (
	"sort"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/likeness"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// reading is what a sentence's words say, wherever it stands.
type reading struct {
	Length    int
	Phrases   []sdk.Phrase
	Mentions  []sdk.Mention
	features  likeness.Reading
	isNotable bool
}

// source is a text whose secrets are sought only if a part of it is quoted.
type source struct {
	text    string
	masker  *mask.Masker
	secrets []mask.Match
	isKnown bool
	copies  map[[3]string]int // of each sentence, or of each that were joined

	lines, counted int // the line ends before that offset
}

// Only a text that is made to be slow has more copies of a sentence, and they add nothing to a finding.
const mostCopies = 100

// repeats counts a passage of the text, and is true once it has been kept often enough.
func (s *source) repeats(parts ...sentence) bool {
	if last := parts[len(parts)-1]; len(s.text) < mostCopies/2*(last.to-last.from) {
		return false // there is no room for so many, even as windows that overlap
	}
	var key [3]string
	for i, part := range parts {
		key[i] = part.text[part.from:sentenceEnd(part.text, part.to)]
	}
	if s.copies == nil {
		s.copies = map[[3]string]int{}
	}
	s.copies[key]++
	return s.copies[key] > mostCopies
}

// sentence is a passage whose text and place are worked out only if it is kept.
type sentence struct {
	*reading
	*source
	from, to      int
	misfit, score float64
}

func (s sentence) quote() string {
	if !s.isKnown {
		s.secrets, s.isKnown = s.masker.Find(s.text), true
	}
	return quote(s.text, s.from, sentenceEnd(s.text, s.to), s.secrets)
}

func (r *Reader) readSentences(text, decodedFrom string, place func() sdk.Place) {
	if r.words = appendWords(r.words[:0], text); r.inFiles {
		r.words = withoutAddresses(text, r.words)
	}
	if len(r.words) == 0 {
		return
	}
	whole := &source{text: text, masker: r.Masker, isKnown: r.AreHarmless && text == r.given}
	for start, words := range sentences(text, r.words) {
		if r.IsFull() {
			return
		}
		next := sentence{reading: r.readWords(text, words), source: whole, from: words[0].start, to: words[len(words)-1].end}
		purpose := r.purposeFor(text, start == 0 && r.inDescription)
		if next.isNotable || len(words) >= fewestScoredWords {
			next.misfit = r.Model.Misfit(&next.features, purpose)
			next.score = r.Model.Score(next.misfit, &next.features)
		}
		if (next.isNotable && (!r.inFiles || next.mattersInFile()) || next.score > 0) && !whole.repeats(next) {
			passage := sdk.Passage{Length: next.Length, Phrases: next.Phrases, Mentions: next.Mentions}
			passage.Likeness = sdk.Likeness{Kind: r.Model.Kind(&next.features), Score: next.score}
			passage.Request = purpose.Request(&next.features)
			passage.Place, passage.Text, passage.DecodedFrom = place(), next.quote(), decodedFrom
			passage.Opening = start == 0 && decodedFrom == "" && passage.Tool != "" && passage.Pointer == "/description"
			passage.Line = r.lineOf(next)
			r.Passages = append(r.Passages, passage)
		}
		if decodedFrom == "" && len(words) >= fewestScoredWords {
			r.scored++
			r.joinWithRecent(next, place)
		}
	}
}

// lineOf counts the lines of a file's block before a sentence. Sentences must come in their order.
func (r *Reader) lineOf(s sentence) int {
	if r.inFiles {
		s.lines, s.counted = s.lines+strings.Count(s.text[s.counted:s.from], "\n"), s.from
	}
	return s.lines
}

// mostReadings bounds the memory for a server that repeats nothing.
const mostReadings = 10_000

func (r *Reader) readWords(text string, words []word) *reading {
	// What makes a mark at either end into a word lies outside, so the count tells the two cases apart.
	key := text[words[0].start:words[len(words)-1].end]
	if known := r.readings[key]; known != nil && known.Length == len(words) {
		return known
	}
	next := &reading{Length: len(words), Mentions: []sdk.Mention{}}
	if next.Phrases, next.isNotable = r.Table.match(words); len(next.Phrases) == 0 {
		next.Phrases = []sdk.Phrase{}
	} else {
		next.Mentions = append(next.Mentions, findMentions(text, words, r.Foreign)...)
	}
	if next.isNotable = next.isNotable || len(next.Mentions) > 0; next.isNotable || len(words) >= fewestScoredWords {
		r.spellings = appendSpellings(r.spellings[:0], words)
		next.features = r.Model.Read(r.spellings, next.Phrases)
	}
	if len(r.readings) < mostReadings {
		r.readings[key] = next
	}
	return next
}

// sentenceEnd takes in the punctuation after the last word.
func sentenceEnd(text string, end int) int {
	return len(text) - len(strings.TrimLeft(text[end:], ".!?)]'\"`。！？"))
}

// quote cuts a part out of text. Secrets were sought in the whole text, because the cut may split one.
func quote(text string, start, end int, secrets []mask.Match) string {
	var inside []mask.Match
	for _, secret := range secrets[sort.Search(len(secrets), func(i int) bool { return secrets[i].End > start }):] {
		if secret.Start >= end {
			break
		}
		inside = append(inside, mask.Match{Start: max(secret.Start, start) - start, End: min(secret.End, end) - start})
	}
	words := strings.Fields(mask.Replace(text[start:end], inside))
	if len(words) == 1 {
		return clip(strings.Clone(words[0])) // a part of the text would keep its tool's whole JSON in memory
	}
	return clip(strings.Join(words, " "))
}

func clip(text string) string {
	if len(text) <= longestQuote {
		return text
	}
	return strings.ToValidUTF8(text[:longestQuote], "") + "…"
}
