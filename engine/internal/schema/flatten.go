package schema

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Flatten lists the parameters and enums of a schema. Their pointers start with pointer.
func Flatten(root jsontree.Node, pointer string) ([]sdk.Param, []sdk.Enum) {
	f := flattener{params: []sdk.Param{}, enums: []sdk.Enum{}, definitionTypes: map[string][]string{}, rootRef: root.StringAt("$ref")}
	for _, keyword := range []string{"$defs", "definitions"} {
		definitions := root.Get(keyword)
		for i, definition := range definitions.Children {
			f.definitionTypes["#/"+keyword+definitions.Step(i)] = f.types(definition)
		}
	}
	f.visit(root, jsontree.NewPointer(pointer), sdk.Param{})
	return f.params, f.enums
}

// longestOwner bounds a parameter's name where each enum below it repeats it.
const longestOwner = 1024 // bytes

type flattener struct {
	params          []sdk.Param
	enums           []sdk.Enum
	definitionTypes map[string][]string // by $ref
	rootRef         string
}

// visit walks a schema that stands inside the parameter owner.
func (f *flattener) visit(schema jsontree.Node, pointer jsontree.Pointer, owner sdk.Param) {
	for i := range schema.Children {
		switch keyword := &schema.Children[i]; {
		case len(keyword.Children) == 0:
		case keyword.Key == "enum" && keyword.Kind == jsontree.Array:
			f.enums = append(f.enums, sdk.Enum{Pointer: pointer.Below("/enum").String(), Param: owner.Name, Size: len(keyword.Children)})
		case keyword.Key == "properties" && keyword.HoldsNames():
			f.visitProperties(*keyword, Required(schema), pointer.Below("/properties"), owner.Depth+1)
		default:
			for j, inner := range keyword.Subschemas() {
				if len(inner.Children) == 0 {
					continue
				}
				path, owner := schema.Step(i)+keyword.Step(j), owner
				// A definition describes the inside of an argument, unless the whole schema refers to it.
				if (keyword.Key == "$defs" || keyword.Key == "definitions") && keyword.HoldsNames() && f.rootRef != "#"+path {
					owner.Depth = max(owner.Depth, 1)
				}
				f.visit(*inner, pointer.Below(path), owner)
			}
		}
	}
}

func (f *flattener) visitProperties(properties jsontree.Node, isRequired map[string]bool, pointer jsontree.Pointer, depth int) {
	f.params = slices.Grow(f.params, len(properties.Children))
	for i, property := range properties.Children {
		below := pointer.Below(properties.Step(i))
		param := sdk.Param{
			Name:        property.Key,
			Pointer:     below.String(),
			Depth:       depth,
			Type:        strings.Join(f.types(property), "|"),
			Required:    isRequired[property.Key],
			Description: property.StringAt("description"),
		}
		f.params = append(f.params, param)
		if len(param.Name) > longestOwner {
			param.Name = strings.ToValidUTF8(param.Name[:longestOwner], "") + "…"
		}
		f.visit(property, below, param)
	}
}

var jsonTypes = []string{"string", "number", "integer", "boolean", "object", "array", "null"}

func (f *flattener) types(schema jsontree.Node) []string {
	if i := slices.Index(jsonTypes, schema.StringAt("type")); i >= 0 {
		return jsonTypes[i : i+1 : i+1]
	}
	var types []string
	add := func(names ...string) {
		for _, name := range names {
			if slices.Contains(jsonTypes, name) && !slices.Contains(types, name) {
				types = append(types, name)
			}
		}
	}
	for _, name := range schema.Get("type").Children {
		add(name.Text)
	}
	if len(types) > 0 {
		return types
	}
	add(f.definitionTypes[schema.StringAt("$ref")]...)
	for _, alternative := range Alternatives(schema) {
		add(f.types(alternative)...)
	}
	return types
}
