package configedit

import (
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"
)

var errTOMLNull = errors.New("TOML has no null; leave the key out")

type tomlFormat struct{}

func (tomlFormat) meaning(text string) (any, error) {
	root := object{}
	if toml.Unmarshal([]byte(text), &root) != nil { // the parser's own message may quote a value
		return nil, errors.New("invalid TOML: check the quotes and brackets, and that no key or table is defined twice")
	}
	return root, nil
}

func (tomlFormat) scalars(text string, _ func(span) bool) []scalar {
	var found scalarList
	for _, entry := range tomlEntries(text) {
		key, list := "", 0
		for _, s := range entry.path {
			if s.index < 0 {
				key = s.key
			}
		}
		if entry.path.last().index >= 0 {
			list = entry.open
		}
		if entry.scalar != "" {
			found.add(span{entry.valueStart, entry.end}, key, entry.scalar, list)
		}
	}
	return found.all
}

func hasNull(value jsontext.Value) bool {
	return value.Kind() == 'n' || slices.ContainsFunc(valuesOf(membersOf(value)), hasNull)
}

func tomlKey(key string) string {
	if key == "" || strings.Trim(key, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") != "" {
		return quote(key)
	}
	return key
}

// dotted writes a path as a dotted key. It leaves out array indexes, because a header refers to the last table of each array.
func dotted(p path) string {
	keys := slices.DeleteFunc(slices.Clone(p), func(s step) bool { return s.index >= 0 })
	return strings.Join(mapEach(keys, func(s step) string { return tomlKey(s.key) }), ".")
}

func tomlPair(m member) string { return tomlKey(m.key) + " = " + tomlValue(m.value) }

func tomlValue(value jsontext.Value) string {
	switch members := membersOf(value); {
	case len(members) == 0:
		return spellLeaf(value)
	case value.Kind() == '{':
		return "{ " + strings.Join(mapEach(members, tomlPair), ", ") + " }"
	default:
		return "[" + strings.Join(mapEach(valuesOf(members), tomlValue), ", ") + "]"
	}
}

func isFilledObject(value jsontext.Value) bool {
	return value.Kind() == '{' && len(membersOf(value)) > 0
}

// tomlTables writes a table and those below it, each after an empty line. A table that holds only tables needs no header.
func tomlTables(at path, members []member, isElement bool) string {
	var pairs, below string
	for _, m := range members {
		if isFilledObject(m.value) {
			below += tomlTables(at.member(m.key), membersOf(m.value), false)
		} else {
			pairs += "\n" + tomlPair(m)
		}
	}
	switch {
	case isElement:
		return "\n\n[[" + dotted(at) + "]]" + pairs + below
	case pairs == "":
		return below
	}
	return "\n\n[" + dotted(at) + "]" + pairs + below
}

// addTables puts what tomlTables wrote after all that belongs to a table or an array.
func addTables(text string, entries tomlEntryList, owner path, tables string) string {
	switch last := entries.last(func(e tomlEntry) bool { return e.open == 0 && e.path.isUnder(owner) }); {
	case strings.TrimSpace(text) == "":
		return addLastLines(text, tables[2:])
	case len(owner) == 0:
		return addLines(text, skipBack(text, len(text), whiteSpace), tables[1:])
	default:
		return addLines(text, last.end, tables[1:])
	}
}

func (f tomlFormat) set(text string, at path, value jsontext.Value) (string, error) {
	switch entry := tomlEntries(text).at(at); {
	case hasNull(value):
		return "", errTOMLNull
	case entry != nil && !entry.isHeader:
		return splice(text, entry.valueStart, entry.end, tomlValue(value)), nil
	case len(at) == 0 || at.last().index >= 0:
		return "", errNotFound
	}
	text, err := f.remove(text, at)
	if err != nil {
		return "", err
	}
	return f.insert(text, at.parent(), "", member{at.last().key, value})
}

func (tomlFormat) rename(text string, at path, key string) (string, error) {
	for _, entry := range slices.Backward(tomlEntries(text)) {
		if old, isSpelled := entry.keys[len(at)]; isSpelled && entry.path.isUnder(at) {
			text = splice(text, old.start, old.end, tomlKey(key))
		}
	}
	return text, nil
}

func (f tomlFormat) remove(text string, at path) (string, error) {
	for _, entry := range slices.Backward(tomlEntries(text)) {
		switch {
		case !entry.path.isUnder(at):
		case entry.open == 0:
			text = cut(text, entry.span)
		case entry.scope < len(at):
			text = tomlSyntax.brackets(text, entry.open).remove(entry.index)
		}
	}
	return f.restore(text, at)
}

// restore spells out the table or array above a path, if it was only implied by what has been removed.
func (f tomlFormat) restore(text string, at path) (string, error) {
	entries, empty := tomlEntries(text), jsontext.Value("{}")
	if at.last().index >= 0 {
		empty = jsontext.Value("[]")
	}
	if at = at.parent(); len(at) == 0 || entries.last(func(e tomlEntry) bool { return e.path.isUnder(at) }) != nil {
		return text, nil
	}
	for len(at) > 1 && entries.last(func(e tomlEntry) bool { return e.path.isUnder(at.parent()) }) == nil {
		at, empty = at.parent(), jsontext.Value("{"+quote(at.last().key)+":"+string(empty)+"}")
	}
	return f.insert(text, at.parent(), "", member{at.last().key, empty})
}

func (tomlFormat) insert(text string, object path, after string, added member) (string, error) {
	entries := tomlEntries(text)
	own, sibling := entries.at(object), entries.at(object.member(after))
	if after == "" || sibling == nil || sibling.isHeader {
		sibling = entries.last(func(e tomlEntry) bool {
			return !e.isHeader && e.scope <= len(object) && len(e.path) > len(object) && e.path.isUnder(object)
		})
	}
	pair := tomlPair(added)
	isDotted := sibling != nil && sibling.scope < len(object)
	if isDotted {
		pair = dotted(object[sibling.scope:]) + "." + pair
	}
	switch {
	case hasNull(added.value):
		return "", errTOMLNull
	case sibling != nil && sibling.open > 0:
		return tomlSyntax.brackets(text, sibling.open).addAfter(sibling.index, oneLine(pair)), nil
	case own != nil && !own.isHeader:
		return tomlSyntax.brackets(text, own.valueStart).fill(oneLine(pair)), nil
	case isFilledObject(added.value) && !isDotted, sibling == nil && own == nil && len(object) > 0:
		return addTables(text, entries, object, tomlTables(object, []member{added}, false)), nil
	case sibling != nil:
		return addLines(text, sibling.end, indentAt(text, sibling.start)+pair), nil
	case own != nil:
		return addLines(text, own.end, indentAt(text, own.start)+pair), nil
	case len(entries) == 0:
		return addLastLines(text, pair), nil
	}
	// A key of the root stands before the first header, and before the comments that lead to it.
	at := lineStart(text, entries[0].start)
	for at > 0 && strings.TrimSpace(text[lineStart(text, at-1):at]) != "" {
		at = lineStart(text, at-1)
	}
	return splice(text, at, at, pair+lineBreak(text)+lineBreak(text)), nil
}

func (tomlFormat) extend(text string, list path, atStart bool, values []jsontext.Value) (string, error) {
	entries := tomlEntries(text)
	switch own := entries.at(list); {
	case slices.ContainsFunc(values, hasNull):
		return "", errTOMLNull
	case own != nil:
		return tomlSyntax.brackets(text, own.valueStart).add(atStart, oneLine(mapEach(values, tomlValue)...)), nil
	case atStart || slices.ContainsFunc(values, func(value jsontext.Value) bool { return value.Kind() != '{' }):
		return "", errors.New("it is an array of tables, which holds nothing else; write it as a list in brackets")
	}
	tables := mapEach(values, func(value jsontext.Value) string { return tomlTables(list, membersOf(value), true) })
	return addTables(text, entries, list, strings.Join(tables, "")), nil
}
