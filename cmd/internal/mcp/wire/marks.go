package wire

import (
	"encoding/base64"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const paramHeaderPrefix = "Mcp-Param-"

var (
	headerName  = lazyregexp.New("^[\\w!#$%&'*+.^`|~-]+$")
	plainHeader = lazyregexp.New(`^([!-~]([ -~]*[!-~])?)?$`)
	nameKeys    = map[string]string{MethodCallTool: "name", "prompts/get": "name", "resources/read": "uri"}
)

// HeaderMarks remembers the arguments that each tool marks with x-mcp-header, which modern HTTP repeats in headers.
type HeaderMarks struct{ byTool sync.Map }

type mark struct {
	header string
	path   []string
}

type markedSchema struct {
	Header     any                    `json:"x-mcp-header"`
	Properties map[string]sdk.RawJSON `json:"properties"`
}

// Learn takes a result of tools/list.
func (h *HeaderMarks) Learn(result sdk.RawJSON) {
	var tools []sdk.RawJSON
	_ = jsonio.Decode(jsonio.ObjectOf(result)["tools"], &tools)
	for _, definition := range tools {
		tool := jsonio.ObjectOf(definition)
		h.byTool.Store(tool.Text("name"), findMarks(tool["inputSchema"], nil))
	}
}

func findMarks(value sdk.RawJSON, path []string) (marks []mark) {
	const deepest = 32
	var schema markedSchema
	if !strings.Contains(string(value), "x-mcp-header") || len(path) > deepest || jsonio.Decode(value, &schema) != nil {
		return nil
	}
	if header, _ := schema.Header.(string); len(path) > 0 && headerName().MatchString(header) {
		marks = append(marks, mark{paramHeaderPrefix + header, path})
	}
	for name, property := range schema.Properties {
		marks = append(marks, findMarks(property, slices.Concat(path, []string{name}))...)
	}
	return marks
}

// lacks is true for a call to a tool that no list has shown.
func (h *HeaderMarks) lacks(request Message) bool {
	if request.Method != MethodCallTool {
		return false
	}
	_, known := h.byTool.Load(jsonio.ObjectOf(request.Params).Text("name"))
	return !known
}

// Headers returns the values, not yet encoded, of a request's Mcp-Name and Mcp-Param headers.
func (h *HeaderMarks) Headers(request Message) map[string]string {
	key, hasName := nameKeys[request.Method]
	if !hasName {
		return nil
	}
	params := jsonio.ObjectOf(request.Params)
	headers := map[string]string{"Mcp-Name": params.Text(key)}
	marks, known := h.byTool.Load(params.Text(key))
	if !known || request.Method != MethodCallTool {
		return headers
	}
	for _, mark := range marks.([]mark) {
		value := params["arguments"]
		for _, step := range mark.path {
			value = jsonio.ObjectOf(value)[step]
		}
		if isSet(value) && value[0] != '{' && value[0] != '[' {
			headers[mark.header] = strings.TrimPrefix(IDKey(value), `"`)
		}
	}
	return headers
}

const base64Start, base64End = "=?base64?", "?="

func encodeHeader(value string) string {
	if decoded, ok := DecodeHeader(value); ok && decoded == value && plainHeader().MatchString(value) {
		return value
	}
	return base64Start + base64.StdEncoding.EncodeToString([]byte(value)) + base64End
}

// DecodeHeader undoes the encoding of a value that a header cannot hold.
func DecodeHeader(value string) (decoded string, ok bool) {
	rest, hasStart := strings.CutPrefix(value, base64Start)
	encoded, hasEnd := strings.CutSuffix(rest, base64End)
	if !hasStart || !hasEnd {
		return value, true
	}
	text, err := base64.StdEncoding.DecodeString(encoded)
	return string(text), err == nil
}
