package regohost

import (
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
)

// shape is what is known about a value's keys. A nil shape means that nothing is.
type shape struct {
	fields  map[string]*shape // nil unless the value is an object with fixed keys
	items   *shape
	problem string // words a missing key, given its name
}

var inventoryShape = sync.OnceValue(func() *shape { return shapeOfSchema(contract.InventorySchema(), "the inventory") })

func shapeOfSchema(schema *contract.Schema, name string) *shape {
	if schema.Items != nil {
		return &shape{items: shapeOfSchema(schema.Items, "an entry of "+name)}
	}
	if schema.Properties == nil {
		return nil
	}
	object := &shape{fields: make(map[string]*shape, len(schema.Properties)), problem: name + " has no field %q"}
	for key, property := range schema.Properties {
		object.fields[key] = shapeOfSchema(property, key)
	}
	return object
}

var paramsRoot = ast.MustParseRef("data.params")

func paramsShape(checks []contract.Declared) *shape {
	all := &shape{fields: map[string]*shape{}, problem: "data.params names the check %q, which is not in this pack"}
	for _, check := range checks {
		params := &shape{fields: map[string]*shape{}, problem: "the parameter %q is not declared under custom.params of " + check.ID}
		for name := range check.Params {
			params.fields[name] = nil
		}
		all.fields[check.ID] = params
	}
	return all
}
