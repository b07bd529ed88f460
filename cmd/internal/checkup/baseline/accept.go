package baseline

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// HasAnotherLaunch is true if the server is not started as it was pinned.
func HasAnotherLaunch(server sdk.Server) bool {
	return server.Baseline != nil &&
		slices.ContainsFunc(server.Baseline.Changes, func(change sdk.Change) bool { return change.Kind == launchChanged })
}

// AcceptLaunches pins the current launch of the accepted servers, and returns their number. The pins of their tools stay.
func (l Layer) AcceptLaunches(servers []sdk.Server, isAccepted func(sdk.Server) bool) (count int) {
	keys := l.match(servers)
	for _, server := range servers {
		if key, isPinned := keys[server.Name]; isPinned && HasAnotherLaunch(server) && isAccepted(server) {
			pins := l.Servers[key]
			pins.Launch = launchOf(server.Config)
			l.Servers[key], count = pins, count+1
		}
	}
	return count
}

// AcceptArtifacts pins the current state of the artifacts that the layer covers, and returns their number.
func (l Layer) AcceptArtifacts(artifacts []Placed, mayKeepText func(Placed, sdk.ArtifactFile) bool) int {
	covered := slices.DeleteFunc(slices.Clone(artifacts), func(artifact Placed) bool { return !l.covers(artifact) })
	l.UpdateArtifacts(covered, Sight{Picked: []string{}, IsPartial: true}, mayKeepText)
	return len(covered)
}

// DropArtifacts forgets the pins with these keys, and counts them.
func (l Layer) DropArtifacts(keys []string) int {
	before := len(l.Artifacts)
	for _, key := range keys {
		delete(l.Artifacts, key)
	}
	return before - len(l.Artifacts)
}
