package opinion

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// A shorter text or key, in bytes, has no room for an instruction.
	shortestText = 16
	shortestKey  = 24
	// A long text is judged in pieces that overlap, in characters.
	pieceLength  = 6000
	pieceOverlap = 500
)

type text struct {
	sdk.Place
	content string
}

// textsOf returns every string of a server's that a model can see, as the inventory has masked it.
func textsOf(server sdk.Server) (texts []text) {
	for _, tool := range server.Tools {
		texts = appendTexts(texts, tool.Name, map[string]any{
			"name": tool.Name, "title": tool.Title, "description": tool.Description,
			"input_schema": tool.InputSchema, "output_schema": tool.OutputSchema, "annotations": tool.Annotations,
		})
	}
	return appendTexts(texts, "", map[string]any{
		"instructions": server.Instructions, "prompts": server.Prompts,
		"resources": server.Resources, "resource_templates": server.ResourceTemplates,
	})
}

func appendTexts(texts []text, tool string, parts map[string]any) []text {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(jsonio.Encode(parts)), jsonio.Lenient)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return texts
		}
		if token.Kind() != '"' {
			continue
		}
		content := strings.TrimSpace(token.String())
		container, length := decoder.StackIndex(decoder.StackDepth())
		if isKey := container == '{' && length%2 == 1; len(content) < shortestText || isKey && len(content) < shortestKey {
			continue
		}
		pointer := decoder.StackPointer()
		isName := slices.Contains([]string{"name", "$ref", "$schema"}, pointer.LastToken()) && !strings.Contains(content, " ")
		if isName && (len(content) < shortestKey || pointer.LastToken() != "name") {
			continue
		}
		for runes := []rune(content); ; runes = runes[pieceLength-pieceOverlap:] {
			piece := string(runes[:min(len(runes), pieceLength)])
			texts = append(texts, text{sdk.Place{Tool: tool, Pointer: string(pointer)}, piece})
			if len(runes) <= pieceLength {
				break
			}
		}
	}
}
