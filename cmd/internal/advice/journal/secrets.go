package journal

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// word is a quoted text of JSON, TOML or YAML, or a bare one.
var word = lazyregexp.New(`"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|[^\s"',:=\[\]{}][^\s"',\[\]{}]*`)

type span struct{ start, end int }

// secret is a part of a text that must not be stored.
type secret struct {
	span
	// value is set if the secret is the value of a variable.
	value piece
}

// secretsIn reads these parts as text, and also as the names, values and arguments that they hold.
func secretsIn(text []byte, parts []span) []mask.Match {
	var all []mask.Match
	add := func(offset int, matches []mask.Match) {
		for _, match := range matches {
			all = append(all, mask.Match{Start: offset + match.Start, End: offset + match.End})
		}
	}
	masker := &mask.Masker{}
	for _, part := range parts {
		text, previous, previousEnd := string(text[part.start:part.end]), "", 0
		add(part.start, masker.Find(text))
		for _, at := range word().FindAllStringIndex(text, -1) {
			start, end := at[0], at[1]
			if text[start] == '"' || text[start] == '\'' {
				start, end = start+1, end-1
			}
			if text[start:end] == "-" { // of a YAML list
				continue
			}
			add(part.start+start, masker.FindInArg([]string{previous, text[start:end]}, 1))
			if name, isKey := keyBefore(previous, text[previousEnd:at[0]]); isKey {
				add(part.start+start, mask.FindNamed(name, text[start:end]))
			}
			previous, previousEnd = text[start:end], at[1]
		}
	}
	return mask.Merge(all)
}

var assignment = lazyregexp.New(`^([^:=]+?) *[:=] *$`)

// keyBefore returns the name that a word and the gap after it give to the next word.
func keyBefore(word, gap string) (name string, isKey bool) {
	if found := assignment().FindStringSubmatch(word + gap); found != nil {
		return found[1], true
	}
	return "", false
}

// valuesIn finds the values of the file's variables, in order and without overlap.
func valuesIn(text []byte, file File) (values []secret, err error) {
	for _, name := range file.Variables {
		value, known := os.Getenv(name), len(values)
		for _, spelling := range slices.Sorted(maps.Keys(spellings)) {
			spelled := []byte(spellings[spelling](value))
			for at := 0; value != ""; {
				i := bytes.Index(text[at:], spelled)
				if i < 0 {
					break
				}
				at += i + len(spelled)
				values = append(values, secret{span{at - len(spelled), at}, piece{Variable: name, Spelling: spelling}})
			}
		}
		if len(values) == known {
			return nil, fmt.Errorf("%s does not have the value of %s in a form that could be put back; "+
				"make this change by hand", file.Path, name)
		}
	}
	slices.SortStableFunc(values, func(a, b secret) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	end := 0
	return slices.DeleteFunc(values, func(value secret) bool {
		overlaps := value.start < end
		if !overlaps {
			end = value.end
		}
		return overlaps
	}), nil
}

// withValues returns the variables' values, and the parts of the matches that they do not cover, in order.
func withValues(matches []mask.Match, values []secret) []secret {
	all := slices.Clone(values)
	for _, match := range matches {
		for _, value := range values {
			if value.start < match.End && value.end > match.Start {
				all, match.Start = append(all, secret{span: span{match.Start, value.start}}), value.end
			}
		}
		all = append(all, secret{span: span{match.Start, match.End}})
	}
	all = slices.DeleteFunc(all, func(s secret) bool { return s.start >= s.end })
	slices.SortFunc(all, func(a, b secret) int { return a.start - b.start })
	return all
}
