package configedit

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// scalar is a value with the context that shows whether it is a secret. Its own line may not show that.
type scalar struct {
	span
	key, value string
	// list is the same for the elements of one list, and 0 for a member.
	list int
	// program is the last command that comes before the value.
	program string
}

type scalarList struct {
	all     []scalar
	program string
}

func isCommandKey(key string) bool { return key == "command" || key == "cmd" }

func (l *scalarList) add(at span, key, value string, list int) {
	if isCommandKey(key) && list == 0 {
		l.program = value
	}
	l.all = append(l.all, scalar{at, key, value, list, l.program})
}

var namesVariable = lazyregexp.New(`\$\{|\{env:|\{\{|^(?:\w+ )?\0+$|^[A-Z]+(?:_[A-Z]+)+$`)

// secretsInValues locates the secrets among the values that the diff shows, and adds them to the masker.
func secretsInValues(f format, text string, inSight func(span) bool, masker *mask.Masker) (found []mask.Match) {
	scalars := f.scalars(text, inSight)
	for i, s := range scalars {
		if !inSight(s.span) {
			continue
		}
		matches := mask.FindNamed(s.key, s.value)
		var own mask.Masker
		switch {
		case s.list > 0:
			words := wordsUpTo(scalars, i)
			matches = append(matches, own.FindInArg(words, len(words)-1)...)
		case namesVariable().MatchString(s.value):
			own.Learn("", s.value)
		default:
			own.Learn(s.key, s.value)
		}
		if s.list == 0 && strings.Contains(s.value, " ") {
			matches = append(matches, own.FindInArg([]string{s.value}, 0)...)
		}
		for _, match := range mask.Merge(append(matches, own.Find(s.value)...)) {
			secret := s.value[match.Start:match.End]
			masker.Learn("secret", secret)
			places := occurrences(text, s.span, secret)
			if len(places) < strings.Count(s.value, secret) { // it is spelled with escapes, or over several lines
				places = []mask.Match{{Start: s.start, End: s.end}}
			}
			found = append(found, places...)
		}
	}
	return found
}

// wordsUpTo returns the command line that ends with an element.
func wordsUpTo(scalars []scalar, last int) []string {
	const most = 64
	first := last
	for first > max(0, last-most) && scalars[first-1].list == scalars[last].list {
		first--
	}
	words := mapEach(scalars[first:last+1], func(s scalar) string { return s.value })
	if s := scalars[last]; s.key == "args" && s.program != "" {
		return slices.Insert(words, 0, s.program)
	}
	return words
}

func occurrences(text string, within span, secret string) (found []mask.Match) {
	for at := within.start; secret != ""; {
		offset := strings.Index(text[at:within.end], secret)
		if offset < 0 {
			break
		}
		at += offset + len(secret)
		found = append(found, mask.Match{Start: at - len(secret), End: at})
	}
	return found
}

// secretsInText locates known secrets and text that looks like a secret, also in comments.
// It reads beyond the span, because the span may cut through a secret.
func secretsInText(text string, part span, masker *mask.Masker, known []string) (found []mask.Match) {
	const margin = 4096
	part = span{max(0, part.start-margin), min(len(text), part.end+margin)}
	for _, match := range masker.Find(text[part.start:part.end]) {
		found = append(found, mask.Match{Start: part.start + match.Start, End: part.start + match.End})
	}
	for _, secret := range known {
		quoted := quote(secret)
		found = slices.Concat(found, occurrences(text, part, secret), occurrences(text, part, quoted[1:len(quoted)-1]))
	}
	return found
}
