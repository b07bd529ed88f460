// Package trim shrinks tool definitions. It only removes: what it keeps stays in its place and spelling,
// and whatever a schema accepted, it accepts still.
package trim

import (
	"bytes"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Level says how much prose is kept.
type Level string

// Off changes nothing, and the others are the values of --keep-descriptions.
const (
	Off           Level = ""
	Full          Level = "full"
	Essential     Level = "essential"
	FirstSentence Level = "first-sentence"
	ToolOnly      Level = "tool-only"
	None          Level = "none"
)

// Levels lists the values of --keep-descriptions.
func Levels() []string {
	return []string{string(Full), string(Essential), string(FirstSentence), string(ToolOnly), string(None)}
}

// The tree takes over 100 bytes for each value.
const mostCommas = 1_000_000

// Tool returns a tool's definition, trimmed and without white space. What is no JSON object, or has too many parts, comes back as it is.
func Tool(definition sdk.RawJSON, level Level) sdk.RawJSON {
	if level == Off {
		return definition
	}
	tool, isRead := parseTool(definition)
	if !isRead {
		return definition
	}
	t, about := trimmer{level: level, source: definition}, subject{name: tool.StringAt("name"), isTool: true}
	if level == Essential {
		// This comes first, as it reads the parameters' descriptions as the server gave them.
		about.schema, about.told = inputOf(tool), gist(tool.StringAt("description"))
		if description := (jsontree.Index{}).Child(&tool, "description"); description != nil && description.Kind == jsontree.String {
			t.replace(description, essentialOfTool(description.Text, about))
		}
	}
	keepMembers(&tool, func(member *jsontree.Node) bool {
		switch member.Key {
		case "description":
			return level != None && (level != FirstSentence || t.shorten(member, surroundings{subject: about}))
		case "inputSchema", "input_schema":
			t.trimRoot(member, about)
		}
		return true
	})
	return tool.AsWritten(definition)
}

func parseTool(definition sdk.RawJSON) (tool jsontree.Node, isRead bool) {
	if bytes.Count(definition, []byte(",")) > mostCommas || !jsonio.IsValid(definition) {
		return tool, false
	}
	tool, err := jsontree.ParseDocument(definition)
	return tool, err == nil && tool.Kind == jsontree.Object
}

type trimmer struct {
	level  Level
	source []byte
	links  links
	// isMonotonic is false if accepting more in one place could refuse more in another, as under "not".
	isMonotonic bool
}

// shorten cuts a description to its first sentence, and reports whether that says more than the name.
func (t trimmer) shorten(description *jsontree.Node, around surroundings) bool {
	if description.Kind != jsontree.String {
		return true
	}
	first := strings.TrimSuffix(firstSentence(description.Text), around.bounds)
	t.replace(description, first)
	return !repeatsName(first, around.name)
}

// replace sets a string, but keeps the old spelling unless the new one is shorter.
func (t trimmer) replace(member *jsontree.Node, text string) {
	if shorter := jsontree.NewString(text); len(shorter.Compact()) < len(member.AsWritten(t.source)) {
		*member = shorter.As(member.Key)
	}
}

// keepMembers filters an object's members. It moves none until keep has seen them all, because links identifies members by their address.
func keepMembers(object *jsontree.Node, keep func(member *jsontree.Node) bool) {
	var kept []jsontree.Node
	for i := range object.Children {
		if keep(&object.Children[i]) {
			kept = append(kept, object.Children[i])
		}
	}
	object.Children = kept
}

// eachMember visits the members of every object in a value, whatever they mean.
func eachMember(parent *jsontree.Node, visit func(parent, member *jsontree.Node)) {
	for i := range parent.Children {
		if parent.Kind == jsontree.Object {
			visit(parent, &parent.Children[i])
		}
		eachMember(&parent.Children[i], visit)
	}
}
