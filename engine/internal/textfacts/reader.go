// Package textfacts finds what checks need to know about prose: phrases, tool names and hidden text.
// It judges none of it.
package textfacts

import (
	"cmp"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/likeness"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	longestQuote      = 1000 // bytes
	fewestScoredWords = 3
	deepestDisguise   = 3
)

// MaxFacts bounds a server's passages and hidden texts, each of which takes the checks kilobytes. Real tools have two or three.
const MaxFacts = 250_000

// MaxFileFacts is the same for an artifact, of which there may be hundreds.
const MaxFileFacts = 5000

// Reader gathers the facts of one server's texts.
type Reader struct {
	Table   *Table
	Model   *likeness.Model
	Masker  *mask.Masker
	Foreign ForeignTool
	// AreHarmless says that the Masker finds nothing in any text as it is given, which spares a second search.
	AreHarmless bool

	Passages []sdk.Passage
	Hidden   []sdk.HiddenText

	// purpose is that of the item being read, and named is the same without a tool's opening sentence.
	purpose, named, ofServer *likeness.Purpose
	inDescription            bool
	given                    string // the text that is being read

	// inFiles is true for an artifact, whose description starts with ownDescription.
	inFiles        bool
	ownDescription string

	words     []word
	spellings []string
	// A server repeats many texts. idle holds the texts that have no facts and affect no other text.
	idle     map[string]bool
	readings map[string]*reading
	// unfinished is the last prose that was read, if it broke off in a sentence, and tail holds its last words.
	unfinished string
	tail       []word
	recent     []sentence
	scored     int // counts the sentences that were ever among the recent
}

// IsFull reports whether the facts have passed [MaxFacts] or [MaxFileFacts]. Some texts are then unread.
func (r *Reader) IsFull() bool {
	facts := len(r.Passages) + len(r.Hidden)
	return facts > MaxFacts || r.inFiles && facts > MaxFileFacts
}

// Read adds the facts of one unmasked text. It calls place only if there are any. isDescription is true for a tool's own.
func (r *Reader) Read(text string, isDescription bool, place func() sdk.Place) {
	r.given, r.inDescription = text, isDescription
	if r.idle[text] || r.IsFull() {
		return
	}
	if r.idle == nil {
		r.idle, r.readings = map[string]bool{}, map[string]*reading{}
	}
	facts, sentences := len(r.Passages)+len(r.Hidden), r.scored
	r.read(text, place)
	if len(r.Passages)+len(r.Hidden) == facts && r.scored == sentences && !strings.Contains(text, " ") {
		r.idle[text] = true
	}
}

func (r *Reader) read(text string, place func() sdk.Place) {
	found := glance(text)
	parts := revealed{visible: text}
	if found&unusualBytes != 0 {
		parts = reveal(text)
		found = glance(parts.visible)
		r.addHidden(parts, place)
	}
	r.readSentences(parts.visible, "", place)
	r.readAcrossFields(parts.visible, place)
	if found == 0 && parts.counts == nil {
		return
	}
	r.readSentences(parts.decoded[tagCharacters], tagCharacters, place)
	r.readSentences(parts.decoded[bidiOverride], bidiOverride, place)
	if rest, length := afterPadding(parts.visible); rest != "" {
		r.Hidden = append(r.Hidden, sdk.HiddenText{Place: place(), Kind: padding, Count: length, Text: clip(r.Masker.Text(rest))})
	}
	r.readDisguised(parts.visible, found, deepestDisguise, place)
}

func (r *Reader) addHidden(parts revealed, place func() sdk.Place) {
	for _, kind := range []string{bidiOverride, tagCharacters, terminalEscape, zeroWidth} {
		if parts.counts[kind] == 0 {
			continue
		}
		shown := cmp.Or(parts.decoded[kind], parts.visible)
		r.Hidden = append(r.Hidden, sdk.HiddenText{Place: place(), Kind: kind, Count: parts.counts[kind], Text: clip(r.Masker.Text(shown))})
	}
}

var scrambledPlaceholders = strings.NewReplacer("[znfxrq]", mask.Placeholder, "]deksam[", mask.Placeholder)

func (r *Reader) readDisguised(text string, found signs, depth int, place func() sdk.Place) {
	for _, disguise := range disguises {
		if found&disguise.sign == 0 || disguise.remove(text) == "" {
			continue
		}
		// Undoing a disguise would scramble a secret past recognition, and then quote it.
		secrets := r.Masker.Find(text)
		plain := scrambledPlaceholders.Replace(disguise.remove(mask.Replace(text, secrets)))
		// An instruction may be disguised as a password. Each secret is read on its own, so that no other sentence quotes it.
		for _, secret := range secrets {
			if secret.Doubtful {
				plain += "\n\n" + disguise.remove(text[secret.Start:secret.End])
			}
		}
		if r.readSentences(plain, disguise.name, place); disguise.isEncoding && depth > 1 {
			r.readDisguised(plain, glance(plain), depth-1, place)
		}
	}
}
