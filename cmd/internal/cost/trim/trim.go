// Package trim shrinks tool definitions. It only removes: what it keeps stays in its place and spelling,
// and whatever a schema accepted, it accepts still.
package trim

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Level says how much prose is kept.
type Level string

// Off changes nothing, and the others are the values of --keep-descriptions.
const (
	Off           Level = ""
	Full          Level = "full"
	FirstSentence Level = "first-sentence"
	ToolOnly      Level = "tool-only"
	None          Level = "none"
)

// Levels lists the values of --keep-descriptions.
func Levels() []string {
	return []string{string(Full), string(FirstSentence), string(ToolOnly), string(None)}
}

// The parser takes about 200 bytes for each value.
const mostCommas = 1_000_000

// Tool returns a tool's definition, trimmed and without white space. What is no JSON object, or has too many parts, comes back as it is.
func Tool(definition sdk.RawJSON, level Level) sdk.RawJSON {
	// The first parser bounds the depth for the second, which recurses.
	if level == Off || bytes.Count(definition, []byte(",")) > mostCommas ||
		!jsontext.Value(definition).IsValid(jsonio.Lenient) {
		return definition
	}
	root, err := hujson.Parse(slices.Clone(definition))
	tool, isObject := root.Value.(*hujson.Object)
	if err != nil || !isObject {
		return definition
	}
	name := textOf(member(tool, "name"))
	keepMembers(tool, func(key string, value *hujson.Value) bool {
		switch key {
		case "description":
			return level == Full || level == ToolOnly || level == FirstSentence && shorten(value, surroundings{name: name})
		case "inputSchema", "input_schema":
			trimSchema(value, name, level)
		}
		return true
	})
	root.Minimize()
	return root.Pack()
}

// shorten cuts a description to its first sentence, and reports whether that says more than the name.
func shorten(description *hujson.Value, around surroundings) bool {
	if description.Value.Kind() != '"' {
		return true
	}
	sentence := strings.TrimSuffix(firstSentence(textOf(description)), around.bounds)
	if quoted, _ := jsontext.AppendQuote(nil, sentence); len(quoted) < len(description.Value.(hujson.Literal)) {
		description.Value = hujson.Literal(quoted)
	}
	return !repeatsName(sentence, around.name)
}
