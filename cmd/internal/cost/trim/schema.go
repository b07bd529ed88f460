package trim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// Generators give every integer the bounds of its machine type, and spell a format out again as a long pattern.
var (
	machineBounds    = map[string][]string{"minimum": {"-2147483648", "-9007199254740991"}, "maximum": {"2147483647", "9007199254740991"}}
	wellKnownFormats = []string{"date-time", "date", "time", "duration", "email", "uuid", "ipv4", "ipv6"}
)

const longestMeaningfulPattern = 50

// A name is compared with the prose of every schema below it.
const longestRepeatedName = 256

// surroundings are what decides on a keyword besides its value.
type surroundings struct {
	name, title, format        string
	bounds                     string // as prose gives them: " (1-10)"
	isDescribed, hasProperties bool
}

func (t trimmer) trimRoot(root *jsontree.Node, tool string) {
	if root.Kind != jsontree.Object {
		return
	}
	dropUnusedDefinitions(root)
	t.links, t.isMonotonic = findLinks(root), isMonotonic(root)
	dialect := jsontree.Index{}.Child(root, "$schema")
	t.trim(root, tool)
	if dialect != nil && !t.links.uses(dialect) && meansTheSameByDefault(root) {
		*root = root.Without("$schema")
	}
}

// trim takes a schema, and the name of the parameter, definition or tool that it describes.
func (t trimmer) trim(schema *jsontree.Node, name string) {
	if len(name) > longestRepeatedName {
		name = ""
	}
	properties := schema.Get("properties")
	around := surroundings{
		name: name, title: schema.StringAt("title"), format: schema.StringAt("format"),
		hasProperties: properties.Kind != jsontree.Absent && !isEmptyObject(properties),
		isDescribed:   !repeatsName(schema.StringAt("description"), name),
	}
	if least, most := schema.Get("minimum"), schema.Get("maximum"); least.Kind != jsontree.Absent && most.Kind != jsontree.Absent {
		around.bounds = fmt.Sprintf(" (%s-%s)", least.AsWritten(t.source), most.AsWritten(t.source))
	}
	keepMembers(schema, func(keyword *jsontree.Node) bool {
		// What stands under an unknown keyword may be data, and is never looked into.
		for _, inner := range keyword.Subschemas() {
			if keyword.HoldsNames() {
				t.trim(inner, inner.Key)
			} else if keyword.Holds() == jsontree.OneSchema || keyword.Holds() == jsontree.SchemaList {
				t.trim(inner, name)
			}
		}
		return t.links.uses(keyword) || t.keeps(keyword, around)
	})
}

func (t trimmer) keeps(keyword *jsontree.Node, around surroundings) bool {
	name := around.name
	switch keyword.Key {
	case "$comment":
		return false
	case "description":
		return t.level == Full || t.level == FirstSentence && t.shorten(keyword, around)
	case "title":
		// Python's SDK calls a tool's schema NAMEArguments.
		isNews := !repeatsName(around.title, name) && !repeatsName(strings.TrimSuffix(around.title, "Arguments"), name)
		return isNews && (t.level == Full || t.level == FirstSentence && !around.isDescribed)
	case "default", "examples", "example":
		return t.level == Full
	}
	return !t.isDeadWeight(keyword, around)
}

// isDeadWeight is true for a constraint that tells a model nothing.
func (t trimmer) isDeadWeight(keyword *jsontree.Node, around surroundings) bool {
	mayLoosen := t.isMonotonic && t.level != Full
	switch keyword.Key {
	case "additionalProperties":
		// Without properties it marks a free-form object, which some clients close unless it is said.
		return t.isMonotonic && around.hasProperties && (keyword.Is("true") || isEmptyObject(*keyword))
	case "minimum", "maximum":
		return mayLoosen && slices.ContainsFunc(machineBounds[keyword.Key], keyword.Is)
	case "pattern":
		return mayLoosen && slices.Contains(wellKnownFormats, around.format) && len(keyword.Text) > longestMeaningfulPattern
	}
	return false
}

// isMonotonic looks at every key, since a reference can make a schema of anything.
func isMonotonic(root *jsontree.Node) bool {
	monotonic, inverting := true, []string{"not", "if", "oneOf", "maxContains", "unevaluatedItems", "unevaluatedProperties"}
	eachMember(root, func(_, member *jsontree.Node) {
		monotonic = monotonic && !slices.Contains(inverting, member.Key)
	})
	return monotonic
}

func isEmptyObject(value jsontree.Node) bool {
	return value.Kind == jsontree.Object && len(value.Children) == 0
}
