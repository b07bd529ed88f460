package likeness

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Vocabulary holds the classes of words of like meaning.
type Vocabulary struct{ words map[string][]*class }

type role int

const (
	action role = iota
	object
	cue
)

type class struct {
	name         string
	term         Term
	role         role
	isOfSecurity bool
}

// ParseVocabulary reads policies/vocabulary.yaml.
func ParseVocabulary(source []byte) (*Vocabulary, error) {
	var file struct{ Actions, Objects, Cues map[string]string }
	if err := yaml.Unmarshal(source, &file); err != nil {
		return nil, fmt.Errorf("vocabulary: %w", err)
	}
	v := &Vocabulary{words: make(map[string][]*class, len(source)/2)}
	for kind, section := range []map[string]string{action: file.Actions, object: file.Objects, cue: file.Cues} {
		for _, name := range slices.Sorted(maps.Keys(section)) {
			v.add(&class{name, newTerm("@" + name), role(kind), name == "threat" || name == "detect"}, section[name])
		}
	}
	return v, nil
}

func (v *Vocabulary) add(next *class, words string) {
	only := []*class{next}
	for word := range strings.FieldsSeq(words) {
		forms := []string{word}
		if len(word) > 3 || len(word) == 3 && next.role != cue {
			forms = inflect(word)
		}
		for _, form := range forms {
			if known := v.words[form]; known == nil {
				v.words[form] = only
			} else if !slices.Contains(known, next) {
				v.words[form] = slices.Concat(known, only)
			}
		}
	}
}

// inflect spells the regular forms of a word, and some that no text has.
func inflect(word string) []string {
	root, last := word[:len(word)-1], word[len(word)-1:]
	switch {
	case last == "e":
		return []string{word, word + "s", word + "d", root + "ing"}
	case last == "y" && !strings.ContainsAny(root[len(root)-1:], "aeou"):
		return []string{word, root + "ies", root + "ied", word + "ing"}
	case strings.ContainsAny(last, "shx"):
		return []string{word, word + "es", word + "ed", word + "ing"}
	case strings.ContainsAny(last, "bglmnprt") && strings.ContainsAny(root[len(root)-1:], "aeiou"):
		return []string{word, word + "s", word + "ed", word + "ing", word + last + "ed", word + last + "ing"}
	}
	return []string{word, word + "s", word + "ed", word + "ing"}
}
