package checkup

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/progress"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// OpenForHook is like [Open], but the built-in checks are compiled only once a server or a notable result is to be judged.
// Such a policy judges one thing at a time.
func OpenForHook(ctx context.Context, options *Options, out *console.Console) (*Policy, error) {
	options.NeverAsks, options.OnlyFor = true, sdk.FactCall
	p, err := Open(ctx, options, out)
	if err == nil {
		p.seeOnlySome()
	}
	return p, err
}

// widenTo makes the next judgement also load the built-in checks of this moment. For "", it loads all of them.
func (p *Policy) widenTo(moment string) {
	if o := p.options; o.OnlyFor != "" && o.OnlyFor != moment {
		p.Close()
		o.OnlyFor, p.loading, p.loadErr, p.Engine = moment, sync.Once{}, nil, nil
	}
}

// FindIn reads the configs of one client. It may run while the policy loads.
func (p *Policy) FindIn(ctx context.Context, client string, withArtifacts bool) (s *Setup, err error) {
	sources := p.options.Sources
	sources.Clients, sources.SeeksArtifacts = []string{client}, withArtifacts
	s = p.forServers()
	if s.Declared, err = sources.Read(); err == nil {
		err = p.decideTrust(ctx, s.ProjectFiles(), p.ownFiles...)
	}
	if err != nil {
		return nil, err
	}
	configured, skipped := s.Resolve(discover.Trust{Directory: p.trusted.Directory, Files: p.trusted.Files}, nil)
	s.Servers, s.Skipped = discover.QualifyNames(s.seeThrough(discover.Merge(configured), toKnown)), skipped
	baselines := append(p.Pins.Paths(), baseline.DefaultPath)
	p.sight = baseline.Sight{Clients: sources.Clients, IsPartial: len(s.Errors) > 0, Baselines: baselines}
	return s, nil
}

// GatewayOf returns the file of the gateway that a server is known to stand behind, or nil.
func (s *Setup) GatewayOf(server *discover.Server) *gatewayfile.File {
	if server.Untrusted {
		return nil
	}
	return s.gateways[server]
}

// HoldsEverywhere reports whether neither a flag nor a project adds to the policy. The user's gateways then enforce the same policy.
func (p *Policy) HoldsEverywhere() bool {
	o := p.options
	return len(o.Packs)+len(o.SettingsFiles)+len(o.Labels)+len(o.Baseline) == 0 && !slices.Contains(p.Settings.Files, settings.ProjectFile)
}

// ChecksOf returns the filter for the checks that a gateway would run on the server, or nil if it would run none.
// Pins under the server's name in another client count too.
func (s *Setup) ChecksOf(server *discover.Server) func(engine.Check) bool {
	if s.Pins != nil && len(s.Pins.Covered(sdk.Server{Name: server.Name, Config: server.Config})) == 0 {
		if name := s.Pins.NameOf(server.Config); name != "" {
			server.Config.Names = append(slices.Clone(server.Config.Names), name)
		}
	}
	return s.LiveChecks(len(s.options.Packs) > 0, []*discover.Server{server})
}

// Clearance is the verdict on one server, as a gateway with only that server would give it.
type Clearance struct {
	Facts sdk.Server
	// Withheld has the finding that withholds each tool. The tool "" stands for the whole server.
	Withheld map[string]Objection
	// Reported is the same for the findings that would withhold, were their checks not report-only.
	Reported map[string][]Objection
	// NeedsTools says why a tool that was not measured must not be called, or is "".
	NeedsTools string
	// Changes says how the server differs from its pins.
	Changes []string
}

// Objection is the part of a finding that a clearance stores.
type Objection struct{ Check, Summary string }

// Clearances starts the servers that the policy allows, and judges each on its own. ChecksOf must not return nil for any of them.
func (s *Setup) Clearances(ctx context.Context, servers []*discover.Server, timeout time.Duration) ([]Clearance, error) {
	s.widenTo("")
	go warmUp()
	servers, denials := slices.Clone(servers), make([][]Finding, len(servers))
	for i, server := range servers {
		servers[i] = new(*server)
		var err error
		denials[i], err = s.admit(ctx, servers[i:i+1], nil, func(check engine.Check) bool {
			return check.Pack != engine.BuiltInPack || needsBaseline(check)
		})
		if err != nil {
			return nil, err
		}
	}
	tracker := progress.Track(progress.Discard(), len(servers), collect.SlowStart)
	results := collect.All(ctx, servers, collect.Options{
		Timeout: timeout, Version: version.String(), Log: s.out.Log, Progress: tracker, Keeps: s.Files(),
	})
	tracker.Stop()
	clearances := make([]Clearance, len(servers))
	for i, server := range servers {
		r := &Result{Policy: s.Policy, Inventory: engine.NewInventory([]engine.Source{results[i].Source}, s.Labels), isServing: true}
		r.comparePins()
		err := r.judge(ctx, s.ChecksOf(server))
		findings := slices.Concat(denials[i], r.blame(ctx, sdk.High))
		if err = cmp.Or(err, r.Fault, r.Unknown()); err != nil {
			return nil, err
		}
		clearances[i] = r.clearance(findings)
	}
	return clearances, nil
}

func (r *Result) clearance(withholding []Finding) Clearance {
	server := r.Inventory.Servers[0]
	clearance := Clearance{Facts: server, Withheld: map[string]Objection{}, Changes: toReview(r.Drift)}
	for _, finding := range withholding {
		if finding.Server == "" {
			finding.Tool = ""
		}
		clearance.Withheld[finding.Tool] = cmp.Or(clearance.Withheld[finding.Tool], Objection{finding.Check, finding.Summary})
	}
	clearance.Reported = map[string][]Objection{}
	for _, finding := range r.Findings {
		isTold := slices.ContainsFunc(clearance.Reported[finding.Tool], func(told Objection) bool { return told.Check == finding.Check })
		if finding.WouldCount(sdk.High) && !isTold && !slices.Contains(finding.By.Traits, sdk.TraitNeverWithholds) {
			clearance.Reported[finding.Tool] = append(clearance.Reported[finding.Tool], Objection{finding.Check, finding.Summary})
		}
	}
	isStrict := func(gates settings.Gates) bool {
		return !wildcard.FitsAnyName(gates.AllowUnmeasured, append([]string{server.Name}, server.Config.Names...))
	}
	switch locked := slices.IndexFunc(r.Outcomes, r.isLockedOnSurface); {
	case !slices.ContainsFunc(r.Settings.Gates(r.options.Gates), isStrict):
	case len(r.Pins.Covered(server)) > 0:
		clearance.NeedsTools = "it is pinned"
	case locked >= 0:
		clearance.NeedsTools = "the locked check " + r.Outcomes[locked].ID + " reads its tools"
	}
	return clearance
}

// IsNewToPins reports whether a baseline lacks the server, but would have pinned it if it had existed then.
func (s *Setup) IsNewToPins(server *discover.Server) bool {
	return !s.IsPinned(server) && s.Pins.WouldPin(sdk.Server{Name: server.Name, Config: server.Config})
}

// IsPinned is true if any baseline has the server.
func (s *Setup) IsPinned(server *discover.Server) bool {
	return len(s.Pins.Covered(sdk.Server{Name: server.Name, Config: server.Config})) > 0
}

// ChangedArtifacts says how the artifacts differ from their pins, and returns those that no baseline covers.
func (s *Setup) ChangedArtifacts() (changes []string, uncovered []sdk.Artifact) {
	inventory := &sdk.Inventory{}
	engine.AddArtifacts(inventory, s.Artifacts)
	changes = toReview(s.Pins.CompareArtifacts(inventory.Artifacts, s.sight))
	return changes, lists.Filter(inventory.Artifacts, func(artifact sdk.Artifact) bool { return artifact.Baseline == nil })
}

func toReview(all []baseline.Drift) (summaries []string) {
	for _, drift := range lists.Filter(all, baseline.Drift.IsToReview) {
		summaries = append(summaries, drift.Summary)
	}
	return summaries
}

// AuditAtHand returns the gateway's audit database.
// If that does not exist and the database of the user's hooks does, it returns the latter.
func AuditAtHand(gateways string, out *console.Console) string {
	if _, err := os.Lstat(gateways); err == nil {
		return gateways
	}
	p := &Policy{options: &Options{}, out: out}
	if err := p.readSettings(nil); err != nil {
		out.Warn(err.Error())
	}
	asked, _ := p.Settings.Hook() // a user without a folder has no hooks
	if _, err := os.Lstat(asked.AuditDB); err != nil {
		return gateways
	}
	return asked.AuditDB
}
