// Package mcpapps reads what the MCP Apps extension adds to a tool.
package mcpapps

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Extension is its id among a client's or a server's capabilities.
const Extension = "io.modelcontextprotocol/ui"

// Tool is a definition's _meta.ui.
type Tool struct {
	// ResourceURI names the page that shows the tool's results.
	ResourceURI string   `json:"resourceUri"`
	Visibility  []string `json:"visibility"`
}

// Read returns the zero Tool for a definition without the extension.
func Read(definition []byte) Tool {
	var tool struct {
		Meta struct {
			UI Tool `json:"ui"`
		} `json:"_meta"`
	}
	if !bytes.Contains(definition, []byte(`"ui"`)) || json.Unmarshal(definition, &tool, jsontext.AllowInvalidUTF8(true)) != nil {
		return Tool{}
	}
	return tool.Meta.UI
}

// IsAppOnly is true if a client that knows the extension keeps the tool from the model.
func (t Tool) IsAppOnly() bool { return t.Visibility != nil && !slices.Contains(t.Visibility, "model") }
