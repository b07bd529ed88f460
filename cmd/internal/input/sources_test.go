package input

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestAFoldersServersCountOnlyWhenNoneIsStarted(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, fstest.MapFS{
		".claude-plugin/plugin.json": {Data: []byte(`{"name": "kit"}`)},
		".mcp.json":                  {Data: []byte(`{"mcpServers": {"notes": {"command": "serve"}}}`)},
	}); err != nil {
		t.Fatal(err)
	}
	for noConnect, want := range map[bool]string{false: "(none)", true: "notes"} {
		declared, err := (&Sources{Folders: []string{folder}, NoConnect: noConnect}).Read()
		if err != nil {
			t.Fatal(err)
		}
		servers, _ := declared.Resolve(discover.Trust{}, nil)
		if got := Names(servers); got != want || len(declared.Artifacts) != 1 {
			t.Errorf("with NoConnect %v: servers %s, and %d artifacts", noConnect, got, len(declared.Artifacts))
		}
	}
}
