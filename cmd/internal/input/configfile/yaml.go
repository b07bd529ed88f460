package configfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
)

// maxAliasGrowth bounds what aliases may add to a file, in bytes. A few lines of them can stand for gigabytes.
const maxAliasGrowth = 1 << 20

type yamlConverter struct {
	converter
	budget       int
	keepsNumbers bool
}

// readYAML makes a text of each number, as a client does with a config's arguments and variables.
func readYAML(path string) (*File, error) { return convertYAML(path, false) }

func convertYAML(path string, keepsNumbers bool) (*File, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return parseYAML(path, text, keepsNumbers)
}

// ParseYAML reads a part of a file, such as its front matter. Lines count from the start of text.
func ParseYAML(path string, text []byte) (*File, error) { return parseYAML(path, text, true) }

func parseYAML(path string, text []byte, keepsNumbers bool) (*File, error) {
	var file yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil {
		// The parser's own message may quote a value.
		cause := errors.New("invalid YAML: check the indentation, " +
			"and quote a value that holds a colon or a question mark, or starts with a symbol")
		fault := &textfile.Error{Path: path, Err: cause}
		_, _ = fmt.Sscanf(err.Error(), "yaml: line %d", &fault.Line)
		return nil, hintAtUnseen(fault, text, true)
	}
	if len(file.Content) == 0 || file.Content[0].ShortTag() == "!!null" {
		file.Content = []*yaml.Node{{Kind: yaml.MappingNode}}
	}
	c := &yamlConverter{converter{File{Path: path}}, 2*len(text) + maxAliasGrowth, keepsNumbers}
	c.mark(1)
	if err := c.value(file.Content[0], 0); err != nil {
		return nil, err
	}
	return &c.File, nil
}

// enter follows an alias, and charges the node to the budget.
func (c *yamlConverter) enter(n *yaml.Node, depth int) (*yaml.Node, error) {
	line := n.Line
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if c.budget -= 1 + len(n.Value); c.budget < 0 {
		fault := fmt.Errorf("its aliases expand past the limit of %d MiB; use fewer of them", maxAliasGrowth>>20)
		return nil, &textfile.Error{Path: c.Path, Line: line, Err: fault}
	}
	if depth > maxDepth {
		return nil, c.tooDeep(line)
	}
	return n, nil
}

func (c *yamlConverter) value(n *yaml.Node, depth int) error {
	n, err := c.enter(n, depth)
	switch {
	case err != nil:
		return err
	case n.Kind == yaml.MappingNode:
		members, err := c.members(n, depth, map[string]bool{})
		if err != nil {
			return err
		}
		return c.sequence("{}", len(members), func(i int) error {
			c.key(members[i].name, members[i].line)
			return c.value(members[i].value, depth+1)
		})
	case n.Kind == yaml.SequenceNode:
		return c.sequence("[]", len(n.Content), func(i int) error {
			c.mark(n.Content[i].Line)
			return c.value(n.Content[i], depth+1)
		})
	case n.ShortTag() == "!!null":
		c.write("null")
	case n.ShortTag() == "!!bool" && slices.Contains([]string{"true", "false"}, strings.ToLower(n.Value)):
		c.write(strings.ToLower(n.Value))
	case c.keepsNumbers && (n.ShortTag() == "!!int" || n.ShortTag() == "!!float") && jsonio.IsValid([]byte(n.Value)):
		c.write(n.Value)
	default:
		c.quote(n.Value) // a number keeps its spelling
	}
	return nil
}

type yamlMember struct {
	name  string
	line  int
	value *yaml.Node
}

// members lists a mapping's own members, and then those that "<<" merges in under a name that is not yet taken.
func (c *yamlConverter) members(mapping *yaml.Node, depth int, taken map[string]bool) (members []yamlMember, err error) {
	var merged []*yaml.Node
	own := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, err := c.enter(pair[0], depth)
		switch {
		case err != nil:
			return nil, err
		case key.ShortTag() == "!!merge" && pair[1].Kind == yaml.SequenceNode:
			merged = append(merged, pair[1].Content...)
		case key.ShortTag() == "!!merge":
			merged = append(merged, pair[1])
		case !taken[key.Value]:
			taken[key.Value], own[key.Value] = true, len(members)
			members = append(members, yamlMember{key.Value, pair[0].Line, pair[1]})
		default:
			// The last of a repeated key wins, as in JSON. Otherwise a harmless first value could hide the one that a client takes.
			if i, isRepeated := own[key.Value]; isRepeated {
				members[i] = yamlMember{key.Value, pair[0].Line, pair[1]}
			}
		}
	}
	for _, source := range merged {
		if source, err = c.enter(source, depth+1); err != nil {
			return nil, err
		}
		if source.Kind != yaml.MappingNode {
			fault := errors.New(`invalid YAML: "<<" merges only mappings; point it at one`)
			return nil, &textfile.Error{Path: c.Path, Line: source.Line, Err: fault}
		}
		inherited, err := c.members(source, depth+1, taken)
		if err != nil {
			return nil, err
		}
		members = append(members, inherited...)
	}
	return members, nil
}
