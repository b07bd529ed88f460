// Package pysource reads the tools of an MCP server from its Python source, and executes none of it.
//
// It follows the declarations with values that may be unknown: a test that it cannot decide takes both branches,
// and whatever lies outside the source is only a name. What stays unknown in a definition becomes a [Gap].
package pysource

import (
	"cmp"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Surface is what a server would list.
type Surface struct {
	// Name and Instructions come from the call that makes the server; "" if unknown.
	Name, Instructions string
	// Tools are in source order, with files sorted.
	Tools []Tool
	// Prompts, Resources and ResourceTemplates are in wire form.
	Prompts, Resources, ResourceTemplates []sdk.RawJSON
	// Places says where the other parts are declared, by their pointers in an inventory, such as "/prompts/0".
	Places map[string]Place
	// Gaps is everything that could not be worked out.
	Gaps []Gap
	// Files counts the Python files read.
	Files int
	// Opened lists them, and also those that turned out to be faulty.
	Opened []string
}

// Place is a line of a file, by its path in the file system that was read.
type Place struct {
	File string
	Line int
}

// Tool is a tool whose name is known.
type Tool struct {
	Name string
	// Definition is the entry of tools/list, without outputSchema and _meta.
	Definition sdk.RawJSON
	// Place is that of the def or the Tool( call.
	Place
	// Unknown holds "description" or "input_schema" if that part is not worked out in full.
	Unknown []string

	guessed bool // Name is only the known part of one
}

// Gap is something that could not be worked out.
type Gap struct {
	Place        // Line is 0 if it concerns the whole file
	Tool  string // "" if it concerns no tool with a known name
	What  string // one sentence, which quotes no string from the source
}

func (s *Surface) sort() {
	slices.SortStableFunc(s.Tools, func(a, b Tool) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	slices.SortFunc(s.Gaps, func(a, b Gap) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.What, b.What))
	})
	s.Gaps = slices.Compact(s.Gaps)
}
