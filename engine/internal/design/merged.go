package design

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/schema"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Any other keyword at a schema's root would have to hold for one action alone.
var mergeableKeywords = []string{
	"type", "properties", "required", "additionalProperties", "$defs", "definitions", "$schema", "title", "description",
}

// members holds the distinct values that several objects have under each key, in the order of first appearance.
type members struct {
	keys   []string
	values map[string][]jsontree.Node
}

func collect(group []tool, keyword string) members {
	all := members{values: map[string][]jsontree.Node{}}
	for _, member := range group {
		for _, value := range member.input.Get(keyword).Children {
			if all.values[value.Key] == nil {
				all.keys = append(all.keys, value.Key)
			}
			all.values[value.Key] = addDistinct(all.values[value.Key], value)
		}
	}
	return all
}

func addDistinct(values []jsontree.Node, value jsontree.Node) []jsontree.Node {
	if slices.ContainsFunc(values, func(other jsontree.Node) bool { return bytes.Equal(other.Sorted(), value.Sorted()) }) {
		return values
	}
	return append(values, value)
}

// build returns false if the schemas cannot stand in one without changing their meaning.
func build(name string, group []tool) (merge sdk.Merge, ok bool) {
	properties := collect(group, "properties")
	selector := "action"
	for properties.values[selector] != nil {
		selector = "tool_" + selector
	}
	merged := jsontree.NewObject(jsontree.NewObject(jsontree.NewString("string").As("type"), texts(labels(group)).As("enum")).As(selector))
	for _, key := range properties.keys {
		merged.Children = append(merged.Children, unite(properties.values[key]).As(key))
	}
	required := requiredByAll(group)
	requiredList := texts(append([]string{selector}, required...)).As("required")
	input := jsontree.NewObject(jsontree.NewString("object").As("type"), merged.As("properties"), requiredList)
	if input, ok = withRootKeywords(input, group); !ok {
		return merge, false
	}
	description := describeActions(group, selector, required, len(properties.keys))
	definition := jsontree.NewObject(
		jsontree.NewString(name).As("name"), jsontree.NewString(description).As("description"), input.As("inputSchema"))
	if shared := sharedHints(group); shared.Children != nil {
		definition.Children = append(definition.Children, shared)
	}
	merge = sdk.Merge{Name: name, Definition: definition.Compact(), SavedTokens: -weigh(name, description, input)}
	for _, member := range group {
		merge.Tools, merge.SavedTokens = append(merge.Tools, member.Name), merge.SavedTokens+member.Tokens.Anthropic
	}
	return merge, true
}

// sharedHints returns the hints that the whole group has. It invents none, because a client may approve a tool on a hint.
// If one member is destructive, so is the merged tool.
func sharedHints(group []tool) jsontree.Node {
	shared := jsontree.NewObject().As("annotations")
	for _, name := range []string{"readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"} {
		hint := group[0].hints.Get(name)
		differs := func(member tool) bool { return !member.hints.Get(name).Is(hint.Text) }
		if name == "destructiveHint" && group[0].Design.Effect == destructive {
			shared.Children = append(shared.Children, jsontree.Node{Kind: jsontree.Literal, Key: name, Text: "true"})
		} else if (hint.Is("true") || hint.Is("false")) && !slices.ContainsFunc(group, differs) {
			shared.Children = append(shared.Children, hint)
		}
	}
	return shared
}

// withRootKeywords adds the definitions, and each keyword that the whole group has alike, so that dropping it is no part of the saving.
func withRootKeywords(input jsontree.Node, group []tool) (jsontree.Node, bool) {
	for _, member := range group {
		isOtherKeyword := func(keyword jsontree.Node) bool { return !slices.Contains(mergeableKeywords, keyword.Key) }
		isMergeable := !slices.ContainsFunc(member.input.Children, isOtherKeyword)
		// A reference to the root or a property would lead elsewhere afterwards.
		if !isMergeable || bytes.Contains(member.InputSchema, []byte(`"$ref":"#"`)) ||
			bytes.Contains(member.InputSchema, []byte(`"$ref":"#/properties`)) {
			return input, false
		}
	}
	for _, keyword := range []string{"additionalProperties", "$schema"} {
		var values []jsontree.Node
		for _, member := range group {
			values = addDistinct(values, member.input.Get(keyword))
		}
		if len(values) == 1 && values[0].Kind != jsontree.Absent {
			input.Children = append(input.Children, values[0])
		}
	}
	for _, keyword := range []string{"$defs", "definitions"} {
		definitions, merged := collect(group, keyword), jsontree.NewObject().As(keyword)
		for _, key := range definitions.keys {
			if merged.Children = append(merged.Children, definitions.values[key][0]); len(definitions.values[key]) > 1 {
				return input, false
			}
		}
		if merged.Children != nil {
			input.Children = append(input.Children, merged)
		}
	}
	return input, true
}

// unite accepts what any variant of a parameter accepts, and keeps each description.
func unite(variants []jsontree.Node) jsontree.Node {
	var shapes []jsontree.Node
	var descriptions []string
	for _, variant := range variants {
		shapes = addDistinct(shapes, variant.Without("description"))
		if text := variant.StringAt("description"); text != "" && !slices.Contains(descriptions, text) {
			descriptions = append(descriptions, text)
		}
	}
	if len(shapes) > 1 {
		return jsontree.NewObject(jsontree.Node{Kind: jsontree.Array, Key: "anyOf", Children: variants})
	}
	if descriptions != nil {
		shapes[0].Children = append(shapes[0].Children, jsontree.NewString(strings.Join(descriptions, " / ")).As("description"))
	}
	return shapes[0]
}

// labels are the tools' names without the words that all of them have.
func labels(group []tool) (all []string) {
	for _, member := range group {
		own := slices.DeleteFunc(slices.Clone(member.Words), func(word string) bool {
			return !slices.ContainsFunc(group, func(other tool) bool { return !slices.Contains(other.Words, word) })
		})
		label := strings.Join(own, "_")
		if label == "" || slices.Contains(all, label) {
			label = member.Name
		}
		all = append(all, label)
	}
	return all
}

func requiredByAll(group []tool) (names []string) {
	for _, name := range group[0].input.Get("required").Children {
		names = append(names, name.Text)
	}
	for _, member := range group[1:] {
		required := schema.Required(member.input)
		names = slices.DeleteFunc(names, func(name string) bool { return !required[name] })
	}
	return names
}

// describeActions says in prose what the schema no longer does: which parameters each action needs and takes.
func describeActions(group []tool, selector string, requiredByAll []string, allParams int) string {
	lines := []string{fmt.Sprintf("By %s:", selector)}
	isCommon := map[string]bool{}
	for _, name := range requiredByAll {
		isCommon[name] = true
	}
	for i, label := range labels(group) {
		var needs, takes []string
		required, params := schema.Required(group[i].input), group[i].input.Get("properties").Children
		for _, param := range params {
			if !required[param.Key] && len(params) < allParams {
				takes = append(takes, param.Key)
			} else if required[param.Key] && !isCommon[param.Key] {
				needs = append(needs, param.Key)
			}
		}
		line := label + ": " + strings.TrimSpace(group[i].Description)
		if needs != nil {
			line += " (needs " + strings.Join(needs, ", ") + ")"
		}
		if takes != nil {
			line += " (takes " + strings.Join(takes, ", ") + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func texts(values []string) jsontree.Node {
	list := jsontree.Node{Kind: jsontree.Array}
	for _, value := range values {
		list.Children = append(list.Children, jsontree.NewString(value))
	}
	return list
}
