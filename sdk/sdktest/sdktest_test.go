package sdktest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
	"github.com/mcp-checkup/mcp-checkup/sdk/sdktest"
)

type recorder []string

func (*recorder) Helper()                             {}
func (r *recorder) Errorf(format string, args ...any) { *r = append(*r, fmt.Sprintf(format, args...)) }

type params struct {
	Names []string `json:"names"`
}

var listed = sdk.Define(sdk.Check{ID: "X1", Severity: sdk.Low}, params{[]string{"a", "b"}},
	func(inventory *sdk.Inventory, p params) (findings []sdk.Finding, err error) {
		for _, tool := range inventory.Servers[0].Tools {
			if slices.Contains(p.Names, tool.Name) {
				findings = append(findings, sdk.Finding{Tool: tool.Name, Summary: "listed"})
			}
		}
		return findings, nil
	})

func TestExpect(t *testing.T) {
	inventory := sdktest.Server("s", sdk.Tool{Name: "a"}, sdk.Tool{Name: "b"}, sdk.Tool{Name: "c"})
	if findings, err := listed.Run(inventory, map[string]any{"names": []string{"c"}}); err != nil || len(findings) != 1 ||
		findings[0].Tool != "c" {
		t.Errorf("got %v, %v", findings, err)
	}
	// The defaults are as they were, and the loose expectation gives way to the strict one.
	sdktest.Expect(t, listed, inventory, sdk.Finding{Check: "X1"}, sdk.Finding{Tool: "a"})

	var failures recorder
	sdktest.Expect(&failures, listed, inventory, sdk.Finding{Tool: "a"}, sdk.Finding{Tool: "c"})
	want := recorder{
		`missing finding: {"tool": "c"}`, `unexpected finding: {"check": "X1", "severity": "low", "tool": "b", "summary": "listed"}`,
	}
	if !slices.Equal(failures, want) {
		t.Errorf("got %q", failures)
	}
}
