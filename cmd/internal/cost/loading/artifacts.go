package loading

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Artifacts is what one client loads of one kind.
type Artifacts struct {
	Kind string `json:"kind"`
	// Names are those of the inventory. What the client passes over is left out.
	Names []string `json:"names"`
	// EveryTurn includes the client's own wrapping.
	EveryTurn int `json:"every_turn"`
	OnDemand  int `json:"on_demand"`
}

var kinds = []string{sdk.KindInstructions, sdk.KindSkill, sdk.KindCommand, sdk.KindSubagent, sdk.KindHook, sdk.KindPlugin, sdk.KindPermissions}

type usedArtifact struct {
	*sdk.Artifact
	use sdk.ArtifactUse
}

func usedBy(client string, artifacts []sdk.Artifact) (used []usedArtifact) {
	for i, artifact := range artifacts {
		isLoaded := func(use sdk.ArtifactUse) bool { return use.Client == client && use.Loading != sdk.LoadsNever }
		if j := slices.IndexFunc(artifact.Uses, isLoaded); j >= 0 {
			used = append(used, usedArtifact{&artifacts[i], artifact.Uses[j]})
		}
	}
	return used
}

func weigh(used []usedArtifact) []Artifacts {
	weights := []Artifacts{}
	for _, kind := range kinds {
		weight := Artifacts{Kind: kind}
		for _, a := range used {
			if a.Kind != kind {
				continue
			}
			weight.Names = append(weight.Names, a.Name)
			for _, file := range a.Files {
				switch {
				case file.Role == sdk.RoleImport && !a.use.Imports:
				case file.Role != sdk.RoleBeside && a.use.Loading == sdk.LoadsAlways:
					weight.EveryTurn += file.Tokens
				default:
					weight.OnDemand += file.Tokens
				}
			}
			if a.use.Loading == sdk.LoadsListed {
				weight.EveryTurn += tokens.Count(a.use.Name + ": " + a.Description)
			}
		}
		if weight.Names != nil {
			weights = append(weights, weight)
		}
	}
	return weights
}
