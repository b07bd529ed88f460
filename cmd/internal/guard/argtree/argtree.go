// Package argtree reads a call's arguments for the guards.
package argtree

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// Deepest is how far a guard follows nested values.
const Deepest = 200

// Parse keeps each member of a repeated name, since servers differ in which one they take. It is false for what is not JSON.
func Parse(arguments []byte) (tree jsontree.Node, ok bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(arguments), jsonio.Lenient)
	tree, err := read(decoder)
	return tree, len(arguments) == 0 || err == nil && len(bytes.Trim(arguments[decoder.InputOffset():], " \t\r\n")) == 0
}

var containers = map[jsontext.Kind]jsontree.Kind{'{': jsontree.Object, '[': jsontree.Array}

func read(decoder *jsontext.Decoder) (jsontree.Node, error) {
	token, err := decoder.ReadToken()
	if token.Kind() == '"' {
		return jsontree.NewString(token.String()), err
	}
	node := jsontree.Node{Kind: containers[token.Kind()]} // a guard has no use for numbers and their like
	for err == nil && node.Kind != jsontree.Absent {
		if next := decoder.PeekKind(); next == '}' || next == ']' {
			_, err = decoder.ReadToken()
			break
		}
		var key, value jsontree.Node
		if node.Kind == jsontree.Object {
			key, err = read(decoder)
		}
		if err == nil {
			value, err = read(decoder)
		}
		node.Children = append(node.Children, value.As(key.Text))
	}
	return node, err
}
