// Package baseline pins what servers advertise and what artifacts hold, and finds what has changed since.
package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// DefaultPath is the baseline of a project.
const DefaultPath = ".mcp-checkup-baseline.json"

// The Python mcp-checkup wrote this version too. Its files have only the hashes and token counts.
const schemaVersion = 1

// ErrNewer is the cause when a later release wrote the file.
var ErrNewer = errors.New("this baseline is from a later release; upgrade mcp-checkup")

// File is a baseline.
type File struct {
	Artifacts map[string]Artifact `json:"artifacts,omitempty"`
	// ArtifactsOf lists the clients and folders whose artifacts were all pinned, so that any other of theirs is new.
	ArtifactsOf   []string          `json:"artifacts_of,omitempty"`
	Findings      []Finding         `json:"findings,omitempty"`
	SchemaVersion int               `json:"schema_version"`
	Servers       map[string]Server `json:"servers"`
}

// Server holds one server's pins.
type Server struct {
	Instructions   *Instructions   `json:"instructions,omitempty"`
	Launch         *Launch         `json:"launch,omitempty"`
	Releases       []Release       `json:"releases,omitempty"`
	Tools          map[string]Tool `json:"tools"`
	TotalAnthropic int             `json:"total_anthropic"`
}

// Instructions pins a server's instructions, also where they are empty.
type Instructions struct {
	Hash string `json:"hash"`
	Text string `json:"text"` // masked
}

// Tool pins one tool.
type Tool struct {
	Definition  map[string]sdk.RawJSON `json:"definition,omitzero"` // masked
	FieldHashes map[string]string      `json:"field_hashes,omitzero"`
	Hash        string                 `json:"hash"`
	Tokens      int                    `json:"tokens"`
}

// New returns a baseline that pins nothing.
func New() *File { return &File{SchemaVersion: schemaVersion, Servers: map[string]Server{}} }

// Read reads a baseline.
func Read(path string) (*File, error) {
	data, err := textfile.ReadJSON(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Resembles reports whether a file is empty or looks like a damaged baseline, so that replacing it loses nothing else.
func Resembles(path string) bool {
	text, err := textfile.Read(path)
	return err == nil && (len(bytes.TrimSpace(text)) == 0 || bytes.Contains(text, []byte(`"schema_version"`)))
}

// Parse reads the content of a baseline.
func Parse(path string, data []byte) (*File, error) {
	var file File
	err := json.Unmarshal(data, &file, jsonio.Lenient)
	corrupt := func(cause string) error {
		fault := fmt.Errorf("this is not a baseline: %s; restore it, or write a new one with scan --write-baseline", cause)
		return &textfile.Error{Path: path, Err: fault}
	}
	if file.SchemaVersion > schemaVersion {
		return nil, &textfile.Error{Path: path, Err: ErrNewer}
	}
	if mistyped, ok := errors.AsType[*json.SemanticError](err); ok && mistyped.JSONPointer != "" {
		return nil, corrupt(strconv.Quote(string(mistyped.JSONPointer)) + " has the wrong type")
	}
	if err != nil || file.Servers == nil {
		return nil, corrupt(`it has no "servers" object`)
	}
	for name, server := range file.Servers {
		if server.Tools == nil {
			return nil, corrupt(fmt.Sprintf(`server %q has no "tools" object`, name))
		}
		for toolName, tool := range server.Tools {
			if tool.Hash == "" {
				return nil, corrupt(fmt.Sprintf("tool %q of %q has no hash", toolName, name))
			}
		}
	}
	for key, artifact := range file.Artifacts {
		if len(artifact.Files) == 0 {
			return nil, corrupt(fmt.Sprintf(`artifact %q has no "files"`, key))
		}
	}
	file.SchemaVersion = schemaVersion
	return &file, nil
}

// Encode returns the file's content. The same pins give the same bytes. Where it would be too large, the longest texts of artifacts go.
func (f *File) Encode() ([]byte, error) {
	content, err := inert.JSON(f)
	for len(content) > textfile.MaxSize && f.shedTexts(len(content)-textfile.MaxSize) {
		content, err = inert.JSON(f)
	}
	if len(content) > textfile.MaxSize { // no later scan could read it
		return nil, fmt.Errorf("the baseline would pass the limit of %d MiB; "+
			"pin fewer servers in each file, with --server", textfile.MaxSize>>20)
	}
	return content, err
}

// Pin returns the pins of a server that was measured.
func Pin(server sdk.Server) Server {
	pins := Server{
		Instructions:   &Instructions{server.InstructionsHash, server.Instructions},
		Launch:         launchOf(server.Config),
		Releases:       releasesOf(server),
		Tools:          map[string]Tool{},
		TotalAnthropic: server.Tokens.Anthropic,
	}
	// If tools share a name, the last is pinned under it, as in the Python program's files. The others are pinned under other keys.
	twins := map[string]int{}
	for _, tool := range slices.Backward(server.Tools) {
		key := tool.Name
		for _, taken := pins.Tools[key]; taken; _, taken = pins.Tools[key] {
			twins[tool.Name]++
			key = fmt.Sprintf("%s (duplicate %d)", tool.Name, twins[tool.Name])
		}
		pins.Tools[key] = Tool{Definition: definition(tool), FieldHashes: tool.FieldHashes, Hash: tool.Hash, Tokens: tool.Tokens.Anthropic}
	}
	return pins
}

func definition(tool sdk.Tool) map[string]sdk.RawJSON {
	values := map[string]any{
		"title": tool.Title, "description": tool.Description,
		"input_schema": tool.InputSchema, "output_schema": tool.OutputSchema, "annotations": tool.Annotations,
	}
	fields := map[string]sdk.RawJSON{}
	for field := range tool.FieldHashes {
		fields[field], _ = inert.JSON(values[field]) // texts and valid JSON always encode
	}
	return fields
}
