package schema

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

const largestMinimalEnum = 10

// Minimal returns the structure of a schema alone: no prose, examples, defaults or long enums.
func Minimal(schema jsontree.Node) jsontree.Node { return dropping(schema, isDocumentation) }

// WithoutDescriptions returns a schema in which nothing has a description.
func WithoutDescriptions(schema jsontree.Node) jsontree.Node {
	return dropping(schema, func(keyword jsontree.Node) bool { return keyword.Key == "description" })
}

func dropping(schema jsontree.Node, goes func(keyword jsontree.Node) bool) jsontree.Node {
	if len(schema.Children) == 0 {
		return schema
	}
	count := 0
	for i := range schema.Children {
		if !goes(schema.Children[i]) {
			count++
		}
	}
	kept := make([]jsontree.Node, 0, count)
	for _, keyword := range schema.Children {
		if !goes(keyword) {
			kept = append(kept, keyword)
		}
	}
	for i := range kept {
		if keyword := &kept[i]; len(keyword.Children) > 0 {
			keyword.Children = slices.Clone(keyword.Children)
			for _, inner := range keyword.Subschemas() {
				*inner = dropping(*inner, goes)
			}
		}
	}
	schema.Children = kept
	return schema
}

func isDocumentation(keyword jsontree.Node) bool {
	switch keyword.Key {
	case "description", "title", "examples", "default", "$comment", "$schema":
		return true
	case "enum":
		return keyword.Kind == jsontree.Array && len(keyword.Children) > largestMinimalEnum
	}
	return false
}
