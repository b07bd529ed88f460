package regohost

import (
	"maps"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
)

// uses holds the keys that a pack takes from the input and from the data. The key "" stands for all.
// The library and the inventory's schema take longer to compile than most packs, so a pack gets only what it can reach.
type uses struct{ input, data map[string]bool }

func usesOf(modules map[string]*ast.Module) uses {
	u := uses{map[string]bool{}, map[string]bool{}}
	var visitor *ast.GenericVisitor
	visitor = ast.NewGenericVisitor(func(node any) bool {
		switch node := node.(type) {
		case ast.Var:
			u.add(node, "")
		case ast.Ref:
			head, isName := node[0].Value.(ast.Var)
			if isName && len(node) > 1 {
				key, _ := node[1].Value.(ast.String)
				u.add(head, string(key))
				for _, term := range node[1:] {
					visitor.Walk(term)
				}
				return true
			}
		}
		return false
	})
	for _, module := range modules {
		visitor.Walk(module.Package.Path)
		for _, imported := range module.Imports {
			visitor.Walk(imported.Path)
		}
		for _, rule := range module.Rules {
			visitor.Walk(rule.Head.Ref())
			visitor.Walk(rule)
		}
	}
	return u
}

func (u uses) add(root ast.Var, key string) {
	switch root {
	case "input":
		u.input[key] = true
	case "data":
		u.data[key] = true
	}
}

func (u uses) reachLibrary() bool { return u.data[""] || u.data["mcp"] }

// schema names every part of the inventory, and describes those that are used.
func (u uses) schema() *contract.Schema {
	schema := *contract.InventorySchema()
	schema.Properties = maps.Clone(schema.Properties)
	for name := range schema.Properties {
		if !u.input[""] && !u.input[name] {
			schema.Properties[name] = &contract.Schema{}
		}
	}
	return &schema
}
