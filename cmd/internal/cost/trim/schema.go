package trim

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// The keywords under which schemas stand. What stands under any other is data, and is never looked into.
var (
	holdsSchemas = []string{
		"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties",
		"propertyNames", "allOf", "anyOf", "oneOf", "not", "if", "then", "else",
	}
	holdsNamedSchemas = []string{"properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"}
)

// Generators give every integer the bounds of its machine type, and spell a format out again as a long pattern.
var (
	machineBounds    = map[string][]string{"minimum": {"-2147483648", "-9007199254740991"}, "maximum": {"2147483647", "9007199254740991"}}
	wellKnownFormats = []string{"date-time", "date", "time", "duration", "email", "uuid", "ipv4", "ipv6"}
)

const longestMeaningfulPattern = 50

// A name is compared with the prose of every schema below it.
const longestRepeatedName = 256

type schemaTrimmer struct {
	level Level
	links links
	// isMonotonic is false if accepting more in one place could refuse more in another, as under "not".
	isMonotonic bool
}

// surroundings are what decides on a keyword besides its value.
type surroundings struct {
	name, format               string
	bounds                     string // as prose gives them: " (1-10)"
	isDescribed, hasProperties bool
}

func trimSchema(root *hujson.Value, tool string, level Level) {
	if schema, isObject := root.Value.(*hujson.Object); isObject {
		dropUnusedDefinitions(root, schema)
		trimmer := schemaTrimmer{level, findLinks(root), isMonotonic(root)}
		trimmer.trim(root, tool)
		if !trimmer.links.uses(member(schema, "$schema")) && meansTheSameByDefault(root, schema) {
			keepMembers(schema, func(key string, _ *hujson.Value) bool { return key != "$schema" })
		}
	}
}

// trim takes a schema or a list of them, and the name of the parameter, definition or tool that it describes.
func (t schemaTrimmer) trim(value *hujson.Value, name string) {
	if len(name) > longestRepeatedName {
		name = ""
	}
	switch schema := value.Value.(type) {
	case *hujson.Array:
		for i := range schema.Elements {
			t.trim(&schema.Elements[i], name)
		}
	case *hujson.Object:
		properties := member(schema, "properties")
		around := surroundings{
			name: name, format: textOf(member(schema, "format")), hasProperties: properties != nil && !isEmptyObject(properties),
			isDescribed: !repeatsName(textOf(member(schema, "description")), name),
		}
		if least, most := member(schema, "minimum"), member(schema, "maximum"); least != nil && most != nil {
			around.bounds = fmt.Sprintf(" (%s-%s)", bytes.TrimSpace(least.Pack()), bytes.TrimSpace(most.Pack()))
		}
		keepMembers(schema, func(keyword string, value *hujson.Value) bool {
			t.trimBelow(keyword, value, name)
			return t.links.uses(value) || t.keeps(keyword, value, around)
		})
	}
}

func (t schemaTrimmer) trimBelow(keyword string, value *hujson.Value, name string) {
	if slices.Contains(holdsSchemas, keyword) {
		t.trim(value, name)
	} else if named, isObject := value.Value.(*hujson.Object); isObject && slices.Contains(holdsNamedSchemas, keyword) {
		for i := range named.Members {
			t.trim(&named.Members[i].Value, textOf(&named.Members[i].Name))
		}
	}
}

func (t schemaTrimmer) keeps(keyword string, value *hujson.Value, around surroundings) bool {
	name := around.name
	switch keyword {
	case "$comment":
		return false
	case "description":
		return t.level == Full || t.level == FirstSentence && shorten(value, around)
	case "title":
		// Python's SDK calls a tool's schema NAMEArguments.
		title := textOf(value)
		isNews := !repeatsName(title, name) && !repeatsName(strings.TrimSuffix(title, "Arguments"), name)
		return isNews && (t.level == Full || t.level == FirstSentence && !around.isDescribed)
	case "default", "examples", "example":
		return t.level == Full
	}
	return !t.isDeadWeight(keyword, value, around)
}

// isDeadWeight is true for a constraint that tells a model nothing.
func (t schemaTrimmer) isDeadWeight(keyword string, value *hujson.Value, around surroundings) bool {
	switch keyword {
	case "additionalProperties":
		// Without properties it marks a free-form object, which some clients close unless it is said.
		return t.isMonotonic && around.hasProperties && (isLiteral(value, "true") || isEmptyObject(value))
	case "minimum", "maximum":
		return t.isMonotonic && t.level != Full && slices.ContainsFunc(machineBounds[keyword], func(bound string) bool { return isLiteral(value, bound) })
	case "pattern":
		return t.isMonotonic && t.level != Full && slices.Contains(wellKnownFormats, around.format) && len(textOf(value)) > longestMeaningfulPattern
	}
	return false
}

// isMonotonic looks at every key, since a reference can make a schema of anything.
func isMonotonic(root *hujson.Value) bool {
	monotonic := true
	eachMember(root, func(_ *hujson.Object, key string, _ *hujson.Value) {
		monotonic = monotonic && !slices.Contains([]string{"not", "if", "oneOf", "maxContains", "unevaluatedItems", "unevaluatedProperties"}, key)
	})
	return monotonic
}
