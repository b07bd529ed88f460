package trim

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

var (
	// fencedExample has a heading that says nothing but "Example".
	fencedExample = lazyregexp.New("(?im)^[ #*]*(?:usage )?example(?: usage| call| request)?[:*]*\n+ *```(?:json)?\n([^`]*)```$")
	plainPhrase   = lazyregexp.New(`^\pL+(?:,? \pL+){2,}[.?!]?$`)
)

const longestShortExample = 120

// withoutPlainExamples drops each long example of a call that shows nothing but what the schema tells.
func withoutPlainExamples(text string, schema jsontree.Node) string {
	if !strings.Contains(text, fence) {
		return text
	}
	return fencedExample().ReplaceAllStringFunc(text, func(example string) string {
		call, err := jsontree.Parse([]byte(fencedExample().FindStringSubmatch(example)[1]))
		if len(call.Children) == 2 && call.StringAt("name") != "" && call.Get("arguments").Kind == jsontree.Object {
			call = call.Get("arguments")
		}
		if err == nil && len(example) > longestShortExample && call.Kind == jsontree.Object && isToldBy(schema, call) {
			return ""
		}
		return example
	})
}

// isToldBy is true if a model could have written the value from the schema alone.
func isToldBy(schema, value jsontree.Node) bool {
	description := schema.StringAt("description")
	switch {
	case isListedBy(schema, value):
		return true
	case value.Kind == jsontree.Object:
		return len(value.Children) > 0 &&
			all(value.Children, func(member jsontree.Node) bool { return isToldBy(schema.Get("properties").Get(member.Key), member) })
	case value.Kind == jsontree.Array:
		return len(value.Children) > 0 && all(value.Children, func(item jsontree.Node) bool { return isToldBy(schema.Get("items"), item) })
	case value.Kind == jsontree.String:
		return isAmong(" uri url uuid email date ", schema.StringAt("format")) || description != "" && plainPhrase().MatchString(value.Text)
	}
	return schema.StringAt("type") == "boolean"
}

// isListedBy is true for a value that is the default, is in the enum, or stands in the description as a word.
func isListedBy(schema, value jsontree.Node) bool {
	if value.Kind != jsontree.String && value.Kind != jsontree.Literal {
		return false
	}
	isSame := func(other jsontree.Node) bool { return other.Kind == value.Kind && other.Text == value.Text }
	words := strings.FieldsFunc(gist(schema.StringAt("description")), func(r rune) bool { return strings.ContainsRune(" ,()'\"`", r) })
	return isSame(schema.Get("default")) || slices.ContainsFunc(schema.Get("enum").Children, isSame) || slices.Contains(words, value.Text)
}

// Each example is looked up in the whole schema.
const mostExamplesCompared = 20

// addsExample is false if the schema gives each value of an example or examples keyword in another place.
func addsExample(keyword, schema jsontree.Node) bool {
	examples := []jsontree.Node{keyword}
	if keyword.Key == "examples" && keyword.Kind == jsontree.Array {
		examples = keyword.Children
	}
	return len(examples) > mostExamplesCompared || !all(examples, func(example jsontree.Node) bool { return isListedBy(schema, example) })
}
