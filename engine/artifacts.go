package engine

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/artifact"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// AddArtifacts measures artifacts as they were read, masks their secrets, and puts them in the inventory.
//
// It works out their hashes, tokens, secrets, passages and hidden text, the scripts in their files, and what each script does.
// The caller gives all else, and the hash of each file that is not text.
func AddArtifacts(inventory *sdk.Inventory, read []sdk.Artifact) {
	inventory.Artifacts = make([]sdk.Artifact, len(read))
	parallel.Each(len(read), func(i int) { inventory.Artifacts[i] = artifact.Measure(read[i]) })
	inventory.Facts = slices.Compact(slices.Sorted(slices.Values(append(inventory.Facts, sdk.FactArtifacts))))
}

// NeedsArtifacts is true for a check that runs only after [AddArtifacts].
func (c Check) NeedsArtifacts() bool { return contract.NeedsArtifacts(c.Needs) }
