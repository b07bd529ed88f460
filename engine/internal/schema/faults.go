package schema

import (
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const maxFaults = 100

// Faults lists where a schema breaks JSON Schema, and its arrays without items. Their pointers start with pointer.
func Faults(root jsontree.Node, pointer string) []sdk.SchemaFault {
	dialect := root.StringAt("$schema")
	f := faultFinder{faults: []sdk.SchemaFault{}, old: strings.Contains(dialect, "draft-0") || strings.Contains(dialect, "2019-09"), root: root}
	f.visit(root, jsontree.NewPointer(pointer))
	return f.faults
}

type faultFinder struct {
	root    jsontree.Node
	old     bool // an earlier draft, which has tuples in items and boolean bounds
	faults  []sdk.SchemaFault
	targets targets // of $ref; filled when the first is met
}

func (f *faultFinder) add(kind string, pointer jsontree.Pointer, detail string) {
	if len(f.faults) < maxFaults {
		f.faults = append(f.faults, sdk.SchemaFault{Kind: kind, Pointer: pointer.String(), Detail: detail})
	}
}

func isBoolean(n jsontree.Node) bool {
	return n.Kind == jsontree.Literal && (n.Text == "true" || n.Text == "false")
}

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
	for i, keyword := range schema.Children {
		if expected := f.expectation(keyword); expected != "" {
			f.add("invalid", pointer.Below(schema.Step(i)), keyword.Key+" must be "+expected)
			continue
		}
		switch holding := holds[keyword.Key]; {
		case holding == oneSchema && keyword.Kind != jsontree.Array:
			f.visit(keyword, pointer.Below(schema.Step(i)))
		case holding != 0:
			for j, child := range keyword.Children {
				f.visit(child, pointer.Below(schema.Step(i)+keyword.Step(j)))
			}
		}
	}
}

const (
	oneSchema = iota + 1
	schemaList
	schemaMap
)

var holds = map[string]int{
	"items": oneSchema, "additionalProperties": oneSchema, "not": oneSchema, "if": oneSchema, "then": oneSchema, "else": oneSchema,
	"contains": oneSchema, "propertyNames": oneSchema, "unevaluatedProperties": oneSchema, "unevaluatedItems": oneSchema,
	"allOf": schemaList, "anyOf": schemaList, "oneOf": schemaList, "prefixItems": schemaList,
	"properties": schemaMap, "patternProperties": schemaMap, "$defs": schemaMap, "definitions": schemaMap, "dependentSchemas": schemaMap,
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
	switch holds[keyword.Key] {
	case oneSchema:
		valid, expected = keyword.Kind != jsontree.Array || f.old && keyword.Key == "items", "one schema"
	case schemaList:
		valid, expected = keyword.Kind == jsontree.Array && len(keyword.Children) > 0, "a list of schemas"
	case schemaMap:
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
	if f.targets == nil {
		f.targets = targetsIn(f.root)
	}
	decoded, err := url.PathUnescape(reference)
	return f.targets.has(reference) || err == nil && f.targets.has(decoded)
}

// targets holds the values that could be a schema, by the step that leads to each.
type targets map[string]targets

func targetsIn(node jsontree.Node) targets {
	below := targets{}
	for i, child := range node.Children {
		if child.Kind >= jsontree.Array || isBoolean(child) {
			below[node.Step(i)[1:]] = targetsIn(child)
		}
	}
	return below
}

func (t targets) has(reference string) bool {
	for step := range strings.SplitSeq(reference[len("#/"):], "/") {
		t = t[step]
	}
	return t != nil
}
