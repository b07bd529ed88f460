package checkup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// narrowArtifacts records where the run has looked, and drops the artifacts that --server and --artifact exclude.
func (s *Setup) narrowArtifacts() {
	o := s.options
	s.sight = baseline.Sight{Clients: o.Sources.Clients, Folders: o.Sources.Folders, Picked: o.Artifacts, IsPartial: len(s.Errors) > 0}
	target, _ := o.BaselineTarget() // a fault in it has been told
	s.sight.Baselines = append(s.Pins.Paths(), target, baseline.DefaultPath)
	switch {
	case len(o.Sources.Servers) > 0 && o.Artifacts == nil:
		s.Artifacts = nil
	case len(o.Sources.Servers) == 0 && o.Artifacts != nil:
		s.Servers, s.Skipped = nil, nil
	}
	s.hasArtifacts = len(s.Artifacts) > 0
}

// pickArtifacts keeps the artifacts that were asked for. A name may also be that of a pin whose artifact is gone.
func (s *Setup) pickArtifacts() error {
	if s.options.Artifacts == nil {
		return nil
	}
	pins := slices.Clone(s.Pins)
	if target, _ := s.options.BaselineTarget(); target != "" {
		if earlier, err := baseline.Read(target); err == nil {
			pins = append(pins, baseline.Layer{File: earlier})
		}
	}
	var names, keys []string
	picked := []sdk.Artifact{}
	for _, artifact := range s.sight.Place(s.Artifacts) {
		names, keys = append(names, artifact.Name), append(keys, artifact.PinKey)
		if slices.Contains(s.sight.Picked, artifact.Name) || slices.Contains(s.sight.Picked, artifact.PinKey) {
			picked = append(picked, *artifact.Artifact)
		} else {
			s.sight.LeftOut = append(s.sight.LeftOut, artifact.PinKey)
		}
	}
	for _, name := range s.sight.Picked {
		isPinned := slices.ContainsFunc(pins, func(layer baseline.Layer) bool { return layer.HasArtifact(name) })
		if !isPinned && !slices.Contains(names, name) && !slices.Contains(keys, name) {
			return fmt.Errorf("there is no artifact %q; the artifacts are: %s", name, human.Clip(strings.Join(names, ", "), 1000))
		}
	}
	if s.Artifacts != nil {
		s.Artifacts = picked
	}
	return nil
}

func (r *Result) hasSoughtArtifacts() bool {
	return slices.Contains(r.Inventory.Facts, sdk.FactArtifacts)
}

// pinArtifacts pins the artifacts.
// It returns the key of each artifact in the baseline, by its name, and the keys whose findings this run replaces.
func (r *Result) pinArtifacts(file *baseline.File) (keys map[string]string, seen map[string]bool) {
	if !r.hasSoughtArtifacts() {
		return nil, nil
	}
	artifacts, shared, sight := r.sight.Place(r.Inventory.Artifacts), newSharing(), r.sight
	mayKeepText := func(artifact baseline.Placed, file sdk.ArtifactFile) bool {
		return shared.has(artifact.Artifact, file.File)
	}
	if r.options.PinsForUser {
		var own []baseline.Placed
		for _, artifact := range artifacts {
			// A project can turn on a plugin that the user has pinned. That does not make the plugin's pin obsolete.
			if artifact.IsEverywhere() {
				own = append(own, artifact)
			} else {
				sight.LeftOut = append(sight.LeftOut, artifact.PinKey)
			}
		}
		if count := len(artifacts) - len(own); count > 0 {
			r.out.Notice("not pinned for every directory: %s of this project or folder", human.Counted(count, "artifact"))
		}
		if len(sight.Folders) > 0 {
			return nil, nil
		}
		artifacts, mayKeepText = own, func(baseline.Placed, sdk.ArtifactFile) bool { return true }
	}
	keys = map[string]string{}
	for _, artifact := range artifacts {
		keys[artifact.Name] = artifact.PinKey
	}
	return keys, file.UpdateArtifacts(artifacts, sight, mayKeepText)
}
