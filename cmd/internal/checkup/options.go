// Package checkup is the one pipeline, from what is declared to a verdict. It owns settings, packs, pins, waivers and gates.
//
// [Open] reads the policy that follows the user, [Find] the servers of a run, and [Setup.Run] measures and judges them.
// A caller that has an inventory already passes it to [Policy.Judge], and one that serves keeps a [Live] verdict.
package checkup

import (
	"context"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model"
)

// Options are what the command line asks of a run.
// With the zero value, a scan discovers the user's servers and judges them by the user's policy.
type Options struct {
	Sources input.Sources
	// Artifacts limits a run to the artifacts of these names. The run then has only the servers that were picked by name.
	Artifacts []string
	// Labels are KEY=value.
	Labels []string
	// SeeThrough returns the servers behind an entry that runs our own proxy or gateway, and nothing for any other.
	SeeThrough func(*discover.Server) ([]Behind, error)

	// Trust is nil unless the user has said whether the project is trusted. With NeverAsks, only CI and earlier answers decide that.
	Trust     *bool
	NeverAsks bool

	Packs, SettingsFiles []string
	VerificationKey      string
	CheckTimeout         time.Duration
	Chosen               settings.Flags
	// ForAuthors adds the checks for authors to those of a scan. ListsAll loads checks even where they would not run.
	ForAuthors, ListsAll bool
	// OnlyFor is as in [engine.Options], for a hook.
	OnlyFor string
	// JudgesExported is true if the inventories were made elsewhere.
	JudgesExported bool
	// Grades chooses the checks of a grade, in place of a scan's.
	Grades bool
	// Consolidates adds the advice for authors that a grade leaves out.
	Consolidates bool

	// Advises reads the clients' history while the servers start, if the setup was discovered.
	Advises bool
	// Usage puts the counts into the inventory itself, for all checks, gates and exports.
	Usage bool

	// Baseline replaces the project's baseline for the comparison. WriteBaseline and PinsForUser say where the servers are pinned.
	Baseline, WriteBaseline string
	PinsForUser             bool
	// SkipsPins is for a command that compares nothing.
	SkipsPins bool

	// Packages says where advisories are looked up.
	Packages settings.Packages

	Gates  settings.Gates
	Prices cost.Choice
	Model  model.Session
	// Quiet hides the progress.
	Quiet bool
}

// Behind is a server that its client reaches through our own proxy or gateway.
type Behind struct {
	*discover.Server
	Shape trim.Shape
	// File is the file of the server's gateway, or nil behind a proxy.
	File *gatewayfile.File
	// IsOff is true if the gateway's file has switched it off.
	IsOff bool
	// IsOnlyClaimed is true if the entry may in fact run something else.
	// The server can then cause the entry to be denied, but does not replace it.
	IsOnlyClaimed bool
}

// PrepareModel finds every fault in what is to be asked of a model, before a server is started.
func (o *Options) PrepareModel(ctx context.Context, out *console.Console) error {
	if !o.Model.Counts && !o.Model.Asks() {
		return nil
	}
	o.Prices.AllowsUnpriced = true
	table, err := o.Prices.Table(ctx, out)
	if err != nil {
		return err
	}
	offer := model.Offer{Named: o.Prices.Models, Defaults: cost.DefaultModels, PriceOf: table.PriceOf, Timeout: o.Sources.Timeout}
	return o.Model.Prepare(offer, out)
}
