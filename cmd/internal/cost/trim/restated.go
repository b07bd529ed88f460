package trim

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

var (
	defaultClause = lazyregexp.New(`(?i)^(?:the )?defaults?(?: value)?(?: is| to|:| =)? (.+)$`)
	minimumClause = lazyregexp.New(`(?i)^min(?:imum)?(?: value)?(?: is|:)? (\S+)$`)
	maximumClause = lazyregexp.New(`(?i)^max(?:imum)?(?: value)?(?: is|:)? (\S+)$`)
	rangeClause   = lazyregexp.New(`(?i)^(?:range:? |(?:must be )?between )?(\d+)(?:-|–| to | and )(\d+)$`)
	enumLeadIn    = lazyregexp.New(`(?i)^(?:(?:must be |can be )?one of|(?:valid|allowed|accepted|possible|available|supported) ` +
		`(?:values|options)(?: are| include)?|options|values):?\s`)
	closingBracket = lazyregexp.New(` \(([^()\n]+)\)(\.?)$`)
)

// isRestated is true for a text that gives nothing but the default, bounds, enum or presence, and each just as the schema has it.
func (s subject) isRestated(text string) bool {
	if len(text) > longestEcho {
		return false
	}
	text = gist(text)
	return s.listsItsEnum(text) || all(strings.Split(strings.ReplaceAll(text, "; ", ", "), ", "), func(clause string) bool {
		return s.presence != "" && strings.EqualFold(clause, s.presence) || s.states(defaultClause(), clause, "default") ||
			s.states(minimumClause(), clause, "minimum") || s.states(maximumClause(), clause, "maximum") ||
			s.states(rangeClause(), clause, "minimum", "maximum")
	})
}

// states is true if each group of the pattern is the value of its keyword.
func (s subject) states(pattern *regexp.Regexp, clause string, keywords ...string) bool {
	found := pattern.FindStringSubmatch(clause)
	return found != nil && slices.EqualFunc(found[1:], keywords, func(said, keyword string) bool {
		value, said := s.schema.Get(keyword), strings.Trim(said, "'\"`")
		return value.Kind == jsontree.String && said == value.Text || value.Kind == jsontree.Literal && strings.EqualFold(said, value.Text)
	})
}

// listsItsEnum is true for a text that gives the values of the enum, all of them and nothing else.
func (s subject) listsItsEnum(text string) bool {
	text = text[len(enumLeadIn().FindString(text)):]
	listed := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,|'\"`", r) })
	listed = slices.DeleteFunc(listed, func(word string) bool { return word == "or" || word == "and" })
	enum := s.schema.Get("enum").Children
	if len(enum) < 2 || len(enum) != len(listed) {
		return false
	}
	return all(enum, func(value jsontree.Node) bool { return slices.Contains(listed, value.Text) })
}

var leadingPresence = lazyregexp.New(`(?i)^(?:[(\[](optional|required)[)\]][.:]?|(optional|required)(?:[.:]| -))\s+`)

// withoutAsides drops an "Optional." before the first sentence and a "(default: 5)" at its end, if the schema says the same.
// A later bracket, or one after a colon, may be about a part of the value.
func (s subject) withoutAsides(text string) string {
	if found := leadingPresence().FindStringSubmatch(text); found != nil && strings.EqualFold(found[1]+found[2], s.presence) {
		text = text[len(found[0]):]
	}
	first := firstSentence(text)
	if found := closingBracket().FindStringSubmatch(first); found != nil && s.isRestated(found[1]) {
		if head := strings.TrimSuffix(first, found[0]); !strings.ContainsAny(head, ":\n") {
			return head + found[2] + text[len(first):]
		}
	}
	return text
}
