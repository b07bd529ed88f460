package cost_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
)

func FuzzAPriceFileIsRefusedByNameOrKeepsEveryDefaultModel(f *testing.F) {
	f.Add(`{"claude-sonnet-5": {"input_cost_per_token": 1e-6, "input_cost_per_token_above_200k_tokens": 2e-6}, ` +
		`"a": {"max_input_tokens": 0}}`)
	f.Add(`{"models": {"gemini-3.5-flash": {"input_cost_per_token": null, "output_cost_per_token": "1"}}}`)
	path := filepath.Join(f.TempDir(), "prices.json")
	f.Fuzz(func(t *testing.T, text string) {
		table := cost.Embedded()
		if err := table.AddFile(hometest.Write(t, path, text)); err != nil && !strings.HasPrefix(err.Error(), path) {
			t.Fatalf("the error names no file: %v", err)
		}
		if _, err := table.Models(nil); err != nil {
			t.Fatal(err)
		}
	})
}
