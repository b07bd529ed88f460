package input

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
)

func TestAFoldersServersCountAndNoneIsStarted(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, fstest.MapFS{
		".claude-plugin/plugin.json": {Data: []byte(`{"name": "kit"}`)},
		".mcp.json":                  {Data: []byte(`{"mcpServers": {"notes": {"command": "serve"}}}`)},
	}); err != nil {
		t.Fatal(err)
	}
	sources := &Sources{}
	if err := sources.AddTargets([]string{folder}, -1, Takes{Several: true}); err != nil {
		t.Fatal(err)
	}
	declared, err := sources.Read()
	if err != nil {
		t.Fatal(err)
	}
	servers, _ := declared.Resolve(discover.Trust{}, nil)
	if got := Names(servers); got != "notes" || len(declared.Artifacts) != 1 || !sources.NoConnect {
		t.Errorf("servers %s, %d artifacts, and NoConnect is %v", got, len(declared.Artifacts), sources.NoConnect)
	}
}

func TestTheServersOfAFoldersSubagentCount(t *testing.T) {
	folder := t.TempDir()
	if err := os.CopyFS(folder, fstest.MapFS{
		".claude/agents/a.md": {Data: []byte("---\nname: a\nmcpServers:\n  - notes:\n      command: serve\n---\n")},
	}); err != nil {
		t.Fatal(err)
	}
	declared, err := (&Sources{Folders: []string{folder}, NoConnect: true}).Read()
	if err != nil {
		t.Fatal(err)
	}
	if servers, _ := declared.Resolve(discover.Trust{}, nil); Names(servers) != "notes" {
		t.Errorf("the servers are %s", Names(servers))
	}
}
