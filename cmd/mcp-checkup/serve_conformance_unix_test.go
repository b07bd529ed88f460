//go:build unix

package main_test

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func startConformanceServer(t *testing.T, stateless bool) string {
	t.Helper()
	return startOnFreePort(t, "/mcp", func(port int) []string {
		return []string{"everything-server", fmt.Sprint("-http=127.0.0.1:", port), fmt.Sprint("-stateless=", stateless)}
	})
}

var timestamp = regexp.MustCompile(`-\d{4}-\d\d-\d\dT.*`)

// conformanceResults returns the status of each check of the server scenarios that a revision requires.
func conformanceResults(t *testing.T, address, revision string) map[string]string {
	t.Helper()
	suite := exec.CommandContext(t.Context(), "conformance", "server", "--url", address, "--requirements", revision, "-o", ".")
	suite.Dir = t.TempDir()
	output, _ := suite.CombinedOutput() // it fails if any check does, also without a proxy
	files, _ := filepath.Glob(filepath.Join(suite.Dir, "*", "checks.json"))
	results := map[string]string{}
	for _, file := range files {
		var checks []struct{ ID, Status string }
		readJSON(t, file, &checks)
		scenario := timestamp.ReplaceAllString(filepath.Base(filepath.Dir(file)), "")
		for _, check := range checks {
			if key := scenario + " " + check.ID; check.Status != "INFO" && !strings.HasPrefix(results[key], "FAILURE") {
				results[key] = check.Status
			}
		}
	}
	if len(results) < 30 {
		t.Fatalf("only %d checks ran:\n%s", len(results), output)
	}
	return results
}

func TestConformanceIsTheSameThroughTheProxy(t *testing.T) {
	t.Parallel()
	realTools(t)
	for revision, stateless := range map[string]bool{"2025-11-25": false, "2026-07-28": true} {
		t.Run(revision, func(t *testing.T) {
			want := conformanceResults(t, startConformanceServer(t, stateless), revision)
			t.Logf("%d checks, of which %d pass", len(want), strings.Count(fmt.Sprint(want), "SUCCESS"))
			// The suite speaks only HTTP. A second proxy lets it reach the first on stdio.
			for name, args := range map[string][]string{
				"to a command": {"--wrap", "everything-server"},
				"to a URL":     {"--no-trim", "--wrap", "--", "mcp-checkup", "serve", "--wrap", startConformanceServer(t, stateless)},
				"judged": {
					"--no-trim", "--wrap", "--", "mcp-checkup", "serve", "--block-severity", "high", "--wrap", "everything-server",
				},
			} {
				t.Run(name, func(t *testing.T) {
					got := conformanceResults(t, startListening(t, nil, args...), revision)
					all := maps.Clone(want)
					maps.Copy(all, got)
					for _, check := range slices.Sorted(maps.Keys(all)) {
						if got[check] != want[check] {
							t.Errorf("%s: %s through the proxy, %s without", check, got[check], want[check])
						}
					}
				})
			}
		})
	}
}
