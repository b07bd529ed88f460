package refpage_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"

	"github.com/mcp-checkup/mcp-checkup/cmd/tools/refpage"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestReferencePageOfTheInventory(t *testing.T) {
	page := refpage.New("The inventory", "[the JSON Schema](../../sdk/inventory.schema.json) of the `sdk` types")
	page.Add("The inventory is what `mcp-checkup inventory` prints, and what a check sees as `input`. " +
		"A field that is marked with `?` may be absent.\n" +
		"An object that occurs in several places is described once, at the shortest path to it.")
	var root jsonschema.Schema
	if err := json.Unmarshal([]byte(sdk.InventorySchema), &root); err != nil {
		t.Fatal(err)
	}
	objects := objectsBelow(&root)
	for _, object := range objects {
		if object.path != "" {
			page.Add("## " + refpage.Code(object.path))
		}
		var rows [][]string
		for pair := object.schema.Properties.Oldest(); pair != nil; pair = pair.Next() {
			name := refpage.Code(pair.Key)
			if !slices.Contains(object.schema.Required, pair.Key) {
				name += "?"
			}
			rows = append(rows, []string{name, typeOf(pair.Value, objects), refpage.Prose(pair.Value.Description)})
		}
		page.Table([]string{"field", "type", "meaning"}, rows)
	}
	page.Keep(t, "inventory.md")
}

type object struct {
	path, fields string
	schema       *jsonschema.Schema
}

// fieldsOf is the same for all uses of one Go type, and "" for a schema without fields.
func fieldsOf(schema *jsonschema.Schema) string {
	if schema.Properties == nil || schema.Properties.Len() == 0 {
		return ""
	}
	text, _ := json.Marshal(schema.Properties)
	return string(text)
}

// objectsBelow names each object by its shortest path, and lists it after the one that holds it there.
func objectsBelow(root *jsonschema.Schema) []object {
	objects := []object{{"", fieldsOf(root), root}}
	children := map[string][]object{}
	for i := 0; i < len(objects); i++ {
		parent := objects[i]
		for pair := parent.schema.Properties.Oldest(); pair != nil; pair = pair.Next() {
			path, schema := strings.TrimPrefix(parent.path+"."+pair.Key, "."), pair.Value
			for schema.Items != nil || schema.AdditionalProperties != nil {
				if schema.Items != nil {
					path, schema = path+"[]", schema.Items
				} else {
					path, schema = path+".KEY", schema.AdditionalProperties
				}
			}
			child := object{path, fieldsOf(schema), schema}
			if child.fields != "" && !slices.ContainsFunc(objects, func(known object) bool { return known.fields == child.fields }) {
				objects, children[parent.path] = append(objects, child), append(children[parent.path], child)
			}
		}
	}
	objects = objects[:1]
	for i := 0; i < len(objects); i++ {
		objects = slices.Insert(objects, i+1, children[objects[i].path]...)
	}
	return objects
}

func typeOf(schema *jsonschema.Schema, objects []object) string {
	switch fields := fieldsOf(schema); {
	case fields != "":
		return refpage.Link("object", objects[slices.IndexFunc(objects, func(known object) bool { return known.fields == fields })].path)
	case schema.Items != nil:
		return "list of " + typeOf(schema.Items, objects)
	case schema.AdditionalProperties != nil:
		return "map of " + typeOf(schema.AdditionalProperties, objects)
	case schema.Type == "":
		return "any"
	}
	return schema.Type
}
