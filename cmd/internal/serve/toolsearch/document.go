package toolsearch

import (
	"cmp"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
)

const (
	// maxTextBytes bounds the work for one field or query, and stays within what embedding servers accept.
	maxTextBytes   = 4096
	maxSchemaDepth = 8
)

const (
	nameField = iota
	descriptionField
	parametersField
	fieldCount
)

// document is the text of a tool, by field.
type document [fieldCount]string

func newDocument(tool Tool) document {
	schema, _ := jsontree.Parse(tool.InputSchema) // one that cannot be read has no text
	parameters := appendSchemaText(nil, &schema, maxSchemaDepth)
	return document{clip(tool.Name), clip(tool.Description), clip(strings.Join(parameters, " "))}
}

// appendSchemaText adds the names, descriptions and allowed values of parameters.
func appendSchemaText(texts []string, schema *jsontree.Node, depth int) []string {
	if depth == 0 {
		return texts
	}
	for _, keyword := range schema.Children {
		switch keyword.Key {
		case "description", "enum", "const":
			for _, value := range append([]jsontree.Node{keyword}, keyword.Children...) {
				if value.Kind == jsontree.String {
					texts = append(texts, value.Text)
				}
			}
		case "properties", "$defs", "definitions", "items", "anyOf", "oneOf", "allOf":
			for _, inner := range keyword.Subschemas() {
				if keyword.HoldsNames() {
					texts = append(texts, inner.Key)
				}
				texts = appendSchemaText(texts, inner, depth-1)
			}
		}
	}
	return texts
}

// passage is the text that stands for the tool in the model.
func (d document) passage() string {
	return strings.Join(splitWords(d[nameField]), " ") + ": " + cmp.Or(d[descriptionField], d[parametersField])
}

func clip(text string) string {
	return strings.TrimSpace(strings.ToValidUTF8(text[:min(len(text), maxTextBytes)], ""))
}
