// Package jsontree holds JSON as a tree that keeps the order of keys.
package jsontree

import (
	"bytes"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth bounds the nesting of any value, so that code which walks a tree may recurse.
const MaxDepth = 512

// ErrTooDeep is returned for a value that passes [MaxDepth].
var ErrTooDeep = fmt.Errorf("JSON is nested deeper than the limit of %d levels", MaxDepth)

// Kind is the type of a node.
type Kind uint8

// The kinds. The zero Node is Absent.
const (
	Absent  Kind = iota
	Literal      // null, true, false or a number
	String
	Array
	Object
)

// Node is a JSON value.
type Node struct {
	Kind     Kind
	Key      string // its name, if its parent is an object
	Text     string // a string's content or a literal's spelling
	Children []Node
}

// Parse reads one value. Of repeated keys the last wins, as it does in the clients.
func Parse(data []byte) (Node, error) { return parse(newParser(data, MaxDepth)) }

// ParseDocument is like [Parse], for a document that holds such values a few levels down.
func ParseDocument(data []byte) (Node, error) { return parse(newParser(data, 2*MaxDepth)) }

// Count returns the number of values, at any depth and up to a fault, without holding them.
func Count(data []byte) (values int) {
	decoder := newParser(data, 0)
	for {
		parent, length := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return values
		}
		if isKey := parent == '{' && length%2 == 0; !isKey && token.Kind() != ']' {
			values++
		}
	}
}

type parser struct {
	*jsontext.Decoder
	maxDepth int
}

func newParser(data []byte, maxDepth int) parser {
	return parser{jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), maxDepth}
}

func parse(decoder parser) (Node, error) {
	token, err := decoder.ReadToken()
	switch {
	case err != nil:
		return Node{}, err
	case decoder.StackDepth() > decoder.maxDepth:
		return Node{}, ErrTooDeep
	case token.Kind() == '{':
		return parseObject(decoder)
	case token.Kind() == '[':
		return parseArray(decoder)
	case token.Kind() == '"':
		return NewString(token.String()), nil
	case token.Kind() == '0':
		return Node{Kind: Literal, Text: canonicalNumber(token.String())}, nil
	}
	return Node{Kind: Literal, Text: token.String()}, nil
}

func parseArray(decoder parser) (Node, error) {
	array := Node{Kind: Array}
	for decoder.PeekKind() != ']' {
		item, err := parse(decoder)
		if err != nil {
			return Node{}, err
		}
		array.Children = append(array.Children, item)
	}
	_, err := decoder.ReadToken()
	return array, err
}

func parseObject(decoder parser) (Node, error) {
	object := Node{Kind: Object}
	positions := map[string]int{}
	for decoder.PeekKind() != '}' {
		key, err := parse(decoder)
		if err != nil {
			return Node{}, err
		}
		value, err := parse(decoder)
		if err != nil {
			return Node{}, err
		}
		if position, repeated := positions[key.Text]; repeated {
			object.Children[position] = value.As(key.Text)
			continue
		}
		positions[key.Text] = len(object.Children)
		object.Children = append(object.Children, value.As(key.Text))
	}
	_, err := decoder.ReadToken()
	return object, err
}

// NewString returns a string node.
func NewString(text string) Node { return Node{Kind: String, Text: text} }

// NewObject returns an object of members that were named with [Node.As].
func NewObject(members ...Node) Node { return Node{Kind: Object, Children: members} }

// As returns the node under another key.
func (n Node) As(key string) Node {
	n.Key = key
	return n
}

// Get returns an object's member, or an absent node.
func (n Node) Get(key string) Node {
	if n.Kind == Object {
		for _, member := range n.Children {
			if member.Key == key {
				return member
			}
		}
	}
	return Node{}
}

// StringAt returns an object's member if it is a string, or else "".
func (n Node) StringAt(key string) string {
	if member := n.Get(key); member.Kind == String {
		return member.Text
	}
	return ""
}

// IsNull reports whether the node is null or absent.
func (n Node) IsNull() bool { return n.Kind == Absent || n.Kind == Literal && n.Text == "null" }
