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
	schema.Children = slices.DeleteFunc(slices.Clone(schema.Children), goes)
	for i := range schema.Children {
		keyword := &schema.Children[i]
		keyword.Children = slices.Clone(keyword.Children)
		for _, inner := range keyword.Subschemas() {
			*inner = dropping(*inner, goes)
		}
	}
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
