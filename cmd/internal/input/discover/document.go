package discover

import (
	"bytes"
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

// Clients let the last of a repeated key win.
var tolerant = json.JoinOptions(jsonio.Lenient)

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

// members lists an object's members in order, and nothing for another value.
func (n node) members() []node {
	if n.raw.Kind() != '{' {
		return nil
	}
	var members []node
	positions := map[string]int{}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(n.raw), tolerant)
	_, _ = decoder.ReadToken()
	for decoder.PeekKind() == '"' {
		key, _ := decoder.ReadToken()
		member := node{key: key.String(), keyAt: n.start + int(decoder.InputOffset()) - 1}
		value, _ := decoder.ReadValue() // the document was validated when it was read
		end := int(decoder.InputOffset())
		member.raw, member.start = n.raw[end-len(value):end], n.start+end-len(value)
		if position, repeated := positions[member.key]; repeated {
			members[position] = member
			continue
		}
		positions[member.key] = len(members)
		members = append(members, member)
	}
	return members
}

// elements lists an array's values, and nothing for another value.
func (n node) elements() []node {
	if n.raw.Kind() != '[' {
		return nil
	}
	var elements []node
	decoder := jsontext.NewDecoder(bytes.NewBuffer(n.raw), tolerant)
	_, _ = decoder.ReadToken()
	for {
		value, err := decoder.ReadValue()
		if err != nil { // the closing bracket
			return elements
		}
		end := int(decoder.InputOffset())
		start := n.start + end - len(value)
		elements = append(elements, node{raw: n.raw[end-len(value) : end], start: start, keyAt: start})
	}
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
	err := json.Unmarshal(n.raw, into, tolerant)
	if mistyped, ok := errors.AsType[*json.SemanticError](err); ok {
		return fmt.Errorf("%q has the wrong type", n.key+string(mistyped.JSONPointer))
	}
	return err
}
