package jsontree

import (
	"strconv"
	"strings"
)

// longestPointer keeps a long key from being copied for each of thousands of values below it.
const longestPointer = 1024 // bytes

// Pointer is a JSON Pointer. One that would grow too long stays at the last value that it can name.
type Pointer struct {
	text  string
	isCut bool
}

// NewPointer starts at a pointer that is spelled out.
func NewPointer(text string) Pointer { return Pointer{text: text} }

// Below goes on by a step, which has its slash.
func (p Pointer) Below(step string) Pointer {
	if p.isCut || len(p.text)+len(step) > longestPointer {
		return Pointer{p.text, true}
	}
	return Pointer{text: p.text + step}
}

func (p Pointer) String() string { return p.text }

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// Step returns the JSON Pointer segment, with its slash, that leads from n to its child i. With -1 it stays at n.
func (n Node) Step(i int) string {
	switch {
	case i < 0:
		return ""
	case n.Kind == Array:
		return "/" + strconv.Itoa(i)
	}
	return KeyStep(n.Children[i].Key)
}

// KeyStep returns the part of a JSON pointer that leads to an object's key.
func KeyStep(key string) string { return "/" + pointerEscaper.Replace(key) }

// Index follows pointers. It reads each value's keys once, as a schema may have thousands of references into one.
type Index map[*Node]map[string]*Node

// Child takes a step without its slash. It returns nil if there is no such child, or no parent.
func (x Index) Child(parent *Node, step string) *Node {
	if parent != nil && x[parent] == nil {
		x[parent] = map[string]*Node{}
		for i := range parent.Children {
			x[parent][parent.Step(i)[1:]] = &parent.Children[i]
		}
	}
	return x[parent][step]
}
