package configedit

import (
	"bytes"
	"errors"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

// editYAML keeps comments and quotes, but not blank lines or a depth of indentation other than two.
func editYAML(text []byte, edit discover.Edit) ([]byte, error) {
	if crlf, lf := []byte("\r\n"), []byte("\n"); bytes.Contains(text, crlf) { // the library writes LF, and reads CR as a line of its own
		edited, err := editYAML(bytes.ReplaceAll(text, crlf, lf), edit)
		return bytes.ReplaceAll(edited, lf, crlf), err
	}
	var file yaml.Node
	if err := yaml.Unmarshal(text, &file); err != nil || len(file.Content) == 0 {
		return nil, errNotFound
	}
	parent, i := findYAML(file.Content[0], edit.Path)
	if parent == nil {
		return nil, errNotFound
	}
	switch key, value := parent.Content[i], parent.Content[i+1]; {
	case edit.Rename != "":
		key.Value = edit.Rename
	case value.Anchor != "" || edit.Prepend != nil && value.Kind != yaml.SequenceNode:
		return nil, errNotFound
	case edit.Prepend != nil:
		value.Content = append(yamlTexts(edit.Prepend...), value.Content...)
	default:
		var members []*yaml.Node
		for _, next := range edit.Replace {
			if members = append(members, yamlTexts(next.Key, next.Text)...); next.List != nil {
				members[len(members)-1] = &yaml.Node{Kind: yaml.SequenceNode, Content: yamlTexts(next.List...)}
			}
		}
		if len(members) > 0 {
			members[0].HeadComment, members[0].FootComment, members[1].LineComment = key.HeadComment, key.FootComment, value.LineComment
		}
		parent.Content = slices.Replace(parent.Content, i, i+2, members...)
	}
	var edited bytes.Buffer
	encoder := yaml.NewEncoder(&edited)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(&file), encoder.Close())
	return edited.Bytes(), err
}

func yamlTexts(texts ...string) (nodes []*yaml.Node) {
	for _, text := range texts {
		nodes = append(nodes, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text})
	}
	return nodes
}

// findYAML follows no alias and enters no anchor, since the edit would then change another entry too.
func findYAML(node *yaml.Node, path []string) (parent *yaml.Node, index int) {
	for i, child := range node.Content {
		switch {
		case node.Anchor != "":
		case node.Kind == yaml.SequenceNode && len(path) > 1:
			if named, at := findYAML(child, []string{"name"}); named != nil && named.Content[at+1].Value == path[0] {
				return findYAML(child, path[1:])
			}
		case node.Kind != yaml.MappingNode || i%2 == 1 || child.Value != path[0]:
		case len(path) == 1:
			return node, i
		default:
			return findYAML(node.Content[i+1], path[1:])
		}
	}
	return nil, 0
}
