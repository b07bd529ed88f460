package design

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// A tool with more actions than this is as hard to use as the tools that it replaces.
const largestMerge = 8

var mergedVerbs = map[string]string{read: "read", write: "write", destructive: "remove"}

// findMerges puts each tool into one merge at most, so that the savings add up.
// Only tools of one effect are merged, since a client approves or refuses a tool as a whole.
func findMerges(tools []tool, prefix []string) []sdk.Merge {
	merges, isTaken, names := []sdk.Merge{}, map[string]bool{}, map[string]bool{}
	for _, next := range tools {
		names[next.Name] = true
	}
	numbered := map[string]int{} // how many numbers after each name are taken
	for _, kind := range []string{"subject", "shape"} {
		for _, group := range groupTools(tools, kind, isTaken) {
			name := mergedName(group, kind, prefix)
			for n, wanted := numbered[name], name; names[name] &&
				!slices.ContainsFunc(group, func(member tool) bool { return member.Name == name }); n++ {
				name, numbered[wanted] = fmt.Sprint(wanted, n+2), n
			}
			if merge, ok := build(name, group); ok {
				merge.Kind, names[name] = kind, true
				merges = append(merges, merge)
				for _, member := range group {
					isTaken[member.Name] = true
				}
			}
		}
	}
	return merges
}

func groupTools(tools []tool, kind string, isTaken map[string]bool) (groups [][]tool) {
	positions := map[string]int{}
	for _, next := range tools {
		trait := strings.Join(next.Design.Subject, " ")
		if kind == "shape" {
			trait = shapeOf(next)
		}
		if trait == "" || next.Design.Effect == "" || next.Design.Action == "" || isTaken[next.Name] {
			continue
		}
		key := fmt.Sprintf("%s %s %q %q", next.Design.Effect, next.namedEffect, trait, next.Phases)
		position, isKnown := positions[key]
		if !isKnown || len(groups[position]) == largestMerge {
			position, positions[key], groups = len(groups), len(groups), append(groups, nil)
		}
		if !slices.ContainsFunc(groups[position], func(member tool) bool { return member.Name == next.Name }) {
			groups[position] = append(groups[position], next)
		}
	}
	return slices.DeleteFunc(groups, func(group []tool) bool { return len(group) < 2 })
}

// shapeOf returns "" for a tool without parameters.
func shapeOf(next tool) string {
	var params []string
	for _, param := range next.Params {
		if param.Depth == 1 {
			params = append(params, fmt.Sprintf("%q %s", param.Name, param.Type))
		}
	}
	if params == nil {
		return ""
	}
	slices.Sort(params)
	return next.Design.Action + " " + strings.Join(params, ",")
}

// mergedName is in the style of the group's first tool.
func mergedName(group []tool, kind string, prefix []string) string {
	first := group[0]
	verb, subject := mergedVerbs[first.namedEffect], slices.Clone(first.Design.Subject)
	if kind == "shape" {
		verb = first.verb
		for _, member := range group {
			subject = slices.DeleteFunc(subject, func(word string) bool { return !slices.Contains(member.Design.Subject, word) })
		}
		subject = append(subject, "by", "kind")
	}
	words := slices.Compact(slices.Concat(prefix, []string{verb}, subject))
	switch first.Design.Style {
	case "kebab":
		return strings.Join(words, "-")
	case "camel", "pascal":
		for i, word := range words {
			if i > 0 || first.Design.Style == "pascal" {
				letters := []rune(word)
				words[i] = strings.ToUpper(string(letters[:1])) + string(letters[1:])
			}
		}
		return strings.Join(words, "")
	}
	return strings.Join(words, "_")
}
