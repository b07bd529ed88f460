package report

import (
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestAFleetNamesAnArtifactWithItsPluginOrFile(t *testing.T) {
	for want, artifact := range map[string]sdk.Artifact{
		"pdf":         {Kind: sdk.KindSkill, Name: "pdf@.claude/skills/pdf", DeclaredName: "pdf"},
		"office:pdf":  {Kind: sdk.KindSkill, Name: "office:pdf@2", DeclaredName: "pdf", Plugin: "office@2"},
		"a.json#Stop": {Kind: sdk.KindHook, Name: "a.json#Stop", DeclaredName: "Stop"},
	} {
		if got := fleetName(artifact); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
