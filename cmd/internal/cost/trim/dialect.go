package trim

import (
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// changedKeywords are read by draft 7 and by 2020-12 in different ways, or by only one of them.
var changedKeywords = []string{
	"$id", "$anchor", "$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$recursiveAnchor", "$vocabulary", "additionalItems", "prefixItems",
	"dependencies", "dependentRequired", "dependentSchemas", "minContains", "maxContains", "unevaluatedItems", "unevaluatedProperties",
}

// meansTheSameByDefault reports whether a schema can do without its $schema. MCP then takes it for 2020-12, and older clients for draft 7.
func meansTheSameByDefault(root *hujson.Value, schema *hujson.Object) bool {
	_, dialect, _ := strings.Cut(strings.TrimSuffix(textOf(member(schema, "$schema")), "#"), "://json-schema.org/")
	same := slices.Contains([]string{"draft-07/schema", "draft/2019-09/schema", "draft/2020-12/schema"}, dialect)
	eachMember(root, func(parent *hujson.Object, key string, value *hujson.Value) {
		isTuple := key == "items" && value.Value.Kind() == '['
		same = same && !isTuple && !slices.Contains(changedKeywords, key) && (key != "$ref" || onlyAnnotatesReference(parent))
	})
	return same
}

// onlyAnnotatesReference matters because draft 7 ignores whatever stands beside $ref.
func onlyAnnotatesReference(schema *hujson.Object) bool {
	return !slices.ContainsFunc(schema.Members, func(m hujson.ObjectMember) bool {
		return !slices.Contains([]string{"$ref", "$schema", "$defs", "definitions", "title", "description", "default", "examples"}, textOf(&m.Name))
	})
}
