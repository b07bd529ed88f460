package ondemand

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/toolsearch"
	"github.com/mcp-checkup/mcp-checkup/engine/mcpapps"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Tool is a tool that a model may use.
type Tool struct {
	Name string
	// Original is what a search ranks, and Served what it returns.
	Original, Served sdk.RawJSON
}

// Shelf holds the tools that a model can search for or have described. It is safe for concurrent use.
type Shelf struct {
	Options
	router *toolsearch.Router
	// mutex keeps the router's tools and these in step.
	mutex sync.RWMutex
	tools []Tool
}

// NewShelf returns an empty shelf. A model for the search loads in the background until ctx is done.
func NewShelf(ctx context.Context, options Options, search toolsearch.Options) *Shelf {
	shelf := &Shelf{Options: options}
	if options.Mode == gatewayfile.Search {
		shelf.router = toolsearch.New(ctx, search)
	}
	return shelf
}

// Stock replaces the tools, and leaves out those that only an MCP App may call.
func (s *Shelf) Stock(tools []Tool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.tools = slices.DeleteFunc(tools, func(tool Tool) bool { return mcpapps.Read(tool.Served).IsAppOnly() })
	if s.router == nil {
		return
	}
	indexed := make([]toolsearch.Tool, len(s.tools))
	for i, tool := range s.tools {
		definition := jsonio.ObjectOf(tool.Original)
		indexed[i] = toolsearch.Tool{Name: tool.Name, Description: definition.Text("description"), InputSchema: definition["inputSchema"]}
	}
	s.router.SetTools(indexed)
}

type match struct {
	Name        string      `json:"name"`
	Description string      `json:"description"`
	InputSchema sdk.RawJSON `json:"inputSchema"`
}

// Answer serves [Find] and [Describe]. Its error is the caller's fault, and meant for the model.
func (s *Shelf) Answer(ctx context.Context, name string, arguments sdk.RawJSON) (result sdk.RawJSON, found int, err error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	var indexes []int
	if name == Find {
		indexes, err = s.find(ctx, jsonio.ObjectOf(arguments))
	} else {
		indexes, err = s.describe(jsonio.ObjectOf(arguments))
	}
	matches := []match{}
	for _, i := range indexes {
		definition := jsonio.ObjectOf(s.tools[i].Served)
		if definition["inputSchema"] == nil {
			definition["inputSchema"] = sdk.RawJSON(`{"type":"object"}`)
		}
		matches = append(matches, match{s.tools[i].Name, definition.Text("description"), definition["inputSchema"]})
	}
	tools := jsonio.Encode(map[string]any{"tools": matches})
	return jsonio.Encode(map[string]any{"content": []any{textBlock(string(tools))}, "structuredContent": tools}), len(matches), err
}

func textBlock(text string) sdk.RawJSON {
	return jsonio.Encode(map[string]string{"type": "text", "text": text})
}

func (s *Shelf) find(ctx context.Context, arguments jsonio.Object) ([]int, error) {
	limit := new(float64(s.MaxTools))
	if arguments["limit"] != nil && string(arguments["limit"]) != "null" && jsonio.Decode(arguments["limit"], limit) != nil {
		*limit = 0
	}
	if arguments.Text("query") == "" || *limit < 1 {
		return nil, errors.New("give a query, and as limit a number from 1")
	}
	return s.router.Find(ctx, fmt.Sprintf("%.2000s", arguments.Text("query")), int(min(*limit, mostFound))), nil
}

func (s *Shelf) describe(arguments jsonio.Object) (indexes []int, err error) {
	var wanted, known []string
	if jsonio.Decode(arguments["names"], &wanted) != nil || len(wanted) == 0 || len(wanted) > mostFound {
		return nil, fmt.Errorf("give names, as a list of 1 to %d tools", mostFound)
	}
	for _, tool := range s.tools {
		known = append(known, tool.Name)
	}
	for _, name := range wanted {
		i := slices.Index(known, name)
		// A model knows a tool under the prefix that its client adds.
		for end := 1; i < 0 && end < min(len(name), 200); end++ {
			if strings.ContainsRune("_-:./", rune(name[end-1])) {
				i = slices.Index(known, name[end:])
			}
		}
		if name = fmt.Sprintf("%.128s", name); i < 0 {
			return nil, fmt.Errorf("there is no tool %q; the nearest name is %q", name, nearest.Closest(name, known))
		}
		indexes = append(indexes, i)
	}
	return indexes, nil
}
