package engine_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestAPackageThatDidNotStartKeepsItsFactsMasked(t *testing.T) {
	const secret = "hunter2-Zq81xLm0Pw"
	masker := &mask.Masker{}
	masker.Learn("API_TOKEN", secret)
	scripts := []sdk.InstallScript{{Kind: "postinstall", Command: "login " + secret}}
	source := engine.Source{
		Name: "p", Status: sdk.StatusNotStarted, Masker: masker,
		Releases: []sdk.Release{{Name: "p", InstallScripts: scripts, Dependencies: []sdk.Dependency{{Name: "d", InstallScripts: scripts}}}},
		Conduct: &sdk.Conduct{
			Acts:        []sdk.Act{{Kind: sdk.ActLeftProcess, Subject: "agent " + secret}},
			Differences: []sdk.Change{{Fields: []sdk.FieldChange{{After: secret}}}, {Kind: "tool_added"}},
		},
	}
	inventory := engine.NewInventory([]engine.Source{source, {Name: "other"}}, nil)
	server := inventory.Servers[0]
	document, _ := json.Marshal([]any{server.Releases, server.Conduct})
	if text := string(document); strings.Contains(text, secret) || strings.Contains(text, "null") || !strings.Contains(text, "login ") {
		t.Errorf("got %s", text)
	}
	if !slices.Equal(inventory.Facts, []string{sdk.FactConduct, sdk.FactReleases, sdk.FactText}) || scripts[0].Command != "login "+secret {
		t.Errorf("the facts are %v, and the source's script is %q", inventory.Facts, scripts[0].Command)
	}
	if other := inventory.Servers[1]; other.Releases != nil || other.Conduct != nil {
		t.Errorf("a server that is no package got %v and %v", other.Releases, other.Conduct)
	}
}
