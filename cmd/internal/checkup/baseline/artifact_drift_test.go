package baseline

import (
	"slices"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestWhichArtifactsEachBaselineCovers(t *testing.T) {
	skill := func(name, scope, text string) sdk.Artifact {
		return sdk.Artifact{
			Kind: sdk.KindSkill, Name: name, Key: "skill:" + name, Scope: scope, Clients: []string{"claude-code"},
			Files: []sdk.ArtifactFile{{Name: "SKILL.md", Form: sdk.FormText, Hash: text, Text: text}},
		}
	}
	file := New()
	pinned := []sdk.Artifact{skill("changed", "project", "a"), skill("gone", "managed", "a"), skill("same", "user", "a")}
	file.UpdateArtifacts(Sight{}.Place(pinned), Sight{}, func(Placed, sdk.ArtifactFile) bool { return true })
	const changed, gone = "SKILL.md of skill 'changed' changed", "removed skill 'gone'"
	for owner, want := range map[settings.Authority][]string{
		settings.Managed:  {changed, "new skill 'managed'"},
		settings.Personal: {changed, gone, "new skill 'managed'", "new skill 'user'"},
		settings.Project:  {changed, gone, "new skill 'managed'", "new skill 'project'", "new skill 'user'"},
	} {
		now := []sdk.Artifact{
			skill("changed", "project", "b"), skill("same", "user", "a"),
			skill("managed", "managed", "a"), skill("project", "project", "a"), skill("user", "user", "a"),
		}
		var got []string
		for _, drift := range (Pins{{File: file, Owner: owner}}).CompareArtifacts(now, Sight{}) {
			got = append(got, drift.Summary)
		}
		if !slices.Equal(got, want) || len(now[0].Baseline.Changes) != 1 || len(now[1].Baseline.Changes) != 0 {
			t.Errorf("the baseline of %v tells %q, want %q", owner, got, want)
		}
	}
}
