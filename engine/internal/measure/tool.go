package measure

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/schema"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/textfacts"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/engine/mcpapps"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// toolFields are the parts of a tool that reach a model or a person, by their names here and on the wire.
var toolFields = []struct {
	name, wireName string
	kind           jsontree.Kind
}{
	{"name", "name", jsontree.String},
	{"title", "title", jsontree.String},
	{"description", "description", jsontree.String},
	{"input_schema", "inputSchema", jsontree.Object},
	{"output_schema", "outputSchema", jsontree.Object},
	{"annotations", "annotations", jsontree.Object},
}

type parsedTool struct {
	definition jsontree.Node // with the inventory's field names
	isAppOnly  bool
}

func (b *Builder) parseTools(entries []sdk.RawJSON) ([]parsedTool, error) {
	tools, err := b.parseEntries("tools", entries, "name")
	if err != nil {
		return nil, err
	}
	if len(tools) == 0 && len(entries) > 0 {
		return nil, fmt.Errorf(`none of its %d tools is readable: a tool is an object with a "name"`, len(entries))
	}
	parsed := make([]parsedTool, len(tools))
	for i := range tools {
		tool := b.renameFields(tools[i])
		parsed[i] = parsedTool{tool, isAppOnly(tools[i])}
		if err := cmp.Or(b.checkToolName(tool), schema.CheckDepth(tool.Get("input_schema")), schema.CheckDepth(tool.Get("output_schema"))); err != nil {
			return nil, fmt.Errorf("tool %s: %w", b.toolLabel(tool), err)
		}
	}
	return parsed, nil
}

func isAppOnly(tool jsontree.Node) bool {
	if meta := tool.Get("_meta"); meta.Kind == jsontree.Object {
		return mcpapps.Read(jsontree.NewObject(meta).Compact()).IsAppOnly()
	}
	return tool.Get("app_only").Is("true") // a dump of an inventory
}

// renameFields keeps a mistyped field, so that its text is still read and pinned.
func (b *Builder) renameFields(tool jsontree.Node) jsontree.Node {
	renamed := jsontree.NewObject()
	for _, field := range toolFields {
		value := tool.Get(field.wireName)
		if value.IsNull() {
			value = tool.Get(field.name) // a dump of an API request or of an inventory
		}
		switch {
		case value.IsNull() && field.name == "input_schema":
			b.Warn(fmt.Sprintf("tool %s is malformed: it has no inputSchema", b.toolLabel(tool)))
			continue
		case value.IsNull():
			continue
		case value.Kind != field.kind:
			b.Warn(fmt.Sprintf("tool %s is malformed: its %s has the wrong type", b.toolLabel(tool), field.wireName))
		}
		renamed.Children = append(renamed.Children, value.As(field.name))
	}
	return renamed
}

func (b *Builder) toolLabel(tool jsontree.Node) string {
	return fmt.Sprintf("%.80q", b.masker.Text(tool.StringAt("name")))
}

func (b *Builder) measureTool(definition jsontree.Node) sdk.Tool {
	name := definition.Get("name")
	description := jsontree.NewString(definition.StringAt("description")).As("description")
	input := objectAt(definition, "input_schema")

	masked := b.add(sdk.Place{Tool: b.masker.Text(name.Text)}, definition)
	tool := sdk.Tool{
		Name:              masked.StringAt("name"),
		Words:             textfacts.NameWords(masked.StringAt("name")),
		Title:             masked.StringAt("title"),
		Description:       masked.StringAt("description"),
		InputSchema:       objectAt(masked, "input_schema").Compact(),
		Annotations:       objectAt(masked, "annotations").Compact(),
		Hash:              hash(jsontree.NewObject(name, description, input)),
		FieldHashes:       fieldHashes(definition),
		Tokens:            weigh(string(jsontree.NewObject(name, description, input).Compact())),
		DescriptionTokens: tokens.Count(description.Text),
		MinimalTokens:     count(name, description, schema.Minimal(input)),
	}
	tool.Params, tool.Enums = schema.Flatten(objectAt(masked, "input_schema"), "/input_schema")
	tool.SchemaFaults = schema.Faults(objectAt(masked, "input_schema"), "/input_schema")
	if output := masked.Get("output_schema"); output.Kind == jsontree.Object {
		tool.OutputSchema = output.Compact()
		tool.SchemaFaults = append(tool.SchemaFaults, schema.OutputFaults(output, "/output_schema")...)
	}
	return tool
}

// weigh takes a tool in Anthropic's form. The other forms differ only at places where a piece always ends, so only those are counted again.
func weigh(tool string) sdk.Tokens {
	anthropic := tokens.Count(tool)
	gemini := anthropic - tokens.Count("input_schema") + tokens.Count("parameters")
	end := len(tool) - 1
	for !isAlphanumeric(tool[end-1]) || !strings.ContainsRune(`"]},`, rune(tool[end])) {
		end--
	}
	wrapping := tokens.Count(`{"type":"function","function":{"`) - tokens.Count(`{"`) + tokens.Count(tool[end:]+"}") - tokens.Count(tool[end:])
	return sdk.Tokens{Anthropic: anthropic, OpenAI: gemini + wrapping, Gemini: gemini}
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// fieldHashes leaves out empty fields, so that an absent one and an empty one pin alike.
func fieldHashes(definition jsontree.Node) map[string]string {
	hashes := map[string]string{}
	for _, field := range definition.Children {
		if field.Key != "name" && (field.Text != "" || len(field.Children) > 0) {
			hashes[field.Key] = hash(field)
		}
	}
	return hashes
}

func objectAt(parent jsontree.Node, key string) jsontree.Node {
	if member := parent.Get(key); member.Kind == jsontree.Object {
		return member
	}
	return jsontree.NewObject().As(key)
}

func count(members ...jsontree.Node) int {
	return tokens.Count(string(jsontree.NewObject(members...).Compact()))
}

func hash(value jsontree.Node) string {
	sum := sha256.Sum256(value.Sorted())
	return hex.EncodeToString(sum[:])
}
