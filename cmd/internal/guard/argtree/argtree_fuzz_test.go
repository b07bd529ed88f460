package argtree_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/argtree"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

func FuzzAGuardSeesEveryTextThatAServerWould(f *testing.F) {
	for _, text := range []string{`{"a": ["b", {"c": "\u0064"}], "a": 1e999}`, `"\ud83d"`, `{} {}`, `[1,]`} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		tree, isRead := argtree.Parse(arguments)
		if isRead != json.Valid(arguments) && len(arguments) > 0 {
			t.Fatalf("it is read: %t", isRead)
		}
		seen := map[string]bool{}
		for nodes := []jsontree.Node{tree}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
			seen[nodes[0].Key], seen[nodes[0].Text] = true, true
		}
		decoder := json.NewDecoder(bytes.NewReader(arguments))
		decoder.UseNumber()
		for token, err := decoder.Token(); isRead && err == nil; token, err = decoder.Token() {
			if text, isText := token.(string); isText && !seen[text] {
				t.Fatalf("%q is not in the tree", text)
			}
		}
	})
}
