package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

type kind uint8

const (
	endOfFile kind = iota
	newline
	indent
	dedent
	word
	number
	operator
	stringStart // its text is the prefix in lower case
	stringText
	stringEnd
)

type token struct {
	text        string
	line, start int32
	kind        kind
}

type lexer struct {
	source  string
	at      int
	line    int
	tokens  []token
	indents []int
	open    []token // brackets that are not closed yet
}

func tokenize(source string) []token {
	l := &lexer{source: source, line: 1, indents: []int{0}, tokens: make([]token, 0, len(source)/6+4)}
	for l.startLine() {
		for l.skipSpace(); l.at < len(source) && source[l.at] != '\n'; l.skipSpace() {
			l.token()
		}
		if len(l.open) > 0 {
			fail(int(l.open[len(l.open)-1].line), "a bracket is never closed")
		}
		l.emit(newline, "")
	}
	for range l.indents[1:] {
		l.emit(dedent, "")
	}
	l.emit(endOfFile, "")
	return l.tokens
}

func (l *lexer) emit(kind kind, text string) {
	l.tokens = append(l.tokens, token{text: text, line: int32(l.line), start: int32(l.at), kind: kind})
}

func (l *lexer) take(kind kind, size int) {
	l.emit(kind, l.source[l.at:l.at+size])
	l.at += size
}

func (l *lexer) sees(text string) bool { return strings.HasPrefix(l.source[l.at:], text) }

// startLine passes blank lines, and reports whether code follows.
func (l *lexer) startLine() bool {
	for column := 0; l.at < len(l.source); l.at++ {
		switch l.source[l.at] {
		case ' ':
			column++
		case '\t':
			column += 8 - column%8
		case '\f':
			column = 0
		case '\n':
			column = 0
			l.line++
		case '#':
			l.skipComment()
			l.at--
		default:
			l.indentTo(column)
			return true
		}
	}
	return false
}

func (l *lexer) indentTo(column int) {
	if column > l.indents[len(l.indents)-1] {
		if l.indents = append(l.indents, column); len(l.indents) > maxBlocks {
			fail(l.line, tooDeep)
		}
		l.emit(indent, "")
	}
	for column < l.indents[len(l.indents)-1] {
		l.indents = l.indents[:len(l.indents)-1]
		l.emit(dedent, "")
	}
	if column != l.indents[len(l.indents)-1] {
		fail(l.line, "the indentation matches no outer block")
	}
}

func (l *lexer) skipComment() {
	comment, _, _ := strings.Cut(l.source[l.at:], "\n")
	l.at += len(comment)
}

// skipSpace stops at the line break that ends a statement.
func (l *lexer) skipSpace() {
	for l.at < len(l.source) {
		switch c := l.source[l.at]; {
		case c == ' ' || c == '\t' || c == '\f':
			l.at++
		case c == '#':
			l.skipComment()
		case c == '\n' && len(l.open) > 0:
			l.at++
			l.line++
		case c == '\\' && l.sees("\\\n"):
			l.at += 2
			l.line++
		default:
			return
		}
	}
}

func (l *lexer) token() {
	rest := l.source[l.at:]
	switch c, size := rest[0], wordSize(rest); {
	case isDigit(c) || c == '.' && len(rest) > 1 && isDigit(rest[1]):
		l.take(number, numberSize(rest))
	case size < len(rest) && (rest[size] == '"' || rest[size] == '\'') && isPrefix(rest[:size]):
		l.at += size
		l.literal(strings.ToLower(rest[:size]))
	case size > 0:
		l.take(word, size)
	case c == '(' || c == '[' || c == '{':
		l.openBracket()
	case c == ')' || c == ']' || c == '}':
		l.closeBracket()
	default:
		l.take(operator, l.operatorSize(rest))
	}
}

func (l *lexer) openBracket() {
	if len(l.open) >= maxDepth {
		fail(l.line, tooDeep)
	}
	l.take(operator, 1)
	l.open = append(l.open, l.tokens[len(l.tokens)-1])
}

func (l *lexer) closeBracket() {
	last := len(l.open) - 1
	if last < 0 || strings.Index("([{", l.open[last].text) != strings.IndexByte(")]}", l.source[l.at]) {
		fail(l.line, "a closing bracket has no partner")
	}
	l.open = l.open[:last]
	l.take(operator, 1)
}

var longOperators = lists.SetOfWords("**= //= >>= <<= ... ** // >> << <= >= == != -> := += -= *= /= %= &= |= ^= @=")

func (l *lexer) operatorSize(rest string) int {
	for size := min(3, len(rest)); size > 1; size-- {
		if longOperators[rest[:size]] {
			return size
		}
	}
	if strings.IndexByte("+-*/%@&|^~<>=.,:;", rest[0]) < 0 {
		fail(l.line, "a character is not allowed here")
	}
	return 1
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func wordSize(text string) int {
	for at, r := range text {
		ascii := r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		if !ascii && (r < utf8.RuneSelf || !unicode.In(r,
			unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_ID_Start, unicode.Other_ID_Continue)) {
			return at
		}
	}
	return len(text)
}

// numberSize stops before a keyword that touches the number, as in "1if x else 2".
func numberSize(text string) int {
	const digits = "0123456789_"
	if rest, hasBase := cutOneOf(text[1:], "xXoObB"); hasBase && text[0] == '0' {
		return len(text) - len(strings.TrimLeft(rest, digits+"abcdefABCDEF"))
	}
	fraction := strings.TrimPrefix(strings.TrimLeft(text, digits), ".")
	rest := strings.TrimLeft(fraction, digits)
	if exponent, found := cutOneOf(rest, "eE"); found {
		exponent, _ = cutOneOf(exponent, "+-")
		if after := strings.TrimLeft(exponent, digits); len(after) < len(exponent) {
			rest = after
		}
	}
	rest, _ = cutOneOf(rest, "jJ")
	return len(text) - len(rest)
}

func cutOneOf(text, set string) (rest string, found bool) {
	if text == "" || strings.IndexByte(set, text[0]) < 0 {
		return text, false
	}
	return text[1:], true
}
