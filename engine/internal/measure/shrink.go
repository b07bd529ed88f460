package measure

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Shrink frees the trees of the tools, which take three times the memory of their JSON. [Builder.Finish] then parses each again.
func (b *Builder) Shrink() {
	copies := textCopies{}
	for i := range b.texts {
		if text := &b.texts[i]; text.source != nil {
			text.tree = jsontree.Node{}
			copies.detach(&text.place.Tool)
		}
	}
	for i := range b.server.Tools {
		copies.detachTool(&b.server.Tools[i])
	}
}

func (a advertised) parsed() jsontree.Node {
	if a.tree.Kind != jsontree.Absent {
		return a.tree
	}
	tool, _ := jsontree.Parse(a.source) // it was parsed before
	return renameFields(tool, func(string) {})
}

// textCopies holds one copy of each text. A text from a tree would keep the tree's whole source in memory.
type textCopies map[string]string

func (c textCopies) detach(texts ...*string) {
	for _, text := range texts {
		own, isKnown := c[*text]
		if !isKnown {
			own = strings.Clone(*text)
			c[own] = own
		}
		*text = own
	}
}

func (c textCopies) detachTool(tool *sdk.Tool) {
	c.detach(&tool.Name, &tool.Title, &tool.Description, &tool.Verb)
	for i := range tool.Words {
		c.detach(&tool.Words[i])
	}
	tool.Params = slices.Clone(tool.Params) // without the room to grow
	for i := range tool.Params {
		param := &tool.Params[i]
		c.detach(&param.Name, &param.Type, &param.Description, &param.Pointer)
	}
	for i := range tool.Enums {
		c.detach(&tool.Enums[i].Param)
	}
}
