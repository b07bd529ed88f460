package design

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/schema"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// arguments looks into the alternatives of a root, and into an object that is the only parameter.
func arguments(references schema.References, input jsontree.Node) (all []jsontree.Node) {
	properties := func(object jsontree.Node) (all []jsontree.Node) {
		object = references.Follow(object)
		followed := map[string]bool{} // many references to one definition would multiply it
		for _, part := range slices.Concat([]jsontree.Node{object}, schema.Alternatives(object)) {
			ref := part.StringAt("$ref")
			if _, isKnown := references[ref]; !isKnown || !followed[ref] {
				all, followed[ref] = append(all, references.Follow(part).Get("properties").Children...), true
			}
		}
		return all
	}
	if all = properties(input); len(all) == 1 && properties(all[0]) != nil {
		all = properties(all[0])
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(property jsontree.Node) bool {
		defer func() { seen[property.Key] = true }()
		return seen[property.Key]
	})
}

func isDescribed(schema jsontree.Node) bool {
	return strings.ContainsFunc(schema.StringAt("description"), unicode.IsLetter)
}

// readArguments takes a line of a docstring, such as "limit (int): ...", for a description too.
func readArguments(next tool) {
	explained := map[string]bool{}
	for line := range strings.Lines(next.Description) {
		line = strings.TrimPrefix(strings.TrimLeft(line, " \t-*`"), ":param ")
		if end := strings.IndexAny(line, ":(`* "); end > 0 && strings.ContainsAny(line[end:], ":-") {
			explained[line[:end]] = true
		}
	}
	names, references := []string{}, schema.NewReferences(next.input)
	all, described := arguments(references, next.input), map[string]bool{}
	for ref, target := range references {
		described[ref] = isDescribed(target)
	}
	for _, property := range all {
		variants := slices.Concat([]jsontree.Node{property}, schema.Alternatives(property))
		if !explained[property.Key] && !slices.ContainsFunc(variants, func(variant jsontree.Node) bool {
			return isDescribed(variant) || described[variant.StringAt("$ref")]
		}) {
			names = append(names, property.Key)
		}
	}
	next.Design.Arguments, next.Design.Undocumented = len(all), names
}
