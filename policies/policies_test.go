package policies_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/tester"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/policies"
)

func TestRego(t *testing.T) {
	results, err := tester.Run(t.Context(), "checks", "authors", "artifacts", "usage", "packages", "lib")
	if err != nil {
		t.Fatal(err)
	}
	tested := map[string]bool{}
	for _, result := range results {
		if tested[result.Package] = true; !result.Pass() {
			t.Error(result, result.Error)
		}
	}
	checks, err := engine.Load(t.Context(), engine.Options{ForAuthors: true, ForArtifacts: true, ForUsage: true, ForPackages: true})
	if err != nil {
		t.Fatal(err)
	}
	if len(tested) < len(checks.Checks()) {
		t.Errorf("%d checks, but only %d packages of tests", len(checks.Checks()), len(tested))
	}
	for _, check := range checks.Checks() {
		if check.Description == "" || check.Remedy == "" || len(check.Params) == 0 {
			t.Errorf("%s lacks a description, a remedy or parameters", check.ID)
		}
		if !policies.IsAuthorCheck(check.ID) && (!strings.Contains(check.NextStep, "{where}") || len(check.NextStep) > 60) {
			t.Errorf("%s needs a next_step with {where}, of at most 60 characters", check.ID)
		}
		if regexp.MustCompile(`\b(?:it|its)\b|\{where\} (?:is|has|was|\w+[^s\W]s)\b`).MatchString(check.NextStep) {
			t.Errorf("the next_step of %s does not fit several subjects: %s", check.ID, check.NextStep)
		}
	}
}

// This test binary, unlike the engine's own, never calls engine.Init.
func TestOnlyBuiltInChecksRunWithoutASandbox(t *testing.T) {
	_, err := engine.Load(t.Context(), engine.Options{Policies: []string{"../testdata/demo/policy"}})
	if err == nil || !strings.Contains(err.Error(), "call engine.Init") {
		t.Errorf("got %v", err)
	}
}
