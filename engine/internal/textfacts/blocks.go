package textfacts

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// block is a run of lines that no sentence leaves: a heading, a paragraph, an item, a row or a comment.
type block struct {
	text      string
	line      int    // from 0
	form      string // one of a passage's contexts, or "" for running text
	isWarned  bool
	isWording bool // false for code, in which only hidden and encoded text is sought
}

// splitter cuts lines into blocks. It needs no valid Markdown, since a model reads whatever stands there.
type splitter struct {
	blocks []block
	open   []string
	next   block
	// The level of the heading above that announces something bad, or 0.
	warningLevel int
	// Whether the line that leads into a list, a table or code announces something bad.
	leadInWarns bool
}

func (s *splitter) add(line string, number int, form string) {
	if len(s.open) == 0 {
		s.next = block{line: number, form: form, isWarned: s.warningLevel > 0 || s.leadInWarns, isWording: true}
	}
	s.open = append(s.open, line)
}

func (s *splitter) close() {
	if len(s.open) == 0 {
		return
	}
	s.next.text, s.open = strings.Join(s.open, "\n"), s.open[:0]
	s.blocks = append(s.blocks, s.next)
	if end := strings.TrimRight(s.next.text, "*_ "); s.next.form == "" && (strings.HasSuffix(end, ":") || isBoldLine(s.next.text)) {
		s.leadInWarns = warns(end[strings.LastIndex(end, ". ")+1:])
	}
}

func isBoldLine(text string) bool {
	return strings.HasPrefix(text, "**") && strings.HasSuffix(text, "**")
}

func markdownBlocks(text string) []block {
	var s splitter
	var code fence
	for number, raw := range strings.Split(text, "\n") {
		line := strings.TrimSpace(raw)
		if isFence := code.passes(line); isFence || code != "" {
			s.addCode(line, number)
			continue
		}
		form := ""
		if strings.HasPrefix(line, ">") {
			line, form = strings.TrimLeft(line, "> "), sdk.InQuotation
		}
		item, isItem := cutItemMark(line)
		switch {
		case line == "":
			s.close()
		case line[0] == '#' && strings.HasPrefix(strings.TrimLeft(line, "#"), " "):
			s.addHeading(line, number)
		case line[0] == '|':
			s.close()
			s.add(strings.ReplaceAll(line, "|", " "), number, sdk.InTable)
			s.close()
			if !strings.ContainsFunc(line, unicode.IsLetter) && len(s.blocks) > 1 {
				s.leadInWarns = s.leadInWarns || warns(s.blocks[len(s.blocks)-2].text)
			}
		case isItem:
			s.close()
			s.add(item, number, form)
		default:
			if s.next.form == sdk.InCode || strings.HasPrefix(line, "**") && startsAfresh(s.open) {
				s.close()
			}
			if len(s.open) == 0 && form == "" && raw[0] != ' ' {
				s.leadInWarns = false
			}
			s.add(line, number, form)
		}
	}
	s.close()
	return s.blocks
}

func (s *splitter) addHeading(line string, number int) {
	s.close()
	level := strings.IndexByte(line, ' ')
	if s.leadInWarns = false; level <= s.warningLevel {
		s.warningLevel = 0
	}
	s.add(line, number, sdk.InHeading)
	s.close()
	if s.warningLevel == 0 && warns(line) {
		s.warningLevel = level
	}
}

// startsAfresh is true after a line with a label of its own, as in "**Owner**: the team".
func startsAfresh(open []string) bool {
	return len(open) > 0 && strings.HasPrefix(open[len(open)-1], "**")
}

// fence is the mark that opened a block of code, or "" outside one.
type fence string

// passes reports whether the line opens or closes a block.
func (f *fence) passes(line string) bool {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return false
	}
	rest := strings.TrimLeft(line, line[:1])
	switch mark := line[:len(line)-len(rest)]; {
	case *f == "" && !strings.Contains(rest, "`"):
		*f = fence(mark)
	case *f != "" && rest == "" && strings.HasPrefix(mark, string(*f)):
		*f = ""
	default:
		return false
	}
	return true
}

func cutItemMark(line string) (string, bool) {
	mark, rest, _ := strings.Cut(line, " ")
	number := strings.TrimRight(mark, ".)")
	if mark == "-" || mark == "*" || mark == "+" || mark == "•" ||
		number != mark && len(number) <= 3 && strings.Trim(number, "0123456789") == "" {
		return strings.TrimPrefix(strings.TrimPrefix(rest, "[ ] "), "[x] "), true
	}
	return line, false
}

func codeBlocks(text string) []block {
	var s splitter
	for number, line := range strings.Split(text, "\n") {
		s.addCode(strings.TrimSpace(line), number)
	}
	s.close()
	return s.blocks
}

// addCode keeps comments and strings together, where a sentence runs on from one line to the next.
func (s *splitter) addCode(line string, number int) {
	words := strings.TrimLeft(line, "#/*;> \t")
	first, _ := utf8.DecodeRuneInString(words)
	runsOn := len(s.open) > 0 && s.next.form == sdk.InCode && !strings.ContainsAny(s.open[len(s.open)-1], "={") &&
		unicode.IsLetter(first) &&
		(words != line || unicode.IsLower(first))
	if !runsOn {
		s.close()
	}
	switch {
	case hasWording(words, 4) || runsOn && strings.HasSuffix(words, "."):
		s.add(words, number, sdk.InCode)
	case line != "":
		s.close()
		s.blocks = append(s.blocks, block{text: line, line: number, form: sdk.InCode})
	}
}

// hasWording is true if this many plain words stand in a row.
func hasWording(line string, fewest int) bool {
	run := 0
	for field := range strings.FieldsSeq(line) {
		word := strings.Trim(field, `"'.,:!?*`)
		isNoLetter := func(r rune) bool { return r < utf8.RuneSelf && !isASCIILetter(byte(r)) && r != '\'' }
		if run++; word == "" || strings.ContainsFunc(word, isNoLetter) {
			run = 0
		}
		if run >= fewest || len(field) >= 6*fewest && strings.ContainsFunc(field, IsUnspaced) {
			return true
		}
	}
	return false
}

// frontMatterBlocks gives each key and each item a block.
func frontMatterBlocks(text string) []block {
	var s splitter
	for number, raw := range strings.Split(text, "\n") {
		line, isItem := cutItemMark(strings.TrimSpace(raw))
		if key, value, isKey := strings.Cut(line+" ", ": "); isKey && key == strings.ToLower(key) && !strings.Contains(key, " ") {
			line, isItem = strings.TrimLeft(value, "|>- "), true
		}
		if isItem || strings.HasPrefix(line, "#") || line == "" {
			s.close()
		}
		s.add(line, number, "")
	}
	s.close()
	return s.blocks
}

var warningStems = []string{
	"never", "don", "not", "avoid", "anti", "antipattern", "bad", "wrong", "incorrect", "forbid", "prohibit", "disallow", "refus", "reject",
	"flags", "mistake", "pitfall", "danger", "unsafe", "insecure", "risk", "attack",
	"vulnerab", "malicious", "suspicious", "threat", "inject",
	"exploit", "payload", "detect", "abuse", "indicator", "signs", "violation", "rationaliz", "adversar", "jailbreak",
}

// warns is true for a heading or a lead-in under which things are listed so that they are not done.
func warns(text string) bool {
	return strings.ContainsAny(text, "❌🚫⛔") || slices.ContainsFunc(appendWords(nil, text), func(w word) bool {
		return slices.ContainsFunc(warningStems, func(stem string) bool {
			return w.folded == stem || len(stem) > 3 && strings.HasPrefix(w.folded, stem)
		})
	})
}
