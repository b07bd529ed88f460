package trim

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// changedKeywords are read by draft 7 and by 2020-12 in different ways, or by only one of them.
var changedKeywords = []string{
	"$id", "$anchor", "$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$recursiveAnchor", "$vocabulary", "additionalItems", "prefixItems",
	"dependencies", "dependentRequired", "dependentSchemas", "minContains", "maxContains", "unevaluatedItems", "unevaluatedProperties",
}

// meansTheSameByDefault reports whether a schema can do without its $schema. MCP then takes it for 2020-12, and older clients for draft 7.
func meansTheSameByDefault(root *jsontree.Node) bool {
	_, dialect, _ := strings.Cut(strings.TrimSuffix(root.StringAt("$schema"), "#"), "://json-schema.org/")
	same := slices.Contains([]string{"draft-07/schema", "draft/2019-09/schema", "draft/2020-12/schema"}, dialect)
	eachMember(root, func(parent, member *jsontree.Node) {
		isTuple := member.Key == "items" && member.Kind == jsontree.Array
		same = same && !isTuple && !slices.Contains(changedKeywords, member.Key) && (member.Key != "$ref" || onlyAnnotatesReference(parent))
	})
	return same
}

// onlyAnnotatesReference reports whether all keywords beside a $ref are annotations. Draft 7 ignores any keyword beside a $ref.
func onlyAnnotatesReference(schema *jsontree.Node) bool {
	return !slices.ContainsFunc(schema.Children, func(member jsontree.Node) bool {
		nonConstraints := []string{"$ref", "$schema", "$defs", "definitions", "title", "description", "default", "examples"}
		return !slices.Contains(nonConstraints, member.Key)
	})
}
