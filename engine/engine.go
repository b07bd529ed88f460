// Package engine measures MCP servers and runs checks on them.
//
// [NewInventory] turns collected surfaces into facts, [Load] compiles the checks, and [Engine.Evaluate] applies them.
// Third-party checks run in a child process, for which the program calls [Init].
package engine

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/capability"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/pack"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/sandbox"
	"github.com/mcp-checkup/mcp-checkup/engine/parallel"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Engine holds compiled checks. Once it is tuned, it is safe for concurrent use.
type Engine struct {
	packs    []Pack
	sources  []*pack.Pack // of each pack
	units    []*unit
	checks   []*loadedCheck
	warnings []string
	leftOut  map[string]string // files, by upper-case id

	corrections []capability.Correction
}

type loadedCheck struct {
	Check
	declared     contract.Declared
	unit         *unit
	hasOwnParams bool
}

// Load compiles the checks. An error names the file and line of each fault. The caller must call [Engine.Close].
//
// A WASM module that cannot say what its checks are does not stop the others: see [Engine.Err].
func Load(ctx context.Context, options Options) (*Engine, error) {
	e, spare := &Engine{}, &sandbox.Spare{}
	defer spare.Close()
	if program, err := options.sandboxProgram(); err == nil && len(options.Policies) > 0 {
		spare.Start(program)
	}
	if !options.WithoutBuiltIn {
		e.addBuiltIn(options)
	}
	if err := e.addPolicies(options, spare); err != nil {
		return nil, err
	}
	parallel.Each(len(e.units), func(i int) { e.units[i].describe(ctx) })
	if err := e.addChecks(); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func (e *Engine) addPolicies(options Options, spare *sandbox.Spare) error {
	key, err := pack.ReadPublicKey(options.VerificationKey)
	if err != nil {
		return err
	}
	var seen []string
	for _, path := range options.Policies {
		absolute, _ := filepath.Abs(path)
		if slices.Contains(seen, absolute) {
			continue
		}
		seen = append(seen, absolute)
		sources, err := pack.Read(path, key)
		if err != nil {
			return err
		}
		for _, source := range sources {
			// As when a flag names a copy of the pack that the managed settings load.
			isCopy := func(other *pack.Pack) bool { return other.Built && other.Digest == source.Digest }
			if source.Built && slices.ContainsFunc(e.sources, isCopy) {
				continue
			}
			if err := e.addCorrections(source, options.mayRemoveCapabilities(absolute)); err != nil {
				return err
			}
			units, err := sandboxedUnits(source, options, spare)
			if err != nil {
				return err
			}
			e.addPack(source, units)
			for _, archive := range source.Ignored {
				e.warnings = append(e.warnings, archive+" stands among a pack's sources and is not loaded; name it to load it")
			}
		}
	}
	return nil
}

func describePack(source *pack.Pack) Pack {
	return Pack{Name: source.Name, Version: source.Version, Digest: source.Digest, Path: source.Path, Verified: source.Verified}
}

func (e *Engine) addPack(source *pack.Pack, units []*unit) {
	// Reports and Conftest's ids tell packs apart by name.
	for n, name := 2, source.Name; slices.ContainsFunc(e.packs, func(other Pack) bool { return other.Name == source.Name }); n++ {
		source.Name = fmt.Sprintf("%s-%d", name, n)
	}
	for _, added := range units {
		added.pack = len(e.packs)
	}
	e.packs, e.sources, e.units = append(e.packs, describePack(source)), append(e.sources, source), append(e.units, units...)
}

func (e *Engine) addChecks() error {
	var failures []error
	for _, u := range e.units {
		if u.err != nil && u.language == languageRego {
			failures = append(failures, u.err)
		}
	}
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	for _, u := range e.units {
		owner := &e.packs[u.pack]
		for _, declared := range u.declared {
			described := Check{Check: declared.Check, Pack: owner.Name, File: declared.File, Language: u.language}
			check := &loadedCheck{Check: described, declared: declared, unit: u}
			check.ReadsOnlyConfig = declared.ReadsOnlyConfig || u.language == languageWASM && contract.NeedsOnlyConfig(check.Needs)
			// Conftest's policies are all in package main.
			if declared.Derived && e.find(check.ID) != nil {
				check.ID = owner.Name + "." + check.ID
			}
			takenBy := e.leftOut[strings.ToUpper(check.ID)]
			if other := e.find(check.ID); other != nil {
				takenBy = other.File
			}
			if takenBy != "" {
				return fmt.Errorf("%s: the id %s is taken by %s; choose another", check.File, check.ID, takenBy)
			}
			e.checks, u.checks, owner.Checks = append(e.checks, check), append(u.checks, check), owner.Checks+1
		}
	}
	slices.SortFunc(e.checks, func(a, b *loadedCheck) int { return strings.Compare(a.ID, b.ID) })
	for i, loaded := range e.packs {
		isEmpty := loaded.Path != "" && loaded.Checks+len(e.sources[i].Corrections) == 0
		if isEmpty && !slices.ContainsFunc(e.units, func(u *unit) bool { return u.pack == i && u.err != nil }) {
			return fmt.Errorf("%s: there is no check here; a check is a .wasm file, "+
				"or a .rego file with a findings, deny, violation or warn rule", loaded.Path)
		}
	}
	return nil
}

func (e *Engine) find(id string) *loadedCheck {
	for _, check := range e.checks {
		if strings.EqualFold(check.ID, id) {
			return check
		}
	}
	return nil
}

// Close ends the child processes.
func (e *Engine) Close() {
	for _, u := range e.units {
		if u.worker != nil {
			u.worker.Close()
		}
	}
}

// Err names the WASM modules that could not be loaded. [Engine.Evaluate] reports each as a failed check.
func (e *Engine) Err() error {
	var failures []error
	for _, u := range e.units {
		failures = append(failures, u.err)
	}
	return errors.Join(failures...)
}

// UnknownNeeds names the checks that need a part of the inventory which this release does not have.
// They never run: the need is mistyped, or the pack is for a later release.
func (e *Engine) UnknownNeeds() error {
	var failures []error
	for _, check := range e.checks {
		for _, need := range check.Needs {
			if contract.Paths(need) == nil {
				const unknown = "%s: %s needs %.80q, which no inventory of this release has; correct it, or upgrade mcp-checkup"
				failures = append(failures, fmt.Errorf(unknown, check.File, check.ID, need))
			}
		}
	}
	return errors.Join(failures...)
}

func (e *Engine) brokenModules() []Outcome {
	var outcomes []Outcome
	for _, u := range e.units {
		if u.err != nil {
			described := sdk.Check{ID: filepath.Base(u.file), Title: "WASM module", Severity: sdk.High}
			check := Check{Check: described, Pack: e.packs[u.pack].Name, File: u.file, Language: u.language}
			outcomes = append(outcomes, Outcome{check, Failed, u.err.Error()})
		}
	}
	return outcomes
}

// Warnings lists what was passed over while loading.
func (e *Engine) Warnings() []string { return slices.Clone(e.warnings) }

// Packs describes the loaded packs, in the order in which they were named.
func (e *Engine) Packs() []Pack { return slices.Clone(e.packs) }

// Checks describes the loaded checks, by id.
func (e *Engine) Checks() []Check {
	checks := make([]Check, len(e.checks))
	for i, check := range e.checks {
		checks[i] = check.Check
	}
	return checks
}
