package design

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// styleOf goes by what follows a namespace such as "github." or "github__".
func styleOf(name string) string {
	name = strings.Trim(name[strings.LastIndexAny(name, "./:")+1:], "_-")
	first, size := utf8.DecodeRuneInString(name)
	switch {
	case strings.Contains(name, "-"):
		return "kebab"
	case strings.Contains(name, "_"):
		return "snake"
	case unicode.IsUpper(first):
		return "pascal"
	case strings.ContainsFunc(name[size:], unicode.IsUpper):
		return "camel"
	}
	return "flat"
}

// sharedPrefix returns the words, up to a verb, with which all names start.
func (t *Table) sharedPrefix(tools []sdk.Tool) (prefix []string) {
	for i := 0; len(tools) > 1; i++ {
		if slices.ContainsFunc(tools, func(other sdk.Tool) bool {
			return len(other.Words) <= i+1 || other.Words[i] != tools[0].Words[i] || t.verbs[other.Words[i]].action != ""
		}) {
			break
		}
		prefix = append(prefix, tools[0].Words[i])
	}
	return prefix
}

func (t *Table) readName(next *tool, prefix []string) {
	design, words := next.Design, next.Words[len(prefix):]
	design.Subject = []string{}
	for i, word := range words {
		found := t.verbs[word]
		// An HTTP method before the real verb, as in post_search, says how the call travels.
		if isMethod := (word == "post" || word == "put") && i+1 < len(words) && t.verbs[words[i+1]].action != ""; isMethod {
			continue
		}
		if found.action != "" && design.Action == "" {
			next.verb, design.Action, design.Effect = word, found.action, found.effect
			continue
		}
		design.Subject = append(design.Subject, singular(word))
		// A second verb counts after "and" or "or", and a destructive one anywhere: list_reset_codes is then
		// not merged with a tool that only reads.
		isJoined := i > 0 && (words[i-1] == "and" || words[i-1] == "or")
		if found.effect == destructive || found.effect == write && isJoined && design.Effect == read {
			design.Effect = found.effect
		}
	}
	if next.namedEffect = design.Effect; design.Effect == read && !t.isPlainRead(next, words) {
		design.Effect = ""
	}
	switch readOnly := next.hints.Get("readOnlyHint"); {
	case design.Effect == destructive || next.hints.Get("destructiveHint").Is("true") && !readOnly.Is("true"):
		design.Effect = destructive
	case readOnly.Is("true"):
		design.Effect = read
	case readOnly.Is("false"):
		design.Effect = write
	case design.Action == "run" || design.Action == "handle" || next.verb == "query":
		design.Effect = "" // it depends on the arguments
	}
}

// isPlainRead is false where a name has room for a second action, as check_out and get_and_rotate have,
// and where the description opens with a change.
func (t *Table) isPlainRead(next *tool, words []string) bool {
	at := slices.Index(words, next.verb)
	for i, word := range words[:len(words)-1] {
		following := words[i+1]
		if (word == "and" || word == "or" || word == "then") && t.verbs[following].effect != read ||
			i == at && (following == "in" || following == "out") && word == "check" {
			return false
		}
	}
	opening := wordsOf(fmt.Sprintf("%.60s", next.Description))
	for _, word := range opening[:min(2, len(opening))] {
		if effect := t.verbs[singular(word)].effect; effect != "" {
			return effect == read && (at == 0 || at == len(words)-1)
		}
	}
	return at == 0 || at == len(words)-1
}

func singular(word string) string {
	hasSuffix := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
	}
	switch {
	case len(word) <= 3 && word != "ids" || hasSuffix("ss", "us", "is"):
		return word
	case hasSuffix("ies"):
		return strings.TrimSuffix(word, "ies") + "y"
	case hasSuffix("sses", "ches", "shes", "xes"):
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}
