package schema

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/jsontree"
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

// visit walks a schema, or a list of schemas, that stands inside the parameter owner.
func (f *flattener) visit(schema jsontree.Node, pointer jsontree.Pointer, owner sdk.Param) {
	for i, child := range schema.Children {
		switch {
		case len(child.Children) == 0:
		case child.Key == "enum" && child.Kind == jsontree.Array:
			f.enums = append(f.enums, sdk.Enum{Pointer: pointer.Below("/enum").String(), Param: owner.Name, Size: len(child.Children)})
		case holdsData(child):
		case child.Key == "properties" && holdsNames(child):
			f.visitProperties(child, schema.Get("required"), pointer.Below("/properties"), owner.Depth+1)
		case holdsNames(child):
			for j, named := range child.Children {
				path, inner := schema.Step(i)+child.Step(j), owner
				// A definition describes the inside of an argument, unless the whole schema refers to it.
				if (child.Key == "$defs" || child.Key == "definitions") && f.rootRef != "#"+path {
					inner.Depth = max(inner.Depth, 1)
				}
				f.visit(named, pointer.Below(path), inner)
			}
		default:
			f.visit(child, pointer.Below(schema.Step(i)), owner)
		}
	}
}

func (f *flattener) visitProperties(properties, required jsontree.Node, pointer jsontree.Pointer, depth int) {
	isRequired := make(map[string]bool, len(required.Children))
	for _, name := range required.Children {
		isRequired[name.Text] = true
	}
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
	var types []string
	add := func(names ...string) {
		for _, name := range names {
			if slices.Contains(jsonTypes, name) && !slices.Contains(types, name) {
				types = append(types, name)
			}
		}
	}
	add(schema.StringAt("type"))
	for _, name := range schema.Get("type").Children {
		add(name.Text)
	}
	if len(types) > 0 {
		return types
	}
	add(f.definitionTypes[schema.StringAt("$ref")]...)
	for _, keyword := range []string{"anyOf", "oneOf", "allOf"} {
		for _, alternative := range schema.Get(keyword).Children {
			add(f.types(alternative)...)
		}
	}
	return types
}
