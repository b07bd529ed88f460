package main_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func TestRealClientsLoadWhatIsPredicted(t *testing.T) {
	t.Parallel()
	tools := realTools(t)
	if runtime.GOARCH != "amd64" {
		t.Skip("only those builds of the clients are installed")
	}
	if !isOffline(t) {
		return
	}
	for _, client := range []realClient{claudeCode(), codex(), geminiCLI(), copilotCLI(), openCode()} {
		t.Run(client.id, func(t *testing.T) {
			t.Parallel()
			client.program = filepath.Join(tools, client.program)
			if _, err := os.Stat(client.program); err != nil {
				t.Skip("this client is not installed")
			}
			// A client repeats paths, so a long one would hide an error in the rest.
			root, err := os.MkdirTemp("", "")
			if err != nil {
				t.Fatal(err)
			}
			defer os.RemoveAll(root)
			bench := &clientBench{realClient: client, root: root, bare: map[string]string{}}
			api := httptest.NewServer(bench)
			defer api.Close()
			bench.filler = strings.NewReplacer("@API@", api.URL, "@ROOT@", root,
				"@SLUG@", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(root, "-"), "@FIXTURE@", filepath.Join(binaries, "fixture"))
			for _, setup := range client.setups {
				t.Run(setup.name, func(t *testing.T) { bench.compare(t, setup) })
			}
		})
	}
}
