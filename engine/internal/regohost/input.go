package regohost

import (
	"bytes"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
)

// Input is an inventory that was converted once for every check.
type Input struct{ value ast.Value }

// NewInput converts an inventory's JSON.
func NewInput(inventory []byte) Input {
	c := newConverter(inventory, map[string]*ast.Term{}, nil)
	return Input{c.term(inventoryShape()).Value}
}

// Entry is a server or an artifact of an inventory that was converted by itself.
type Entry struct{ term *ast.Term }

// NewEntry converts only what the built-in checks can read: the fields that they name, and the top of each raw schema or front matter.
// That is a fraction of the memory. It does not hold for a pack that walks the inventory or passes parts of it on whole.
func (p *Program) NewEntry(list string, entry []byte) Entry {
	known := sharedTerms.Get().(map[string]*ast.Term)
	term := newConverter(entry, known, p.named()).term(inventoryShape().fields[list].items)
	if len(known) <= mostShared {
		sharedTerms.Put(known)
	}
	return Entry{term}
}

// sharedTerms carries short values from one entry to the next, as all have the same keys and many of the same phrases.
var sharedTerms = sync.Pool{New: func() any { return map[string]*ast.Term{} }}

const mostShared = 20_000

// With puts entries into a list that the input has left empty.
func (i Input) With(list string, entries []Entry) Input {
	if len(entries) == 0 {
		return i
	}
	terms := make([]*ast.Term, len(entries))
	for n, entry := range entries {
		terms[n] = entry.term
	}
	whole := ast.NewObject(ast.Item(ast.StringTerm(list), ast.ArrayTerm(terms...)))
	i.value.(ast.Object).Foreach(func(key, value *ast.Term) {
		if whole.Get(key) == nil {
			whole.Insert(key, value)
		}
	})
	return Input{whole}
}

// namedStrings returns every string of the modules and their parameters, among which are the names of all fields that they read.
func namedStrings(modules map[string]*ast.Module, params map[string]any) map[string]bool {
	named := map[string]bool{}
	note := func(term *ast.Term) bool {
		if text, isText := term.Value.(ast.String); isText {
			named[string(text)] = true
		}
		return false
	}
	for _, module := range modules {
		ast.WalkTerms(module, note)
	}
	if value, err := ast.InterfaceToValue(params); err == nil {
		ast.WalkTerms(value, note)
	}
	return named
}

// A value that is this short is likely to come again, and is then shared.
const longestShared = 100

// converter goes from valid JSON to OPA's values without the maps between, which would double the time and the memory.
type converter struct {
	*jsontext.Decoder
	known map[string]*ast.Term // by their JSON
	// named is nil to convert all.
	named map[string]bool
}

func newConverter(value []byte, known map[string]*ast.Term, named map[string]bool) converter {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return converter{decoder, known, named}
}

func (c converter) term(known *shape) *ast.Term {
	if kind := c.PeekKind(); (kind == '[' || kind == '{') && !closesSoon(c.UnreadBuffer()) {
		return c.collection(known)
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

// whole leaves nothing out, as what is shared may stand in another place.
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
		return newConverter(value, c.known, nil).collection(nil)
	}
	return ast.NullTerm()
}

func (c converter) collection(known *shape) *ast.Term {
	if start, _ := c.ReadToken(); start.Kind() == '[' {
		var items []*ast.Term
		for c.hasMore() {
			items = append(items, c.member(known, ""))
		}
		return ast.ArrayTerm(items...)
	}
	members := make([][2]*ast.Term, 0, 8)
	for c.hasMore() {
		key := c.term(nil)
		if name, _ := key.Value.(ast.String); c.named == nil || known == nil || known.fields == nil || c.named[string(name)] {
			members = append(members, [2]*ast.Term{key, c.member(known, string(name))})
		} else {
			_, _ = c.ReadValue()
		}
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

func (c converter) member(parent *shape, key string) *ast.Term {
	switch {
	case parent != nil && parent.items != nil:
		return c.term(parent.items)
	case parent != nil && parent.fields != nil:
		return c.term(parent.fields[key])
	case c.named != nil && c.PeekKind() == '{':
		_, _ = c.ReadValue()
		return ast.InternedEmptyObject
	}
	c.named = nil
	return c.term(nil)
}
