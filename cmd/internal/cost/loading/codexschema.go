package loading

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// codexSchemaChange counts what Codex takes out of a schema: most keywords, unused definitions, and the descriptions of a large one.
func codexSchemaChange(tool sdk.Tool) int {
	var schema map[string]any
	if tool.ServedTokens != nil || jsonio.Decode(tool.InputSchema, &schema) != nil {
		return 0
	}
	kept := (&schemaPruner{keepsDescriptions: true}).root(schema)
	if len(kept) > 5_000 {
		kept = (&schemaPruner{}).root(schema)
	}
	return tokens.Count(kept) - tokens.Count(string(tool.InputSchema))
}

type schemaPruner struct {
	keepsDescriptions bool
	references        []string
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

func (p *schemaPruner) object(schema map[string]any) map[string]any {
	kept := map[string]any{}
	for key, value := range schema {
		switch key {
		case "type", "enum", "const", "required", "minItems":
			kept[key] = value
		case "$ref":
			target, _ := value.(string)
			kept[key], p.references = value, append(p.references, target)
		case "description":
			if p.keepsDescriptions {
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
