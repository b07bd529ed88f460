package guard

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// SaysItChanges is true of a tool whose annotations or capabilities say that it changes something.
func SaysItChanges(tool sdk.Tool) bool {
	hints := jsonio.ObjectOf(tool.Annotations)
	return string(hints["readOnlyHint"]) == "false" || string(hints["destructiveHint"]) == "true" && !SaysItReads(tool) || canChange(tool)
}

// canChange spares a raw query that is not known to write.
func canChange(tool sdk.Tool) bool {
	return slices.Contains(tool.Capabilities, "writes") ||
		slices.Contains(tool.Capabilities, "executes") && !hasWord(tool, "query", "sql", "search", "aggregate")
}

// SaysItReads is true of a tool with readOnlyHint.
func SaysItReads(tool sdk.Tool) bool {
	return string(jsonio.ObjectOf(tool.Annotations)["readOnlyHint"]) == "true"
}
