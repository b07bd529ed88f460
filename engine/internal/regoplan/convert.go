package regoplan

import (
	"bytes"
	"math"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
)

const allLevels = -1

var parsers = sync.Pool{New: func() any { return new(parser) }}

type parser struct {
	jsontext.Decoder
	document []byte
	pending  []value // the content of the collections that are open
}

// parse leaves the collections below so many levels [unparsed].
func parse(document []byte, levels int) value {
	p := parsers.Get().(*parser)
	defer parsers.Put(p)
	p.document, p.pending = document, p.pending[:0]
	p.Reset(bytes.NewBuffer(document), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return p.value(levels)
}

func (p *parser) value(levels int) value {
	start := p.PeekKind()
	if (start == '[' || start == '{') && levels == 0 {
		skipped, err := p.ReadValue()
		check(err)
		return &unparsed{p.document[int(p.InputOffset())-len(skipped) : p.InputOffset()]}
	}
	token, err := p.ReadToken()
	check(err)
	switch start {
	case '"':
		return token.String()
	case '0':
		return fromSpelling(token.String())
	case 't', 'f':
		return token.Bool()
	case '[':
		return newArray(p.content(levels - 1))
	case '{':
		return fromPairs(p.content(levels-1), last)
	}
	return null{}
}

// content reads to the end of a collection. The next call overwrites its result.
func (p *parser) content(levels int) []value {
	mark := len(p.pending)
	for next := p.PeekKind(); next != ']' && next != '}'; next = p.PeekKind() {
		item := p.value(levels)
		p.pending = append(p.pending, item)
	}
	_, err := p.ReadToken()
	check(err)
	content := p.pending[mark:]
	p.pending = p.pending[:mark]
	return content
}

// appendJSON writes a set as an array, and a key that is no string as a string of its JSON.
func appendJSON(out []byte, v value) []byte {
	switch kindOf(v) {
	case nullKind:
		return append(out, "null"...)
	case booleanKind:
		return strconv.AppendBool(out, v.(bool))
	case numberKind:
		return append(out, spelled(v)...)
	case stringKind:
		out, _ = jsontext.AppendQuote(out, v.(string)) // the only error is invalid UTF-8, which it has replaced
		return out
	}
	isObject, brackets, separator := kindOf(v) == objectKind, "[]", ""
	if isObject {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	until(v, func(key, item value) bool {
		out, separator = append(out, separator...), ","
		if isObject {
			if kindOf(key) != stringKind {
				key = string(appendJSON(nil, key))
			}
			out = append(appendJSON(out, key), ':')
		}
		out = appendJSON(out, item)
		return false
	})
	return append(out, brackets[1])
}

func fromFloat(number float64) value {
	if number != math.Trunc(number) {
		return number
	}
	return fromSpelling(string(spelled(number)))
}

func fromSpelling(spelling string) value {
	if whole, err := strconv.Atoi(spelling); err == nil && spelling != "-0" {
		return whole
	}
	if number, err := strconv.ParseFloat(spelling, 64); err == nil && spelled(number) == ast.Number(spelling) {
		return number
	}
	return ast.Number(spelling)
}

func spelled(number value) ast.Number {
	switch number := number.(type) {
	case int:
		return ast.Number(strconv.Itoa(number))
	case float64:
		return ast.Number(jsontext.Float(number).String())
	}
	return number.(ast.Number)
}

func toOPA(v value) *ast.Term {
	switch v := opened(v).(type) {
	case null:
		return ast.NullTerm()
	case bool:
		return ast.BooleanTerm(v)
	case string:
		return ast.StringTerm(v)
	case *array:
		return ast.ArrayTerm(allToOPA(v.items)...)
	case *set:
		return ast.SetTerm(allToOPA(v.items)...)
	case *object:
		items := make([][2]*ast.Term, len(v.members))
		for i, m := range v.members {
			items[i] = ast.Item(toOPA(m.key), toOPA(m.value))
		}
		return ast.ObjectTerm(items...)
	}
	return ast.NewTerm(spelled(v))
}

func allToOPA(values []value) []*ast.Term {
	terms := make([]*ast.Term, len(values))
	for i, v := range values {
		terms[i] = toOPA(v)
	}
	return terms
}

func fromOPA(term *ast.Term) value {
	var items []value
	add := func(item *ast.Term) { items = append(items, fromOPA(item)) }
	switch v := term.Value.(type) {
	case ast.Boolean:
		return bool(v)
	case ast.Number:
		return fromSpelling(string(v))
	case ast.String:
		return string(v)
	case *ast.Array:
		v.Foreach(add)
		return &array{items}
	case ast.Set:
		v.Foreach(add)
		return newSet(items)
	case ast.Object:
		members := make([]member, 0, v.Len())
		v.Foreach(func(key, item *ast.Term) { members = append(members, member{fromOPA(key), fromOPA(item)}) })
		return newObject(members, last)
	}
	return null{}
}
