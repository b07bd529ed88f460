package trim

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// The level Essential keeps a text unless there is evidence that it is redundant.
// Each rule here names where the model still gets the same information.

// subject is what a description is about.
type subject struct {
	// name is the name of a parameter, definition or tool. owner is the name of the tool or object that has this parameter.
	name, owner string
	// presence is "required", "optional", or "" for what is no parameter.
	presence string
	// told is the gist of the enclosing schema's description, if that schema is known by the same name.
	told   string
	isTool bool
	// summary holds the words of the tool's first sentence, for a parameter of the tool itself.
	summary []string
	schema  jsontree.Node
}

var listAnywhere = lazyregexp.New(`\n\s*(?:[-*•]|\d{1,2}[.)]|[\w.-]+:) `)

// These limits keep the work linear. Anything larger is kept as it is.
const (
	longestEcho        = 200
	longestDescription = 64 << 10
	mostKeywords       = 64
)

func (s subject) isTooLarge(description string) bool {
	return len(description) > longestDescription || len(s.schema.Children) > mostKeywords
}

// essentialOfTool keeps the first sentence even if it repeats the name, as some clients refuse a tool without a description.
func essentialOfTool(description string, tool subject) string {
	if tool.isTooLarge(description) {
		return description
	}
	text := withoutEchoedArguments(withoutPlainExamples(tidy(description), tool.schema), tool)
	text = withoutSentences(text, func(sentences []sentence, i int) bool {
		return i > 0 && (isRepeated(sentences, i) || isPraise(sentences, i))
	})
	if text == "" {
		return tidy(description)
	}
	return unwrapped(text)
}

// essential returns what a description adds to the name and the schema.
func (s subject) essential(description string) string {
	if description == "" || s.isTooLarge(description) {
		return description
	}
	if gist(description) == s.told {
		return ""
	}
	// In an object or a list, "Required." may be said of a part.
	isOfTheWhole := s.schema.StringAt("type") != "object" && !listAnywhere().MatchString(description)
	return unwrapped(withoutSentences(s.withoutAsides(tidy(description)), func(sentences []sentence, i int) bool {
		// A list or a block that follows may need the sentence as its heading.
		leadsOn := i+1 < len(sentences) && listItem().MatchString(sentences[i+1].text)
		text := sentences[i].text
		return !leadsOn && (i == 0 && s.isNamedBy(text) || isRepeated(sentences, i) || isOfTheWhole && s.isRestated(text))
	}))
}

var (
	wordsOfType = map[string]string{
		"array": " array list ", "object": " object ", "string": " string ", "boolean": " boolean flag ", "integer": " integer ",
	}
	// spelledOut holds what a word in a name is short for.
	spelledOut = map[string]string{
		"id": " identifier unique ", "email": " address ", "repo": " repository ", "dir": " directory ", "org": " organization ",
		"db": " database ", "max": " maximum number ", "min": " minimum number ", "num": " number ", "config": " configuration ",
		"args": " arguments ", "params": " parameters ",
		"get": " retrieve fetch ", "list": " retrieve fetch return ", "delete": " remove ", "remove": " delete ",
	}
)

// isNamedBy is true for a text that only spells out the names, as "The ID of the issue to delete" does for id in delete_issue.
func (s subject) isNamedBy(text string) bool {
	if len(text) > longestEcho || len(s.owner) > longestRepeatedName {
		return false
	}
	words, own, owner, kind := contentOf(text), wordsOf(s.name), wordsOf(s.owner), s.schema.StringAt("type")
	isOwn := func(word string) bool {
		return slices.ContainsFunc(own, func(short string) bool {
			return word == short || !isAmong(actions, short) && isAmong(spelledOut[short], word)
		}) ||
			kind == "array" && hasFormOf(own, word)
	}
	isAction := func(word string) bool {
		return slices.ContainsFunc(owner, func(verb string) bool {
			return isAmong(actions, verb) && (word == verb || isAmong(spelledOut[verb], word))
		})
	}
	// For id in add_issue_comment, "The ID of the issue" tells which of two things is meant.
	isClear := all(owner, func(word string) bool { return isAmong(actions, word) || hasFormOf(words, word) })
	for i, word := range words {
		isTold := isOwn(word) || isAction(word) || isClear && hasFormOf(owner, word) ||
			isAmong(wordsOfType[kind], word) || word == s.presence ||
			i+1 < len(words) && isOwn(words[i+1]) && s.isOnlyKind(word, words[i+1])
		if !isTold {
			return false
		}
	}
	return slices.ContainsFunc(words, isOwn)
}

// isOnlyKind is true if the tool's first sentence speaks of this kind of thing and no other, as "Deletes an IAM user" does of IAM users.
func (s subject) isOnlyKind(kind, thing string) bool {
	i := slices.Index(s.summary, thing)
	return i > 0 && s.summary[i-1] == kind && !hasFormOf(s.summary[i+1:], thing) && !hasFormOf(s.summary[:i], thing)
}

// isRepeated looks only at the first sentence and the one before. Elsewhere the same words, such as a warning, may be about another thing.
func isRepeated(sentences []sentence, i int) bool {
	text := gist(sentences[i].text)
	return i > 0 && len(text) <= longestEcho && (text == gist(sentences[i-1].text) || i <= 2 && text == gist(sentences[0].text))
}

// praise matches text that is only praise. What a tool is "perfect for" is not matched, because it may be a unit, a limit or a warning.
var praise = lazyregexp.New(`^(?:This tool|This|It) is ` +
	`(?:(?:an?|the|most|very|and|powerful|versatile|amazing|convenient|handy|best|easy to use|tool),? ?)+[.!]$`)

func isPraise(sentences []sentence, i int) bool { return praise().MatchString(sentences[i].text) }
