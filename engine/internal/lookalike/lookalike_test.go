package lookalike_test

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/lookalike"
)

func TestWhatImitatesAKnownName(t *testing.T) {
	table, err := lookalike.ParseTable([]byte(`
brands: [github]
word_brands: [slack]
domains: [github.com]
packages: ["@acmecorporation/server-notes", mcp-server-time]
`))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		find       func(string) string
		name, want string
	}{
		{table.Brand, "my-g1thub-tools", "github"},
		{table.Brand, "gihtub", "github"},
		{table.Brand, "github-tools", ""},
		{table.Brand, "githubs", ""},
		{table.Brand, "slakc", "slack"},
		{table.Brand, "stack", ""},
		{table.Host, "github.com.evil.example", "github.com"},
		{table.Host, "API.GitHub.com.", ""},
		{table.Package, "mcp-sevrer-time", "mcp-server-time"},
		{table.Package, "mcp_server_time", ""},
		{table.Package, "mcp-server-timer", ""},
		{table.Package, "@acmecorporation/server-note", ""},
		{table.Package, "@acmecorporaton/anything", "@acmecorporation"},
	} {
		if got := c.find(c.name); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
