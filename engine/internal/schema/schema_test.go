package schema_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/schema"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func parse(t *testing.T, text string) jsontree.Node {
	t.Helper()
	tree, err := jsontree.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestMinimalKeepsParametersNamedLikeKeywords(t *testing.T) {
	got := schema.Minimal(parse(t, `{"$schema": "x", "title": "T", "properties": {
		"title": {"type": "string", "description": "d", "default": "x"},
		"properties": {"description": "d", "const": {"title": "data"}},
		"big": {"anyOf": [{"enum": [1,2,3,4,5,6,7,8,9,10,11]}, {"enum": [1]}]}}}`)).Compact()
	want := `{"properties":{"title":{"type":"string"},"properties":{"const":{"title":"data"}},"big":{"anyOf":[{},{"enum":[1]}]}}}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFlatten(t *testing.T) {
	params, enums := schema.Flatten(parse(t, `{"required": ["a/b"], "properties": {
		"a/b": {"type": ["string", "null"], "description": "d", "default": {"properties": {"data": {}}}},
		"enum": {"type": "array", "items": {"properties": {"kind": {"enum": [1, 2]}}}},
		"tree": {"anyOf": [{"$ref": "#/$defs/node"}, {"type": "null"}]}},
		"$defs": {"node": {"type": "object", "properties": {"next": {"$ref": "#/$defs/node"}}}}}`), "/s")
	wantParams := []sdk.Param{
		{Name: "a/b", Pointer: "/s/properties/a~1b", Depth: 1, Type: "string|null", Required: true, Description: "d"},
		{Name: "enum", Pointer: "/s/properties/enum", Depth: 1, Type: "array"},
		{Name: "kind", Pointer: "/s/properties/enum/items/properties/kind", Depth: 2},
		{Name: "tree", Pointer: "/s/properties/tree", Depth: 1, Type: "object|null"},
		{Name: "next", Pointer: "/s/$defs/node/properties/next", Depth: 2, Type: "object"},
	}
	wantEnums := []sdk.Enum{{Pointer: "/s/properties/enum/items/properties/kind/enum", Param: "kind", Size: 2}}
	if !reflect.DeepEqual(params, wantParams) || !reflect.DeepEqual(enums, wantEnums) {
		t.Errorf("got %+v\nand %+v", params, enums)
	}
}

func TestDepthLimit(t *testing.T) {
	for levels, want := range map[int]error{schema.MaxDepth: nil, schema.MaxDepth + 1: schema.ErrTooDeep} {
		nested := strings.Repeat(`{"properties":{"a":`, levels-1) + "{}" + strings.Repeat("}}", levels-1)
		if got := schema.CheckDepth(parse(t, nested)); !reflect.DeepEqual(got, want) {
			t.Errorf("%d levels: got %v, want %v", levels, got, want)
		}
	}
}
