package trim_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
)

func FuzzTrimmingOnlyRemoves(f *testing.F) {
	f.Add([]byte(`{"name":"a","title":"A","description":"One, e.g. this. Two.",` +
		`"inputSchema":{"$schema":"x","type":"object","properties":{"title":{"$ref":"#/$defs/d","description":"D. E."}},` +
		`"$defs":{"d":{"title":"D","default":null},"u":{}}}}`))
	f.Add([]byte(`{"name":"a","description":"\u00e9\ud83d\ude00。二。","description":7,` +
		`"inputSchema":{"anyOf":[true,{"examples":[1]}],"required":[]},"outputSchema":{}}`))
	f.Add([]byte(`{"name":"get_a","description":"\n  A. A.\n\n  Args:\n    a (str): The a (default: 1).\n",` +
		`"inputSchema":{"properties":{"a":{"default":1}}}}`))
	f.Fuzz(func(t *testing.T, definition []byte) {
		for _, level := range trim.Levels() {
			trimmed := trim.Tool(bytes.Clone(definition), trim.Level(level))
			if note := trim.Cut(definition, trimmed); len(note) > 8200 {
				t.Fatalf("%s: the note on %s has %d bytes", level, definition, len(note))
			}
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
				was, _ := before["description"].(string)
				if is, _ := after["description"].(string); !isSubsequence(is, was) {
					t.Fatalf("%s: %q became %q", level, was, is)
				}
			}
		}
	})
}
