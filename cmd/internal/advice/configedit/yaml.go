package configedit

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

type yamlFormat struct{}

func (yamlFormat) meaning(text string) (root any, err error) {
	if yaml.Unmarshal([]byte(text), &root) != nil { // the parser's own message may quote a value
		return nil, errors.New("invalid YAML: check the indentation and the quotes, and that no key is defined twice")
	}
	return root, nil
}

func (yamlFormat) scalars(text string, _ func(span) bool) []scalar {
	var found scalarList
	var visit func(node *yamlNode, key string, list int)
	visit = func(node *yamlNode, key string, list int) {
		if node.Kind == yaml.ScalarNode {
			found.add(node.span, key, node.Value, list)
		}
		for _, item := range node.items {
			if item.key != nil {
				visit(item.value, item.key.Value, 0)
			} else {
				visit(item.value, key, node.start+1)
			}
		}
	}
	if root := readYAML(text).root; root != nil {
		visit(root, "", 0)
	}
	return found.all
}

// yamlText quotes a text only where the YAML library would. The library knows which words older parsers read as booleans.
func yamlText(text string, inFlow bool) string {
	if plain, _ := yaml.Marshal(text); string(plain) != text+"\n" || text == "<<" || inFlow && strings.ContainsAny(text, ",[]{}:?") {
		return quote(text)
	}
	return text
}

// yamlLine spells a value on one line.
func yamlLine(value jsontext.Value, inFlow bool) string {
	members := membersOf(value)
	switch text, isText := openJSON(value).(string); {
	case isText:
		return yamlText(text, inFlow)
	case len(members) == 0:
		return spellLeaf(value)
	case value.Kind() == '{':
		return "{" + strings.Join(mapEach(members, yamlFlowPair), ", ") + "}"
	}
	return "[" + strings.Join(mapEach(valuesOf(members), yamlFlowValue), ", ") + "]"
}

func yamlFlowValue(value jsontext.Value) string { return yamlLine(value, true) }

func yamlFlowPair(m member) string { return yamlText(m.key, true) + ": " + yamlFlowValue(m.value) }

// block writes a value as indented lines. The first line is not indented.
func (f *yamlFile) block(value jsontext.Value, indent string) string {
	members := membersOf(value)
	if len(members) == 0 {
		return yamlLine(value, false)
	}
	return strings.Join(mapEach(members, func(m member) string {
		if value.Kind() == '[' {
			return "- " + f.block(m.value, indent+"  ")
		}
		return f.pair(m, indent)
	}), "\n"+indent)
}

func (f *yamlFile) pair(m member, indent string) string {
	if len(membersOf(m.value)) == 0 {
		return yamlText(m.key, false) + ": " + yamlLine(m.value, false)
	}
	return yamlText(m.key, false) + ":\n" + f.below(m.value, indent)
}

// below spells the lines of a value whose key stands at an indent.
func (f *yamlFile) below(value jsontext.Value, indent string) string {
	if value.Kind() == '[' {
		indent += f.dashIndent
	} else {
		indent += f.unit
	}
	return indent + f.block(value, indent)
}

func (yamlFormat) set(text string, at path, value jsontext.Value) (string, error) {
	f := readYAML(text)
	switch {
	case len(at) == 0 && f.root == nil:
		return addLastLines(text, f.block(value, "")), nil
	case len(at) == 0:
		return splice(text, f.root.start, f.root.end, yamlLine(value, false)), nil
	}
	holder, i, err := f.findItem(at)
	if err != nil {
		return "", err
	}
	item, old := holder.items[i], holder.items[i].value
	spelled := yamlLine(value, holder.isFlow())
	if value.Kind() == '"' && old.isQuoted() {
		spelled = spellLeaf(value)
	}
	switch {
	case len(membersOf(value)) > 0 && item.key != nil && !holder.isFlow() && !old.isFlow():
		if old.start < old.end {
			text = cut(text, old.span)
		}
		return addLines(text, item.afterMark, f.below(value, f.column(item.start))), nil
	case old.start == old.end:
		return splice(text, old.start, old.end, " "+spelled), nil
	case len(old.items) > 0 && !old.isFlow() && startsLine(text, old.start):
		mark := item.afterMark
		if old.Anchor != "" {
			mark = yamlSyntax.tokenEnd(text, f.offset(old.Node))
		}
		return splice(cut(text, old.span), mark, mark, " "+spelled), nil
	case old.isBlockScalar():
		// A comment may follow the header.
		header := skip(text, old.start, "|>+-0123456789")
		return splice(text, old.start, lineEnd(text, old.end), spelled+text[header:lineEnd(text, header)]), nil
	}
	return splice(text, old.start, old.end, spelled), nil
}

func (yamlFormat) rename(text string, at path, key string) (string, error) {
	holder, i, err := readYAML(text).findItem(at)
	if err != nil {
		return "", err
	}
	return splice(text, holder.items[i].key.start, holder.items[i].key.end, yamlText(key, holder.isFlow())), nil
}

// flowBrackets refuses a collection whose items the parser counts in another way, such as a lone pair in a list.
func flowBrackets(text string, node *yamlNode) (brackets, error) {
	b := yamlSyntax.brackets(text, node.start)
	if strings.IndexByte("[{", text[node.start]) < 0 || len(b.items) != len(node.items) {
		return b, errNotFound
	}
	return b, nil
}

func (y yamlFormat) remove(text string, at path) (string, error) {
	holder, i, err := readYAML(text).findItem(at)
	if err != nil {
		return "", err
	}
	switch item := holder.items[i]; {
	case holder.isFlow():
		b, err := flowBrackets(text, holder)
		if err != nil {
			return "", err
		}
		return b.remove(i), nil
	case len(holder.items) == 1 && item.key == nil:
		return y.set(text, at.parent(), jsontext.Value("[]"))
	case len(holder.items) == 1:
		return y.set(text, at.parent(), jsontext.Value("{}"))
	case i == 0 && !startsLine(text, item.start) && skip(text, item.end, whiteSpace) == holder.items[1].start:
		return splice(text, item.start, holder.items[1].start, ""), nil // the next one moves up to the dash
	default:
		return cut(text, item.span), nil
	}
}

func (yamlFormat) insert(text string, object path, after string, added member) (string, error) {
	f := readYAML(text)
	holder, err := f.find(object)
	if err != nil {
		return "", err
	}
	i := holder.index(step{after, -1})
	if after == "" || i < 0 {
		i = len(holder.items) - 1
	}
	if holder.isFlow() {
		b, err := flowBrackets(text, holder)
		if err != nil {
			return "", err
		}
		return b.addAfter(i, oneLine(yamlFlowPair(added))), nil
	}
	indent := f.column(holder.items[i].start)
	if item := holder.items[i]; item.lastValue().isBlockScalar() && !strings.Contains(text[item.end:], "\n") {
		// A line break after this item would become part of the item's text.
		return addBefore(text, item.start, f.pair(added, indent)+"\n"+indent), nil
	}
	return f.addBlock(holder.items[i], indent+f.pair(added, indent)), nil
}

// addBlock puts lines after an item. The empty lines after a scalar of the form |+ are a part of it.
func (f *yamlFile) addBlock(after yamlItem, lines string) string {
	at := after.end
	if last := after.lastValue(); last.isBlockScalar() {
		for range strings.Count(last.Value[skipBack(last.Value, len(last.Value), whiteSpace):], "\n") - 1 {
			at += strings.IndexByte(f.text[at:], '\n') + 1
		}
	}
	return addLines(f.text, at, lines)
}

func (yamlFormat) extend(text string, list path, atStart bool, values []jsontext.Value) (string, error) {
	f := readYAML(text)
	holder, err := f.find(list)
	if err != nil {
		return "", err
	}
	if holder.isFlow() {
		b, err := flowBrackets(text, holder)
		if err != nil {
			return "", err
		}
		return b.add(atStart, oneLine(mapEach(values, yamlFlowValue)...)), nil
	}
	indent := f.column(holder.start)
	lines := f.block(listValue(values), indent)
	if atStart {
		return addBefore(text, holder.start, lines+"\n"+indent), nil
	}
	return f.addBlock(holder.items[len(holder.items)-1], indent+lines), nil
}
