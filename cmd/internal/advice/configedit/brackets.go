package configedit

import "strings"

// syntax is what differs between the formats inside brackets.
type syntax int

const (
	jsonSyntax syntax = iota
	tomlSyntax
	yamlSyntax
)

// commentEnd returns the end of the comment that starts at an offset. Without a comment there, it returns the offset.
func (s syntax) commentEnd(text string, at int) int {
	switch rest := text[at:]; {
	case s != jsonSyntax && strings.HasPrefix(rest, "#"), s == jsonSyntax && strings.HasPrefix(rest, "//"):
		return lineEnd(text, at)
	case s == jsonSyntax && strings.HasPrefix(rest, "/*"):
		inside, _, _ := strings.Cut(rest[2:], "*/")
		return min(at+len(inside)+4, len(text))
	}
	return at
}

// skipGap passes over comments and the given white space.
func (s syntax) skipGap(text string, at int, space string) int {
	for {
		for at < len(text) && strings.IndexByte(space, text[at]) >= 0 {
			at++
		}
		end := s.commentEnd(text, at)
		if end == at {
			return at
		}
		at = end
	}
}

// tokenEnd returns the end of the string or plain YAML scalar at an offset, or else the end of the byte there.
func (s syntax) tokenEnd(text string, at int) int {
	switch c := text[at]; {
	case c == '"' || c == '\'':
		return s.stringEnd(text, at)
	case s != yamlSyntax || strings.IndexByte("[]{},:?", c) >= 0:
		return at + 1
	}
	isProperty, end := text[at] == '&' || text[at] == '!', at+1
	for i := end; i < len(text) && strings.IndexByte("[]{},", text[i]) < 0; i++ {
		isSpace := text[i] <= ' '
		if isSpace && (isProperty || strings.HasPrefix(text[i+1:], "#")) || text[i] == ':' && (i+1 == len(text) || text[i+1] <= ' ') {
			break
		}
		if !isSpace {
			end = i + 1
		}
	}
	return end
}

func (s syntax) stringEnd(text string, at int) int {
	mark := text[at : at+1]
	if s == tomlSyntax && strings.HasPrefix(text[at:], mark+mark+mark) {
		mark = text[at : at+3]
	}
	for i := at + len(mark); i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && mark[0] == '"':
			i++
		case c != mark[0]:
		case s == yamlSyntax && strings.HasPrefix(text[i:], "''"):
			i++
		case len(mark) == 1:
			return i + 1
		case strings.HasPrefix(text[i:], mark):
			return skip(text, i, mark[:1]) // its text may end in quotes
		}
	}
	return len(text)
}

// brackets is a list or an object with commas between its items. All three formats have this form.
type brackets struct {
	syntax
	text        string
	open, close int
	items       []span
}

func (s syntax) brackets(text string, open int) brackets {
	b := brackets{syntax: s, text: text, open: open, close: len(text) - 1}
	depth, inItem := 0, false
	for at := s.skipGap(text, open+1, whiteSpace); at < len(text); at = s.skipGap(text, at, whiteSpace) {
		switch text[at] {
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth < 0 {
				b.close = at
				return b
			}
		case ',':
			if depth == 0 {
				at, inItem = at+1, false
				continue
			}
		}
		if !inItem {
			b.items, inItem = append(b.items, span{start: at}), true
		}
		at = s.tokenEnd(text, at)
		b.items[len(b.items)-1].end = at
	}
	return b
}

func (b brackets) commaAfter(i int) (at int, isThere bool) {
	at = b.skipGap(b.text, b.items[i].end, whiteSpace)
	return at, b.text[at] == ','
}

// layout says how new items are written.
type layout struct {
	// unit is one level of indentation, and space what follows a comma on a line.
	unit, space string
	// unfolds puts each item on its own line when the brackets were empty.
	unfolds bool
	// spell writes the items, with LF between lines. They stand at the indent if onLines is true, else on one line.
	spell func(indent string, onLines bool) []string
}

// oneLine is the layout of items that need only one line each.
func oneLine(items ...string) layout {
	return layout{unit: "  ", space: " ", spell: func(string, bool) []string { return items }}
}

func (b brackets) lines(l layout, indent string) string {
	return strings.ReplaceAll("\n"+indent+strings.Join(l.spell(indent, true), ",\n"+indent), "\n", lineBreak(b.text))
}

func (l layout) line() string { return strings.Join(l.spell("", false), ","+l.space) }

// add puts items at the start or the end.
func (b brackets) add(atStart bool, l layout) string {
	if !atStart || len(b.items) == 0 {
		return b.addAfter(len(b.items)-1, l)
	}
	// The words of a command read best on one line.
	first := b.items[0].start
	if at := b.skipGap(b.text, b.open+1, blanks); endsLine(b.text, at) {
		return splice(b.text, at, at, lineBreak(b.text)+indentAt(b.text, first)+l.line()+",")
	}
	return splice(b.text, first, first, l.line()+","+l.space)
}

func (b brackets) addAfter(i int, l layout) string {
	if len(b.items) == 0 {
		return b.fill(l)
	}
	item := b.items[i]
	comma, hasComma := b.commaAfter(i)
	tail := item.end
	if hasComma {
		tail = comma + 1
	}
	tail = b.skipGap(b.text, tail, blanks)
	switch indent := indentAt(b.text, item.start); {
	case !startsLine(b.text, item.start):
		return splice(b.text, item.end, item.end, ","+l.space+l.line())
	case !endsLine(b.text, tail):
		return splice(b.text, item.end, item.end, ","+b.lines(l, indent))
	case hasComma:
		return splice(b.text, tail, tail, b.lines(l, indent)+",")
	default:
		return splice(b.text, item.end, tail, ","+b.text[item.end:tail]+b.lines(l, indent))
	}
}

func (b brackets) fill(l layout) string {
	indent := indentAt(b.text, b.open)
	switch {
	case startsLine(b.text, b.close):
		at := lineEnd(b.text, skipBack(b.text, b.close, whiteSpace))
		return splice(b.text, at, at, b.lines(l, indent+l.unit))
	case l.unfolds:
		return splice(b.text, skipBack(b.text, b.close, blanks), b.close, b.lines(l, indent+l.unit)+lineBreak(b.text)+indent)
	}
	return splice(b.text, b.open+1, b.open+1, l.line())
}

// remove takes out an item and one comma, and leaves the comments around them.
func (b brackets) remove(i int) string {
	text, item := b.text, b.items[i]
	comma, hasComma := b.commaAfter(i)
	if len(b.items) == 1 && strings.Trim(text[b.open+1:item.start]+text[item.end:b.close], whiteSpace+",") == "" {
		return splice(text, b.open+1, b.close, "")
	}
	if hasComma {
		text = splice(text, comma, comma+1, "")
	}
	if next := skip(text, item.end, blanks); i+1 < len(b.items) && (next == b.items[i+1].start-1 || strings.HasPrefix(text[next:], "/*")) {
		return splice(text, item.start, next, "")
	}
	if text = cut(text, item); !hasComma && i > 0 {
		comma, _ = b.commaAfter(i - 1)
		text = cut(text, span{comma, comma + 1})
	}
	return text
}
