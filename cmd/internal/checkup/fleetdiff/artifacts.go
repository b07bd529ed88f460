package fleetdiff

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func keyOf(artifact sdk.Artifact) string {
	return cmp.Or(artifact.Key, artifact.Kind+":"+artifact.Name)
}

// artifactMark identifies an artifact by its content too, because a known name can hold anything.
// An agent's own notes are exempt, as they change daily.
func (c *comparer) artifactMark(artifact sdk.Artifact) mark {
	if artifact.AutoMemory {
		return c.markOf(Content, keyOf(artifact))
	}
	return c.markOf(Content, keyOf(artifact), artifact.Hash)
}

func artifactChange(artifact sdk.Artifact, change string) Change {
	return Change{Kind: artifact.Kind, Name: artifact.Name, Key: keyOf(artifact), Change: change}
}

// compareArtifacts compares a machine's artifacts. It returns false if one of them can no longer be seen.
func (c *comparer) compareArtifacts(was, now *machine) (seesAll bool) {
	if !slices.Contains(was.Inventory.Facts, sdk.FactArtifacts) {
		for _, artifact := range now.Inventory.Artifacts {
			c.add(now, artifactChange(artifact, Measured), 0)
		}
		return true
	}
	left := map[string][]sdk.Artifact{}
	for _, artifact := range was.Inventory.Artifacts {
		left[keyOf(artifact)] = append(left[keyOf(artifact)], artifact)
	}
	// Several artifacts can share a key, so the unchanged ones are paired first.
	var others []sdk.Artifact
	for _, artifact := range now.Inventory.Artifacts {
		key := keyOf(artifact)
		isSame := func(old sdk.Artifact) bool { return old.Hash == artifact.Hash || artifact.AutoMemory }
		if i := slices.IndexFunc(left[key], isSame); i >= 0 {
			left[key] = slices.Delete(left[key], i, i+1)
		} else {
			others = append(others, artifact)
		}
	}
	seesAll = true
	for _, artifact := range others {
		next := artifactChange(artifact, Added)
		if olds := left[next.Key]; len(olds) > 0 {
			next.Change, next.Parts, left[next.Key] = Content, fileParts(olds[0], artifact), olds[1:]
		}
		c.add(now, next, c.artifactMark(artifact))
		seesAll = seesAll && !slices.ContainsFunc(artifact.Problems, func(problem sdk.Problem) bool { return problem.Unchecked })
	}
	for _, key := range slices.Sorted(maps.Keys(left)) {
		for _, artifact := range left[key] {
			gone := artifactChange(artifact, Removed)
			if !slices.Contains(now.Inventory.Facts, sdk.FactArtifacts) {
				gone.Change, gone.Reason, seesAll = NotMeasured, "artifacts were not looked for", false
			} else if isUnread(artifact.File, now.Inventory) {
				gone.Change, gone.Reason, seesAll = NotMeasured, unreadConfig, false
			}
			c.add(now, gone, 0)
		}
	}
	return seesAll
}

// fileParts quotes no text, as the files may be the user's own.
func fileParts(was, now sdk.Artifact) (parts []Part) {
	left := map[string]string{}
	for _, file := range was.Files {
		left[file.Name] = file.Hash
	}
	for _, file := range now.Files {
		if hash, isKnown := left[file.Name]; !isKnown {
			parts = append(parts, Part{Name: file.Name, Change: Added})
		} else if hash != file.Hash {
			parts = append(parts, Part{Name: file.Name, Change: Changed})
		}
		delete(left, file.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(left)) {
		parts = append(parts, Part{Name: name, Change: Removed})
	}
	return parts
}
