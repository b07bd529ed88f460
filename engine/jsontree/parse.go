package jsontree

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Parse reads one value. Of repeated keys the last wins, as it does in the clients.
func Parse(data []byte) (Node, error) { return parse(data, MaxDepth) }

// ParseDocument is like [Parse], for a document that holds such values a few levels down.
func ParseDocument(data []byte) (Node, error) { return parse(data, 2*MaxDepth) }

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Count returns the number of values, at any depth and up to a fault, without holding them.
func Count(data []byte) (values int) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data), lenient...)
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
	jsontext.Decoder
	maxDepth int
	source   string // the nodes' texts are parts of this one copy
	isUTF8   bool
	open     []Node // the children so far of each array and object that has not ended
}

var parsers = sync.Pool{New: func() any { return new(parser) }}

func parse(data []byte, maxDepth int) (node Node, err error) {
	p := parsers.Get().(*parser)
	p.Reset(bytes.NewBuffer(data), lenient...)
	p.maxDepth, p.source, p.isUTF8 = maxDepth, string(data), utf8.Valid(data)
	if _, err = p.read(&node); err == nil {
		parsers.Put(p)
	}
	return node, err
}

// read fills in the next value, unless an array or object ends instead.
func (p *parser) read(node *Node) (isEnd bool, err error) {
	start := p.InputOffset()
	node.offset = uint32(start)
	token, err := p.ReadToken()
	if err != nil {
		return false, err
	}
	switch kind := token.Kind(); {
	case kind == '"':
		node.Kind, node.Text = String, p.text(token, start)
	case kind == '}' || kind == ']':
		return true, nil
	case kind == '0':
		node.Kind, node.Text = Literal, canonicalNumber(token.String())
	case kind != '{' && kind != '[':
		node.Kind, node.Text = Literal, kind.String()
	case p.StackDepth() > p.maxDepth:
		err = ErrTooDeep
	case kind == '{':
		node.Kind = Object
		node.Children, err = p.readChildren(true)
	default:
		node.Kind = Array
		node.Children, err = p.readChildren(false)
	}
	return false, err
}

// text takes the string that was just read, and the end of the token before it.
func (p *parser) text(token jsontext.Token, start int64) string {
	for p.source[start] != '"' {
		start++
	}
	if written := p.source[start+1 : p.InputOffset()-1]; p.isUTF8 && strings.IndexByte(written, '\\') < 0 {
		return written
	}
	return token.String()
}

func (p *parser) readChildren(haveKeys bool) (children []Node, err error) {
	first := len(p.open)
	for {
		var child Node
		isEnd, err := p.read(&child)
		if haveKeys && !isEnd && err == nil {
			child = Node{Key: child.Text}
			_, err = p.read(&child)
		}
		if err != nil {
			return nil, err
		}
		if isEnd {
			break
		}
		p.open = append(p.open, child)
	}
	children = append(children, p.open[first:]...)
	clear(p.open[first:])
	if p.open = p.open[:first]; haveKeys {
		children = withoutRepeatedKeys(children)
	}
	return children, nil
}

// withoutRepeatedKeys puts the last value of each key in the place of the first.
func withoutRepeatedKeys(members []Node) []Node {
	const few = 12 // up to here, comparing each with each is quicker than a map
	mayRepeat := len(members) > few
	for i := 1; i < len(members) && !mayRepeat; i++ {
		for j := range i {
			mayRepeat = mayRepeat || members[i].Key == members[j].Key
		}
	}
	if !mayRepeat {
		return members
	}
	kept, positions := members[:0], make(map[string]int, len(members))
	for _, member := range members {
		if position, isRepeated := positions[member.Key]; isRepeated {
			kept[position] = member
		} else {
			positions[member.Key], kept = len(kept), append(kept, member)
		}
	}
	return slices.Clip(kept)
}
