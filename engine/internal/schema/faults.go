package schema

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const maxFaults = 100

// unchecked are keywords that 2020-12 does not have, or under which it has no schema.
var unchecked = []string{"additionalItems", "dependencies", "dependentRequired"}

// Faults lists where a schema breaks JSON Schema, and its arrays without items. Their pointers start with pointer.
func Faults(root jsontree.Node, pointer string) []sdk.SchemaFault {
	dialect := root.StringAt("$schema")
	isOld := strings.Contains(dialect, "draft-0") || strings.Contains(dialect, "2019-09")
	f := faultFinder{root: &root, index: jsontree.Index{}, old: isOld, faults: []sdk.SchemaFault{}}
	f.visit(root, jsontree.NewPointer(pointer))
	return f.faults
}

type faultFinder struct {
	root   *jsontree.Node
	index  jsontree.Index
	old    bool // an earlier draft, which has tuples in items and boolean bounds
	faults []sdk.SchemaFault
}

func (f *faultFinder) add(kind string, pointer jsontree.Pointer, detail string) {
	if len(f.faults) < maxFaults {
		f.faults = append(f.faults, sdk.SchemaFault{Kind: kind, Pointer: pointer.String(), Detail: detail})
	}
}

func isBoolean(n jsontree.Node) bool { return n.Is("true") || n.Is("false") }

func isNumber(n jsontree.Node) bool {
	return n.Kind == jsontree.Literal && !isBoolean(n) && !n.IsNull()
}

func areDistinctTexts(list jsontree.Node) bool {
	seen := map[string]bool{}
	return list.Kind == jsontree.Array && !slices.ContainsFunc(list.Children, func(item jsontree.Node) bool {
		defer func() { seen[item.Text] = true }()
		return item.Kind != jsontree.String || seen[item.Text]
	})
}

func (f *faultFinder) visit(schema jsontree.Node, pointer jsontree.Pointer) {
	if schema.Kind != jsontree.Object {
		if !isBoolean(schema) {
			f.add("invalid", pointer, "a schema must be an object")
		}
		return
	}
	kind := schema.Get("type")
	isArray := kind.Text == "array" || slices.ContainsFunc(kind.Children, func(name jsontree.Node) bool { return name.Text == "array" })
	if isArray && schema.Get("items").Kind == jsontree.Absent {
		f.add("array_without_items", pointer, "an array has no items")
	}
	for i := range schema.Children {
		keyword := &schema.Children[i]
		if slices.Contains(unchecked, keyword.Key) {
			continue
		}
		if expected := f.expectation(*keyword); expected != "" {
			f.add("invalid", pointer.Below(schema.Step(i)), keyword.Key+" must be "+expected)
		} else if keyword.Holds() != jsontree.Unknown {
			for j, inner := range keyword.Subschemas() {
				f.visit(*inner, pointer.Below(schema.Step(i)+keyword.Step(j)))
			}
		}
	}
}

// expectation says what a keyword's value should have been, or is "".
func (f *faultFinder) expectation(keyword jsontree.Node) string {
	valid, expected := true, ""
	switch keyword.Key {
	case "type":
		isType := func(name jsontree.Node) bool {
			return name.Kind == jsontree.String && slices.Contains(jsonTypes, name.Text)
		}
		isList := areDistinctTexts(keyword) && len(keyword.Children) > 0 && !slices.ContainsFunc(keyword.Children, func(name jsontree.Node) bool { return !isType(name) })
		valid, expected = isType(keyword) || isList, "one of "+strings.Join(jsonTypes, ", ")
	case "required":
		valid, expected = areDistinctTexts(keyword), "a list of distinct names"
	case "enum", "examples":
		valid, expected = keyword.Kind == jsontree.Array, "a list"
	case "description", "title", "pattern", "format", "$schema", "$id", "$comment":
		valid, expected = keyword.Kind == jsontree.String, "a text"
	case "$ref":
		valid, expected = keyword.Kind == jsontree.String && f.resolves(keyword.Text), "the address of a schema that exists"
	case "minimum", "maximum", "multipleOf":
		valid, expected = isNumber(keyword), "a number"
	case "exclusiveMinimum", "exclusiveMaximum":
		valid, expected = isNumber(keyword) || f.old && isBoolean(keyword), "a number"
	case "minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties":
		valid, expected = isNumber(keyword) && keyword.Text[0] != '-', "a count"
	case "uniqueItems", "deprecated", "readOnly", "writeOnly":
		valid, expected = isBoolean(keyword), "true or false"
	}
	switch keyword.Holds() {
	case jsontree.OneSchema:
		valid, expected = keyword.Kind != jsontree.Array || f.old && keyword.Key == "items", "one schema"
	case jsontree.SchemaList:
		valid, expected = keyword.Kind == jsontree.Array && len(keyword.Children) > 0, "a list of schemas"
	case jsontree.NamedSchemas:
		valid, expected = keyword.Kind == jsontree.Object, "an object"
	}
	if valid {
		return ""
	}
	return expected
}

// resolves checks only pointers into the schema itself.
func (f *faultFinder) resolves(reference string) bool {
	if !strings.HasPrefix(reference, "#/") {
		return true
	}
	decoded, err := url.PathUnescape(reference)
	return f.leadsToSchema(reference) || err == nil && f.leadsToSchema(decoded)
}

func (f *faultFinder) leadsToSchema(reference string) bool {
	target := f.root
	for step := range strings.SplitSeq(reference[len("#/"):], "/") {
		target = f.index.Child(target, step)
	}
	return target != nil && (target.Kind >= jsontree.Array || isBoolean(*target))
}
