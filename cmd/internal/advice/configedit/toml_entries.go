package configedit

import (
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlEntry is a header, a key with its value, or an element of an array. One table may be spread over many of them.
type tomlEntry struct {
	span
	path path
	// keys gives the span of each part of the dotted key, by the length of the path that ends at that part.
	keys map[int]span
	// scope is the length of the path of the table or array that it is written in.
	scope      int
	valueStart int
	// open and index locate the entry inside brackets. open is 0 for an entry outside brackets.
	open, index int
	isHeader    bool
	scalar      string
}

type tomlEntryList []tomlEntry

func (entries tomlEntryList) last(matches func(tomlEntry) bool) *tomlEntry {
	for i, entry := range slices.Backward(entries) {
		if matches(entry) {
			return &entries[i]
		}
	}
	return nil
}

func (entries tomlEntryList) at(p path) *tomlEntry {
	return entries.last(func(e tomlEntry) bool { return slices.Equal(e.path, p) })
}

type tomlReader struct {
	text    string
	entries tomlEntryList
	// lengths counts the tables of each array so far.
	lengths map[string]int
}

// tomlEntries lists the entries in the order of the text.
func tomlEntries(text string) tomlEntryList {
	r := tomlReader{text: text, lengths: map[string]int{}}
	var parser unstable.Parser
	var table path
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			r.pair(tomlEntry{span: spanOf(expression), path: table}, expression)
		} else {
			table = r.header(expression)
		}
	}
	return r.entries
}

func spanOf(node *unstable.Node) span {
	return span{int(node.Raw.Offset), int(node.Raw.Offset + node.Raw.Length)}
}

func (r *tomlReader) header(node *unstable.Node) path {
	entry := tomlEntry{isHeader: true, keys: map[int]span{}}
	for parts := node.Key(); parts.Next(); {
		key := spanOf(parts.Node())
		entry.path = entry.path.member(string(parts.Node().Data))
		entry.keys[len(entry.path)] = key
		entry.span = span{skip(r.text, lineStart(r.text, key.start), blanks), skip(r.text, skip(r.text, key.end, blanks), "]")}
		name := fmt.Sprintf("%#v", entry.path)
		if parts.IsLast() && node.Kind == unstable.ArrayTable {
			r.lengths[name]++
		}
		if length := r.lengths[name]; length > 0 {
			entry.path = entry.path.element(length - 1)
		}
	}
	r.entries = append(r.entries, entry)
	return entry.path
}

// pair records a key and its value. The entry comes with the path of its scope.
func (r *tomlReader) pair(entry tomlEntry, node *unstable.Node) {
	entry.scope, entry.keys = len(entry.path), map[int]span{}
	for parts := node.Key(); parts.Next(); {
		key := spanOf(parts.Node())
		entry.path = entry.path.member(string(parts.Node().Data))
		entry.keys[len(entry.path)], entry.valueStart = key, skip(r.text, key.end, blanks+"=")
	}
	r.value(entry, node.Value())
}

func (r *tomlReader) value(entry tomlEntry, node *unstable.Node) {
	if node.Kind != unstable.Array && node.Kind != unstable.InlineTable {
		entry.scalar = string(node.Data)
		r.entries = append(r.entries, entry)
		return
	}
	r.entries = append(r.entries, entry)
	items := tomlSyntax.brackets(r.text, entry.valueStart).items
	for i, children := 0, node.Children(); i < len(items) && children.Next(); i++ {
		child := tomlEntry{span: items[i], path: entry.path, scope: len(entry.path), open: entry.valueStart, index: i}
		if node.Kind == unstable.InlineTable {
			r.pair(child, children.Node())
		} else {
			child.path, child.valueStart = entry.path.element(i), child.start
			r.value(child, children.Node())
		}
	}
}
