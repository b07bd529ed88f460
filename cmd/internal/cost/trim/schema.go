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

// surroundings holds what, besides its value, decides whether a keyword is kept.
type surroundings struct {
	subject
	title, format              string
	essence                    string // what Essential keeps of the description
	bounds                     string // as prose gives them: " (1-10)"
	isDescribed, hasProperties bool
}

func (t trimmer) trimRoot(root *jsontree.Node, tool subject) {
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

// trim trims a schema. about is the parameter, definition or tool that the schema describes.
func (t trimmer) trim(schema *jsontree.Node, about subject) {
	if about.schema = *schema; len(about.name) > longestRepeatedName {
		about.name = ""
	}
	properties := schema.Get("properties")
	around := surroundings{
		subject: about, title: schema.StringAt("title"), format: schema.StringAt("format"),
		hasProperties: properties.Kind != jsontree.Absent && !isEmptyObject(properties),
		isDescribed:   !repeatsName(schema.StringAt("description"), about.name),
	}
	var parameters map[string]subject
	same := subject{name: about.name, owner: about.owner} // for an item or an alternative
	if t.level == Essential {
		description := schema.StringAt("description")
		around.essence, same.told, parameters = about.essential(description), gist(description), parametersOf(about)
	}
	if least, most := schema.Get("minimum"), schema.Get("maximum"); least.Kind != jsontree.Absent && most.Kind != jsontree.Absent {
		around.bounds = fmt.Sprintf(" (%s-%s)", least.AsWritten(t.source), most.AsWritten(t.source))
	}
	keepMembers(schema, func(keyword *jsontree.Node) bool {
		// What stands under an unknown keyword may be data, and is never looked into.
		for _, inner := range keyword.Subschemas() {
			switch parameter, isKnown := parameters[inner.Key]; {
			case isKnown && keyword.Key == "properties":
				t.trim(inner, parameter)
			case keyword.HoldsNames():
				t.trim(inner, subject{name: inner.Key})
			case keyword.Holds() == jsontree.OneSchema || keyword.Holds() == jsontree.SchemaList:
				t.trim(inner, same)
			}
		}
		return t.links.uses(keyword) || t.keeps(keyword, around)
	})
}

func (t trimmer) keeps(keyword *jsontree.Node, around surroundings) bool {
	if t.level == Essential {
		return t.isEssential(keyword, around)
	}
	switch keyword.Key {
	case "$comment":
		return false
	case "description":
		return t.level == Full || t.level == FirstSentence && t.shorten(keyword, around)
	case "title":
		return isNews(around.title, around.name) && (t.level == Full || t.level == FirstSentence && !around.isDescribed)
	case "default", "examples", "example":
		return t.level == Full
	}
	return !t.isDeadWeight(keyword, around)
}

func (t trimmer) isEssential(keyword *jsontree.Node, around surroundings) bool {
	switch keyword.Key {
	case "$comment":
		return false
	case "description":
		if keyword.Kind == jsontree.String {
			t.replace(keyword, around.essence)
		}
		return keyword.Kind != jsontree.String || around.essence != ""
	case "title":
		return isNews(around.title, around.name) && !around.isNamedBy(around.title) && !strings.Contains(around.essence, around.title)
	case "examples", "example":
		return addsExample(*keyword, around.schema)
	case "pattern":
		// Beside these formats, a pattern may restrict the value further, for example to one time zone.
		return isAmong(" date-time time duration email ", around.format) || !t.isDeadWeight(keyword, around)
	case "propertyNames":
		return string(keyword.Compact()) != `{"type":"string"}` // as every name is
	}
	return !t.isDeadWeight(keyword, around)
}

// isNews reports whether a title says more than the name. Python's SDK titles a tool's schema NAMEArguments.
func isNews(title, name string) bool {
	return !repeatsName(title, name) && !repeatsName(strings.TrimSuffix(title, "Arguments"), name)
}

// isDeadWeight is true for a constraint that tells a model nothing.
func (t trimmer) isDeadWeight(keyword *jsontree.Node, around surroundings) bool {
	mayLoosen := t.isMonotonic && t.level != Full
	switch keyword.Key {
	case "additionalProperties":
		// Without properties, the keyword marks a free-form object. Some clients forbid extra members unless it is there.
		return t.isMonotonic && around.hasProperties && (keyword.Is("true") || isEmptyObject(*keyword))
	case "minimum", "maximum":
		return mayLoosen && slices.ContainsFunc(machineBounds[keyword.Key], keyword.Is)
	case "pattern":
		return mayLoosen && slices.Contains(wellKnownFormats, around.format) && len(keyword.Text) > longestMeaningfulPattern
	}
	return false
}

// isMonotonic reports whether loosening a part of the schema can only loosen the whole.
// It looks at every key, because a reference can make a schema of anything.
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
