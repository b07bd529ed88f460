package regohost

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
)

// Input is an inventory that was converted once for every check.
type Input struct{ value ast.Value }

// NewInput converts an inventory's JSON.
func NewInput(inventory []byte) Input {
	return Input{newConverter(inventory, map[string]*ast.Term{}).term().Value}
}

// A value that is this short is likely to come again, and is then shared.
const longestShared = 100

// converter goes from valid JSON to OPA's values without the maps between, which would double the time and the memory.
type converter struct {
	*jsontext.Decoder
	known map[string]*ast.Term // by their JSON
}

func newConverter(value []byte, known map[string]*ast.Term) converter {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return converter{decoder, known}
}

func (c converter) term() *ast.Term {
	if kind := c.PeekKind(); (kind == '[' || kind == '{') && !closesSoon(c.UnreadBuffer()) {
		return c.collection()
	}
	value, _ := c.ReadValue()
	if len(value) > longestShared {
		return c.whole(value)
	}
	term := c.known[string(value)]
	if term == nil {
		term = c.whole(value)
		c.known[string(value)] = term
	}
	return term
}

// closesSoon reports whether the next list or object is short enough to be shared.
func closesSoon(text []byte) bool {
	depth, inString := 0, false
	for i := 0; i < min(len(text), len(",")+longestShared); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			inString = !inString
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			if depth--; depth == 0 {
				return true
			}
		}
	}
	return false
}

func (c converter) whole(value jsontext.Value) *ast.Term {
	switch value.Kind() {
	case '"':
		text, _ := jsontext.AppendUnquote(make([]byte, 0, 512), value) // the only error is invalid UTF-8, which it has replaced
		return ast.StringTerm(string(text))
	case '0':
		return ast.NewTerm(ast.Number(value))
	case 't', 'f':
		return ast.BooleanTerm(value.Kind() == 't')
	case '[', '{':
		return newConverter(value, c.known).collection()
	}
	return ast.NullTerm()
}

func (c converter) collection() *ast.Term {
	if start, _ := c.ReadToken(); start.Kind() == '[' {
		var items []*ast.Term
		for c.hasMore() {
			items = append(items, c.term())
		}
		return ast.ArrayTerm(items...)
	}
	members := make([][2]*ast.Term, 0, 8)
	for c.hasMore() {
		members = append(members, [2]*ast.Term{c.term(), c.term()})
	}
	return ast.ObjectTerm(members...)
}

// hasMore reads the closing bracket if there is no more.
func (c converter) hasMore() bool {
	if kind := c.PeekKind(); kind != ']' && kind != '}' && kind != jsontext.KindInvalid {
		return true
	}
	_, _ = c.ReadToken()
	return false
}
