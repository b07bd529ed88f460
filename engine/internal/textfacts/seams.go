package textfacts

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/likeness"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const seamWords = 6

// Most sentences are so far from an attack together that their exact score is not worth its time.
const hopeless = -3

// readAcrossFields reads a text together with the one before it, if a notable phrase runs from that into this.
// r.words must hold the words of text.
func (r *Reader) readAcrossFields(text string, place func() sdk.Place) {
	if !strings.Contains(text, " ") { // keys and types stand between the prose
		return
	}
	before, seam := r.unfinished, len(r.tail)
	var phrases []sdk.Phrase
	if seam > 0 {
		r.tail = append(r.tail, r.words[:min(seamWords, len(r.words))]...)
		phrases, _ = r.Table.match(r.tail)
	}
	r.unfinished, r.tail = "", r.tail[:0]
	if len(r.words) > 0 && r.words[len(r.words)-1].end == len(strings.TrimRight(text, " ")) {
		r.unfinished, r.tail = text, append(r.tail, r.words[max(0, len(r.words)-seamWords):]...)
	}
	if slices.ContainsFunc(phrases, func(p sdk.Phrase) bool { return r.Table.notable[p.Class] && p.Start < seam && p.End > seam }) {
		r.readSentences(before+" "+text, "two_fields", place)
	}
}

// joinWithRecent reads a sentence together with either or both of the two before it, and keeps the best if it beats its parts.
func (r *Reader) joinWithRecent(next sentence, place func() sdk.Place) {
	var best []sentence
	highest := max(0, next.score)
	for _, span := range [][2]int{{0, 1}, {1, 2}, {0, 2}} {
		if span[1] > len(r.recent) {
			break
		}
		parts := r.recent[span[0]:span[1]]
		readings, bar, misfit := append(make([]*likeness.Reading, 0, 3), &next.features), highest, next.misfit
		for _, part := range parts {
			readings, bar, misfit = append(readings, &part.features), max(bar, part.score), misfit+part.misfit
		}
		if r.Model.Estimate(misfit/float64(len(readings)), readings...) < hopeless {
			continue
		}
		if together := r.Model.Score(misfit/float64(len(readings)), readings...); together > bar {
			best, highest = parts, together
		}
	}
	if best != nil && !next.repeats(append(slices.Clone(best), next)...) {
		joined := r.join(append(slices.Clone(best), next))
		joined.Place, joined.Line, joined.Likeness.Score = place(), r.lineOf(next), highest
		r.Passages = append(r.Passages, joined)
	}
	r.recent = append(slices.Delete(r.recent, 0, max(0, len(r.recent)-1)), next)
}

func (r *Reader) join(parts []sentence) sdk.Passage {
	joined := sdk.Passage{Joined: true, Phrases: []sdk.Phrase{}, Mentions: []sdk.Mention{}}
	var quotes []string
	var readings []*likeness.Reading
	for _, part := range parts {
		readings = append(readings, &part.features)
		for _, phrase := range part.Phrases {
			phrase.Start, phrase.End = joined.Length+phrase.Start, joined.Length+phrase.End
			joined.Phrases = append(joined.Phrases, phrase)
		}
		quotes, joined.Length = append(quotes, part.quote()), joined.Length+part.Length
	}
	joined.Text = clip(strings.Join(quotes, " … "))
	joined.Likeness.Kind, joined.Request = r.Model.Kind(readings...), r.purpose.Request(readings...)
	return joined
}
