package source

import (
	"bytes"
	"fmt"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var instructionsKey = lazyregexp.New(`"instructions"\s*:\s*"`)

func readManifest(path string) (engine.Source, error) {
	source, data, err := readOnce(path)
	if err != nil {
		return source, err
	}
	surface := source.Surface
	if len(surface.Tools) == 0 {
		return source, fmt.Errorf("%s: it lists no tools, so there is nothing to judge; %s", path, dumpCure)
	}
	code := &engine.Code{
		Files:   map[string]string{path: string(data)},
		Origins: map[string][]sdk.Origin{}, Places: map[string]sdk.Location{},
	}
	for i, line := range linesOf(surface.Tools, data) {
		name := jsonio.ObjectOf(surface.Tools[i]).Text("name")
		code.Origins[name] = append(code.Origins[name], sdk.Origin{Location: sdk.Location{File: path, Line: line}})
	}
	byList := map[string][]sdk.RawJSON{
		"prompts": surface.Prompts, "resources": surface.Resources, "resource_templates": surface.ResourceTemplates,
	}
	for list, entries := range byList {
		for i, line := range linesOf(entries, data) {
			code.Places[fmt.Sprintf("/%s/%d", list, i)] = sdk.Location{File: path, Line: line}
		}
	}
	if at := instructionsKey().FindIndex(data); at != nil {
		code.Places["/instructions"] = sdk.Location{File: path, Line: 1 + bytes.Count(data[:at[0]], []byte("\n"))}
	}
	source.Code = code
	err = addManifest(&source, data)
	return source, err
}

// linesOf returns the line in data at which each entry of a list starts.
func linesOf(entries []sdk.RawJSON, data []byte) (lines []int) {
	line := 1
	for _, entry := range entries {
		before, after, isFound := bytes.Cut(data, entry)
		if line += bytes.Count(before, []byte("\n")); !isFound {
			break
		}
		lines = append(lines, line)
		data, line = after, line+bytes.Count(entry, []byte("\n"))
	}
	return lines
}
