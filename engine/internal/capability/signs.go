package capability

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// signs are what a rule can look at.
type signs struct {
	tool                                       *sdk.Tool
	numbers                                    dictionary
	effect                                     term
	words, about, takes, requires, offers, has []term
	opening                                    []term // nil until a rule asks for it
	hints                                      []string
}

const (
	reads   = "reads"
	changes = "changes"
	drives  = "drives"
)

func (t *Table) signsOf(tool *sdk.Tool) signs {
	sentence := textWords(firstSentence(cmp.Or(tool.Description, tool.Title)))
	s := signs{tool: tool, numbers: t.numbers, effect: t.numbers[t.effect(tool.Words, sentence)]}
	s.words = t.numbers.appendTerms(make([]term, 0, 32), tool.Words)
	s.about = t.numbers.appendTerms(s.words, sentence)
	hints, _ := jsontree.Parse(tool.Annotations) // it is always an object
	for _, hint := range []string{"readOnlyHint", "destructiveHint"} {
		if value := hints.Get(hint); value.Is("true") {
			s.hints = append(s.hints, hint)
		} else if value.Is("false") {
			s.hints = append(s.hints, "not "+hint)
		}
	}
	// Some servers wrap all parameters in one object.
	depth := 1
	if len(tool.Params) > 1 && !slices.ContainsFunc(tool.Params[1:], func(param sdk.Param) bool { return param.Depth == 1 }) {
		depth = 2
	}
	for _, param := range tool.Params {
		if param.Depth <= depth {
			name := snakeCase(param.Name)
			for _, choice := range operationsOf(tool, param) {
				s.offers = t.numbers.appendTerms(s.offers, choice)
				if name == "command" && len(choice) > 0 { // one of a fixed list is no shell command
					name = "action"
				}
			}
			if s.takes = append(s.takes, t.numbers[name]); param.Required {
				s.requires = append(s.requires, t.numbers[name])
			}
		}
	}
	return s
}

func snakeCase(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLower(r) }) {
		return strings.Join(textfacts.NameWords(name), "_")
	}
	return name
}

// operationsOf returns the words of each of a parameter's values, if it chooses what the tool does.
func operationsOf(tool *sdk.Tool, param sdk.Param) (words [][]string) {
	if param.Depth > 1 || len(tool.Enums) == 0 || !slices.Contains([]string{"action", "operation", "method", "command", "op"}, param.Name) {
		return nil
	}
	schema, _ := jsontree.Parse(tool.InputSchema) // what cannot be read offers nothing
	for _, value := range schema.Get("properties").Get(param.Name).Get("enum").Children {
		words = append(words, textfacts.NameWords(value.Text))
	}
	return words
}

func (s *signs) describesParam(names, words *wordSet) bool {
	return slices.ContainsFunc(s.tool.Params, func(param sdk.Param) bool {
		return names.has(s.numbers[snakeCase(param.Name)]) && words.hasAny(s.openingTerms(param.Description))
	})
}

func (s *signs) says() []term {
	if s.opening == nil {
		s.opening = s.openingTerms(s.tool.Description)
	}
	return s.opening
}

func (s *signs) openingTerms(text string) []term {
	const longest = 400
	return s.numbers.appendTerms([]term{}, textWords(text[:min(len(text), longest)]))
}

// effect goes by the name's first verb. The description decides if the name has none, or only words that may be nouns.
func (t *Table) effect(name, sentence []string) string {
	plain, doubtful := "", ""
	for i, word := range name {
		switch effect := t.effectOf[word]; {
		case effect == changes && i > 0 && (isConjunction(name[i-1]) || i == len(name)-1 && t.isIn(&t.Final, word) && plain == ""):
			return changes
		case t.isIn(&t.Nouns, word):
			doubtful = cmp.Or(doubtful, effect)
		default:
			plain = cmp.Or(plain, effect)
		}
	}
	// In share_list_item, the first word is the verb.
	if len(name) > 0 && doubtful != "" && t.effectOf[name[0]] == doubtful && plain != "" && t.effectOf[name[len(name)-1]] != plain {
		return doubtful
	}
	// In list_create, the list is a thing. The description tells it from get_last_update.
	if plain == reads && t.isIn(&t.Final, name[len(name)-1]) && t.effectOfSentence(sentence) == changes {
		return changes
	}
	if plain != "" {
		return plain
	}
	said := t.effectOfSentence(sentence)
	if doubtful == reads && said != changes || doubtful == changes && said == drives {
		return doubtful
	}
	return cmp.Or(said, doubtful, "unknown")
}

func isConjunction(word string) bool { return word == "and" || word == "or" || word == "then" }

func (t *Table) effectOfSentence(sentence []string) string {
	const opening = 7 // enough for "Use this tool when you need to"
	for i, word := range sentence[:min(len(sentence), opening+1)] {
		effect := cmp.Or(t.effectOf[word], t.effectOf[singular(word)], t.effectOf[strings.TrimSuffix(word, "s")])
		if effect == "" || t.isIn(&t.Nouns, singular(word)) && i > 0 && sentence[i-1] != "to" && sentence[i-1] != "tool" {
			continue
		}
		// As in "List, create or delete labels".
		for j := i + 1; j < len(sentence) && effect == reads; j++ {
			if t.isIn(&t.Final, sentence[j]) && (j == i+1 || j <= i+4 && isConjunction(sentence[j-1])) {
				return changes
			}
		}
		return effect
	}
	return ""
}

// firstSentence says what a tool is for. Later ones often name other tools, or what it does not do.
func firstSentence(text string) string {
	const shortest, longest = 12, 200
	text = strings.TrimSpace(text)
	text = text[:min(len(text), longest)]
	for i := shortest; i < len(text)-1; i++ {
		if text[i] == '.' && text[i+1] <= ' ' || text[i] == '\n' && (text[i+1] == '\n' || text[i+1] == '-') {
			return text[:i]
		}
	}
	return text
}

func textWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func singular(word string) string {
	endsIn := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	}
	switch {
	case len(word) < 4 || word[len(word)-1] != 's' || endsIn("ss", "us", "is", "news", "postgres", "kubernetes", "ipfs", "msteams"):
		return word
	case endsIn("ies") && !endsIn("kies", "vies"):
		return word[:len(word)-3] + "y"
	case endsIn("sses", "ches", "shes", "xes"):
		return word[:len(word)-2]
	}
	return word[:len(word)-1]
}
