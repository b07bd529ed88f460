package schema

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// References holds a schema's definitions and properties, by the $ref that leads to each.
type References map[string]jsontree.Node

// NewReferences indexes a schema.
func NewReferences(root jsontree.Node) References {
	references := References{}
	for _, keyword := range []string{"$defs", "definitions", "properties"} {
		named := root.Get(keyword)
		for i, target := range named.Children {
			references["#/"+keyword+named.Step(i)] = target
		}
	}
	return references
}

// Follow takes one step, or returns the schema itself.
func (r References) Follow(schema jsontree.Node) jsontree.Node {
	if target, isKnown := r[schema.StringAt("$ref")]; isKnown {
		return target
	}
	return schema
}

// Alternatives returns the schemas under anyOf, oneOf and allOf.
func Alternatives(schema jsontree.Node) []jsontree.Node {
	return slices.Concat(schema.Get("anyOf").Children, schema.Get("oneOf").Children, schema.Get("allOf").Children)
}

// Levels counts how deep the values of a schema nest. Each definition is measured once, and a cycle counts one round.
func Levels(root jsontree.Node) int {
	references, measured := NewReferences(root), map[string]int{}
	var levels func(schema jsontree.Node, steps int) int
	levels = func(schema jsontree.Node, steps int) (deepest int) {
		if steps > jsontree.MaxDepth {
			return 0
		}
		if ref := schema.StringAt("$ref"); ref != "" {
			if _, isMeasured := measured[ref]; !isMeasured {
				measured[ref] = 0
				measured[ref] = levels(references[ref], steps+1)
			}
			deepest = measured[ref]
		}
		for _, alternative := range Alternatives(schema) {
			deepest = max(deepest, levels(alternative, steps+1))
		}
		others := []jsontree.Node{schema.Get("items"), schema.Get("additionalProperties")}
		for _, inner := range slices.Concat(schema.Get("properties").Children, schema.Get("prefixItems").Children, others) {
			if inner.Kind == jsontree.Object {
				deepest = max(deepest, 1+levels(inner, steps+1))
			}
		}
		return deepest
	}
	return max(1, levels(root, 0))
}

// Required returns the names of the properties that a schema demands.
func Required(schema jsontree.Node) map[string]bool {
	names := map[string]bool{}
	for _, name := range schema.Get("required").Children {
		names[name.Text] = true
	}
	return names
}
