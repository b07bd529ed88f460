package trim

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

var (
	argumentsHeading = lazyregexp.New(`(?i)^[\s#*]*(?:args|arguments|parameters|params|inputs?)[:*]*$`)
	// argumentEntry gives the name, what stands in brackets, and the text.
	argumentEntry = lazyregexp.New("^\\s*(?:[-*•] )?[*`]*([\\w.-]+)[*`]*(?: ?\\(([^()]*)\\))?(?::| -) +(\\S.*)$")
)

const plainTypes = " str string int integer float number bool boolean list array dict object any [ ] | none "

// withoutEchoedArguments drops the entries of an "Args:" block that say only what the schema does, and the heading if none is left.
func withoutEchoedArguments(text string, tool subject) string {
	lines, parameters := strings.Split(text, "\n"), parametersOf(tool)
	var kept []string
	for i := 0; i < len(lines); {
		kept, i = append(kept, lines[i]), i+1
		if !argumentsHeading().MatchString(lines[i-1]) {
			continue
		}
		first, headed := i, len(kept)
		for i < len(lines) && indentOf(lines[i]) == indentOf(lines[first]) && argumentEntry().MatchString(lines[i]) {
			entry, end := argumentEntry().FindStringSubmatch(lines[i]), i+1
			for end < len(lines) && indentOf(lines[end]) > indentOf(lines[i]) {
				end++
			}
			parameter, isKnown := parameters[entry[1]]
			delete(parameters, entry[1]) // a second entry is about another use
			// The next line may continue this entry, unless it starts another entry or a new paragraph.
			isWhole := end == len(lines) || argumentEntry().MatchString(lines[end]) ||
				lines[end] == "" && (end+1 == len(lines) || indentOf(lines[end+1]) <= indentOf(lines[i]))
			if !isKnown || !isWhole || !parameter.isEchoedBy(entry[2], strings.Join(append(entry[3:], lines[i+1:end]...), " ")) {
				kept = append(kept, lines[i:end]...)
			}
			i = end
		}
		if i > first && len(kept) == headed && (i == len(lines) || lines[i] == "") {
			kept = kept[:headed-1]
		}
	}
	return tidy("\n" + strings.Join(kept, "\n"))
}

func (s subject) isEchoedBy(brackets, text string) bool {
	isTyped := s.schema.Get("type").Kind != jsontree.Absent || s.schema.Get("anyOf").Kind != jsontree.Absent
	// The inner type of list[int] adds information where the schema gives none.
	if s.schema.StringAt("type") == "array" && len(s.schema.Get("items").Children) == 0 && strings.ContainsAny(brackets, "[<") {
		return false
	}
	if !all(wordsOf(brackets), func(word string) bool { return isTyped && isAmong(plainTypes, word) || word == s.presence }) {
		return false
	}
	rest := gist(s.essential(text))
	return rest == "" || slices.ContainsFunc([]string{gist(text), rest}, func(said string) bool {
		described := " " + gist(s.schema.StringAt("description")) + ". "
		return strings.Contains(described, " "+said+". ") || strings.Contains(described, " "+said+" (")
	})
}

// parametersOf returns the properties of an object's schema by their names.
func parametersOf(object subject) map[string]subject {
	parameters, presence := map[string]subject{}, "optional"
	// Beside these, another schema may decide what is required.
	if slices.ContainsFunc(object.schema.Children, func(keyword jsontree.Node) bool {
		return isAmong(" allOf anyOf oneOf if $ref dependencies dependentRequired dependentSchemas ", keyword.Key)
	}) {
		presence = ""
	}
	var summary []string
	if first := firstSentence(object.told); object.isTool && len(first) <= longestEcho {
		summary = wordsOf(first)
	}
	for _, property := range object.schema.Get("properties").Children {
		if len(property.Key) <= longestRepeatedName {
			parameters[property.Key] = subject{
				name: property.Key, owner: object.name, presence: presence, summary: summary, schema: property,
			}
		}
	}
	for _, name := range object.schema.Get("required").Children {
		if parameter, isKnown := parameters[name.Text]; isKnown {
			parameter.presence = "required"
			parameters[name.Text] = parameter
		}
	}
	return parameters
}
