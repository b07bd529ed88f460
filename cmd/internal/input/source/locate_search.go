package source

import (
	"bytes"
	"math"
	"sort"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// A passage counts as a thing's text if it has this percentage of it: partOfText beside the thing's name, and wholeText alone.
	partOfText, wholeText = 40, 80
	// fewestWords is the length from which a text can stand alone.
	fewestWords = 4
	// longestGap is the bytes that a variable or an expression may take within a passage.
	longestGap = 200
	// These are the lines that may stand between a passage and a name.
	nearLiteral, nearIdentifier = 30, 8
	longestName                 = 300
)

var (
	// registration ends where the name of a tool is given: name: "x", withName("x"), server.tool("x").
	registration = lazyregexp.New(`(?i)(?:(?:name|uri|uri_?template)["']?(?:\s*:\s*&?\w+)?\s*(?::=|=>|[:=(])|` +
		`(?:\b|(?:register|new|add|define|create)\w*)(?:tool|prompt|resource)(?:_?template)?(?:::new)?\((?:\s*\w+,)?)\s*$`)
	call = lazyregexp.New(`(?i)(?:(?:call|invoke)_?tool|get_?prompt|read_?resource)\w*[\s({]*(?:["']?(?:name|uri)["']?\s*[:=]\s*)?$`)
	// oneName matches a single name, which is no prose although read_file has the words of "Read file".
	oneName = lazyregexp.New(`^[\w./:-]+$`)
	// wholeString matches a string. It also consumes a lifetime of Rust, whose quote opens no string.
	wholeString   = lazyregexp.New(`"(?:[^"\\]|\\.)*"|[&<]'\w+|'(?:[^'\\]|\\.)*'|\x60[^\x60]*\x60`)
	inCode        = lazyregexp.New(`^(?:["'\x60]|\w+(?:\s*[(:=<{;]|,?\r?\n|\s+(?:extends|implements|struct)\b))`)
	endsInWord    = lazyregexp.New(`\w,? $`)
	startOfString = lazyregexp.New(`["'\x60](?:\W|\\n)*$`)
	endOfString   = lazyregexp.New(`^(?:\W|\\n)*(?:["'\x60]|\$\{|%[sv])`)
	startOfValue  = lazyregexp.New(`["':=]\W*$`)
	comment       = lazyregexp.New(`^\s*(?://|/?\*|#[^\[])`)
)

// passage is a stretch of a file with runs of one thing's text.
type passage struct {
	start, end int
	weight     float64
	// position is that of its last run in the text.
	position int
}

// sightings are those of one thing in one file, in order. Names are given by their offsets.
type sightings struct {
	literals, identifiers []int
	passages              []*passage
}

// page is a file that is being searched.
type page struct {
	sourceFile
	breaks []int
	of     map[int]*sightings
}

func (p *page) sightingsOf(thing int) *sightings {
	if p.of[thing] == nil {
		p.of[thing] = &sightings{}
	}
	return p.of[thing]
}

func (p *page) line(offset int) int { return 1 + sort.SearchInts(p.breaks, offset) }

func (x *index) search(file sourceFile, offer func(thing int, c candidate)) {
	p := &page{sourceFile: file, of: map[int]*sightings{}}
	if x.findPassages(p); file.kind != proseFile {
		x.findNames(p)
	}
	for thing, seen := range p.of {
		at := func(offset int, by evidence, share int) {
			offer(thing, candidate{sdk.Location{File: file.path, Line: p.line(offset)}, file.kind, by, share})
		}
		for _, text := range seen.passages {
			share := int(math.Round(100 * text.weight / x.weights[thing]))
			if share < partOfText || oneName().Match(p.text[text.start:text.end]) {
				continue
			}
			literal, toLiteral := p.nearest(seen.literals, text, nearLiteral)
			identifier, toIdentifier := p.nearest(seen.identifiers, text, nearIdentifier)
			switch {
			case literal >= 0 && (p.isNamed(literal) || toLiteral <= min(toIdentifier, nearIdentifier)):
				at(literal, byLiteralAndText, share)
			case identifier >= 0:
				at(identifier, byIdentifierAndText, share)
			case share >= wholeText && x.lengths[thing] >= fewestWords && p.mayStandAlone(text, x.lengths[thing] == mostWords):
				at(text.start, byText, share)
			}
		}
		for _, name := range seen.literals {
			if file.kind == codeFile && p.registers(name) {
				at(name, byDeclaration, 0)
			}
		}
	}
}

func (x *index) findPassages(p *page) {
	var last run
	var starts [runLength]int
	note := func(key run, start, end int) {
		owners := x.runs[key]
		for _, o := range owners {
			seen := p.sightingsOf(o.thing)
			if n := len(seen.passages); n == 0 || !seen.passages[n-1].goesOn(start, o.position) {
				seen.passages = append(seen.passages, &passage{start: start})
			}
			text := seen.passages[len(seen.passages)-1]
			if text.end = end; o.position > text.position {
				text.position, text.weight = o.position, text.weight+1/float64(len(owners))
			}
		}
	}
	for w := range wordsOf(p.text) {
		last, starts = last.then(w.hash), [runLength]int{starts[1], starts[2], w.start}
		note(last, starts[0], w.end)
		if last[0] != 0 {
			note(run{0, last[1], last[2]}, starts[1], w.end)
		}
	}
}

// goesOn is true for a run that overlaps the last one, or that follows it both in the file and in the text.
func (p *passage) goesOn(offset, position int) bool {
	return offset < p.end || offset <= p.end+longestGap && position > p.position
}

func (x *index) findNames(p *page) {
	var spelled []byte
	isInIdentifier := func(i int) bool { return i < len(p.text) && (isAlphanumeric(p.text[i]) || p.text[i] == '_') }
	for i := 0; i < len(p.text); i++ {
		switch b := p.text[i]; {
		case b == '\n':
			p.breaks = append(p.breaks, i)
		case b == '"' || b == '\'' || b == '`':
			rest := p.text[i+1 : min(len(p.text), i+longestName)]
			for _, thing := range x.literals[string(rest[:max(0, bytes.IndexByte(rest, b))])] {
				p.sightingsOf(thing).literals = append(p.sightingsOf(thing).literals, i)
			}
		case isInIdentifier(i):
			start := i
			for isInIdentifier(i + 1) {
				i++
			}
			spelled = folded(spelled[:0], p.text[start:i+1])
			for _, thing := range x.identifiers[string(spelled)] {
				p.sightingsOf(thing).identifiers = append(p.sightingsOf(thing).identifiers, start)
			}
		}
	}
}

// nearest returns the name that is closest before or after a passage, or -1. One that is registered there comes before any other.
func (p *page) nearest(names []int, text *passage, mostLines int) (best, distance int) {
	const tried = 3
	before, after := sort.SearchInts(names, text.start), sort.SearchInts(names, text.end)
	best, distance, least := -1, math.MaxInt, math.MaxInt
	try := func(name, lines int) {
		if lines > mostLines || p.isMention(name) {
			return
		}
		rank := lines
		if !p.isNamed(name) {
			rank += mostLines
		}
		if rank < least {
			best, distance, least = name, lines, rank
		}
	}
	for _, name := range names[max(0, before-tried):before] {
		try(name, p.line(text.start)-p.line(name))
	}
	for _, name := range names[after:min(len(names), after+tried)] {
		try(name, p.line(name)-p.line(text.end))
	}
	return best, distance
}

func (p *page) before(offset int) []byte { return p.text[max(0, offset-100):offset] }

func (p *page) lineBefore(offset int) []byte {
	before := p.text[max(0, offset-longestName):offset]
	return before[bytes.LastIndexByte(before, '\n')+1:]
}

// isMention is true for a name in a comment, or within a longer string.
func (p *page) isMention(offset int) bool {
	line := p.lineBefore(offset)
	if comment().Match(line) || bytes.ContainsAny(wholeString().ReplaceAll(line, nil), "\"'`") {
		return true
	}
	// A string of several lines has no quote on this one.
	return !inCode().Match(p.text[offset:min(len(p.text), offset+longestName)]) || p.text[offset] == '`' && endsInWord().Match(line)
}

func (p *page) isNamed(offset int) bool {
	return registration().Match(p.before(offset)) && !call().Match(p.before(offset))
}

// registers tells a declaration from the other things that have a name, by the description beside it.
func (p *page) registers(offset int) bool {
	around := p.text[max(0, offset-longestGap):min(len(p.text), offset+2*longestGap)]
	return p.isNamed(offset) && !p.isMention(offset) && strings.Contains(strings.ToLower(string(around)), "description")
}

// mayStandAlone is true for a text that is a whole string or file, and false for one that is a part of another or is quoted.
func (p *page) mayStandAlone(text *passage, isCut bool) bool {
	if p.kind == proseFile {
		return text.start < longestGap && bytes.IndexFunc(p.text[:text.start], unicode.IsLetter) < 0
	}
	after := p.text[text.end:min(len(p.text), text.end+longestGap)]
	if p.kind == dataFile {
		return startOfValue().Match(p.before(text.start))
	}
	return startOfString().Match(p.before(text.start)) && (isCut || endOfString().Match(after)) &&
		!comment().Match(p.lineBefore(text.start))
}
