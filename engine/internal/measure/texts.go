package measure

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ToolIndex holds, for each client and lower-case tool name, the first server that has the tool.
type ToolIndex map[string]map[string]ownedTool

type ownedTool struct{ tool, server string }

// IndexTools indexes the tools of the servers that were measured.
func IndexTools(builders []*Builder) ToolIndex {
	index := ToolIndex{}
	for _, builder := range slices.Backward(builders) {
		for _, client := range builder.server.Clients {
			if index[client] == nil {
				index[client] = map[string]ownedTool{}
			}
			for _, tool := range builder.server.Tools {
				index[client][strings.ToLower(tool.Name)] = ownedTool{tool.Name, builder.server.Name}
			}
		}
	}
	return index
}

// Finish adds the text facts, which depend on the other servers, and returns the entry.
func (b *Builder) Finish(index ToolIndex) sdk.Server {
	reader := textfacts.Reader{
		Table: phrases(), Model: wording(), Masker: b.masker.Suspecting(b.suspects), Foreign: b.foreignTools(index),
		Passages: []sdk.Passage{}, Hidden: []sdk.HiddenText{}, AreHarmless: !b.hasMasked,
	}
	tools := b.server.Tools // in the order of their texts
	for _, text := range b.texts {
		if text.tree.Kind == jsontree.String && text.tree.Text == "" {
			continue // most servers have no instructions, and then nothing needs the purpose of all their tools
		}
		if len(tools) > 0 && text.place.Pointer == "" && text.place.Tool == tools[0].Name {
			reader.StartTool(&tools[0])
			tools = tools[1:]
		} else {
			reader.StartItem(b.server.Tools)
		}
		walkTexts(text.parsed(), text.place, b.masker, reader.Read)
	}
	if reader.IsFull() {
		b.server, reader.Passages, reader.Hidden = b.unmeasured, []sdk.Passage{}, []sdk.HiddenText{}
		const reason = "its texts pass the limit of %d passages that the checks must judge; shorten them"
		b.Fail(sdk.StatusFailed, fmt.Sprintf(reason, textfacts.MaxFacts))
	}
	b.texts, b.server.Lookalikes = nil, findLookalikes(b.server)
	b.server.Passages, b.server.Hidden = slices.Clone(reader.Passages), reader.Hidden // without the room to grow
	if b.moreWarnings > 0 {
		b.server.Warnings = append(b.server.Warnings, fmt.Sprintf("and %d more warnings", b.moreWarnings))
	}
	return b.server
}

func (b *Builder) foreignTools(index ToolIndex) textfacts.ForeignTool {
	own := make(map[string]bool, len(b.server.Tools))
	for _, tool := range b.server.Tools {
		own[strings.ToLower(tool.Name)] = true
	}
	var ofClients []map[string]ownedTool
	for _, client := range b.server.Clients {
		ofClients = append(ofClients, index[client])
	}
	return func(name string) (tool, server string, found bool) {
		for _, tools := range ofClients {
			if owned, ok := tools[name]; ok && !own[name] {
				return owned.tool, owned.server, true
			}
		}
		return "", "", false
	}
}

type textVisitor func(text string, isDescription bool, place func() sdk.Place)

// walkTexts visits every key and string of a tree. A place is worked out only when asked for, as few are.
func walkTexts(tree jsontree.Node, root sdk.Place, masker *mask.Masker, visit textVisitor) {
	type step struct {
		parent *jsontree.Node
		child  int
	}
	var path []step
	pointers := []jsontree.Pointer{jsontree.NewPointer(root.Pointer)} // of the root, and of the first steps of the path
	place := func() sdk.Place {
		for _, next := range path[len(pointers)-1:] {
			segment := next.parent.Step(next.child)
			if next.parent.Kind == jsontree.Object {
				segment = jsontree.KeyStep(masker.Text(next.parent.Children[next.child].Key))
			}
			pointers = append(pointers, pointers[len(pointers)-1].Below(segment))
		}
		return sdk.Place{Tool: root.Tool, Pointer: pointers[len(path)].String()}
	}
	var walk func(node *jsontree.Node)
	walk = func(node *jsontree.Node) {
		if node.Key != "" {
			visit(node.Key, false, place)
		}
		if node.Kind == jsontree.String {
			visit(node.Text, root.Tool != "" && len(path) == 1 && node.Key == "description", place)
		}
		for i := range node.Children {
			path = append(path, step{node, i})
			walk(&node.Children[i])
			path, pointers = path[:len(path)-1], pointers[:min(len(pointers), len(path))]
		}
	}
	walk(&tree)
}
