package contract

import (
	"reflect"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Schema is as much of a JSON Schema as tells what a value's type is. Its zero value is any type.
type Schema struct {
	Type       string             `json:"type,omitempty"`
	Items      *Schema            `json:"items,omitempty"`
	Properties map[string]*Schema `json:"properties,omitempty"`
}

// InventorySchema comes from the Go types, since reading [sdk.InventorySchema] takes ten times as long. A test holds the two equal.
var InventorySchema = sync.OnceValue(func() *Schema { return schemas{}.of(reflect.TypeFor[sdk.Inventory]()) })

type schemas map[reflect.Type]*Schema

func (known schemas) of(goType reflect.Type) *Schema {
	if goType.Kind() == reflect.Pointer {
		return known.of(goType.Elem())
	}
	if schema := known[goType]; schema != nil {
		return schema
	}
	schema := &Schema{}
	switch kind := goType.Kind(); {
	case kind == reflect.Map || goType == reflect.TypeFor[sdk.Object]():
		schema.Type = "object"
	case kind == reflect.Struct:
		schema.Type, schema.Properties = "object", make(map[string]*Schema, goType.NumField())
		known.addFields(schema, goType)
	case kind == reflect.Slice:
		schema.Type, schema.Items = "array", known.of(goType.Elem())
	case kind == reflect.String:
		schema.Type = "string"
	case kind == reflect.Bool:
		schema.Type = "boolean"
	case kind == reflect.Float64:
		schema.Type = "number"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		schema.Type = "integer"
	}
	known[goType] = schema
	return schema
}

func (known schemas) addFields(object *Schema, goType reflect.Type) {
	for field := range goType.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == "" && field.Anonymous {
			known.addFields(object, field.Type)
		} else if name != "" && name != "-" {
			object.Properties[name] = known.of(field.Type)
		}
	}
}

func (s *Schema) has(path []string) bool {
	for _, key := range path {
		if s.Items != nil {
			s = s.Items
		}
		if s = s.Properties[key]; s == nil {
			return false
		}
	}
	return true
}
