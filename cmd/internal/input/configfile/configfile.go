// Package configfile reads JSON, TOML and YAML into values that know their lines.
package configfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// File is a config file whose values know their lines.
type File struct {
	Path       string
	Data       []byte
	lineStarts []int
	// lines holds the file's line for each of lineStarts, if data was converted from TOML or YAML.
	lines []int
}

// Node is a value in a document. The zero node is an absent one.
type Node struct {
	Key   string
	Raw   jsontext.Value
	Start int // the offset of the value
	keyAt int // an offset inside the key
}

// ReadAny picks the format by the file's extension, and reads an unknown extension as JSON.
func ReadAny(path string) (*File, error) {
	read := readJSON
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		read = readTOML
	case ".yaml", ".yml":
		read = readYAML
	}
	return read(path)
}

// Read is like [ReadAny], for a file that must hold an object.
func Read(path string) (*File, error) {
	return AsObject(ReadAny(path))
}

// AsObject takes what a reader has returned, and refuses anything but an object.
func AsObject(d *File, err error) (*File, error) {
	if err == nil && d.Root().Raw.Kind() != '{' {
		return nil, d.ErrorAt(d.Root(), errors.New(`a config is an object such as {"mcpServers": {...}}`))
	}
	return d, err
}

// ReadYAMLOrJSON returns a file as JSON, with its keys in order. It is taken for YAML unless its name says JSON.
func ReadYAMLOrJSON(path string) ([]byte, error) {
	if strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".json") {
		return textfile.ReadJSON(path)
	}
	d, err := convertYAML(path, true)
	if err != nil {
		return nil, err
	}
	return d.Data, nil
}

func readJSON(path string) (*File, error) {
	data, err := textfile.ReadJSON(path)
	if err != nil {
		return nil, err
	}
	return &File{Path: path, Data: data, lineStarts: lineStarts(data)}, nil
}

// ParseJSON reads a config that is not in a file. Errors show path as its name.
func ParseJSON(path string, text []byte) (*File, error) {
	data, err := textfile.StandardJSON(path, text)
	if err != nil {
		return nil, err
	}
	return &File{Path: path, Data: data, lineStarts: lineStarts(data)}, nil
}

func lineStarts(text []byte) (starts []int) {
	offset := 0
	for line := range bytes.Lines(text) {
		starts = append(starts, offset)
		offset += len(line)
	}
	return starts
}

// Root returns the whole file.
func (d *File) Root() Node { return Node{Raw: d.Data} }

// Line returns the line of a value's key.
func (d *File) Line(n Node) int {
	line := sort.SearchInts(d.lineStarts, n.keyAt+1)
	if d.lines != nil {
		return d.lines[line-1]
	}
	return line
}

// ErrorAt gives an error the place of a value.
func (d *File) ErrorAt(n Node, err error) error {
	return &textfile.Error{Path: d.Path, Line: d.Line(n), Err: err}
}

// IsAbsent reports whether the value is missing or null.
func (n Node) IsAbsent() bool { return n.Raw == nil || n.Raw.Kind() == 'n' }

// children lists the members of an object or the elements of an array, and nothing for a value of another kind.
func (n Node) children(kind jsontext.Kind) (children []Node) {
	if n.Raw.Kind() != kind {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(n.Raw), jsonio.Lenient)
	_, _ = decoder.ReadToken()
	for {
		var child Node
		if kind == '{' {
			key, _ := decoder.ReadToken()
			child.Key, child.keyAt = key.String(), n.Start+int(decoder.InputOffset())-1
		}
		value, err := decoder.ReadValue()
		if err != nil { // the end, since the File was validated when it was read
			return children
		}
		end := int(decoder.InputOffset())
		child.Raw, child.Start = n.Raw[end-len(value):end], n.Start+end-len(value)
		child.keyAt = cmp.Or(child.keyAt, child.Start)
		children = append(children, child)
	}
}

// Elements lists the elements of an array, and nothing for another value.
func (n Node) Elements() []Node { return n.children('[') }

// Members lists the members of an object. The last of a repeated key wins, as it does in the clients.
func (n Node) Members() []Node {
	return byKey(n.children('{'), func(_, later Node) Node { return later })
}

// byKey leaves one node for each key, in the place of the first. It reuses the list.
func byKey(all []Node, combine func(earlier, later Node) Node) []Node {
	nodes, positions := all[:0], map[string]int{}
	for _, next := range all {
		if i, repeated := positions[next.Key]; repeated {
			nodes[i] = combine(nodes[i], next)
		} else {
			positions[next.Key], nodes = len(nodes), append(nodes, next)
		}
	}
	return nodes
}

// IsTrue reports whether the value is the boolean true.
func (n Node) IsTrue() bool { return n.Raw.Kind() == 't' }

// IsFalse reports whether the value is the boolean false. An absent value is neither true nor false.
func (n Node) IsFalse() bool { return n.Raw.Kind() == 'f' }

// Text returns a scalar, and "" for another value.
func (n Node) Text() string {
	var value Scalar
	_ = n.Decode(&value)
	return string(value)
}

// Texts returns the scalars of a list, or a lone one.
func (n Node) Texts() (texts []string) {
	for _, element := range append(n.Elements(), n) {
		if text := element.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// LookUp follows a dotted path, which VS Code's settings may also spell as one key.
// It returns the value and the object that holds it.
func (n Node) LookUp(path string, isProject func(key string) bool) (value, parent Node) {
	members := n.Members()
	if i := slices.IndexFunc(members, func(member Node) bool { return member.Key == path }); i >= 0 {
		return members[i], n
	}
	first, rest, nested := strings.Cut(path, ".")
	for _, member := range members {
		if nested && (member.Key == first || first == "{project}" && isProject != nil && isProject(member.Key)) {
			if value, parent = member.LookUp(rest, isProject); !value.IsAbsent() {
				return value, parent
			}
		}
	}
	return Node{}, Node{}
}

// Get follows a dotted path.
func (n Node) Get(key string) Node {
	value, _ := n.LookUp(key, nil)
	return value
}

// Decode fills a struct. Its error names the field and never quotes the value.
func (n Node) Decode(into any) error {
	if n.IsAbsent() {
		return nil
	}
	err := jsonio.Decode(n.Raw, into)
	if mistyped, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%q has the wrong type", n.Key+string(mistyped.JSONPointer))
	}
	return err
}

// Scalar is a text that a config may also write as a number or a boolean.
type Scalar string

// UnmarshalJSON refuses only a list or an object.
func (s *Scalar) UnmarshalJSON(data []byte) error {
	switch jsontext.Value(data).Kind() {
	case '"', 'n':
		return jsonio.Decode(data, (*string)(s))
	case '{', '[':
		return errors.New("not a text")
	}
	*s = Scalar(data)
	return nil
}

// Overlay merges objects key by key. Any other value, such as a list, is replaced whole.
func Overlay(base, top Node) Node {
	if base.Raw.Kind() != '{' || top.Raw.Kind() != '{' {
		return top
	}
	members := byKey(append(base.Members(), top.Members()...), Overlay)
	var merged converter
	_ = merged.sequence("{}", len(members), func(i int) error {
		merged.key(members[i].Key, 0)
		merged.write(string(members[i].Raw))
		return nil
	})
	top.Raw = merged.Data
	return top
}
