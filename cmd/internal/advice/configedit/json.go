package configedit

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// jsonFormat allows comments and trailing commas. The last of a repeated key counts, as it does for the clients.
type jsonFormat struct{}

func (jsonFormat) meaning(text string) (any, error) {
	standard, err := textfile.StandardJSON("", []byte(text))
	if errors.Is(err, textfile.ErrEmpty) {
		return nil, nil
	}
	return jsontext.Value(standard), errors.Unwrap(err)
}

func (f jsonFormat) scalars(text string, wanted func(span) bool) []scalar {
	root, _ := f.meaning(text)
	standard, _ := root.(jsontext.Value)
	var found scalarList
	decoder := jsontext.NewDecoder(bytes.NewBuffer(standard), jsonio.Lenient)
	var visit func(key string, list int)
	visit = func(key string, list int) {
		kind := decoder.PeekKind()
		if kind != '{' && kind != '[' {
			value, _ := decoder.ReadValue()
			end := int(decoder.InputOffset())
			if at := (span{end - len(value), end}); list > 0 || isCommandKey(key) || wanted(at) {
				found.add(at, key, spellScalar(openJSON(value)), list)
			}
			return
		}
		_, _ = decoder.ReadToken()
		for list = int(decoder.InputOffset()); decoder.PeekKind() != kind+2 && decoder.PeekKind() != 0; { // } and ] are two after { and [
			if kind == '{' {
				name, _ := decoder.ReadToken()
				visit(name.String(), 0)
			} else {
				visit(key, list)
			}
		}
		_, _ = decoder.ReadToken()
	}
	visit("", 0)
	return found.all
}

// jsonItem is a member, an element or the root.
type jsonItem struct {
	span
	valueStart int
}

func jsonKey(text string, item span) (key string, end int) {
	end = jsonSyntax.stringEnd(text, item.start)
	unquoted, _ := jsontext.AppendUnquote(nil, text[item.start:end])
	return string(unquoted), end
}

// jsonMatches returns the items that a step names, the last first.
func jsonMatches(b brackets, s step) (indexes []int) {
	if s.index >= 0 {
		return []int{s.index}
	}
	for i, item := range slices.Backward(b.items) {
		if key, _ := jsonKey(b.text, item); key == s.key {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func findJSON(text string, at path) jsonItem {
	start := jsonSyntax.skipGap(text, 0, whiteSpace)
	item := jsonItem{span{start, start}, start}
	for _, s := range at {
		b := jsonSyntax.brackets(text, item.valueStart)
		item.span = b.items[jsonMatches(b, s)[0]]
		if item.valueStart = item.start; s.index < 0 {
			_, keyEnd := jsonKey(text, item.span)
			item.valueStart = jsonSyntax.skipGap(text, keyEnd, whiteSpace+":")
		}
	}
	return item
}

// jsonStyle is the style of a file, as seen at its first member.
type jsonStyle struct {
	unit, space string
	hasLines    bool
}

func jsonStyleOf(text string) jsonStyle {
	style := jsonStyle{unit: "  ", space: " ", hasLines: true}
	root := jsonSyntax.skipGap(text, 0, whiteSpace)
	first := jsonSyntax.skipGap(text, min(root+1, len(text)), whiteSpace)
	if first == len(text) || text[first] != '"' {
		return style
	}
	if startsLine(text, first) {
		style.unit = strings.TrimPrefix(indentAt(text, first), indentAt(text, root))
	}
	if style.hasLines = strings.Contains(strings.TrimSpace(text[root:]), "\n"); !style.hasLines {
		if rest := text[jsonSyntax.stringEnd(text, first):]; strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, ": ") {
			style.space = ""
		}
	}
	return style
}

func (s jsonStyle) spell(value jsontext.Value, indent string, onLines bool) string {
	members := membersOf(value)
	if len(members) == 0 {
		return spellLeaf(value)
	}
	items, marks := s.spellAll(members, value.Kind() == '{', indent+s.unit, onLines), spellLeaf(value)
	if !onLines {
		return marks[:1] + strings.Join(items, ","+s.space) + marks[1:]
	}
	return marks[:1] + "\n" + indent + s.unit + strings.Join(items, ",\n"+indent+s.unit) + "\n" + indent + marks[1:]
}

func (s jsonStyle) spellAll(members []member, withKeys bool, indent string, onLines bool) []string {
	return mapEach(members, func(m member) string {
		if withKeys {
			return quote(m.key) + ":" + s.space + s.spell(m.value, indent, onLines)
		}
		return s.spell(m.value, indent, onLines)
	})
}

func jsonLayout(text string, holder jsonItem, members []member, withKeys bool) layout {
	s := jsonStyleOf(text)
	return layout{s.unit, s.space, s.hasLines && startsLine(text, holder.start), func(indent string, onLines bool) []string {
		return s.spellAll(members, withKeys, indent, onLines)
	}}
}

func (jsonFormat) set(text string, at path, value jsontext.Value) (string, error) {
	item, style := findJSON(text, at), jsonStyleOf(text)
	switch {
	case item.start == len(text):
		return addLastLines(text, style.spell(value, "", true)), nil
	case len(at) == 0:
		return "", errNoObject
	}
	spelled := style.spell(value, indentAt(text, item.start), startsLine(text, item.start))
	return splice(text, item.valueStart, item.end, strings.ReplaceAll(spelled, "\n", lineBreak(text))), nil
}

func (jsonFormat) rename(text string, at path, key string) (string, error) {
	b := jsonSyntax.brackets(text, findJSON(text, at.parent()).valueStart)
	for _, i := range jsonMatches(b, at.last()) {
		_, end := jsonKey(text, b.items[i])
		text = splice(text, b.items[i].start, end, quote(key))
	}
	return text, nil
}

func (jsonFormat) remove(text string, at path) (string, error) {
	open := findJSON(text, at.parent()).valueStart
	for _, i := range jsonMatches(jsonSyntax.brackets(text, open), at.last()) {
		text = jsonSyntax.brackets(text, open).remove(i)
	}
	return text, nil
}

func (jsonFormat) insert(text string, object path, after string, added member) (string, error) {
	holder := findJSON(text, object)
	b := jsonSyntax.brackets(text, holder.valueStart)
	i := len(b.items) - 1
	if after != "" {
		i = jsonMatches(b, step{after, -1})[0]
	}
	l := jsonLayout(text, holder, []member{added}, true)
	if after != "" { // it belongs to a command line
		spell := l.spell
		l.spell = func(string, bool) []string { return spell("", false) }
	}
	return b.addAfter(i, l), nil
}

func (jsonFormat) extend(text string, list path, atStart bool, values []jsontext.Value) (string, error) {
	holder := findJSON(text, list)
	elements := mapEach(values, func(value jsontext.Value) member { return member{value: value} })
	return jsonSyntax.brackets(text, holder.valueStart).add(atStart, jsonLayout(text, holder, elements, false)), nil
}
