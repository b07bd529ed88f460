package trim_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
)

func FuzzTrimmingOnlyRemoves(f *testing.F) {
	f.Add([]byte(`{"name":"a","title":"A","description":"One, e.g. this. Two.","inputSchema":{"$schema":"x","type":"object","properties":{"title":{"$ref":"#/$defs/d","description":"D. E."}},"$defs":{"d":{"title":"D","default":null},"u":{}}}}`))
	f.Add([]byte(`{"name":"a","description":"\u00e9\ud83d\ude00。二。","description":7,"inputSchema":{"anyOf":[true,{"examples":[1]}],"required":[]},"outputSchema":{}}`))
	f.Fuzz(func(t *testing.T, definition []byte) {
		for _, level := range trim.Levels() {
			trimmed := trim.Tool(bytes.Clone(definition), trim.Level(level))
			var before, after object
			switch {
			case len(trimmed) > len(definition):
				t.Fatalf("%s: %s grew to %s", level, definition, trimmed)
			case json.Unmarshal(definition, &before) != nil:
			case json.Unmarshal(trimmed, &after) != nil:
				t.Fatalf("%s: %s is no JSON", level, trimmed)
			default:
				if name, ok := before["name"].(string); ok && after["name"] != name {
					t.Fatalf("%s: %s became %s", level, definition, trimmed)
				}
			}
		}
	})
}
