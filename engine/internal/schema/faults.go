package schema

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const maxFaults = 100

// unchecked are keywords that 2020-12 does not have, or under which it has no schema.
var unchecked = []string{"additionalItems", "dependencies", "dependentRequired"}

// Faults lists where an input schema breaks JSON Schema, its arrays without items and its unportable patterns.
// Their pointers start with pointer.
func Faults(root jsontree.Node, pointer string) []sdk.SchemaFault {
	return findFaults(root, pointer, false)
}

// OutputFaults lists what keeps a client from compiling an output schema. No provider sees that schema.
func OutputFaults(root jsontree.Node, pointer string) []sdk.SchemaFault {
	return findFaults(root, pointer, true)
}

func findFaults(root jsontree.Node, pointer string, isOutput bool) []sdk.SchemaFault {
	dialect := root.StringAt("$schema")
	isOld := strings.Contains(dialect, "draft-0") || strings.Contains(dialect, "2019-09")
	f := faultFinder{root: &root, index: jsontree.Index{}, old: isOld, isOutput: isOutput, faults: []sdk.SchemaFault{}}
	f.hasNoIDs = isOutput && !bytes.Contains(root.Compact(), []byte(`"$id"`))
	f.start = jsontree.NewPointer(pointer)
	f.visit(&root)
	return f.faults
}

type faultFinder struct {
	root     *jsontree.Node
	index    jsontree.Index
	old      bool // an earlier draft, which has tuples in items and boolean bounds
	isOutput bool
	hasNoIDs bool // so that a reference by address leads out of the schema
	faults   []sdk.SchemaFault

	// Few schemas have a fault, so a pointer is spelled out only for one.
	start jsontree.Pointer
	path  []descent
}

// descent leads from a schema to one of its keywords, and on to that keyword's child, or with -1 to its value.
type descent struct {
	schema         *jsontree.Node
	keyword, child int
}

// add notes a fault at a step below the schema that is being visited.
func (f *faultFinder) add(kind, step, detail string) {
	if f.isOutput {
		if kind != "invalid" {
			return
		}
		kind = "invalid_output"
	}
	if len(f.faults) < maxFaults {
		pointer := f.start
		for _, down := range f.path {
			pointer = pointer.Below(down.schema.Step(down.keyword) + down.schema.Children[down.keyword].Step(down.child))
		}
		f.faults = append(f.faults, sdk.SchemaFault{Kind: kind, Pointer: pointer.Below(step).String(), Detail: detail})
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

var oneOfTheTypes = "one of " + strings.Join(jsonTypes, ", ")

func isNoType(name jsontree.Node) bool {
	return name.Kind != jsontree.String || !slices.Contains(jsonTypes, name.Text)
}

func isListOfTypes(list jsontree.Node) bool {
	return len(list.Children) > 0 && areDistinctTexts(list) && !slices.ContainsFunc(list.Children, isNoType)
}

func (f *faultFinder) visit(schema *jsontree.Node) {
	if schema.Kind != jsontree.Object {
		if !isBoolean(*schema) {
			f.add("invalid", "", "a schema must be an object")
		}
		return
	}
	kind := schema.Get("type")
	isArray := kind.Text == "array" || slices.ContainsFunc(kind.Children, func(name jsontree.Node) bool { return name.Text == "array" })
	if isArray && schema.Get("items").Kind == jsontree.Absent {
		f.add("array_without_items", "", "an array has no items")
	}
	if f.isOutput && kind.Kind == jsontree.Absent && isBoolean(schema.Get("nullable")) {
		f.add("invalid", "/nullable", "nullable must have a type beside it")
	}
	for i := range schema.Children {
		keyword := &schema.Children[i]
		if keyword.Key == "pattern" && keyword.Kind == jsontree.String {
			f.visitPattern(keyword.Text, "/pattern")
		} else if keyword.Key == "patternProperties" && keyword.Kind == jsontree.Object {
			for j, property := range keyword.Children {
				f.visitPattern(property.Key, "/patternProperties"+keyword.Step(j))
			}
		}
		if slices.Contains(unchecked, keyword.Key) {
			continue
		}
		if expected := f.expectation(*keyword); expected != "" {
			f.add("invalid", schema.Step(i), keyword.Key+" must be "+expected)
		} else if keyword.Holds() != jsontree.Unknown {
			for j, inner := range keyword.Subschemas() {
				f.path = append(f.path, descent{schema, i, j})
				f.visit(inner)
				f.path = f.path[:len(f.path)-1]
			}
		}
	}
}

func (f *faultFinder) visitPattern(pattern, step string) {
	switch traits := readPattern(pattern); {
	case traits.isBroken:
		f.add("invalid", step, "a pattern must be a regular expression")
	case traits.isForeign && f.isOutput:
		f.add("invalid", step, "a pattern must be in JavaScript's syntax for the u flag")
	case traits.unportable != "":
		f.add("unportable_pattern", step, "a pattern has "+traits.unportable)
	}
}

// expectation says what a keyword's value should have been, or is "".
func (f *faultFinder) expectation(keyword jsontree.Node) string {
	valid, expected := true, ""
	switch keyword.Key {
	case "type":
		valid, expected = !isNoType(keyword) || isListOfTypes(keyword), oneOfTheTypes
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

// resolves checks pointers into the schema itself. A client fetches no other schema, but knows those of JSON Schema.
func (f *faultFinder) resolves(reference string) bool {
	if !strings.HasPrefix(reference, "#/") {
		return !f.hasNoIDs || reference == "" || reference[0] == '#' || strings.Contains(reference, "//json-schema.org/")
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
