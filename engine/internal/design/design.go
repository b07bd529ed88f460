// Package design measures how a server's tools are named, explained and shaped, and how they relate.
package design

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/schema"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// tool is a tool of the inventory, with what several measures need of it.
type tool struct {
	*sdk.Tool
	input, hints jsontree.Node
	// verb is the word of its name that gave the action, and namedEffect the effect before its annotations are read.
	verb, namedEffect string
	// stems are the stems of its description's words, sorted, each once.
	stems []string
	// added are the stems that are specific, and not in its name.
	added []string
}

// Describe fills in the design of each of a server's tools, and returns that of the server without its near names.
func (t *Table) Describe(server *sdk.Server) *sdk.Design {
	tools, prefix, holders := make([]tool, len(server.Tools)), t.sharedPrefix(server.Tools), map[string]map[string]bool{}
	for i := range tools {
		next := tool{Tool: &server.Tools[i]}
		next.input, _ = jsontree.Parse(next.InputSchema) // an inventory holds only what was parsed before
		next.hints, _ = jsontree.Parse(next.Annotations)
		next.Design = &sdk.ToolDesign{
			Style: styleOf(next.Name), Depth: schema.Levels(next.input),
			BareTokens: weigh(next.Name, "", schema.WithoutDescriptions(next.input)),
			CL100K: sdk.PartTokens{
				Name: tokens.CountCL100K(next.Name), Description: tokens.CountCL100K(next.Description),
				Schema: tokens.CountCL100K(string(next.input.Spaced())),
			},
		}
		t.readName(&next, prefix)
		t.readDescription(&next)
		readArguments(next)
		if holders[next.Description] == nil {
			holders[next.Description] = map[string]bool{}
		}
		tools[i], holders[next.Description][next.Name] = next, true
	}
	for _, next := range tools {
		next.Design.SharedWith = len(holders[next.Description]) - 1
	}
	countOwnWords(tools)
	design := &sdk.Design{Phases: phasesOf(tools), Pairs: t.findPairs(tools), Merges: findMerges(tools, prefix)}
	for _, template := range server.ResourceTemplates {
		design.TemplateTokens += tokens.Count(template.URI + " " + template.Name + " " + template.Description)
	}
	return design
}

// weigh gives the Anthropic count.
func weigh(name, description string, input jsontree.Node) int {
	definition := jsontree.NewObject(
		jsontree.NewString(name).As("name"),
		jsontree.NewString(description).As("description"), input.As("input_schema"))
	return tokens.Count(string(definition.Compact()))
}

func (t tool) phases() []string {
	if len(t.Phases) == 0 {
		return []string{""}
	}
	return t.Phases
}

func (t tool) isListedWith(other tool) bool {
	return slices.ContainsFunc(t.phases(), func(phase string) bool { return slices.Contains(other.phases(), phase) })
}

func phasesOf(tools []tool) []sdk.Phase {
	phases, positions := []sdk.Phase{}, map[string]int{}
	for _, next := range tools {
		for _, name := range next.phases() {
			if _, isKnown := positions[name]; !isKnown {
				positions[name], phases = len(phases), append(phases, sdk.Phase{Name: name})
			}
			phase := &phases[positions[name]]
			phase.Tools++
			phase.Tokens += next.Tokens.Anthropic
			phase.BareTokens += next.Design.BareTokens
		}
	}
	return phases
}
