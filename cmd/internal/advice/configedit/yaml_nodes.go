package configedit

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// yamlNode is a node with its span. The parser reports only where a node starts.
type yamlNode struct {
	*yaml.Node
	// span leaves out an anchor and a tag. It is empty for a value that is left out.
	span
	items []yamlItem
}

// yamlItem is a member or an element. Its span starts at the key, or in a block at the dash.
type yamlItem struct {
	span
	key, value *yamlNode
	// afterMark is the offset after the colon or the dash.
	afterMark int
}

func (n *yamlNode) isFlow() bool { return n.Style&yaml.FlowStyle != 0 }

func (n *yamlNode) isQuoted() bool {
	return n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0
}

func (n *yamlNode) isBlockScalar() bool { return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 }

func (item yamlItem) lastValue() *yamlNode {
	if items := item.value.items; len(items) > 0 {
		return items[len(items)-1].lastValue()
	}
	return item.value
}

func (n *yamlNode) index(s step) int {
	if n.Kind == yaml.SequenceNode && s.index < len(n.items) {
		return s.index
	}
	for i, item := range n.items {
		if item.key != nil && s.index < 0 && item.key.Value == s.key {
			return i
		}
	}
	return -1
}

type yamlFile struct {
	text       string
	lineStarts []int
	// root is nil if the file holds no value.
	root *yamlNode
	// unit indents a mapping in a mapping, and dashIndent a list in one.
	unit, dashIndent string
	hasUnit, hasDash bool
}

func readYAML(text string) *yamlFile {
	f := &yamlFile{text: text, lineStarts: []int{0}, unit: "  "}
	for i, r := range text {
		if strings.ContainsRune("\r\n\u0085\u2028\u2029", r) && !strings.HasPrefix(text[i:], "\r\n") {
			f.lineStarts = append(f.lineStarts, i+utf8.RuneLen(r))
		}
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) == nil && len(document.Content) > 0 && !isLeftOut(document.Content[0]) {
		f.root = f.place(document.Content[0], 0)
	}
	if !f.hasDash {
		f.dashIndent = f.unit
	}
	return f
}

func isLeftOut(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 }

func (f *yamlFile) offset(n *yaml.Node) int {
	at := f.lineStarts[min(n.Line, len(f.lineStarts))-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(f.text[at:])
		at += size
	}
	return at
}

// column returns as many spaces as reach the column of an offset.
func (f *yamlFile) column(at int) string { return strings.Repeat(" ", at-lineStart(f.text, at)) }

// place works out the span of a node. ifLeftOut is the offset to use if the value is left out.
func (f *yamlFile) place(n *yaml.Node, ifLeftOut int) *yamlNode {
	text, at := f.text, f.offset(n)
	if isLeftOut(n) {
		return &yamlNode{Node: n, span: span{ifLeftOut, ifLeftOut}}
	}
	for at < len(text) && (text[at] == '&' || text[at] == '!') {
		at = yamlSyntax.skipGap(text, yamlSyntax.tokenEnd(text, at), whiteSpace)
	}
	node := &yamlNode{Node: n, span: span{at, at}}
	switch {
	case at == len(text):
	case n.Kind == yaml.AliasNode:
		node.end = at + 1 + len(n.Value)
	case n.Kind != yaml.ScalarNode:
		f.placeItems(node)
	case node.isQuoted():
		node.end = yamlSyntax.stringEnd(text, at)
	case node.isBlockScalar():
		node.end = f.endOfWords(lineEnd(text, at), n.Value)
	default:
		node.end = f.endOfWords(at, n.Value)
	}
	return node
}

// endOfWords finds the end of a scalar without quotes, which differs from its value in white space alone.
func (f *yamlFile) endOfWords(at int, value string) int {
	for word := range strings.FieldsSeq(value) {
		at += max(0, strings.Index(f.text[at:], word)+len(word))
	}
	return min(at, len(f.text))
}

func (f *yamlFile) placeItems(node *yamlNode) {
	for i := 0; i < len(node.Content); i++ {
		var item yamlItem
		if node.Kind == yaml.MappingNode {
			item.key = f.place(node.Content[i], node.end)
			item.start, item.afterMark = f.offset(node.Content[i]), item.key.end
			if colon := yamlSyntax.skipGap(f.text, item.key.end, whiteSpace); strings.HasPrefix(f.text[colon:], ":") {
				item.afterMark = colon + 1
			}
			i++
		} else {
			item.start = yamlSyntax.skipGap(f.text, node.end, whiteSpace)
			item.afterMark = min(item.start+1, len(f.text))
		}
		item.value = f.place(node.Content[i], item.afterMark)
		item.end, node.end = item.value.end, item.value.end
		node.items = append(node.items, item)
		f.learnIndent(item)
	}
	if node.isFlow() && strings.IndexByte("[{", f.text[node.start]) >= 0 { // a lone pair in a list has no braces
		node.end = yamlSyntax.brackets(f.text, node.start).close + 1
	}
}

func (f *yamlFile) learnIndent(item yamlItem) {
	if item.key == nil || len(item.value.items) == 0 || item.value.isFlow() {
		return
	}
	switch indent := strings.TrimPrefix(f.column(item.value.start), f.column(item.start)); {
	case item.value.Kind == yaml.MappingNode && !f.hasUnit:
		f.unit, f.hasUnit = indent, true
	case item.value.Kind == yaml.SequenceNode && !f.hasDash:
		f.dashIndent, f.hasDash = indent, true
	}
}

// find follows no alias and no merge, since the edit would then change another entry too.
func (f *yamlFile) find(at path) (*yamlNode, error) {
	node := f.root
	for _, s := range at {
		if node == nil || node.index(s) < 0 {
			return nil, errNotFound
		}
		node = node.items[node.index(s)].value
	}
	if node == nil || node.Kind != yaml.MappingNode && node.Kind != yaml.SequenceNode {
		return nil, errNotFound
	}
	return node, nil
}

func (f *yamlFile) findItem(at path) (holder *yamlNode, index int, err error) {
	if holder, err = f.find(at.parent()); err != nil || holder.index(at.last()) < 0 {
		return nil, 0, errNotFound
	}
	return holder, holder.index(at.last()), nil
}
