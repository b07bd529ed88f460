package schema_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/schema"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

func FuzzPointersLeadIntoTheSchema(f *testing.F) {
	f.Add(`{"type":"object","required":["a/b","x"],"properties":{"a/b":{"$ref":"#/$defs/n"},"e":{"enum":[1,"a"],"description":"d"}},` +
		`"$defs":{"n":{"items":{"$ref":"#"}}}}`)
	f.Add(`{"anyOf":[{"properties":{"~":{"type":["string","nul"]}}},true],"allOf":[{"$ref":"#/anyOf/0"}],` +
		`"additionalProperties":{"title":"t"}}`)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := jsontree.Parse([]byte(text))
		if err != nil || schema.CheckDepth(root) != nil {
			return
		}
		before := root.Compact()
		params, enums := schema.Flatten(root, "")
		for _, param := range params {
			if !leadsSomewhere(root, param.Pointer) {
				t.Errorf("the parameter at %q is not in %s", param.Pointer, text)
			}
		}
		for _, enum := range enums {
			if !leadsSomewhere(root, enum.Pointer) {
				t.Errorf("the enum at %q is not in %s", enum.Pointer, text)
			}
		}
		for _, fault := range schema.Faults(root, "/input_schema") {
			if !strings.HasPrefix(fault.Pointer, "/input_schema") {
				t.Errorf("a fault is at %q", fault.Pointer)
			}
		}
		bare := schema.WithoutDescriptions(root)
		if !bytes.Equal(schema.WithoutDescriptions(bare).Compact(), bare.Compact()) || len(bare.Compact()) > len(before) {
			t.Errorf("%s without descriptions is %s", text, bare.Compact())
		}
		if schema.Minimal(root); schema.Levels(root) < 0 || !bytes.Equal(root.Compact(), before) {
			t.Errorf("measuring changed %s to %s", before, root.Compact())
		}
	})
}

func leadsSomewhere(node jsontree.Node, pointer string) bool {
	for i, child := range node.Children {
		if rest, ok := strings.CutPrefix(pointer, node.Step(i)); ok && (rest == "" || rest[0] == '/') {
			return leadsSomewhere(child, rest)
		}
	}
	return pointer == ""
}
