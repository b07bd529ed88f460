package argtree

import (
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

func texts(node jsontree.Node) (all []string) {
	if node.Kind == jsontree.String {
		return []string{node.Text}
	}
	for _, child := range node.Children {
		all = append(all, texts(child)...)
	}
	return all
}

func TestEveryTextIsSeenAsAServerWouldReadIt(t *testing.T) {
	for arguments, want := range map[string][]string{
		`{"path":"a","path":"b"}`:             {"a", "b"},
		`{"a":[1,null,{"b":["x"]},true,"y"]}`: {"x", "y"},
		`{"path":"\u002e\u002e\/x"}`:          {"../x"},
		"{\"path\":\"a\xff\"}":                {"a\uFFFD"},
		"":                                    nil,
	} {
		if tree, ok := Parse([]byte(arguments)); !ok || !slices.Equal(texts(tree), want) {
			t.Errorf("%q has %q (%v), want %q", arguments, texts(tree), ok, want)
		}
	}
}

func TestWhatIsNotOneValueIsRefused(t *testing.T) {
	for _, arguments := range []string{"{", `{"a"}`, `{"a":1]`, `{"a":1,}`, `{} {"path":"x"}`, " ", strings.Repeat("[", 100_000)} {
		if _, ok := Parse([]byte(arguments)); ok {
			t.Errorf("%.40q was read", arguments)
		}
	}
}
