package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/topdown"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/regoplan"
)

// body plans statements in the order that OPA's compiler gave them. So it is known at each which variables are bound.
type body struct {
	*frame
	bound      map[ast.Var]any // the slot of each, or its constant
	statements node
	place      *ast.Location
}

func (f *frame) newBody(place *ast.Location) *body {
	return &body{frame: f, bound: map[ast.Var]any{}, statements: node{}, place: place}
}

// inner sees the variables that are bound so far, and keeps its own to itself.
func (b *body) inner() *body {
	inner := b.newBody(b.place)
	maps.Copy(inner.bound, b.bound)
	return inner
}

func (b *body) add(statement ...any) { b.statements = append(b.statements, statement) }

func (b *body) newSlot() int {
	b.slots++
	return b.slots - 1
}

// kept evaluates an expression here, and returns one that can be used again at no cost.
func (b *body) kept(expression any) any {
	if _, isOperation := expression.(node); !isOperation {
		return expression
	}
	slot := b.newSlot()
	b.add("let", slot, expression)
	return slot
}

func (b *body) yielding(statements ast.Body, yielded ...*ast.Term) node {
	b.all(statements)
	b.add(append(node{"yield"}, b.values(yielded)...)...)
	return b.statements
}

func (b *body) all(statements ast.Body) {
	for _, statement := range statements {
		b.place = cmp.Or(statement.Location, b.place)
		if len(statement.With) > 0 {
			b.refuse(b.place, "with")
		}
		if statement.Negated {
			negated := b.inner()
			negated.statement(statement)
			b.add("not", negated.statements)
		} else {
			b.statement(statement)
		}
	}
}

func (b *body) statement(statement *ast.Expr) {
	switch terms := statement.Terms.(type) {
	case *ast.Term:
		if !terms.Equal(ast.BooleanTerm(true)) {
			b.add("test", b.value(terms))
		}
	case []*ast.Term:
		if statement.IsEquality() {
			b.unify(terms[1], terms[2])
		} else {
			b.call(statement.Operator().String(), terms[1:])
		}
	case *ast.Every:
		b.every(terms)
	default:
		b.refuse(b.place, "this kind of statement")
	}
}

// every holds for a collection that has no item for which the body fails.
func (b *body) every(every *ast.Every) {
	domain := b.kept(b.value(every.Domain))
	b.add("test", node{"get", node{"set", "array", "object", "set"}, b.builtIn("type_name", domain)})
	search := b.inner()
	item := search.each(domain, every.Key)
	search.match(every.Value, item)
	holds := search.inner()
	holds.all(every.Body)
	search.add("not", holds.statements)
	b.add("not", search.statements)
}

// each returns the slot of the item.
func (b *body) each(collection any, key *ast.Term) int {
	keySlot, itemSlot := b.newSlot(), b.newSlot()
	b.add("each", collection, keySlot, itemSlot)
	if key != nil {
		b.match(key, keySlot)
	}
	return itemSlot
}

func (b *body) builtIn(name string, operands ...any) node {
	var place any = b.place.Row
	if b.place.File != b.file {
		place = fmt.Sprintf("%s:%d", b.place.File, b.place.Row)
	}
	return append(node{"call", name, place}, operands...)
}

// call takes the operands, after which may stand a term for the result.
func (b *body) call(name string, operands []*ast.Term) {
	var result node
	var arity int
	builtIn := ast.BuiltinMap[name]
	switch {
	case b.definitions[name] != nil:
		arity = len(b.definitions[name][0].Head.Args)
		result = append(node{"function", name}, b.values(operands[:arity])...)
	case builtIn == nil || builtIn.Relation || builtIn.Decl.Result() == nil || topdown.GetBuiltin(name) == nil:
		b.refuse(b.place, strings.TrimPrefix(name, "internal."))
		return
	default:
		arity = builtIn.Decl.Arity()
		result = b.builtIn(name, b.values(operands[:arity])...)
	}
	if len(operands) == arity {
		b.add("test", result)
	} else {
		b.match(operands[arity], result)
	}
}

// isPattern is true for a term that gets a value from the other side. A reference finds values for its own variables.
func (b *body) isPattern(term *ast.Term) bool {
	switch value := term.Value.(type) {
	case ast.Var:
		return b.bound[value] == nil && !ast.RootDocumentNames.Contains(term)
	case *ast.Array:
		return value.Until(b.isPattern)
	case ast.Object:
		return value.Until(func(_, item *ast.Term) bool { return b.isPattern(item) })
	}
	return false
}

func (b *body) unify(left, right *ast.Term) {
	if b.isPattern(right) {
		left, right = right, left
	}
	if b.isPattern(left) {
		b.match(left, b.value(right))
	} else {
		b.add("same", b.value(left), b.value(right))
	}
}

// match binds the free variables of a term, and compares the rest of it.
func (b *body) match(term *ast.Term, expression any) {
	if !b.isPattern(term) {
		b.add("same", expression, b.value(term))
		return
	}
	whole := b.kept(expression)
	require := func(typeName string, size int) {
		b.add("same", b.builtIn("type_name", whole), typeName)
		b.add("same", b.builtIn("count", whole), node{"json", size})
	}
	switch pattern := term.Value.(type) {
	case ast.Var:
		b.bound[pattern] = whole
	case *ast.Array:
		require("array", pattern.Len())
		for i := range pattern.Len() {
			b.match(pattern.Elem(i), node{"get", whole, node{"json", i}})
		}
	case ast.Object:
		require("object", pattern.Len())
		pattern.Foreach(func(key, item *ast.Term) { b.match(item, node{"get", whole, b.value(key)}) })
	}
}

func (b *body) values(terms []*ast.Term) (expressions node) {
	for _, term := range terms {
		expressions = append(expressions, b.value(term))
	}
	return expressions
}

// value returns the expression of a term, after it has added the loops that its references need.
func (b *body) value(term *ast.Term) any {
	switch value := term.Value.(type) {
	case ast.Null:
		return node{"json", nil}
	case ast.Boolean:
		return bool(value)
	case ast.Number:
		return node{"json", jsontext.Value(value)}
	case ast.String:
		return string(value)
	case ast.Var:
		return b.reference(ast.Ref{term})
	case ast.Ref:
		return b.reference(value)
	case *ast.Array:
		items := node{"array"}
		value.Foreach(func(item *ast.Term) { items = append(items, b.value(item)) })
		return items
	case ast.Set:
		return append(node{"set"}, b.values(value.Slice())...)
	case ast.Object:
		pairs := node{"object"}
		value.Foreach(func(key, item *ast.Term) { pairs = append(pairs, b.value(key), b.value(item)) })
		return pairs
	case *ast.ArrayComprehension:
		return b.comprehension("array", term, value.Term, value.Body)
	case *ast.SetComprehension:
		return b.comprehension("set", term, value.Term, value.Body)
	case *ast.ObjectComprehension:
		if b.compiler.ComprehensionIndex(term) != nil {
			b.refuse(b.place, "an object comprehension that groups by an outer variable")
		}
		return node{"objectOf", b.inner().yielding(value.Body, value.Key, value.Value)}
	}
	b.refuse(b.place, "a term such as "+term.String())
	return false
}

func (b *body) comprehension(collection string, whole, item *ast.Term, statements ast.Body) node {
	index := b.compiler.ComprehensionIndex(whole)
	if index == nil {
		return node{collection + "Of", b.inner().yielding(statements, item)}
	}
	keys := index.Keys[0]
	if len(index.Keys) > 1 {
		keys = ast.ArrayTerm(index.Keys...)
	}
	groups := b.grouping(collection+"sOf", keys, item, statements, b.place)
	return node{"else", node{"get", groups, b.value(keys)}, node{collection}}
}

func (b *body) reference(ref ast.Ref) any {
	current, keys := b.root(ref)
	for _, key := range keys {
		if b.isPattern(key) {
			current = b.each(current, key)
		} else if path, isOperation := current.(node); isOperation && path[0] == "get" {
			current = append(slices.Clip(path), b.value(key))
		} else {
			current = node{"get", current, b.value(key)}
		}
	}
	return current
}

// root returns the expression at which a reference starts, and the keys that follow.
func (b *body) root(ref ast.Ref) (any, ast.Ref) {
	name, isVariable := ref[0].Value.(ast.Var)
	switch {
	case !isVariable:
		return b.value(ref[0]), ref[1:]
	case b.bound[name] != nil:
		return b.bound[name], ref[1:]
	case ref.HasPrefix(ast.InputRootRef):
		return node{"input"}, ref[1:]
	case !ref.HasPrefix(ast.DefaultRootRef):
		b.refuse(b.place, "free variables on both sides of =")
		return false, nil
	}
	for length := range len(ref) + 1 {
		path := ref[:length].String()
		if b.definitions[path] != nil || strings.HasPrefix(path, regoplan.ParamsPrefix) && b.planned[path] != nil {
			return node{"rule", path}, ref[length:]
		}
	}
	b.refuse(b.place, "a part of data that is not one rule or the parameters of one check")
	return false, nil
}
