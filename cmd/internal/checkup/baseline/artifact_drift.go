package baseline

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsondiff"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// The kinds of a [Drift] of an artifact. All but artifactRemoved are those of an [sdk.Change] too.
const (
	artifactAdded   = "artifact_added"
	artifactRemoved = "artifact_removed"
	fileAdded       = "file_added"
	fileRemoved     = "file_removed"
	fileChanged     = "file_changed"
)

// covers reports whether the layer pins an artifact, or would have pinned it if it had existed then.
func (l Layer) covers(artifact Placed) bool {
	_, isPinned := l.Artifacts[artifact.PinKey]
	isItsOwn := l.Owner == settings.Project || artifact.Scope == sdk.ScopeManaged || l.Owner == settings.Personal && artifact.IsEverywhere()
	wasSought := slices.ContainsFunc(artifact.foundFor, func(place string) bool { return isAmong(l.ArtifactsOf, place) })
	return !artifact.AutoMemory && (isPinned || isItsOwn && wasSought)
}

// CoveredArtifacts holds the names of those artifacts that a baseline pins, or reports as new.
func (p Pins) CoveredArtifacts(artifacts []Placed) map[string]bool {
	covered := map[string]bool{}
	for _, artifact := range artifacts {
		covered[artifact.Name] = slices.ContainsFunc(p, func(layer Layer) bool { return layer.covers(artifact) })
	}
	return covered
}

// CompareArtifacts is like [Pins.Compare], for the artifacts.
func (p Pins) CompareArtifacts(artifacts []sdk.Artifact, sight Sight) (drift []Drift) {
	isTold := map[string]bool{}
	for _, artifact := range sight.Place(artifacts) {
		isTold[artifact.PinKey] = true
		drift = append(drift, p.compareArtifact(artifact)...)
	}
	for _, layer := range p {
		for _, key := range jsondiff.KeysOfBoth(layer.Artifacts, nil) {
			if was := layer.Artifacts[key]; !isTold[key] && layer.Owner != settings.Managed && sight.wouldFind(key, was) {
				drift, isTold[key] = append(drift, artifactGone(was)), true
			}
		}
	}
	slices.SortStableFunc(drift, func(a, b Drift) int { return cmp.Compare(a.Artifact, b.Artifact) })
	return drift
}

// compareArtifact reports a change once, however many baselines show it. It prefers a baseline that has the old text.
func (p Pins) compareArtifact(artifact Placed) (drift []Drift) {
	artifact.Baseline = nil
	told := map[[2]string]int{}
	for _, layer := range p {
		if !layer.covers(artifact) {
			continue
		}
		artifact.Baseline = cmp.Or(artifact.Baseline, &sdk.Baseline{Changes: []sdk.Change{}})
		was, wasPinned := layer.Artifacts[artifact.PinKey]
		now := artifact.pin(func(Placed, sdk.ArtifactFile) bool { return true })
		var found []Drift
		if wasPinned {
			found = fileDrift(was, now)
		} else if found = []Drift{artifactNew(now)}; len(artifact.Files) > 0 {
			found[0].show(artifact.Files[0].Name, ArtifactFile{Form: sdk.FormText, Text: new("")}, now.Files[artifact.Files[0].Name])
		}
		if len(found) > 0 {
			artifact.Baseline.DiffersFrom = append(artifact.Baseline.DiffersFrom, layer.named())
		}
		for _, next := range found {
			key := [2]string{next.Kind, next.File}
			if i, isTold := told[key]; !isTold {
				told[key], drift = len(drift), append(drift, next)
			} else if drift[i].Diff == "" {
				drift[i] = next
			}
		}
	}
	for i, next := range drift {
		change := next.changeOf(artifact.Artifact)
		artifact.Baseline.Changes, drift[i].Path = append(artifact.Baseline.Changes, change), change.File
	}
	return drift
}

// changeOf locates a drift in the artifact's files. A removed file is reported at the start of the artifact.
func (d Drift) changeOf(artifact *sdk.Artifact) sdk.Change {
	change := sdk.Change{
		Kind: d.Kind, Name: d.File, File: artifact.File, Line: max(1, artifact.Line),
		Diff: d.Diff, NoDiff: d.NoDiff, Fields: []sdk.FieldChange{},
	}
	for _, file := range artifact.Files {
		// The text of a hook or of permissions is cut out of a settings file, so its lines are not the file's.
		isPart := file.Role == sdk.RoleMain && (artifact.Kind == sdk.KindHook || artifact.Kind == sdk.KindPermissions)
		if file.Name == d.File && !isPart {
			change.File, change.Line = file.File, max(1, d.Line)
		}
	}
	return change
}

func diffArtifacts(before, after *File) (drift []Drift) {
	for _, key := range jsondiff.KeysOfBoth(before.Artifacts, after.Artifacts) {
		was, wasPinned := before.Artifacts[key]
		now, isPinned := after.Artifacts[key]
		switch {
		case !wasPinned:
			drift = append(drift, artifactNew(now))
		case !isPinned:
			drift = append(drift, artifactGone(was))
		default:
			drift = append(drift, fileDrift(was, now)...)
		}
	}
	return drift
}

func (a Artifact) label() string { return fmt.Sprintf("%s '%s'", a.Kind, a.Name) }

// labelOf does not name a file twice, where the artifact is named after it.
func (a Artifact) labelOf(file string) string {
	if name, _, _ := strings.Cut(a.Name, "@"); path.Base(name) == file || path.Base(a.Name) == file {
		return a.label()
	}
	return file + " of " + a.label()
}

func artifactNew(now Artifact) Drift {
	return Drift{Kind: artifactAdded, Artifact: now.Name, Summary: "new " + now.label()}
}

func artifactGone(was Artifact) Drift {
	return Drift{Kind: artifactRemoved, Artifact: was.Name, Summary: "removed " + was.label()}
}

func fileDrift(was, now Artifact) (drift []Drift) {
	nothing := ArtifactFile{Form: sdk.FormText, Text: new("")}
	for _, name := range jsondiff.KeysOfBoth(was.Files, now.Files) {
		before, wasThere := was.Files[name]
		after, isThere := now.Files[name]
		next := Drift{Kind: fileChanged, Artifact: now.Name, Summary: now.labelOf(name) + " changed"}
		switch {
		case !wasThere:
			before, next.Kind, next.Summary = nothing, fileAdded, fmt.Sprintf("new file %s in %s", name, now.label())
		case !isThere:
			after, next.Kind, next.Summary = nothing, fileRemoved, fmt.Sprintf("removed file %s of %s", name, now.label())
		case before.Hash == after.Hash && before.Form == after.Form:
			continue
		}
		next.show(name, before, after)
		drift = append(drift, next)
	}
	return drift
}

// show adds the diff of a file, or why there is none.
func (d *Drift) show(name string, before, after ArtifactFile) {
	switch d.File = name; {
	case before.Form != sdk.FormText || after.Form != sdk.FormText:
		d.NoDiff = "the file is not text, or was not"
	case before.Text == nil || after.Text == nil:
		d.NoDiff = "the baseline holds only a hash of the file"
	case *before.Text != *after.Text:
		d.Diff, d.Line = unified(*before.Text, *after.Text)
		d.Whole = []sdk.FieldChange{{Pointer: "/" + name, Before: *before.Text, After: *after.Text}}
	case d.Kind == fileChanged:
		d.NoDiff = "only a masked value differs"
	default:
		d.NoDiff = "the file is empty"
	}
}
