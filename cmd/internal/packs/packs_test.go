package packs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/packs/scaffold"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

func TestMain(m *testing.M) {
	engine.Init()
	m.Run()
}

// runTests returns what policy test prints, and its verdict.
func runTests(t *testing.T, test packs.Test, pack string) (string, error) {
	t.Helper()
	printed, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	if err != nil {
		t.Fatal(err)
	}
	stdout := os.Stdout
	defer func() { os.Stdout = stdout }()
	defer printed.Close()
	os.Stdout = printed
	verdict := test.Run(t.Context(), console.New(), []string{pack})
	text, _ := os.ReadFile(printed.Name())
	return string(text), verdict
}

func TestAScaffoldPassesItsOwnTests(t *testing.T) {
	hometest.Enter(t)
	for _, subject := range []string{scaffold.Servers, scaffold.Artifacts} {
		if _, err := scaffold.Write(subject, scaffold.Rego, subject, "ACME01"); err != nil {
			t.Fatal(err)
		}
		if printed, err := runTests(t, packs.Test{MinCoverage: 100}, subject); err != nil ||
			!strings.Contains(printed, " passed, 0 failed") {
			t.Errorf("%s: %v\n%s", subject, err, printed)
		}
	}
}

const check = `# METADATA
# title: A server has the forbidden name
# description: That name is taken.
# custom: {id: ACME01, severity: low, remedy: Rename it., params: {name: bad}}
package checks.acme01

findings contains {"server": server.name, "summary": "has that name"} if {
	some server in input.servers
	server.name == data.params.ACME01.name
}
`

func TestWhenAPackPasses(t *testing.T) {
	const (
		unitTest = "package checks.acme01_test\n\ntest_it if count(data.checks.acme01.findings) == %d with input as {}\n"
		bad      = `"servers": [{"name": "bad"}]`
		expected = `"findings": [{"check": "ACME01", "server": "bad"}]`
	)
	for _, c := range []struct {
		name, file, text string
		minCoverage      int
		printed, fault   string
	}{
		{"no test", "README.md", "", 0, "", "there is no test"},
		{"a unit test", "a_test.rego", fmt.Sprintf(unitTest, 0), 0, "1 passed", ""},
		{"one that fails", "a_test.rego", fmt.Sprintf(unitTest, 1), 0, "1 failed", "exit code 2"},
		{"too little coverage", "a_test.rego", fmt.Sprintf(unitTest, 0), 100, "below --min-coverage", "exit code 2"},
		{"a fixture", "testdata/a.json", "{" + bad + "," + expected + "}", 0, "1 passed", ""},
		{"a missing finding", "testdata/a.json", "{" + expected + "}", 0, "missing: ", "exit code 2"},
		{"an unexpected one", "testdata/a.json", "{" + bad + `, "findings": []}`, 0, "unexpected: ", "exit code 2"},
		{"other parameters", "testdata/a.json", "{" + bad + `, "params": {"ACME01": {"name": "x"}}, "findings": []}`, 0, "1 passed", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			hometest.Enter(t)
			hometest.Write(t, "pack/a.rego", check)
			hometest.Write(t, "pack/"+c.file, c.text)
			printed, err := runTests(t, packs.Test{MinCoverage: c.minCoverage}, "pack")
			if !hometest.Says(err, c.fault) || !strings.Contains(printed, c.printed) {
				t.Errorf("got %v\n%s", err, printed)
			}
		})
	}
}
