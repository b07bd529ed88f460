package mcpapps_test

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/mcpapps"
)

func TestOnlyAVisibilityWithoutTheModelHidesATool(t *testing.T) {
	for definition, want := range map[string]bool{
		`{"_meta": {"ui": {"visibility": ["app"]}}}`:          true,
		`{"_meta": {"ui": {"visibility": []}}}`:               true,
		`{"_meta": {"ui": {"visibility": ["app", "model"]}}}`: false,
		`{"_meta": {"ui": {"resourceUri": "ui://a"}}}`:        false,
		`{"_meta": {"ui": {"visibility": "app"}}}`:            false,
		`{"name": "ui"}`: false,
	} {
		if got := mcpapps.Read([]byte(definition)).IsAppOnly(); got != want {
			t.Errorf("%s: got %t", definition, got)
		}
	}
}
