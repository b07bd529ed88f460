package regohost

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/util"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Bundle is a pack's Rego as stock OPA needs it.
type Bundle struct {
	// Modules are by the names of [Source.Modules], and Library by names inside the bundle.
	Modules, Library map[string]string
	// OldSyntax lists the modules that are not Rego v1.
	OldSyntax []string
	// Data is an object that includes the default parameters.
	Data  sdk.RawJSON
	Roots []string
}

var libraryReference = regexp.MustCompile(`\b(data\.|package\s+)mcp\.lib\b`)

// Bundle gives the pack a copy of the helpers that it uses under a name of its own, because OPA refuses bundles that share a root.
func (p *Program) Bundle(name string) (Bundle, error) {
	identity := sha256.New()
	for _, check := range p.Checks {
		fmt.Fprintln(identity, name, check.ID)
	}
	// The last part stays "lib", which is the name that an import binds.
	renamed := fmt.Sprintf("${1}mcp_lib.p%x.lib", identity.Sum(nil)[:6])
	bundle := Bundle{Modules: map[string]string{}, Library: map[string]string{}}
	for _, file := range slices.Sorted(maps.Keys(p.source.Modules)) {
		source := p.source.Modules[file]
		for _, imported := range p.modules[file].Imports {
			if imported.Path.String() == "data.mcp" {
				return bundle, errorAt(imported.Location, "a built pack cannot import data.mcp; import data.mcp.lib")
			}
		}
		bundle.Modules[file] = libraryReference.ReplaceAllString(source, renamed)
		if p.modules[file].RegoVersionSpan().Max() == ast.RegoV0 {
			bundle.OldSyntax = append(bundle.OldSyntax, file)
		}
	}
	for path, helpers := range p.usedHelpers() {
		bundle.Library["mcp_lib/"+strings.TrimPrefix(path, "built-in/lib/")] = libraryReference.ReplaceAllString(helpers, renamed)
	}
	all := maps.Clone(bundle.Modules)
	maps.Copy(all, bundle.Library)
	modules, err := parse(all)
	if err != nil {
		return bundle, err
	}
	var roots []string
	for _, module := range modules {
		root, _ := module.Package.Path.Ptr() // a package's path is all strings
		roots = append(roots, root)
	}
	roots = append(roots, dataRoots(p.data, "", roots)...)
	data := maps.Clone(p.data)
	if defaults := p.defaults(); len(defaults) > 0 {
		data["params"] = defaults
		for id := range defaults {
			roots = append(roots, "params/"+id)
		}
	}
	bundle.Roots, bundle.Data = outermost(roots), util.MustMarshalJSON(data)
	return bundle, nil
}

// dataRoots claims each top key, unless packages stand below it: another pack may have some there too.
func dataRoots(data map[string]any, prefix string, packages []string) []string {
	var roots []string
	for key, value := range data {
		path := prefix + key
		inner, _ := value.(map[string]any)
		if len(inner) > 0 && slices.ContainsFunc(packages, func(root string) bool { return strings.HasPrefix(root, path+"/") }) {
			roots = append(roots, dataRoots(inner, path+"/", packages)...)
		} else {
			roots = append(roots, path)
		}
	}
	return roots
}

func outermost(roots []string) []string {
	kept := []string{}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		if !slices.ContainsFunc(kept, func(outer string) bool { return strings.HasPrefix(root, outer+"/") }) {
			kept = append(kept, root)
		}
	}
	return kept
}
