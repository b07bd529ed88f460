package checkup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/baseline"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/packlock"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/trust"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/textfile"
	"github.com/mcp-checkup/mcp-checkup/policies"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Policy is all that servers are judged by. Its checks are compiled when they are first needed, and the caller must close it.
type Policy struct {
	Settings settings.Settings
	Pins     baseline.Pins
	Labels   map[string]string
	// Askers are the clients that a proxy or gateway works for, if those are known. Waivers are matched against them.
	Askers []string
	// Engine, Packs and ReportOnly are set by [Policy.Load]. ReportOnly holds the ids of the checks whose findings fail no gate.
	Engine     *engine.Engine
	Packs      []engine.Pack
	ReportOnly map[string]bool

	options *Options
	out     *console.Console
	trusted trust.Decision
	// settingsTexts are those of the settings files, for the digest.
	settingsTexts [][]byte
	// isAlone is true for a pack under test, which runs without the built-in checks.
	isAlone bool
	// hasArtifacts is true if any artifact may have to be judged.
	hasArtifacts bool
	// hasPackages is true if any package is to be vetted or looked up.
	hasPackages bool
	// hasHistory is true if a history of use is to be read.
	hasHistory bool
	// sight says where the artifacts were sought.
	sight baseline.Sight
	// ownFiles are the project's pins and settings. Each may be nil.
	ownFiles []*projectFile
	// lookup is nil unless advisories are being looked up.
	lookup *lookup
	// isOfOne is true for a command that takes one server.
	isOfOne bool
	loading sync.Once
	loadErr error
}

// Open reads the user's, the project's, the named and the managed settings and pins.
func Open(ctx context.Context, options *Options, out *console.Console) (*Policy, error) {
	return open(ctx, options, out, nil)
}

// OpenAlone returns the named packs without the built-in checks, and with no settings, so that their tests mean the same everywhere.
func OpenAlone(options *Options, out *console.Console) *Policy {
	return &Policy{options: options, out: out, isAlone: true}
}

func open(ctx context.Context, options *Options, out *console.Console, configs []discover.ProjectFile) (p *Policy, err error) {
	p = &Policy{options: options, out: out}
	if p.Labels, err = input.Pairs("label", options.Labels, "="); err != nil {
		return nil, err
	}
	var ownSettings, ownPins *projectFile
	if !store.IsSame(settings.ProjectFile, options.SettingsFiles...) {
		ownSettings = findProjectFile(settings.ProjectFile, "--settings", "adds checks, turns them off, and waives findings", textfile.Read)
	}
	if !options.SkipsPins && options.Baseline+options.WriteBaseline == "" {
		ownPins = findProjectPins()
	}
	p.ownFiles = []*projectFile{ownPins, ownSettings}
	if err = p.decideTrust(ctx, configs, p.ownFiles...); err == nil {
		err = p.readSettings(ownSettings)
	}
	if err == nil && !options.SkipsPins {
		err = p.readPins(ownPins)
	}
	return p, err
}

func (p *Policy) readSettings(project *projectFile) error {
	add := func(path string, authority settings.Authority) error {
		text, err := textfile.Read(path)
		if errors.Is(err, fs.ErrNotExist) && authority != settings.Organisation {
			return nil
		}
		if err != nil {
			return err
		}
		p.settingsTexts = append(p.settingsTexts, text)
		return p.Settings.Add(path, text, authority)
	}
	userFile, _ := store.UserFile(settings.UserFile) // a user without a folder has no settings
	err := add(userFile, settings.Personal)
	if err == nil && p.isTrusted(project) {
		p.settingsTexts = append(p.settingsTexts, project.Content)
		err = cmp.Or(project.err, p.Settings.Add(project.name, project.Content, settings.Project))
	}
	for _, path := range p.options.SettingsFiles {
		err = cmp.Or(err, add(path, settings.Organisation))
	}
	return cmp.Or(err, add(settings.ManagedPath(), settings.Managed))
}

// HasPacks is true if any third-party check is to run.
func (p *Policy) HasPacks() bool { return len(p.Settings.Policies(p.options.Packs)) > 0 }

// Load compiles and tunes the checks, once.
func (p *Policy) Load(ctx context.Context) error {
	p.loading.Do(func() {
		defer recoverInto(&p.loadErr)
		p.loadErr = p.load(ctx)
	})
	return p.loadErr
}

// recoverInto is for work in the background, where a panic would leave the servers running.
func recoverInto(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("internal error, please report it: %v", fault)
	}
}

func (p *Policy) load(ctx context.Context) error {
	o := p.options
	key, err := p.Settings.VerificationKey(o.VerificationKey)
	if err != nil {
		return err
	}
	p.Engine, err = engine.Load(ctx, engine.Options{
		Policies: p.Settings.Policies(o.Packs), VerificationKey: key, Timeout: o.CheckTimeout, Log: p.out.Show, WithoutBuiltIn: p.isAlone,
		HasLocks: p.Settings.HasLocks(), LockersPolicies: p.Settings.LockersPolicies(), OnlyFor: o.OnlyFor,
		ForArtifacts: p.hasArtifacts || o.ListsAll || o.JudgesExported ||
			slices.ContainsFunc(p.Settings.AskedFor(o.Chosen), policies.IsArtifactCheck),
		ForUsage: p.hasHistory || o.Usage || o.ListsAll || o.JudgesExported ||
			slices.ContainsFunc(p.Settings.AskedFor(o.Chosen), policies.IsUsageCheck),
		ForPackages: p.hasPackages || o.ListsAll || o.JudgesExported ||
			slices.ContainsFunc(p.Settings.AskedFor(o.Chosen), policies.IsPackageCheck),
		ForAuthors: o.ForAuthors || o.ListsAll || o.Grades || slices.ContainsFunc(p.Settings.AskedFor(o.Chosen), policies.IsAuthorCheck),
	})
	if err != nil || p.isAlone {
		return err
	}
	p.Packs = p.Engine.Packs()
	p.Packs[0].Version = version.String()
	for _, check := range p.Engine.Checks() {
		if others := p.Pins.BeyondProject(); needsBaseline(check) && len(others) > 0 {
			p.Settings.IgnoreProjectOn(check.ID, others[0].Path)
		}
	}
	applied, err := p.Settings.Apply(p.Engine, o.Chosen)
	if p.ReportOnly = applied.ReportOnly; err == nil && len(p.Packs) > 1 {
		err = packlock.Check(packlock.DefaultFile, p.Packs)
	}
	if err != nil {
		return errors.Join(p.Engine.Err(), err) // a module that did not load explains why its checks are unknown
	}
	if p.out.Warn(slices.Concat(p.Engine.Warnings(), applied.Warnings)...); p.Engine.UnknownNeeds() != nil {
		p.out.Warn(p.Engine.UnknownNeeds().Error())
	}
	return nil
}

// Close ends the processes of the third-party checks.
func (p *Policy) Close() {
	if p.loading.Do(func() { p.loadErr = errors.New("the checks were closed") }); p.Engine != nil {
		p.Engine.Close()
	}
}

// Checks describes the loaded checks. Those that this command has no use for are disabled.
func (p *Policy) Checks() []engine.Check {
	checks := p.Engine.Checks()
	for i, check := range checks {
		checks[i].Disabled = check.Disabled || !p.isInView(check)
	}
	return checks
}

func (p *Policy) isInView(check engine.Check) bool {
	o, isBuiltIn := p.options, check.Pack == engine.BuiltInPack
	isAmong := func(ids []string) bool {
		return slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(id, check.ID) })
	}
	switch {
	// Saying on every run that no model was asked, or that there is no result to search, would be noise.
	case isBuiltIn && !o.ListsAll && check.JudgesResults():
		return false
	case isBuiltIn && !o.ListsAll && slices.Contains(check.Needs, sdk.FactReview):
		return o.Model.Reviews || p.Settings.IsLocked(check.ID) || isAmong(o.Chosen.Only)
	case !o.ListsAll && judgesUse(check):
		return o.Usage || p.Settings.IsLocked(check.ID) || isAmong(o.Chosen.Only)
	case o.Grades:
		isAskedFor := policies.IsAuthorCheck(check.ID) && (o.Consolidates || isAmong(p.Settings.AskedFor(o.Chosen)))
		isGraded := !slices.Contains(check.Traits, sdk.TraitNotGraded)
		return isGraded || check.Severity == sdk.High || p.Settings.IsLocked(check.ID) || isAskedFor
	}
	return !isBuiltIn || !policies.IsAuthorCheck(check.ID) || o.ForAuthors || isAmong(p.Settings.AskedFor(o.Chosen))
}

// Waivers leaves out those of the checks that this command does not run, which would read as unused.
func (p *Policy) Waivers() []*settings.Waiver {
	checks := p.Engine.Checks()
	return slices.DeleteFunc(slices.Clone(p.Settings.Waivers), func(waiver *settings.Waiver) bool {
		i := slices.IndexFunc(checks, func(check engine.Check) bool { return strings.EqualFold(check.ID, waiver.Check) })
		isOptional := policies.IsAuthorCheck(waiver.Check) || policies.IsArtifactCheck(waiver.Check) ||
			policies.IsUsageCheck(waiver.Check) ||
			policies.IsPackageCheck(waiver.Check)
		return i >= 0 && !p.isInView(checks[i]) || i < 0 && isOptional
	})
}

// Files returns the absolute paths of the settings, pins, packs and key in use.
func (p *Policy) Files() (paths []string) {
	key, _ := p.Settings.VerificationKey("") // only a flag can be at fault
	files := slices.Concat(p.Settings.Files, p.Pins.Paths(), p.Settings.Policies(nil), []string{key})
	for _, pack := range p.Packs {
		files = append(files, pack.Path)
	}
	for _, file := range files {
		if absolute, err := filepath.Abs(file); err == nil && file != "" {
			paths = append(paths, absolute)
		}
	}
	return paths
}
