package trim

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// Essential keeps whatever it has no evidence against. Each rule here names what still tells the model the same.

// subject is what a description is about.
type subject struct {
	// name is of a parameter, definition or tool, and owner is of the tool or object that has this parameter.
	name, owner string
	// presence is "required", "optional", or "" for what is no parameter.
	presence string
	// told is the description of what holds this schema and is known by the same name.
	told   string
	schema jsontree.Node
}

// A longer sentence is not compared word by word.
const longestEcho = 200

// essentialOfTool keeps the first sentence even if it repeats the name, as some clients refuse a tool without a description.
func essentialOfTool(description string, tool subject) string {
	text := withoutEchoedArguments(withoutPlainExamples(tidy(description), tool.schema), tool)
	text = withoutSentences(text, func(sentences []sentence, i int) bool {
		return i > 0 && (isRepeated(sentences, i) || isPraise(sentences, i))
	})
	if text == "" {
		return tidy(description)
	}
	return text
}

// essential returns what a description adds to the name and the schema.
func (s subject) essential(description string) string {
	if gist(description) == gist(s.told) {
		return ""
	}
	return withoutSentences(s.withoutPresence(tidy(description)), func(sentences []sentence, i int) bool {
		// A list or a block that follows may need the sentence as its heading.
		leadsOn := i+1 < len(sentences) && listItem().MatchString(sentences[i+1].text)
		text := sentences[i].text
		return !leadsOn && (i == 0 && s.isNamedBy(text) || isRepeated(sentences, i) || s.listsItsEnum(text))
	})
}

var (
	leadingPresence  = lazyregexp.New(`(?i)^(?:[(\[](optional|required)[)\]][.:]?|(optional|required)(?:[.:]| -))\s+`)
	trailingPresence = lazyregexp.New(`(?i)(?:\s+[(\[](optional|required)[)\]]\.?|(\.)\s+(optional|required)\.?)$`)
)

// withoutPresence drops an "Optional." or "(required)" at either end, if the schema agrees.
func (s subject) withoutPresence(text string) string {
	if found := leadingPresence().FindStringSubmatch(text); found != nil && strings.EqualFold(found[1]+found[2], s.presence) {
		text = text[len(found[0]):]
	}
	// After several lines or sentences, a bracket may be about the last of them alone.
	found := trailingPresence().FindStringSubmatch(text[max(0, len(text)-longestLookAround):])
	if found != nil && strings.EqualFold(found[1]+found[3], s.presence) {
		rest := text[:len(text)-len(found[0])] + found[2]
		if !strings.ContainsAny(rest, "\n:,") && (found[2] != "" || firstSentence(rest) == rest) {
			return rest
		}
	}
	return text
}

var wordsOfType = map[string]string{"array": " array list ", "object": " object ", "string": " string ", "boolean": " boolean flag ", "integer": " integer "}

// isNamedBy is true for a text that only spells out the names, as "The ID of the issue to delete" does for id in delete_issue.
func (s subject) isNamedBy(text string) bool {
	if len(text) > longestEcho {
		return false
	}
	words, own, owner, kind := contentOf(text), wordsOf(s.name), wordsOf(s.owner), s.schema.StringAt("type")
	// For id in add_issue_comment, "The ID of the issue" tells which of two things is meant.
	isClear := len(own) > 1 || all(owner, func(word string) bool { return isAmong(actions, word) || hasFormOf(words, word) })
	return slices.ContainsFunc(own, func(word string) bool { return hasFormOf(words, word) }) && all(words, func(word string) bool {
		return slices.Contains(own, word) || kind == "array" && hasFormOf(own, word) || isAmong(wordsOfType[kind], word) || word == s.presence ||
			hasFormOf(owner, word) && (isClear || isAmong(actions, word))
	})
}

var enumLeadIn = lazyregexp.New(`(?i)^(?:(?:must be |can be )?one of|(?:valid|allowed|possible|available|supported) (?:values|options)(?: are)?|options|values):?\s`)

// listsItsEnum is true for a sentence that gives the values of the enum, all of them and nothing else.
func (s subject) listsItsEnum(text string) bool {
	lead := enumLeadIn().FindString(text)
	if lead == "" {
		return false
	}
	var listed, values []string
	for _, value := range strings.FieldsFunc(gist(text[len(lead):]), func(r rune) bool { return strings.ContainsRune(" ,|'\"`", r) }) {
		if value != "or" && value != "and" {
			listed = append(listed, value)
		}
	}
	for _, value := range s.schema.Get("enum").Children {
		values = append(values, value.Text)
	}
	return len(values) > 0 && slices.Equal(slices.Sorted(slices.Values(listed)), slices.Sorted(slices.Values(values)))
}

// isRepeated looks only at the first sentence and the one before. Elsewhere the same words, such as a warning, may be about another thing.
func isRepeated(sentences []sentence, i int) bool {
	text := gist(sentences[i].text)
	return i > 0 && len(text) <= longestEcho && (text == gist(sentences[i-1].text) || i <= 2 && text == gist(sentences[0].text))
}

var (
	// praise has only plain words in lower case, so no name, number or quotation.
	praise = lazyregexp.New(`^(?:(?:This tool|This|It) is (?:perfect|great|excellent|invaluable)|Perfect|Great|Excellent|Invaluable) for [a-z, ]+[.!]?$|` +
		`^(?:This tool|This|It) is (?:(?:an?|the|most|very|and|powerful|versatile|amazing|convenient|handy|best|easy to use|tool),? ?)+[.!]$`)
	// condition finds a word by which praise may also give a rule.
	condition = lazyregexp.New(`\b(?:no|not|never|cannot|only|must|should|if|when|unless|but|except|before|after|first|once|until|instead|rather|than|` +
		`under|over|up to|at (?:most|least)|since|because|as|which|that|though|although|while|default|require\w*|permanent\w*|irrevers\w*)\b`)
)

func isPraise(sentences []sentence, i int) bool {
	return praise().MatchString(sentences[i].text) && !condition().MatchString(sentences[i].text)
}
