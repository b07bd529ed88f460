// Package jsontree holds JSON as a tree that keeps the order of keys, and walks the schemas in it.
package jsontree

import (
	"bytes"
	"fmt"
	"slices"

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
	offset   uint32 // in its source, of the end of the token before it; 0 if it was not parsed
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

func parse(decoder parser) (node Node, err error) {
	node.offset = uint32(decoder.InputOffset())
	token, err := decoder.ReadToken()
	switch {
	case err != nil:
	case decoder.StackDepth() > decoder.maxDepth:
		err = ErrTooDeep
	case token.Kind() == '{':
		node.Kind = Object
		node.Children, err = parseMembers(decoder)
	case token.Kind() == '[':
		node.Kind = Array
		node.Children, err = parseItems(decoder)
	case token.Kind() == '"':
		node.Kind, node.Text = String, token.String()
	case token.Kind() == '0':
		node.Kind, node.Text = Literal, canonicalNumber(token.String())
	default:
		node.Kind, node.Text = Literal, token.String()
	}
	return node, err
}

func parseItems(decoder parser) (items []Node, err error) {
	for decoder.PeekKind() != ']' {
		item, err := parse(decoder)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err = decoder.ReadToken()
	return items, err
}

func parseMembers(decoder parser) (members []Node, err error) {
	positions := map[string]int{}
	for decoder.PeekKind() != '}' {
		key, err := parse(decoder)
		if err != nil {
			return nil, err
		}
		value, err := parse(decoder)
		if err != nil {
			return nil, err
		}
		if position, repeated := positions[key.Text]; repeated {
			members[position] = value.As(key.Text)
			continue
		}
		positions[key.Text] = len(members)
		members = append(members, value.As(key.Text))
	}
	_, err = decoder.ReadToken()
	return members, err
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

// Is reports whether the node is a literal of this spelling.
func (n Node) Is(literal string) bool { return n.Kind == Literal && n.Text == literal }

// IsNull reports whether the node is null or absent.
func (n Node) IsNull() bool { return n.Kind == Absent || n.Is("null") }

// Without returns an object without one of its members.
func (n Node) Without(key string) Node {
	n.Children = slices.DeleteFunc(slices.Clone(n.Children), func(member Node) bool { return member.Key == key })
	return n
}
