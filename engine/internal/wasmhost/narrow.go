package wasmhost

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

// alwaysSent tells a check what it is looking at.
var alwaysSent = [][]string{
	{"inventory_version"}, {"facts"}, {"servers", "name"}, {"servers", "transport"}, {"servers", "clients"}, {"servers", "status"},
}

func narrow(inventory []byte, needs []string) ([]byte, error) {
	if len(needs) == 0 {
		return inventory, nil
	}
	paths := slices.Clone(alwaysSent)
	for _, need := range needs {
		for _, path := range contract.Paths(need) {
			if paths = append(paths, path); len(path) > 2 && path[1] == "tools" {
				paths = append(paths, []string{"servers", "tools", "name"})
			} else if path[0] == "artifacts" {
				paths = append(paths, []string{"artifacts", "name"}, []string{"artifacts", "kind"})
			}
		}
	}
	tree, err := jsontree.ParseDocument(inventory)
	return keep(tree, paths).Compact(), err
}

func keep(node jsontree.Node, paths [][]string) jsontree.Node {
	if slices.ContainsFunc(paths, func(path []string) bool { return len(path) == 0 }) {
		return node
	}
	children := node.Children
	node.Children = nil
	for _, child := range children {
		below := paths
		if node.Kind == jsontree.Object {
			below = nil
			for _, path := range paths {
				if path[0] == child.Key {
					below = append(below, path[1:])
				}
			}
		}
		if len(below) > 0 {
			node.Children = append(node.Children, keep(child, below))
		}
	}
	return node
}
