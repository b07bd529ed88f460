package syntax

import (
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/runenames"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

var prefixes = lists.SetOfWords("r u b f t br rb fr rf tr rt")

func isPrefix(word string) bool {
	return word == "" || len(word) <= 2 && prefixes[strings.ToLower(word)]
}

type quoting struct {
	quote              string
	line               int
	raw, bytes, fields bool
}

func (l *lexer) literal(prefix string) {
	q := quoting{
		quote: l.source[l.at : l.at+1], line: l.line,
		raw: strings.Contains(prefix, "r"), bytes: strings.Contains(prefix, "b"), fields: strings.ContainsAny(prefix, "ft"),
	}
	if triple := strings.Repeat(q.quote, 3); l.sees(triple) {
		q.quote = triple
	}
	l.emit(stringStart, prefix)
	l.at += len(q.quote)
	l.content(q, false)
	l.at += len(q.quote)
	l.emit(stringEnd, "")
}

// content reads up to the closing quote or, in a field's format, the closing brace.
func (l *lexer) content(q quoting, inFormat bool) {
	var text strings.Builder
	for {
		if l.at >= len(l.source) || l.source[l.at] == '\n' && len(q.quote) == 1 && !inFormat {
			fail(q.line, "a string is never closed")
		}
		switch c := l.source[l.at]; {
		case inFormat && c == '}', !inFormat && c == q.quote[0] && l.sees(q.quote):
			l.emit(stringText, text.String())
			return
		case c == '\\' && l.at+1 < len(l.source):
			l.escape(q, &text)
		case q.fields && !inFormat && (l.sees("{{") || l.sees("}}")):
			text.WriteByte(c)
			l.at += 2
		case q.fields && c == '{':
			l.emit(stringText, text.String())
			text.Reset()
			l.field(q)
		default:
			if c == '\n' {
				l.line++
			}
			text.WriteByte(c)
			l.at++
		}
	}
}

// field reads "{value!conversion:format}" as ordinary tokens, so that any quotes may nest in it.
func (l *lexer) field(q quoting) {
	l.openBracket()
	for depth := len(l.open); len(l.open) >= depth; {
		l.skipSpace()
		switch outermost := len(l.open) == depth; {
		case l.at >= len(l.source):
			fail(q.line, "a string is never closed")
		case outermost && l.sees("!") && !l.sees("!="):
			l.take(operator, 1)
		case outermost && l.sees(":"):
			l.take(operator, 1)
			l.content(q, true)
		default:
			l.token()
		}
	}
}

func (l *lexer) escape(q quoting, text *strings.Builder) {
	c := l.source[l.at+1]
	if q.fields && (c == '{' || c == '}') {
		text.WriteByte('\\')
		l.at++
		return
	}
	l.at += 2
	if c == '\n' {
		l.line++
	}
	switch simple := strings.IndexByte(`abfnrtv\'"`, c); {
	case q.raw || q.bytes:
		text.WriteString(l.source[l.at-2 : l.at])
	case c == '\n':
	case simple >= 0:
		text.WriteByte("\a\b\f\n\r\t\v\\'\""[simple])
	case '0' <= c && c <= '7':
		r := rune(c - '0')
		for end := min(l.at+2, len(l.source)); l.at < end && '0' <= l.source[l.at] && l.source[l.at] <= '7'; l.at++ {
			r = r*8 + rune(l.source[l.at]-'0')
		}
		text.WriteRune(r)
	case c == 'x' || c == 'u' || c == 'U':
		text.WriteRune(l.hexRune(2 << strings.IndexByte("xuU", c)))
	case c == 'N':
		text.WriteString(l.namedRune())
	default:
		text.WriteString(l.source[l.at-2 : l.at])
	}
}

func (l *lexer) hexRune(size int) rune {
	digits := l.source[l.at:min(l.at+size, len(l.source))]
	code, err := strconv.ParseUint(digits, 16, 31)
	if err != nil || len(digits) < size {
		fail(l.line, "an escape in a string is cut short")
	}
	l.at += size
	return rune(code)
}

// namedRune decodes \N{...}, which could otherwise spell an invisible character past the checks.
// An alias that Unicode's main table lacks stays as it is written.
func (l *lexer) namedRune() string {
	const longestName = 100
	name, _, closed := strings.Cut(l.source[l.at:min(l.at+longestName, len(l.source))], "}")
	if !closed || !strings.HasPrefix(name, "{") || strings.Contains(name, "\n") {
		fail(l.line, "an escape in a string is cut short")
	}
	l.at += len(name) + 1
	if r, found := runesByName()[strings.ToUpper(name[1:])]; found {
		return string(r)
	}
	return `\N` + name + "}"
}

var runesByName = sync.OnceValue(func() map[string]rune {
	runes := map[string]rune{}
	for r := range rune(unicode.MaxRune) {
		if name := runenames.Name(r); name != "" && name[0] != '<' {
			runes[name] = r
		}
	}
	return runes
})

func (p *parser) strings() Expr {
	joined, opaque := &String{}, false
	for p.peek().kind == stringStart {
		opaque = strings.ContainsAny(p.next().text, "bt") || opaque
		joined.Parts = p.parts(joined.Parts)
		p.expectKind(stringEnd, "the end of a string")
	}
	if opaque {
		return &Opaque{}
	}
	return joined
}

func (p *parser) parts(parts []Part) []Part {
	for {
		switch {
		case p.peek().kind == stringText:
			parts = append(parts, Part{Text: p.next().text})
		case p.sees("{"):
			parts = p.field(parts)
		default:
			return parts
		}
	}
}

func (p *parser) field(parts []Part) []Part {
	start := p.next().start + 1
	field := Part{Value: p.expressions()}
	field.Text = p.source[start:p.peek().start]
	if p.accept("=") {
		parts = append(parts, Part{Text: p.source[start:p.peek().start]})
		field.Conversion = "r"
	}
	if p.accept("!") {
		field.Conversion = p.name()
	}
	if p.accept(":") {
		field.HasFormat = true
		p.parts(nil)
	}
	p.expect("}")
	return append(parts, field)
}
