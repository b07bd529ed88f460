package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const namedSharers = 5

// oncePerSharedFile keeps one of the equal findings on a file that lies beside several artifacts, and names the others in its detail.
// It stays with the artifact whose folder holds the file. A file that a client loads or runs counts for each artifact.
func (e *Engine) oncePerSharedFile(findings []sdk.Finding, artifacts []sdk.Artifact) []sdk.Finding {
	type holding struct{ artifact, file string }
	isOwn := map[holding]bool{}
	for _, artifact := range artifacts {
		for _, file := range artifact.Files {
			if file.Role == sdk.RoleBeside && artifact.Kind != sdk.KindHook && artifact.Kind != sdk.KindPermissions {
				isOwn[holding{artifact.Name, file.File}] = !strings.HasPrefix(file.Name, "../")
			}
		}
	}
	equals := map[string][]int{}
	for i, f := range findings {
		if _, isBeside := isOwn[holding{f.Artifact, f.File}]; isBeside {
			key := fmt.Sprintf("%q %d", []string{f.Check, f.File, f.Summary, f.Detail, f.Evidence}, f.Line)
			equals[key] = append(equals[key], i)
		}
	}
	isRepeat := map[int]bool{}
	for _, group := range equals {
		owner := slices.IndexFunc(group, func(i int) bool { return isOwn[holding{findings[i].Artifact, findings[i].File}] })
		kept := &findings[group[max(0, owner)]]
		var others []string
		for _, i := range group {
			if findings[i].Artifact != kept.Artifact {
				others, isRepeat[i] = append(others, findings[i].Artifact), true
			}
		}
		if others = slices.Compact(others); len(others) > namedSharers {
			others = append(others[:namedSharers], fmt.Sprintf("and %d more", len(others)-namedSharers))
		}
		if others != nil {
			detail := cmp.Or(kept.Detail, e.find(kept.Check).Description)
			kept.Detail = strings.TrimSpace(detail + " The file is also part of " + strings.Join(others, ", ") + ".")
		}
	}
	once := findings[:0]
	for i, finding := range findings {
		if !isRepeat[i] {
			once = append(once, finding)
		}
	}
	return once
}
