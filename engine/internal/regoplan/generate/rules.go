package main

import (
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"
)

// frame is the rule that is being planned.
type frame struct {
	*planner
	name, file string
	slots      int
	groupings  int
}

// rule plans all definitions of a rule or function as one expression. A function finds its arguments in the first slots.
func (p *planner) rule(name string) {
	definitions := p.definitions[name]
	head := definitions[0].Head
	f := &frame{planner: p, name: name, file: head.Location.File, slots: len(head.Args)}
	for _, definition := range definitions {
		path := definition.Head.Ref()
		if len(path) > 2 || len(path) != len(head.Ref()) || definition.Head.RuleKind() != head.RuleKind() {
			p.refuse(definition.Location, "a rule whose head has several keys, or differs from that of its other definitions")
			return
		}
		if len(path) == 2 && (len(head.Args) > 0 || definition.Default || definition.Else != nil) {
			p.refuse(definition.Location, "arguments, default or else in a rule with a key")
			return
		}
	}
	var result any
	switch hasKey, isSet := len(head.Ref()) == 2, head.RuleKind() == ast.MultiValue; {
	case hasKey && isSet:
		result = f.collect("setsOf", definitions, func(h *ast.Head) []*ast.Term { return []*ast.Term{h.Ref()[1], h.Key} })
	case hasKey:
		result = f.collect("objectOf", definitions, func(h *ast.Head) []*ast.Term { return []*ast.Term{h.Ref()[1], h.Value} })
	case isSet:
		result = f.collect("setOf", definitions, func(h *ast.Head) []*ast.Term { return []*ast.Term{h.Key} })
	default:
		result = f.single(definitions)
	}
	p.planned[name] = node{f.file, f.slots, result}
}

func (f *frame) collect(operator string, definitions []*ast.Rule, yielded func(*ast.Head) []*ast.Term) node {
	collected := node{operator}
	for _, definition := range definitions {
		collected = append(collected, f.definition(definition, yielded(definition.Head)...))
	}
	return collected
}

func (f *frame) definition(rule *ast.Rule, yielded ...*ast.Term) node {
	b := f.newBody(rule.Location)
	for slot, argument := range rule.Head.Args {
		b.match(argument, slot)
	}
	return b.yielding(rule.Body, yielded...)
}

// single plans a rule or function that has one value.
func (f *frame) single(definitions []*ast.Rule) any {
	var fallback any
	var bodies node
	var values []*ast.Term
	for _, definition := range definitions {
		if definition.Default {
			fallback = f.link(definition)
			continue
		}
		for link := definition; link != nil; link = link.Else {
			values = append(values, link.Head.Value)
		}
		if definition.Else == nil {
			bodies = append(bodies, f.definition(definition, definition.Head.Value))
			continue
		}
		chain := node{"else"}
		for link := definition; link != nil; link = link.Else {
			chain = append(chain, f.link(link))
		}
		bodies = append(bodies, node{node{"yield", chain}})
	}
	result := append(node{searchFor(values...)}, bodies...)
	if fallback != nil {
		return node{"else", result, fallback}
	}
	return result
}

func (f *frame) link(rule *ast.Rule) node {
	return node{searchFor(rule.Head.Value), f.definition(rule, rule.Head.Value)}
}

// searchFor ends at the first solution if no other could have another value.
func searchFor(values ...*ast.Term) string {
	if slices.ContainsFunc(values, func(value *ast.Term) bool { return !ast.IsConstant(value.Value) || !value.Equal(values[0]) }) {
		return "one"
	}
	return "first"
}

// grouping plans a comprehension that OPA indexes. It becomes a rule of its own, which runs once and holds the result for each key.
func (f *frame) grouping(operator string, keys, item *ast.Term, statements ast.Body, place *ast.Location) node {
	f.groupings++
	inner := &frame{planner: f.planner, name: fmt.Sprintf("%s#%d", f.name, f.groupings), file: place.File}
	body := inner.newBody(place).yielding(statements, keys, item)
	f.planned[inner.name] = node{inner.file, inner.slots, node{operator, body}}
	return node{"rule", inner.name}
}
