//go:build unix

package main_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The suite's authorization server consents at once, so a fetch can stand for the browser.
const loginThenWeigh = `#!/bin/sh
export BROWSER="node -e fetch(process.argv[1])"
given() { node -p "JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT).$1"; }
case $MCP_CONFORMANCE_SCENARIO in
auth/basic-cimd) id=https://conformance-test.local/client-metadata.json ;;
auth/pre-registration) id=$(given client_id); export MCP_CHECKUP_CLIENT_SECRET=$(given client_secret) ;;
esac
mcp-checkup login --timeout 20 --client-id "$id" "$1" && mcp-checkup weigh "$1"
`

func TestOfficialConformanceLoginScenarios(t *testing.T) {
	t.Parallel()
	realTools(t)
	script := filepath.Join(t.TempDir(), "client")
	if err := os.WriteFile(script, []byte(loginThenWeigh), 0o700); err != nil {
		t.Fatal(err)
	}
	for revision, scenarios := range map[string][]string{
		"2025-03-26": {"2025-03-26-oauth-metadata-backcompat", "2025-03-26-oauth-endpoint-fallback"},
		"2025-11-25": {
			"metadata-default", "metadata-var1", "metadata-var2", "metadata-var3", "basic-cimd", "pre-registration",
			"scope-from-www-authenticate", "scope-from-scopes-supported", "scope-omitted-when-undefined",
			"token-endpoint-auth-basic", "token-endpoint-auth-post", "token-endpoint-auth-none",
		},
		"2026-07-28": {
			"resource-mismatch", "offline-access-scope", "offline-access-not-supported", "metadata-issuer-mismatch",
			"iss-supported", "iss-not-advertised", "iss-supported-missing", "iss-wrong-issuer", "iss-unexpected", "iss-normalized",
		},
	} {
		for _, scenario := range scenarios {
			t.Run(scenario+"@"+revision, func(t *testing.T) {
				t.Parallel()
				ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
				defer cancel()
				client := command(t)
				suite := exec.CommandContext(ctx, "conformance", "client", "--command", script, "--scenario", "auth/"+scenario,
					"--spec-version", revision)
				suite.Dir, suite.Env = client.Dir, client.Env
				if output, err := suite.CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, output)
				}
			})
		}
	}
}
