package configedit

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func editJSON(text []byte, edit discover.Edit) ([]byte, error) {
	root, err := hujson.Parse(append(slices.Clone(text), '\n')) // the parser wants a last line comment to end in a line break
	if err != nil {
		return nil, err
	}
	parent, i := findJSON(&root, edit.Path)
	if parent == nil {
		return nil, errNotFound
	}
	member := parent.Members[i]
	at := span{member.Name.StartOffset, member.Name.EndOffset, member.Value.StartOffset, member.Value.EndOffset}
	switch list, isList := member.Value.Value.(*hujson.Array); {
	case edit.Rename != "":
		return splice(text, at.keyStart, at.keyEnd, quote(edit.Rename)), nil
	case edit.Prepend != nil && isList:
		return prepend(text, at, edit.Prepend, len(list.Elements) == 0), nil
	case edit.Prepend != nil:
		return nil, errNotFound
	case len(edit.Replace) == 0:
		return removeJSON(text, parent, i), nil
	}
	var members []string
	for _, next := range edit.Replace {
		members = append(members, quote(next.Key)+": "+valueOf(next))
	}
	return splice(text, at.keyStart, at.valueEnd, strings.Join(members, ","+cmp.Or(lineBreakBefore(text, at.keyStart), " "))), nil
}

var endsItsLine = lazyregexp.New(`^[ \t,]*(?:\r?\n|//)`)

// removeJSON takes out a member and one comma, and leaves the comments around them.
func removeJSON(text []byte, parent *hujson.Object, i int) []byte {
	member := parent.Members[i]
	start, end := member.Name.StartOffset, member.Value.EndOffset
	// What else stands on its line must not move up, where a comment could swallow it.
	if endsItsLine().Match(text[end:]) {
		start -= len(lineBreakBefore(text, start))
	}
	if comma := end + len(member.Value.AfterExtra); text[comma] == ',' {
		return splice(splice(text, comma, comma+1, ""), start, end, "")
	}
	if text = splice(text, start, end, ""); i > 0 {
		comma := parent.Members[i-1].Value.EndOffset + len(parent.Members[i-1].Value.AfterExtra)
		text = splice(text, comma, comma+1, "")
	}
	return text
}

// findJSON takes the last of a repeated key, as the clients do.
func findJSON(value *hujson.Value, path []string) (parent *hujson.Object, index int) {
	switch container := value.Value.(type) {
	case *hujson.Object:
		for i, member := range slices.Backward(container.Members) {
			switch {
			case member.Name.Value.(hujson.Literal).String() != path[0]:
			case len(path) == 1:
				return container, i
			default:
				return findJSON(&container.Members[i].Value, path[1:])
			}
		}
	case *hujson.Array:
		for i := range container.Elements {
			if name := container.Elements[i].Find("/name"); len(path) > 1 && name != nil && strings.TrimSpace(name.String()) == quote(path[0]) {
				return findJSON(&container.Elements[i], path[1:])
			}
		}
	}
	return nil, 0
}
