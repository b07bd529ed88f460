package capture

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Phase is what a server lists at one time.
type Phase struct {
	Name    string
	Surface *engine.Surface
}

// Union returns each entry of the phases once, with all their instructions, and the phases of each tool.
// A tool whose definition changes is listed once for each definition.
func Union(phases []Phase) (union *engine.Surface, toolPhases [][]string) {
	union = &engine.Surface{Protocol: phases[0].Surface.Protocol}
	positions := map[[2]string]int{}
	add := func(list *[]sdk.RawJSON, kind string, entry sdk.RawJSON) int {
		canonical := jsontext.Value(slices.Clone(entry))
		_ = canonical.Canonicalize() // one with repeated keys stays as it is
		key := [2]string{kind, string(canonical)}
		if _, isKnown := positions[key]; !isKnown {
			positions[key], *list = len(*list), append(*list, entry)
		}
		return positions[key]
	}
	for _, phase := range phases {
		for _, tool := range phase.Surface.Tools {
			if jsonio.ObjectOf(tool).Text("name") == "" {
				continue // the inventory would leave it out
			}
			if i := add(&union.Tools, "tool", tool); i == len(toolPhases) {
				toolPhases = append(toolPhases, []string{phase.Name})
			} else if !slices.Contains(toolPhases[i], phase.Name) {
				toolPhases[i] = append(toolPhases[i], phase.Name)
			}
		}
		for _, prompt := range phase.Surface.Prompts {
			add(&union.Prompts, "prompt", prompt)
		}
		for _, resource := range phase.Surface.Resources {
			add(&union.Resources, "resource", resource)
		}
		for _, template := range phase.Surface.ResourceTemplates {
			add(&union.ResourceTemplates, "template", template)
		}
		if text := phase.Surface.Instructions; !strings.Contains(union.Instructions, text) {
			union.Instructions = strings.TrimPrefix(union.Instructions+"\n\n"+text, "\n\n")
		}
		union.Unlisted = append(union.Unlisted, phase.Surface.Unlisted...)
	}
	union.Unlisted = slices.Compact(slices.Sorted(slices.Values(union.Unlisted)))
	return union, toolPhases
}
