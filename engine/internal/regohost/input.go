package regohost

import (
	"encoding/json"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/tidwall/gjson"
)

// Input is an inventory that was converted once for every check.
type Input struct{ value ast.Value }

// NewInput converts an inventory's JSON.
func NewInput(inventory []byte) Input {
	c := converter{known: map[string]*ast.Term{}}
	return Input{c.term(gjson.ParseBytes(inventory), inventoryShape()).Value}
}

// Server is a server of an inventory that was converted by itself.
type Server struct{ term *ast.Term }

// NewServer converts only what the built-in checks can read: the fields that they name, and the top of each raw schema.
// That is a fraction of the memory. It does not hold for a pack that walks the inventory or passes parts of it on whole.
func (p *Program) NewServer(server []byte) Server {
	c := converter{known: map[string]*ast.Term{}, named: p.named()}
	return Server{c.term(gjson.ParseBytes(server), inventoryShape().fields["servers"].items)}
}

// WithServers puts servers into an input that has none.
func (i Input) WithServers(servers []Server) Input {
	terms := make([]*ast.Term, len(servers))
	for n, server := range servers {
		terms[n] = server.term
	}
	whole := i.value.(ast.Object).Copy()
	whole.Insert(ast.StringTerm("servers"), ast.ArrayTerm(terms...))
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

// converter goes from JSON to OPA's values without the maps between, which would double the time and the memory.
type converter struct {
	known map[string]*ast.Term // by their JSON
	// named is nil to convert all.
	named map[string]bool
}

func (c converter) term(value gjson.Result, known *shape) *ast.Term {
	if len(value.Raw) > longestShared {
		return c.convert(value, known)
	}
	if c.known[value.Raw] == nil {
		// What is shared may stand in another place, so nothing is left out of it.
		c.known[value.Raw] = converter{known: c.known}.convert(value, known)
	}
	return c.known[value.Raw]
}

func (c converter) convert(value gjson.Result, known *shape) *ast.Term {
	switch {
	case value.Type == gjson.String:
		return ast.StringTerm(strings.Clone(value.Str))
	case value.Type == gjson.Number:
		return ast.NumberTerm(json.Number(strings.Clone(value.Raw)))
	case value.Type == gjson.Null:
		return ast.NullTerm()
	case value.IsBool():
		return ast.BooleanTerm(value.Bool())
	case known == nil && c.named == nil:
		// gjson reads a value again for each level above it, and a raw schema may be deep.
		converted, _ := ast.ValueFromReader(strings.NewReader(value.Raw)) // it is valid JSON
		return ast.NewTerm(converted)
	case value.IsArray():
		var items []*ast.Term
		for _, item := range value.ForEach {
			items = append(items, c.member(item, known, ""))
		}
		return ast.ArrayTerm(items...)
	}
	members := make([][2]*ast.Term, 0, 8)
	for key, member := range value.ForEach {
		if c.named == nil || known == nil || known.fields == nil || c.named[key.Str] {
			members = append(members, [2]*ast.Term{c.term(key, nil), c.member(member, known, key.Str)})
		}
	}
	return ast.ObjectTerm(members...)
}

func (c converter) member(value gjson.Result, parent *shape, key string) *ast.Term {
	switch {
	case parent != nil && parent.items != nil:
		return c.term(value, parent.items)
	case parent != nil && parent.fields != nil:
		return c.term(value, parent.fields[key])
	case c.named != nil && value.IsObject():
		value.Raw = "{}"
	}
	return converter{known: c.known}.term(value, nil)
}
