package checkup

import (
	"context"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Consent records what the user had trusted and pinned before an edit that they agreed to, so that the edit
// costs them neither trust nor pins.
type Consent struct {
	before  *Result
	known   []trust.File
	trusted trust.Decision
}

// Consent records the current trust and pins. Call it after reading the files to be edited, and before writing them.
func (r *Result) Consent() *Consent {
	known := r.filesToTrust()
	return &Consent{r, known, trust.Earlier(known)}
}

func (p *Policy) filesToTrust() (files []trust.File) {
	if machine, err := discover.ThisMachine(); err == nil && !p.options.Sources.AreNamed() {
		files = asTrustFiles(discover.Find(machine, p.options.Sources.Clients).ProjectFiles())
	}
	if pins := findProjectPins(); pins != nil {
		files = append(files, pins.File)
	}
	return files
}

// TrustRecords returns the records that keep these files trusted as they now are, if they were trusted before.
func (c *Consent) TrustRecords(edited []string) (records []store.File) {
	for _, file := range c.before.filesToTrust() {
		isNew := !slices.ContainsFunc(c.known, func(known trust.File) bool { return known.Path == file.Path })
		wasTrusted := slices.Contains(c.trusted.Files, file.Path) || isNew && c.before.trusted.Directory && len(c.trusted.Files) > 0
		if record, err := trust.Record(file); err == nil && wasTrusted && store.IsSame(file.Path, edited...) {
			records = append(records, record)
		}
	}
	return records
}

// Repin accepts the new launches of these servers and the artifacts in the edited files, unless something else had changed them too.
// It returns the baselines to write, and judges the result again by them. The managed baseline is never changed.
func (c *Consent) Repin(ctx context.Context, after *Result, relaunched, edited []string) (files []store.File, err error) {
	earlier := c.before.here()
	isLaunchAccepted := func(server sdk.Server) bool {
		return slices.Contains(relaunched, server.Name) && store.IsSame(server.Config.File, edited...) &&
			slices.ContainsFunc(earlier.Servers, func(was sdk.Server) bool {
				return was.Name == server.Name && !baseline.HasAnotherLaunch(was)
			})
	}
	hasChanged := func(artifact sdk.Artifact) bool {
		return artifact.Baseline != nil && len(artifact.Baseline.Changes) > 0
	}
	artifacts := lists.Filter(after.sight.Place(after.here().Artifacts), func(now baseline.Placed) bool {
		return hasChanged(*now.Artifact) && store.IsSame(now.File, edited...) &&
			!slices.ContainsFunc(earlier.Artifacts, func(was sdk.Artifact) bool { return was.Key == now.Key && hasChanged(was) })
	})
	shared, gone := newSharing(), c.goneFrom(after, edited)
	for _, layer := range after.Pins {
		mayKeepText := func(artifact baseline.Placed, file sdk.ArtifactFile) bool {
			return layer.Owner == settings.Personal || shared.has(artifact.Artifact, file.File)
		}
		if layer.Owner == settings.Managed ||
			layer.AcceptLaunches(after.here().Servers, isLaunchAccepted)+layer.AcceptArtifacts(artifacts, mayKeepText)+
				layer.DropArtifacts(gone) == 0 {
			continue
		}
		content, err := layer.Encode()
		if err != nil {
			return nil, err
		}
		files = append(files, store.File{Path: layer.Path, Content: content})
	}
	if files == nil || after.Outcomes == nil {
		return files, nil
	}
	after.Findings, after.Waived = nil, nil
	after.comparePins()
	return files, after.judge(ctx, after.isInView)
}

// goneFrom returns the keys of the artifacts that the edits have taken out of these files.
func (c *Consent) goneFrom(after *Result, edited []string) (keys []string) {
	for _, was := range c.before.sight.Place(c.before.here().Artifacts) {
		isLeft := slices.ContainsFunc(after.here().Artifacts, func(now sdk.Artifact) bool { return now.Key == was.Key })
		if !isLeft && (slices.Contains(edited, was.File) || store.IsSame(was.File, edited...)) {
			keys = append(keys, was.PinKey)
		}
	}
	return keys
}
