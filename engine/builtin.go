package engine

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/pack"
	"github.com/mcp-checkup/mcp-checkup/engine/internal/regohost"
	"github.com/mcp-checkup/mcp-checkup/policies"
)

func (e *Engine) addBuiltIn(options Options) {
	all := builtInModules(options)
	builtIn := &unit{file: BuiltInPack, language: languageRego, log: &lineWriter{emit: options.Log}, modules: all}
	if options.OnlyFor != "" {
		builtIn.modules, e.leftOut = modulesFor(options.OnlyFor, all), map[string]string{}
		for file := range all {
			if id, _, isCheck := strings.Cut(path.Base(path.Dir(file)), "_"); isCheck && builtIn.modules[file] == "" {
				e.leftOut[strings.ToUpper(id)] = file
			}
		}
	}
	e.addPack(builtInPack(all), []*unit{builtIn})
}

// LeftOut is true for the id of a built-in check that [Options.OnlyFor] has kept from being loaded.
func (e *Engine) LeftOut(id string) bool { return e.leftOut[strings.ToUpper(id)] != "" }

// modulesFor returns the modules that read this part of the input, with the packages that they use.
// It goes by their text, so that nothing has to be parsed.
func modulesFor(moment string, all map[string]string) map[string]string {
	chosen := map[string]string{}
	var choose func(wanted func(text string) bool)
	choose = func(wanted func(text string) bool) {
		for file, text := range all {
			if chosen[file] == "" && wanted(text) {
				chosen[file] = text
				choose(func(other string) bool {
					return packageOf(other) == packageOf(text) || strings.Contains(text, "data."+packageOf(other))
				})
			}
		}
	}
	choose(func(text string) bool { return strings.Contains(text, "input."+moment) })
	return chosen
}

func packageOf(module string) string {
	for line := range strings.Lines(module) {
		if name, isDeclared := strings.CutPrefix(line, "package "); isDeclared {
			return strings.TrimSpace(name)
		}
	}
	return ""
}

func builtInModules(options Options) map[string]string {
	modules := regohost.Embedded(policies.Checks)
	if options.ForAuthors {
		maps.Copy(modules, regohost.Embedded(policies.AuthorChecks))
	}
	if options.ForUsage {
		maps.Copy(modules, regohost.Embedded(policies.UsageChecks))
	}
	if options.ForPackages {
		maps.Copy(modules, regohost.Embedded(policies.PackageChecks))
	}
	if options.ForArtifacts {
		maps.Copy(modules, regohost.Embedded(policies.ArtifactChecks))
	}
	return modules
}

func builtInPack(modules map[string]string) *pack.Pack {
	source := &pack.Pack{Name: BuiltInPack}
	for _, path := range slices.Sorted(maps.Keys(modules)) {
		name := strings.TrimPrefix(path, BuiltInPack+"/")
		source.Rego = append(source.Rego, pack.File{Name: name, Path: path, Content: []byte(modules[path])})
	}
	fittedTo, _, _ := bytes.Cut(policies.Likeness, []byte("\n"))
	filesFittedTo, _, _ := bytes.Cut(policies.LikenessOfFiles, []byte("\n"))
	tables := slices.Concat(policies.Phrases, fittedTo, policies.Capabilities, policies.KnownNames, policies.Design,
		policies.PhrasesOfFiles, filesFittedTo)
	shared := []pack.File{{Name: "tables", Content: tables}, {Name: "lib", Content: fmt.Append(nil, regohost.Embedded(policies.Library))}}
	source.Digest = pack.ContentDigest(slices.Concat(source.Rego, shared))
	return source
}
