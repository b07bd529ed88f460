package discover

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

// document is a config file whose values know their lines.
type document struct {
	path       string
	data       []byte
	lineStarts []int
	// lines holds the file's line for each of lineStarts, if data was converted from TOML or YAML.
	lines []int
}

// node is a value in a document. The zero node is an absent one.
type node struct {
	key   string
	raw   jsontext.Value
	start int // the offset of the value
	keyAt int // an offset inside the key
}

func readDocument(path string) (*document, error) {
	read := readJSON
	switch strings.ToLower(filepath.Ext(path)) {
	case ".toml":
		read = readTOML
	case ".yaml", ".yml":
		read = readYAML
	}
	d, err := read(path)
	if err == nil && d.root().raw.Kind() != '{' {
		return nil, d.errorAt(d.root(), errors.New(`a config is an object such as {"mcpServers": {...}}`))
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
	return d.data, nil
}

func readJSON(path string) (*document, error) {
	data, err := textfile.ReadJSON(path)
	if err != nil {
		return nil, err
	}
	return &document{path: path, data: data, lineStarts: lineStarts(data)}, nil
}

func lineStarts(text []byte) (starts []int) {
	offset := 0
	for line := range bytes.Lines(text) {
		starts = append(starts, offset)
		offset += len(line)
	}
	return starts
}

func (d *document) root() node { return node{raw: d.data} }

func (d *document) line(n node) int {
	line := sort.SearchInts(d.lineStarts, n.keyAt+1)
	if d.lines != nil {
		return d.lines[line-1]
	}
	return line
}

func (d *document) errorAt(n node, err error) error {
	return &textfile.Error{Path: d.path, Line: d.line(n), Err: err}
}

func (n node) isAbsent() bool { return n.raw == nil || n.raw.Kind() == 'n' }

// children lists the members of an object or the elements of an array, and nothing for a value of another kind.
func (n node) children(kind jsontext.Kind) (children []node) {
	if n.raw.Kind() != kind {
		return nil
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(n.raw), jsonio.Lenient)
	_, _ = decoder.ReadToken()
	for {
		var child node
		if kind == '{' {
			key, _ := decoder.ReadToken()
			child.key, child.keyAt = key.String(), n.start+int(decoder.InputOffset())-1
		}
		value, err := decoder.ReadValue()
		if err != nil { // the end, since the document was validated when it was read
			return children
		}
		end := int(decoder.InputOffset())
		child.raw, child.start = n.raw[end-len(value):end], n.start+end-len(value)
		child.keyAt = cmp.Or(child.keyAt, child.start)
		children = append(children, child)
	}
}

func (n node) elements() []node { return n.children('[') }

// members lets the last of a repeated key win, as the clients do.
func (n node) members() []node {
	return byKey(n.children('{'), func(_, later node) node { return later })
}

// byKey leaves one node for each key, in the place of the first. It reuses the list.
func byKey(all []node, combine func(earlier, later node) node) []node {
	nodes, positions := all[:0], map[string]int{}
	for _, next := range all {
		if i, repeated := positions[next.key]; repeated {
			nodes[i] = combine(nodes[i], next)
		} else {
			positions[next.key], nodes = len(nodes), append(nodes, next)
		}
	}
	return nodes
}

func (n node) isTrue() bool  { return n.raw.Kind() == 't' }
func (n node) isFalse() bool { return n.raw.Kind() == 'f' }

// text returns a scalar, and "" for another value.
func (n node) text() string {
	var value scalar
	_ = n.decode(&value)
	return string(value)
}

// texts returns the scalars of a list, or a lone one.
func (n node) texts() (texts []string) {
	for _, element := range append(n.elements(), n) {
		if text := element.text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// lookUp follows a dotted path, which VS Code's settings may also spell as one key.
// It returns the value and the object that holds it.
func (n node) lookUp(path string, isProject func(key string) bool) (value, parent node) {
	members := n.members()
	if i := slices.IndexFunc(members, func(member node) bool { return member.key == path }); i >= 0 {
		return members[i], n
	}
	first, rest, nested := strings.Cut(path, ".")
	for _, member := range members {
		if nested && (member.key == first || first == "{project}" && isProject != nil && isProject(member.key)) {
			if value, parent = member.lookUp(rest, isProject); !value.isAbsent() {
				return value, parent
			}
		}
	}
	return node{}, node{}
}

func (n node) get(key string) node {
	value, _ := n.lookUp(key, nil)
	return value
}

// decode fills a struct. Its error names the field and never quotes the value.
func (n node) decode(into any) error {
	if n.isAbsent() {
		return nil
	}
	err := jsonio.Decode(n.raw, into)
	if mistyped, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%q has the wrong type", n.key+string(mistyped.JSONPointer))
	}
	return err
}
