package measure

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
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
	source     sdk.RawJSON
}

func (b *Builder) parseTools(entries []sdk.RawJSON) ([]parsedTool, error) {
	tools, sources, err := b.parseEntries("tools", entries, "name")
	if err != nil {
		return nil, err
	}
	if len(tools) == 0 && len(entries) > 0 {
		return nil, fmt.Errorf(`none of its %d tools is readable: a tool is an object with a "name"`, len(entries))
	}
	parsed := make([]parsedTool, len(tools))
	for i := range tools {
		tool := renameFields(tools[i], func(fault string) { b.Warn("tool " + b.toolLabel(tools[i]) + " is malformed: " + fault) })
		parsed[i] = parsedTool{tool, isAppOnly(tools[i]), sources[i]}
		tooDeep := cmp.Or(schema.CheckDepth(tool.Get("input_schema")), schema.CheckDepth(tool.Get("output_schema")))
		if err := cmp.Or(b.checkToolName(tool), tooDeep); err != nil {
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
func renameFields(tool jsontree.Node, warn func(fault string)) jsontree.Node {
	renamed := jsontree.NewObject(make([]jsontree.Node, 0, len(toolFields))...)
	for _, field := range toolFields {
		value := tool.Get(field.wireName)
		if value.IsNull() {
			value = tool.Get(field.name) // a dump of an API request or of an inventory
		}
		switch {
		case value.IsNull() && field.name == "input_schema":
			warn("it has no inputSchema")
			continue
		case value.IsNull():
			continue
		case value.Kind != field.kind:
			warn("its " + field.wireName + " has the wrong type")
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
		Annotations:       objectAt(masked, "annotations").Compact(),
		DescriptionTokens: tokens.Count(description.Text),
	}
	tool.Hash, tool.FieldHashes = b.hashes(definition, name, description, input)

	// The whole and the minimal form start alike, and the schema is encoded once unless it had a secret.
	b.buffer = description.AppendCompact(append(name.AppendCompact(append(b.buffer[:0], `{"name":`...)), `,"description":`...))
	b.buffer = append(b.buffer, `,"input_schema":`...)
	schemaStart := len(b.buffer)
	b.buffer = append(input.AppendCompact(b.buffer), '}')
	if !b.hasMasked {
		tool.InputSchema = slices.Clone(b.buffer[schemaStart : len(b.buffer)-1])
	} else {
		tool.InputSchema = objectAt(masked, "input_schema").Compact()
	}
	// A piece always starts with the key's first letter, so what stands before it is counted once.
	keyStart := schemaStart - len(`input_schema":`)
	head := tokens.Count(string(b.buffer[:keyStart]))
	tool.Tokens = weigh(head, string(b.buffer[keyStart:]))
	b.buffer = append(schema.Minimal(input).AppendCompact(b.buffer[:schemaStart]), '}')
	tool.MinimalTokens = head + tokens.Count(string(b.buffer[keyStart:]))

	tool.Params, tool.Enums = schema.Flatten(objectAt(masked, "input_schema"), "/input_schema")
	tool.SchemaFaults = schema.Faults(objectAt(masked, "input_schema"), "/input_schema")
	if output := masked.Get("output_schema"); output.Kind == jsontree.Object {
		tool.OutputSchema = output.Compact()
		tool.SchemaFaults = append(tool.SchemaFaults, schema.OutputFaults(output, "/output_schema")...)
	}
	return tool
}

// weigh takes a tool in Anthropic's form: the tokens before the key of its schema, and the rest.
// The other forms differ only at places where a piece always ends, so only those are counted again.
func weigh(head int, tool string) sdk.Tokens {
	anthropic := head + tokens.Count(tool)
	gemini := anthropic - tokens.Count("input_schema") + tokens.Count("parameters")
	end := len(tool) - 1
	for !isAlphanumeric(tool[end-1]) || !strings.ContainsRune(`"]},`, rune(tool[end])) {
		end--
	}
	wrapping := tokens.Count(`{"type":"function","function":{"`) - tokens.Count(`{"`) +
		tokens.Count(tool[end:]+"}") - tokens.Count(tool[end:])
	return sdk.Tokens{Anthropic: anthropic, OpenAI: gemini + wrapping, Gemini: gemini}
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// hashes returns the hash of the three parts that a model gets, and one for each field.
// Those leave out empty fields, so that an absent one and an empty one pin alike.
func (b *Builder) hashes(definition, name, description, input jsontree.Node) (whole string, fields map[string]string) {
	b.buffer = append(description.AppendSorted(append(b.buffer[:0], `{"description":`...)), `,"input_schema":`...)
	schemaStart := len(b.buffer)
	b.buffer = input.AppendSorted(b.buffer)
	schemaEnd := len(b.buffer)
	b.buffer = append(name.AppendSorted(append(b.buffer, `,"name":`...)), '}')
	whole, fields = hash(b.buffer), map[string]string{}
	for _, field := range definition.Children {
		switch {
		case field.Key == "name" || field.Text == "" && len(field.Children) == 0:
		case field.Key == input.Key && field.Kind == jsontree.Object:
			fields[field.Key] = hash(b.buffer[schemaStart:schemaEnd])
		default:
			b.buffer = field.AppendSorted(b.buffer[:schemaEnd])
			fields[field.Key] = hash(b.buffer[schemaEnd:])
		}
	}
	return whole, fields
}

func objectAt(parent jsontree.Node, key string) jsontree.Node {
	if member := parent.Get(key); member.Kind == jsontree.Object {
		return member
	}
	return jsontree.NewObject().As(key)
}

func hash(sorted []byte) string {
	sum := sha256.Sum256(sorted)
	return hex.EncodeToString(sum[:])
}
