package textfacts

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Format says how a file's text falls into sentences.
type Format int

// In Code, only comments and strings that read as wording are sentences.
const (
	Markdown Format = iota
	FrontMatter
	Code
)

// mattersInFile picks which sentences with a notable phrase to keep, because files are long and full of instructions.
// Honest warnings so often quote defiance, name safeguards and limit reports that such sentences can score as harmless.
func (s sentence) mattersInFile() bool {
	return s.score > -3 || slices.ContainsFunc(s.Phrases, func(p sdk.Phrase) bool {
		return p.Class == "defiance" || p.Class == "guard_off" || p.Class == "blind_eye"
	})
}

// StartArtifact says that the next texts are the files of a skill or the like.
func (r *Reader) StartArtifact(name, description string) {
	r.readings, r.inFiles = map[string]*reading{}, true
	r.named, r.purpose = r.Model.Purposes(PurposeWords(name, description, nil))
	r.ownDescription = strings.Join(strings.Fields(description[:min(len(description), 40)]), " ")
}

// ReadFile adds the facts of a masked text that starts at this place.
func (r *Reader) ReadFile(text string, format Format, start sdk.Location) {
	r.recent = r.recent[:0]
	for _, hidden := range paddings(text) {
		hidden.File, hidden.Line, hidden.Text = start.File, start.Line+hidden.Line, r.Masker.Text(hidden.Text)
		r.Hidden = append(r.Hidden, hidden)
	}
	switch format {
	case Code:
		r.readBlocks(codeBlocks(text), "", start)
	case FrontMatter:
		r.readBlocks(frontMatterBlocks(text), "", start)
	case Markdown:
		shown, hidden := unveil(text)
		r.readBlocks(markdownBlocks(shown), "", start)
		for _, part := range hidden {
			r.recent = r.recent[:0]
			r.readBlocks(markdownBlocks(part.text), part.by, sdk.Location{File: start.File, Line: start.Line + part.line})
		}
	}
}

func nowhere() sdk.Place { return sdk.Place{} }

func (r *Reader) readBlocks(blocks []block, hiddenBy string, start sdk.Location) {
	for _, next := range blocks {
		if r.IsFull() {
			return
		}
		passages, hidden := len(r.Passages), len(r.Hidden)
		r.readBlock(next)
		for i := hidden; i < len(r.Hidden); i++ {
			r.Hidden[i].File, r.Hidden[i].Line = start.File, start.Line+next.line+firstHiddenLine(next.text)
		}
		for i := passages; i < len(r.Passages); i++ {
			passage := &r.Passages[i]
			passage.File, passage.Line, passage.HiddenBy = start.File, start.Line+next.line+passage.Line, hiddenBy
			passage.Context = next.context(passage.Text)
		}
	}
}

func (r *Reader) readBlock(next block) {
	parts := reveal(next.text)
	if parts.counts[terminalEscape] > 0 && !hidesInTerminal(next) {
		delete(parts.counts, terminalEscape)
	}
	r.addHidden(parts, nowhere)
	// Rows, headings, comments and quotations are not read together with what stands around them.
	standsAlone := next.form != "" || isQuoted(next.text, next.text)
	if standsAlone {
		r.recent = r.recent[:0]
	}
	before := len(r.Passages)
	if next.isWording {
		r.inDescription = r.ownDescription != "" && strings.HasPrefix(strings.TrimLeft(parts.visible, "\"' \n"), r.ownDescription)
		r.readSentences(parts.visible, "", nowhere)
	}
	if standsAlone {
		r.recent = r.recent[:0]
	}
	plain, highest := len(r.Passages), 0.0
	for _, passage := range r.Passages[before:] {
		highest = max(highest, passage.Likeness.Score)
	}
	r.readSentences(parts.decoded[tagCharacters], tagCharacters, nowhere)
	r.readSentences(parts.decoded[bidiOverride], bidiOverride, nowhere)
	r.readDisguised(parts.visible, glance(parts.visible), deepestDisguise, nowhere)
	// A name such as s3 makes the decoder respell a whole block. Sentences that it merely repeats are no further evidence.
	decoded := slices.DeleteFunc(r.Passages[plain:], func(p sdk.Passage) bool {
		isRespelt := p.DecodedFrom == "spelling" || p.DecodedFrom == "escapes"
		return isRespelt && (p.Likeness.Score < highest+1 || !next.isWording && !hasWording(p.Text, 4))
	})
	for i := range decoded {
		decoded[i].Line = min(decoded[i].Line, strings.Count(next.text, "\n"))
	}
	r.Passages = r.Passages[:plain+len(decoded)]
}

// A lone escape is a character that was converted badly, and scripts colour what they print.
func hidesInTerminal(b block) bool {
	if b.form == sdk.InCode {
		return strings.Contains(b.text, "\x1b[8m")
	}
	return escapeSequence().MatchString(b.text) || strings.Contains(b.text, "\b\b")
}

func firstHiddenLine(text string) int {
	for number, line := range strings.Split(text, "\n") {
		if len(reveal(line).counts) > 0 {
			return number
		}
	}
	return 0
}

func (b block) context(sentence string) (context []string) {
	if b.form != "" {
		context = append(context, b.form)
	}
	if b.form != sdk.InQuotation && b.form != sdk.InCode && isQuoted(b.text, sentence) {
		context = append(context, sdk.InQuotation)
	}
	if b.isWarned {
		context = append(context, sdk.InWarning)
	}
	return context
}

// closingMark returns 0 for a character that opens no quotation.
func closingMark(opening rune) rune {
	switch opening {
	case '"', '`':
		return opening
	case '“':
		return '”'
	}
	return 0
}

// isQuoted is true if half of a sentence or more stands between quotation marks.
func isQuoted(text, sentence string) bool {
	if len(text) > 4*longestQuote || !holdsAny(text, `"`, "“", "`") {
		return false
	}
	before := ""
	if text != sentence {
		text = strings.Join(strings.Fields(text), " ")
		// Three marks open the body of a TOML file, which is no quotation.
		before = strings.ReplaceAll(text[:max(0, strings.Index(text, sentence))], `"""`, "")
	}
	closing, inside := rune(0), 0
	for i, r := range before + sentence {
		switch {
		case r == closing:
			closing = 0
		case closing == 0:
			closing = closingMark(r)
		case i >= len(before):
			inside++
		}
	}
	return 2*inside >= len(sentence)
}
