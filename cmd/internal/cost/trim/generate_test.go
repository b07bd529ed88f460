package trim_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

type object = map[string]any

// generator makes schemas and values from few names and constants, so that the values often fit.
type generator struct{ *rand.Rand }

func pick[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) name() string {
	return pick(g, "a", "b", "title", "default", "description", "$schema", "examples", "enum", "properties", "$comment")
}

func (g generator) prose() string {
	return pick(g, "", "A.", "The title", "Reads v1.2, e.g. this. And more.", "天气。更多。", "One\n\nTwo <b>",
		"(Optional) The a (1-9). Defaults to 7. Kept.", "\n  Once. Once.\n\n  Args:\n    a: The a.\n    b: In ms.\n")
}

func (g generator) value(depth int) any {
	switch kind := g.IntN(4); {
	case depth > 0 && kind == 0:
		return []any{g.value(depth - 1), g.value(depth - 1)}[:g.IntN(3)]
	case depth > 0 && kind <= 2:
		members := object{}
		for range g.IntN(3) {
			members[g.name()] = g.value(depth - 1)
		}
		return members
	}
	return pick[any](g, nil, true, 0.0, 7.0, 1.5, 3e9, -1e16, "x", "2026-01-01", "Two. Sentences.")
}

func (g generator) root() object {
	root := g.schema(3)
	definitions := pick(g, "$defs", "definitions")
	root[definitions] = object{"d0": g.schema(1), "d1": g.schema(1), "d2": g.schema(0)}
	if dialect := pick(g, "", "draft-04", "draft-07", "draft-07", "draft/2019-09", "draft/2020-12"); dialect != "" {
		root["$schema"] = pick(g, "http", "https") + "://json-schema.org/" + dialect + "/schema"
	}
	g.link(root, definitions)
	return root
}

// link points each reference that schema left open at a definition.
func (g generator) link(value any, definitions string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			g.link(item, definitions)
		}
	case object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if g.link(value[key], definitions); key == "$ref" {
				value[key] = fmt.Sprintf("#/%s/d%d", definitions, g.IntN(3))
			}
		}
	}
}

func (g generator) schema(depth int) object {
	schema := object{}
	below := func() any { return g.schema(depth - 1) }
	leaves := []func(){
		func() { schema["type"] = pick(g, "object", "string", "number", "array") },
		func() { schema["description"], schema["title"] = g.prose(), g.prose() },
		func() { schema["default"], schema["examples"] = g.value(2), []any{g.value(1)} },
		func() { schema["enum"] = []any{g.value(2), "y"} },
		func() { schema["propertyNames"] = object{"type": "string"} },
		func() { schema["const"] = g.value(1) },
		func() { schema["required"] = []any{g.name()} },
		func() { schema["x-mcp-header"], schema["$comment"] = "H", g.prose() },
		func() { schema["minimum"], schema["maximum"] = pick(g, 1, -9007199254740991), pick(g, 9, 2147483647) },
		func() {
			schema["format"], schema["pattern"] = pick(g, "date", "own"), "^"+strings.Repeat("[0-9-]?", 10)+"$"
		},
	}
	branches := []func(){
		func() { schema["$ref"] = "" },
		func() { schema["properties"] = object{g.name(): below(), g.name(): below()} },
		func() {
			schema["properties"] = object{g.name(): below()}
			schema["additionalProperties"] = pick[any](g, true, false, object{}, object{"title": "x"})
		},
		func() { schema[pick(g, "anyOf", "oneOf", "allOf", "prefixItems", "items")] = []any{below(), below()} },
		func() {
			schema[pick(g, "not", "items", "contains", "propertyNames", "unevaluatedProperties")] = below()
		},
		func() { schema["if"], schema["then"], schema["else"] = below(), below(), below() },
		func() { schema[pick(g, "dependencies", "dependentSchemas")] = object{g.name(): below()} },
	}
	for range g.IntN(3) {
		pick(g, leaves...)()
	}
	for range min(depth, 1+g.IntN(2)) {
		pick(g, branches...)()
	}
	return schema
}

// valueFor follows a real schema loosely, so that most of its values are valid and some are not.
func (g generator) valueFor(value any, depth int) any {
	schema, _ := value.(object)
	for _, keyword := range []string{"enum", "anyOf", "oneOf", "type"} {
		if choices, _ := schema[keyword].([]any); len(choices) > 0 {
			switch choice := pick(g, choices...); keyword {
			case "enum":
				return choice
			case "type":
				return g.valueFor(object{"type": choice}, depth)
			default:
				return g.valueFor(choice, depth)
			}
		}
	}
	if depth == 0 || g.IntN(20) == 0 {
		return g.value(1)
	}
	switch schema["type"] {
	case "object":
		members := object{}
		properties, _ := schema["properties"].(object)
		required, _ := schema["required"].([]any)
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			if slices.Contains(required, any(name)) || g.IntN(len(properties)) == 0 {
				members[name] = g.valueFor(properties[name], depth-1)
			}
		}
		return members
	case "array":
		return []any{g.valueFor(schema["items"], depth-1)}
	case "string":
		return pick(g, "x", "2026-01-01T00:00:00Z")
	case "number", "integer":
		return pick(g, 1.0, 10.0)
	case "boolean":
		return true
	}
	return g.value(1)
}
