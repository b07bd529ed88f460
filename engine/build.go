package engine

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/pack"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/regohost"
)

// BuildOptions say what [Build] packs.
type BuildOptions struct {
	// Source is a folder or a file of checks. "" builds the built-in pack, for stock OPA.
	Source string
	// Name and Version replace those of the source's .manifest.
	Name, Version string
	// SigningKey is a PEM file, or "" for a pack without a signature.
	SigningKey string
	// Helper is as in [Options].
	Helper string
}

// Build compiles a pack and returns it as one file, which is also an OPA bundle.
// The same source gives the same bytes, unless it is signed with an ECDSA key.
func Build(ctx context.Context, options BuildOptions) (archive []byte, built Pack, err error) {
	key, err := pack.ReadPrivateKey(options.SigningKey)
	if err != nil {
		return nil, built, err
	}
	load := Options{Helper: options.Helper}
	if options.Source != "" {
		load.Policies = []string{options.Source}
	}
	// Loading beside the built-in pack also finds an id that is taken.
	e, err := Load(ctx, load)
	if err != nil {
		return nil, built, err
	}
	defer e.Close()
	if err := e.Err(); err != nil {
		return nil, built, err
	}
	if len(e.packs) > 2 {
		return nil, built, fmt.Errorf("%s: it holds several built packs; name the folder of one pack's sources", options.Source)
	}
	last := len(e.packs) - 1
	source := e.sources[last]
	contents := pack.Contents{Files: map[string][]byte{}}
	contents.Name, contents.Version = cmp.Or(options.Name, source.Name), cmp.Or(options.Version, source.Version)
	for _, module := range source.WASM {
		contents.Files[wasmName(module.Name)] = module.Content
	}
	for _, file := range source.Corrections {
		contents.Files[file.Name] = file.Content
	}
	if i := slices.IndexFunc(e.units, func(u *unit) bool { return u.pack == last && u.language == languageRego }); i >= 0 {
		bundle, err := e.units[i].bundle(ctx, contents.Name)
		if err != nil {
			return nil, built, err
		}
		addRego(&contents, source, bundle)
	}
	if archive, err = contents.Archive(key); err != nil {
		return nil, built, err
	}
	built, err = Inspect(options.Source, archive, "")
	built.Checks = e.packs[last].Checks
	return archive, built, err
}

// wasmName keeps OPA from taking a check for a compiled policy of its own.
func wasmName(name string) string {
	if path.Base(name) == "policy.wasm" {
		return strings.TrimSuffix(name, ".wasm") + ".check.wasm"
	}
	return name
}

func (u *unit) bundle(ctx context.Context, name string) (regohost.Bundle, error) {
	if u.worker != nil {
		return u.worker.Bundle(ctx, name)
	}
	program, err := regohost.Compile(regohost.Source{Modules: u.modules})
	if err != nil {
		return regohost.Bundle{}, err
	}
	return program.Bundle(name)
}

func addRego(contents *pack.Contents, source *pack.Pack, bundle regohost.Bundle) {
	contents.Data, contents.Roots = bundle.Data, bundle.Roots
	for _, module := range source.Rego {
		contents.Files[module.Name] = []byte(bundle.Modules[module.Path])
		if slices.Contains(bundle.OldSyntax, module.Path) {
			contents.OldSyntax = append(contents.OldSyntax, module.Name)
		}
	}
	for name, helper := range bundle.Library {
		contents.Files[name] = []byte(helper)
	}
}

// Inspect reads a built pack without compiling or running any of it, so Checks is 0. Errors call it by name.
// If verificationKey names a PEM file, the pack must be signed by its owner, and unchanged.
func Inspect(name string, archive []byte, verificationKey string) (Pack, error) {
	key, err := pack.ReadPublicKey(verificationKey)
	if err != nil {
		return Pack{}, err
	}
	source, err := pack.Unpack(name, archive, key)
	if err != nil {
		return Pack{}, err
	}
	if len(source.Rego)+len(source.WASM)+len(source.Corrections) == 0 {
		return Pack{}, fmt.Errorf("%s: there is no check in this archive; name a pack made by policy build", name)
	}
	return describePack(source), nil
}
