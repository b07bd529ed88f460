package jsontree

import "iter"

// Holding is what stands below a keyword of JSON Schema.
type Holding uint8

// The holdings. Under an unknown keyword there may be anything.
const (
	Unknown Holding = iota
	Data            // a value, in which no key is a keyword
	OneSchema
	SchemaList
	NamedSchemas // an object whose keys the author chose
)

// Holds says what is below the node, read as a keyword of a schema in any draft.
func (n Node) Holds() Holding {
	switch n.Key {
	case "enum", "const", "default", "examples":
		return Data
	case "items", "additionalItems", "unevaluatedItems", "contains", "additionalProperties", "unevaluatedProperties", "propertyNames",
		"not", "if", "then", "else":
		return OneSchema
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return SchemaList
	case "properties", "patternProperties", "$defs", "definitions", "dependentSchemas", "dependentRequired", "dependencies":
		return NamedSchemas
	}
	return Unknown
}

// HoldsNames is true for a keyword with [NamedSchemas] whose value is well-formed.
func (n Node) HoldsNames() bool { return n.Kind == Object && n.Holds() == NamedSchemas }

// Subschemas yields what may be a schema directly below a keyword: each child with its index, or else the value itself with -1.
func (n *Node) Subschemas() iter.Seq2[int, *Node] {
	return func(yield func(int, *Node) bool) {
		switch {
		case n.Holds() == Data:
		case n.Kind != Array && !n.HoldsNames():
			yield(-1, n)
		default:
			for i := range n.Children {
				if !yield(i, &n.Children[i]) {
					return
				}
			}
		}
	}
}
