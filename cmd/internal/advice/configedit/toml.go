package configedit

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

// tomlKey is one part of a dotted key or of a table's header.
type tomlKey struct {
	span
	path []string
	// lineStart is where its dotted key starts. Only the last part has a value.
	lineStart       int
	hasValue        bool
	isList, isEmpty bool
	isInline        bool
}

var commaAfter, commaBefore = regexp.MustCompile(`^\s*,\s*`), regexp.MustCompile(`,\s*$`)

func editTOML(text []byte, edit discover.Edit) ([]byte, error) {
	keys := slices.DeleteFunc(tomlKeys(text), func(key tomlKey) bool { return !slices.Equal(key.path, edit.Path) })
	if len(keys) == 0 || edit.Rename == "" && !keys[0].hasValue || edit.Prepend != nil && !keys[0].isList {
		return nil, errNotFound
	}
	key := keys[0]
	switch {
	case edit.Rename != "":
		for _, key := range slices.Backward(keys) {
			text = splice(text, key.keyStart, key.keyEnd, edit.Rename)
		}
		return text, nil
	case edit.Prepend != nil:
		return prepend(text, key.span, edit.Prepend, key.isEmpty), nil
	case len(edit.Replace) == 0 && !key.isInline:
		return splice(text, key.lineStart-len(lineBreakBefore(text, key.lineStart)), key.valueEnd, ""), nil
	case len(edit.Replace) == 0 && commaAfter.Match(text[key.valueEnd:]):
		return splice(text, key.lineStart, key.valueEnd+len(commaAfter.Find(text[key.valueEnd:])), ""), nil
	case len(edit.Replace) == 0:
		return splice(text, key.lineStart-len(commaBefore.Find(text[:key.lineStart])), key.valueEnd, ""), nil
	}
	var members []string
	for _, next := range edit.Replace {
		members = append(members, string(text[key.lineStart:key.keyStart])+next.Key+" = "+valueOf(next))
	}
	separator := cmp.Or(lineBreakBefore(text, key.lineStart), "\n")
	if key.isInline {
		separator = ", "
	}
	return splice(text, key.lineStart, key.valueEnd, strings.Join(members, separator)), nil
}

func tomlKeys(text []byte) (keys []tomlKey) {
	var visit func(path []string, expression *unstable.Node, isInline bool) []string
	visit = func(path []string, expression *unstable.Node, isInline bool) []string {
		for parts := expression.Key(); parts.Next(); {
			at := parts.Node().Raw
			path = slices.Concat(path, []string{string(parts.Node().Data)})
			keys = append(keys, tomlKey{span: span{keyStart: int(at.Offset), keyEnd: int(at.Offset + at.Length)}, path: path, isInline: isInline})
		}
		if expression.Kind != unstable.KeyValue {
			return path
		}
		last, value := &keys[len(keys)-1], expression.Value()
		last.lineStart, last.valueEnd = int(expression.Raw.Offset), int(expression.Raw.Offset+expression.Raw.Length)
		last.valueStart = len(text) - len(bytes.TrimLeft(text[last.keyEnd:], " \t="))
		last.hasValue, last.isList, last.isEmpty = true, value.Kind == unstable.Array, value.Child() == nil
		for members := value.Children(); value.Kind == unstable.InlineTable && members.Next(); {
			visit(path, members.Node(), true)
		}
		return path
	}
	var parser unstable.Parser
	var table []string
	for parser.Reset(text); parser.NextExpression(); {
		if expression := parser.Expression(); expression.Kind == unstable.KeyValue {
			visit(table, expression, false)
		} else {
			table = visit(nil, expression, false)
		}
	}
	return keys
}
