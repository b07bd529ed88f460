// Package jsontree holds JSON as a tree that keeps the order of keys, and walks the schemas in it.
package jsontree

import (
	"fmt"
	"slices"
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
		for i := range n.Children {
			if n.Children[i].Key == key {
				return n.Children[i]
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
