package syntax

import (
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

// These bound nesting. Python itself stops at 200 brackets and 100 blocks.
const (
	maxDepth  = 600
	maxBlocks = 100
)

const tooDeep = "the code is nested too deeply"

// Error is a fault in the text.
type Error struct {
	Line int
	What string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.What) }

// fail unwinds to Parse, which keeps error plumbing out of every rule of the grammar.
func fail(line int, what string) { panic(&Error{line, what}) }

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Parse returns a module, or the first fault.
func Parse(source string) (file File, fault *Error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Error:
			file, fault = File{}, cause
		default:
			panic(cause)
		}
	}()
	source = lineBreaks.Replace(strings.TrimPrefix(source, "\uFEFF"))
	p := &parser{source: source, tokens: tokenize(source)}
	for p.peek().kind != endOfFile {
		file.Body = p.statement(file.Body)
	}
	file.Attributes = p.attributes
	return file, nil
}

// ParseExpr returns the expression in a string annotation, or nil if it holds none.
func ParseExpr(source string) Expr {
	if file, _ := Parse("(" + source + "\n)"); len(file.Body) == 1 {
		if bare, ok := file.Body[0].(*Assign); ok {
			return bare.Value
		}
	}
	return nil
}

type parser struct {
	source     string
	tokens     []token
	at         int
	depth      int
	mentions   []string
	attributes []*Attribute
	yields     bool // in the function being read
}

var keywords = lists.SetOfWords(`and as assert async await break class continue def del elif else except finally for from global
	if import in is lambda nonlocal not or pass raise return try while with yield`)

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) ahead(by int) token { return p.tokens[min(p.at+by, len(p.tokens)-1)] }

func (p *parser) line() int { return int(p.peek().line) }

func (p *parser) next() token {
	t := p.peek()
	p.at++
	return t
}

// symbol is the text of a word or an operator, so that a string's content is never taken for one.
func (t token) symbol() string {
	if t.kind == word || t.kind == operator {
		return t.text
	}
	return ""
}

func (p *parser) sees(symbol string) bool { return p.peek().symbol() == symbol }

func (p *parser) accept(symbol string) bool {
	found := p.sees(symbol)
	if found {
		p.at++
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		fail(p.line(), fmt.Sprintf("%q is expected", symbol))
	}
}

func (p *parser) expectKind(kind kind, what string) {
	if p.peek().kind != kind {
		fail(p.line(), what+" is expected")
	}
	p.at++
}

func (p *parser) name() string {
	if t := p.peek(); t.kind != word || keywords[t.text] {
		fail(p.line(), "a name is expected")
	}
	return p.next().text
}

func (p *parser) enter() {
	if p.depth++; p.depth > maxDepth {
		fail(p.line(), tooDeep)
	}
}

func (p *parser) leave() { p.depth-- }

// commaList reads items up to and including the closing symbol.
func (p *parser) commaList(closing string, item func()) {
	for !p.sees(closing) {
		if item(); !p.accept(",") {
			break
		}
	}
	p.expect(closing)
}

// maybeBracketed reads a list of items that round brackets may enclose.
func (p *parser) maybeBracketed(isBracketed bool, item func()) {
	if isBracketed {
		p.commaList(")", item)
		return
	}
	for item(); p.accept(","); {
		item()
	}
}

// find returns how far ahead symbol stands within the given number of brackets, or else the end of the line.
func (p *parser) find(symbol string, brackets int) (distance int, found bool) {
	for depth := 0; ; distance++ {
		t := p.ahead(distance)
		switch s := t.symbol(); {
		case t.kind == newline || t.kind == endOfFile:
			return distance, false
		case s == symbol && depth == brackets:
			return distance, true
		case s == "(" || s == "[" || s == "{":
			depth++
		case s == ")" || s == "]" || s == "}":
			depth--
		}
	}
}
