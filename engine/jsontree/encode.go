package jsontree

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Compact returns the value without white space, escaping only what JSON demands.
func (n Node) Compact() []byte { return n.appendTo(make([]byte, 0, n.size()), style{}) }

// Sorted is like [Node.Compact], with the keys of every object sorted.
func (n Node) Sorted() []byte { return n.appendTo(make([]byte, 0, n.size()), style{sorted: true}) }

// AppendCompact appends what [Node.Compact] returns.
func (n Node) AppendCompact(out []byte) []byte { return n.appendTo(out, style{}) }

// AppendSorted appends what [Node.Sorted] returns.
func (n Node) AppendSorted(out []byte) []byte { return n.appendTo(out, style{sorted: true}) }

// AsWritten is like [Node.Compact], but what was parsed from source is spelled as it is there.
func (n Node) AsWritten(source []byte) []byte {
	return n.appendTo(make([]byte, 0, n.size()), style{source: source})
}

type style struct {
	sorted bool
	source []byte
}

// size estimates the length of the encoded value.
func (n *Node) size() int {
	size := len(n.Key) + len(n.Text) + len(n.Text)/32 + len(`"":"",`)
	for i := range n.Children {
		size += n.Children[i].size()
	}
	return size
}

// Spaced is like [Node.Sorted], with a space after each comma and colon.
func (n Node) Spaced() []byte {
	value := jsontext.Value(n.Sorted())
	_ = value.Format(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true), jsontext.PreserveRawStrings(true)) // it is valid
	return value
}

func (n *Node) appendTo(out []byte, how style) []byte {
	switch {
	case how.source != nil && n.offset > 0 && n.Kind < Array:
		return append(out, firstScalar(how.source[n.offset:])...)
	case n.Kind == Absent:
		return append(out, "null"...)
	case n.Kind == Literal:
		return append(out, n.Text...)
	case n.Kind == String:
		return appendQuoted(out, n.Text)
	}
	brackets, children := "[]", n.Children
	var order []int // nil if the children keep theirs
	var few [16]int
	if n.Kind == Object {
		if brackets = "{}"; how.sorted && len(children) > 1 {
			order = orderByKey(few[:0], children)
		}
	}
	out = append(out, brackets[0])
	for i := range children {
		child := &children[i]
		if order != nil {
			child = &children[order[i]]
		}
		if i > 0 {
			out = append(out, ',')
		}
		if n.Kind == Object && how.source != nil && child.offset > 0 {
			out = append(append(out, lastString(how.source[:child.offset])...), ':')
		} else if n.Kind == Object {
			out = append(appendQuoted(out, child.Key), ':')
		}
		out = child.appendTo(out, how)
	}
	return append(out, brackets[1])
}

func orderByKey(order []int, members []Node) []int {
	for i := range members {
		order = append(order, i)
	}
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(members[a].Key, members[b].Key) })
	return order
}

// firstScalar takes valid JSON that goes on after the scalar.
func firstScalar(source []byte) []byte {
	source = bytes.TrimLeft(source, ":, \t\r\n")
	if source[0] != '"' {
		return source[:bytes.IndexAny(source, "]}, \t\r\n")]
	}
	end := 1
	for ; source[end] != '"'; end++ {
		if source[end] == '\\' {
			end++
		}
	}
	return source[:end+1]
}

// lastString takes JSON that ends with a key. Inside one, each quote follows a backslash.
func lastString(source []byte) []byte {
	start := len(source) - 2
	for source[start] != '"' || source[start-1] == '\\' {
		start--
	}
	return source[start:]
}

func appendQuoted(out []byte, text string) []byte {
	quoted := append(append(out, '"'), text...)
	if isPlain(quoted[len(out)+1:]) {
		return append(quoted, '"')
	}
	out, _ = jsontext.AppendQuote(quoted[:len(out)], text) // the only error is invalid UTF-8, which it has replaced
	return out
}

// isPlain reports whether text is ASCII that needs no escape. It tests eight bytes at once: each term sets the top bit of one that does.
func isPlain(text []byte) bool {
	const each = 0x0101010101010101
	for ; len(text) >= 8; text = text[8:] {
		eight := binary.LittleEndian.Uint64(text)
		if (eight|(eight-each*' ')|((eight^each*'"')-each)|((eight^each*'\\')-each))&(each*0x80) != 0 {
			return false
		}
	}
	for _, c := range text {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}

// canonicalNumber spells a number as Python's json module does, because stored pins hash that spelling.
func canonicalNumber(literal string) string {
	if literal == "-0" {
		return "0"
	}
	if !strings.ContainsAny(literal, ".eE") {
		return literal
	}
	value, err := strconv.ParseFloat(literal, 64)
	if err != nil {
		return literal // beyond a float's range
	}
	if size := math.Abs(value); size >= 1e16 || size != 0 && size < 1e-4 {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	text := strconv.FormatFloat(value, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
