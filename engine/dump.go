package engine

import (
	"bytes"
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const dumpShapes = `a dump is {"tools": [...]}, a list of tools, or a JSON-RPC reply to tools/list`

type dump struct {
	ServerName        string  `json:"serverName"`
	ManifestName      string  `json:"server_name"` // as mcp-scorecard has it
	ProtocolVersion   string  `json:"protocolVersion"`
	Instructions      string  `json:"instructions"`
	Tools             entries `json:"tools"`
	Prompts           entries `json:"prompts"`
	Resources         entries `json:"resources"`
	ResourceTemplates entries `json:"resourceTemplates"`
	NextCursor        any     `json:"nextCursor"`

	Result *dump `json:"result"`
	Error  any   `json:"error"`
}

// entries keeps one more than a list may have, which is enough to refuse it.
type entries []sdk.RawJSON

func (e *entries) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return jsonv2.UnmarshalDecode(decoder, (*[]sdk.RawJSON)(e))
	}
	_, err := decoder.ReadToken()
	for *e = (entries{}); err == nil && decoder.PeekKind() != ']'; {
		var entry jsontext.Value
		if entry, err = decoder.ReadValue(); len(*e) <= MaxTools {
			*e = append(*e, sdk.RawJSON(entry.Clone()))
		}
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

// ReadDump reads a saved surface: {"tools": [...]} with optional instructions, prompts and resources,
// a bare list of tools, or a JSON-RPC reply. The server is named by "serverName", else after the file.
func ReadDump(path string) (Source, error) {
	data, err := textfile.ReadJSON(path)
	if err != nil {
		return Source{}, err
	}
	return ParseDump(path, data)
}

// ParseDump is like [ReadDump], for the JSON that was already read from path.
func ParseDump(path string, data []byte) (Source, error) {
	saved, err := parseDump(data)
	if err != nil {
		return Source{}, &textfile.Error{Path: path, Err: err}
	}
	source := Source{
		Name:      cmp.Or(saved.ServerName, saved.ManifestName),
		Transport: sdk.TransportDump,
		Surface: &Surface{
			Protocol: saved.ProtocolVersion, Instructions: saved.Instructions, Tools: saved.Tools,
			Prompts: saved.Prompts, Resources: saved.Resources, ResourceTemplates: saved.ResourceTemplates,
		},
	}
	if source.Name == "" {
		source.Name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	source.Config = sdk.Config{File: path, Line: 1, Scope: "named", Names: []string{source.Name}}
	if cursor, _ := saved.NextCursor.(string); cursor != "" {
		source.Warnings = []string{"the dump has a nextCursor, so it holds only one page of the tools"}
	}
	return source, nil
}

func parseDump(data []byte) (*dump, error) {
	saved := &dump{}
	var target any = saved
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		target = &saved.Tools
	}
	if err := jsonv2.Unmarshal(data, target, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		if mistyped, ok := errors.AsType[*jsonv2.SemanticError](err); ok && mistyped.JSONPointer != "" {
			return nil, errors.New(string(mistyped.JSONPointer) + " has the wrong type; " + dumpShapes)
		}
		return nil, errors.New("this is not a dump; " + dumpShapes)
	}
	if reply := saved.Result; saved.Tools == nil && reply != nil {
		if saved.ServerName != "" {
			reply.ServerName = saved.ServerName
		}
		saved = reply
	}
	switch {
	case saved.Tools != nil:
		return saved, nil
	case saved.Error != nil:
		return nil, errors.New("this is an error reply; save a reply that lists the tools")
	}
	return nil, errors.New(`there is no "tools" list; ` + dumpShapes)
}
