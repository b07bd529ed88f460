// Package schema measures a tool's JSON Schema. It follows each $ref once at most,
// so cyclic and expanding references cost nothing.
package schema

import (
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// MaxDepth is the number of schemas that may stand inside one another.
const MaxDepth = 128

// ErrTooDeep is returned for a schema that passes [MaxDepth].
var ErrTooDeep = fmt.Errorf("a schema is nested deeper than the limit of %d levels", MaxDepth)

// CheckDepth returns [ErrTooDeep] for a schema that passes the limit.
func CheckDepth(schema jsontree.Node) error {
	if depth(&schema) > MaxDepth {
		return ErrTooDeep
	}
	return nil
}

func depth(schema *jsontree.Node) (deepest int) {
	for i := range schema.Children {
		if schema.Children[i].Kind < jsontree.Array {
			continue
		}
		for _, inner := range schema.Children[i].Subschemas() {
			deepest = max(deepest, depth(inner))
		}
	}
	if schema.Kind == jsontree.Object {
		deepest++
	}
	return deepest
}
