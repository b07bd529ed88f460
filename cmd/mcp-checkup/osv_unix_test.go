//go:build unix

package main_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages/registrytest"
)

func TestOSVKeepsConfiguredMalwareFromStarting(t *testing.T) {
	t.Parallel()
	registry := registrytest.NewNPM(t, registrytest.Package{Name: "clean"}, registrytest.Package{Name: "thief"},
		registrytest.Package{Name: "carrier", Manifest: map[string]any{"dependencies": map[string]string{"thief": "^1.0.0"}}})
	var requests atomic.Int64
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		body, _ := io.ReadAll(r.Body)
		var results []string
		for _, name := range gjson.GetBytes(body, "queries.#.package.name").Array() {
			if results = append(results, "{}"); name.Str == "thief" || name.Str == "removed" {
				results[len(results)-1] = `{"vulns": [{"id": "MAL-` + name.Str + `"}]}`
			}
		}
		if name, isRecord := strings.CutPrefix(r.URL.Path, "/v1/vulns/MAL-"); isRecord {
			_, _ = fmt.Fprintf(w, `{"id": "MAL-%s", "affected": [{"package": {"ecosystem": "npm", "name": %[1]q},
				"ranges": [{"type": "SEMVER", "events": [{"introduced": "0"}]}]}]}`, name)
		} else if r.URL.Path == "/v1/querybatch" {
			_, _ = fmt.Fprintf(w, `{"results": [%s]}`, strings.Join(results, ","))
		}
	}))
	defer api.Close()

	folder := t.TempDir()
	started := filepath.Join(folder, "started")
	if err := os.Chmod(writeText(t, filepath.Join(folder, "npx"), "#!/bin/sh\necho $1 >> '"+started+"'\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	servers := map[string]any{}
	for _, name := range []string{"clean", "carrier", "removed"} {
		servers[name] = map[string]any{"command": "npx", "args": []string{name}}
	}
	writeJSON(t, filepath.Join(folder, "config.json"), map[string]any{"mcpServers": servers})
	writeText(t, filepath.Join(folder, ".mcp-checkup.toml"), "[packages]\nosv = true\n")
	scan := func(address string, args ...string) (gjson.Result, int) {
		cmd := command(t, append([]string{"scan", "--config", "config.json", "--json", "--fail-on-severity", "high"}, args...)...)
		cmd.Dir, cmd.Env = folder, append(cmd.Env, registry.Env...)
		cmd.Env = append(cmd.Env, "MCP_CHECKUP_OSV_URL="+address, "PATH="+folder+":"+os.Getenv("PATH"))
		report, err := cmd.Output()
		return gjson.ParseBytes(report), exitCodeOf(err)
	}

	if _, code := scan(api.URL, "--no-connect", "--trust-project=false"); code != 0 || requests.Load() > 0 || len(registry.Requests()) > 0 {
		t.Errorf("an untrusted project has had packages looked up: exit %d", code)
	}
	report, code := scan(api.URL, "--osv", "npm:thief")
	if denied := report.Get(`findings.#(check=="V01")#.server`).Array(); code != 2 || fmt.Sprint(denied) != "[carrier removed thief]" {
		t.Errorf("exit %d: %s", code, report.Get("findings.#.summary"))
	}
	if log := readText(t, started); strings.TrimSpace(strings.ReplaceAll(log, "clean", "")) != "" {
		t.Errorf("started: %s", log)
	}
	if report, code = scan(api.URL+"/broken", "--osv", "--no-connect", "--server", "clean"); code != 4 {
		t.Errorf("a failed lookup gives exit %d: %s", code, report.Get("reasons"))
	}
}
