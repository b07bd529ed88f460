package toolsearch

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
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
	parameters := appendSchemaText(nil, gjson.ParseBytes(tool.InputSchema), maxSchemaDepth)
	return document{clip(tool.Name), clip(tool.Description), clip(strings.Join(parameters, " "))}
}

// appendSchemaText adds the names, descriptions and allowed values of parameters.
func appendSchemaText(texts []string, schema gjson.Result, depth int) []string {
	if depth == 0 || !schema.IsObject() {
		return texts
	}
	for keyword, value := range schema.ForEach {
		switch keyword.Str {
		case "description", "enum", "const":
			for _, item := range value.Array() {
				texts = append(texts, item.Str)
			}
		case "properties", "$defs", "definitions":
			for name, child := range value.ForEach {
				texts = appendSchemaText(append(texts, name.Str), child, depth-1)
			}
		case "items", "anyOf", "oneOf", "allOf":
			for _, child := range value.Array() {
				texts = appendSchemaText(texts, child, depth-1)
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
