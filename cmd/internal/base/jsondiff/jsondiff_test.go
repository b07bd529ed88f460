package jsondiff_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsondiff"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestWhereTwoValuesDifferFirst(t *testing.T) {
	long := strings.Repeat("é", 100)
	for _, c := range []struct{ was, now, pointer, before, after string }{
		{`{"a": 1, "b": [1, 2]}`, `{"b": [1, 3], "a": 1}`, "/b/1", "2", "3"},
		{`{}`, `{"a/b": "new"}`, "/a~1b", "", "new"},
		{`{"max": 9007199254740992}`, `{"max": 9007199254740993}`, "/max", "9007199254740992", "9007199254740993"},
		{`{"$schema": "a", "type": "a"}`, `{"$schema": "b", "type": "b"}`, "/type", "a", "b"},
		{`{"$schema": "a"}`, `{"$schema": "b"}`, "/$schema", "a", "b"},
		{`"` + long + `a"`, `"` + long + `b"`, "", "…" + long[:60] + "a", "…" + long[:60] + "b"},
	} {
		got := jsondiff.First("", "", jsondiff.Decode([]byte(c.was)), jsondiff.Decode([]byte(c.now)))
		if got != (sdk.FieldChange{Pointer: c.pointer, Before: c.before, After: c.after}) {
			t.Errorf("%s and %s: got %+v", c.was, c.now, got)
		}
	}
}
