package loading

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// codexSchemaChange counts what Codex takes out of a schema: most keywords, and unused definitions.
// While the schema is large, it loses its descriptions, then its definitions, and then what lies deep.
func codexSchemaChange(tool sdk.Tool) int {
	var schema map[string]any
	if tool.ServedTokens != nil || jsonio.Decode(tool.InputSchema, &schema) != nil {
		return 0
	}
	var kept string
	for step := whole; step <= shallow && (kept == "" || len(kept) > 5_000); step++ {
		kept = (&schemaPruner{step: step}).root(schema)
	}
	return tokens.Count(kept) - tokens.Count(string(tool.InputSchema))
}

// The steps of a [schemaPruner].
const (
	whole = iota
	withoutDescriptions
	withoutDefinitions
	shallow
)

type schemaPruner struct {
	step, depth int
	references  []string
}

func (p *schemaPruner) root(schema map[string]any) string {
	kept, used := p.object(schema), map[string]map[string]any{"$defs": {}, "definitions": {}}
	for ; len(p.references) > 0; p.references = p.references[1:] {
		table, rest, _ := strings.Cut(strings.TrimPrefix(p.references[0], "#/"), "/")
		name, _, _ := strings.Cut(rest, "/")
		if all, _ := schema[table].(map[string]any); used[table] != nil && used[table][name] == nil && all[name] != nil {
			used[table][name], kept[table] = p.value(all[name]), used[table]
		}
	}
	text, _ := jsonio.EncodeStable(kept)
	return string(text)
}

func (p *schemaPruner) value(schema any) any {
	switch schema := schema.(type) {
	case []any:
		kept := make([]any, len(schema))
		for i, member := range schema {
			kept[i] = p.value(member)
		}
		return kept
	case map[string]any:
		return p.object(schema)
	}
	return schema
}

var nestingKeywords = []string{"properties", "items", "additionalProperties", "anyOf", "oneOf", "allOf"}

func (p *schemaPruner) object(schema map[string]any) map[string]any {
	kept := map[string]any{}
	isNested := slices.ContainsFunc(nestingKeywords, func(key string) bool { return schema[key] != nil })
	if p.step >= withoutDefinitions && schema["$ref"] != nil || p.step >= shallow && p.depth >= 3 && isNested {
		return kept
	}
	p.depth++
	defer func() { p.depth-- }()
	for key, value := range schema {
		switch key {
		case "type", "enum", "const", "required", "minItems":
			kept[key] = value
		case "$ref":
			target, _ := value.(string)
			kept[key], p.references = value, append(p.references, target)
		case "description":
			if p.step < withoutDescriptions {
				kept[key] = value
			}
		case "items", "additionalProperties", "anyOf", "oneOf", "allOf":
			kept[key] = p.value(value)
		case "properties":
			members, _ := value.(map[string]any)
			properties := map[string]any{}
			for name, member := range members {
				properties[name] = p.value(member)
			}
			kept[key] = properties
		}
	}
	return kept
}
