package wire

import (
	"bytes"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var cacheableMethods = []string{
	MethodDiscover, MethodListTools, "prompts/list", "resources/list", "resources/templates/list", "resources/read",
}

// AsModern adds what the modern era demands of a result, without writing a large one anew.
func AsModern(method string, result sdk.RawJSON) sdk.RawJSON {
	var present struct {
		Type sdk.RawJSON `json:"resultType"`
		TTL  sdk.RawJSON `json:"ttlMs"`
	}
	members, isObject := bytes.CutPrefix(result, []byte("{"))
	if !isObject || jsonio.Decode(result, &present) != nil {
		return result
	}
	start := []byte("{")
	if present.Type == nil {
		start = append(start, `"resultType":"complete",`...)
	}
	if present.TTL == nil && slices.Contains(cacheableMethods, method) {
		start = append(start, `"ttlMs":0,"cacheScope":"private",`...)
	}
	if bytes.HasPrefix(bytes.TrimSpace(members), []byte("}")) {
		start = bytes.TrimSuffix(start, []byte(","))
	}
	return append(start, members...)
}
