// Package regohost compiles and runs the Rego checks of one pack in OPA.
package regohost

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
)

// Source is the Rego of one pack.
type Source struct {
	Path           string
	Modules, Tests map[string]string // by the file name that errors show
	Data           []Document
	Built          bool
}

// Program is a compiled pack.
type Program struct {
	Checks   []contract.Declared
	source   Source
	modules  map[string]*ast.Module
	rules    map[string]ast.Ref // by their text, which is a check's key
	compiler *ast.Compiler
	data     map[string]any
}

// Compiler holds the modules as OPA has rewritten them for evaluation.
func (p *Program) Compiler() *ast.Compiler { return p.compiler }

// Embedded returns the Rego of folders of the built-in pack, without its tests.
func Embedded(folders ...fs.FS) map[string]string {
	modules := map[string]string{}
	for _, files := range folders {
		err := fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".rego") || strings.HasSuffix(path, "_test.rego") {
				return err
			}
			source, err := fs.ReadFile(files, path)
			modules["built-in/"+path] = string(source)
			return err
		})
		if err != nil {
			panic(err)
		}
	}
	return modules
}

// capabilities leave out every built-in function whose result depends on more than its arguments.
var capabilities = sync.OnceValue(func() *ast.Capabilities {
	allowed := ast.CapabilitiesForThisVersion()
	allowed.Builtins = slices.DeleteFunc(allowed.Builtins, (*ast.Builtin).IsNondeterministic)
	allowed.AllowNet = []string{}
	return allowed
})

// Compile checks a pack against the inventory's schema. Its errors start with a file and a line.
func Compile(source Source) (*Program, error) {
	modules, err := parse(source.Modules)
	if err != nil {
		return nil, err
	}
	var helpers map[string]*ast.Module
	if usesOf(modules).reachLibrary() {
		helpers = library()
	}
	checks, err := findChecks(modules, helpers)
	if err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(modules)) {
		if declared := modules[file].Package; declared.Path.HasPrefix(libraryRoot) || declared.Path.HasPrefix(paramsRoot) {
			return nil, errorAt(declared.Location, "%s is reserved; choose another name", declared)
		}
	}
	data, err := loadData(source)
	if err != nil {
		return nil, err
	}
	if data["mcp"] != nil { // it may be in the library's way
		helpers = library()
	}
	maps.Copy(modules, helpers)

	schemas := ast.NewSchemaSet()
	schemas.Put(ast.SchemaRootRef, usesOf(modules).schema())
	compiler := ast.NewCompiler().WithCapabilities(capabilities()).WithEnablePrintStatements(true).WithSchemas(schemas)
	compiler.WithPathConflictsCheck(dataConflicts(data)).WithStageAfterID(ast.StageCheckRecursion, ast.CompilerStageDefinition{
		Name: "CheckFields", MetricName: "check_fields",
		Stage: func(compiler *ast.Compiler) *ast.Error { return checkFields(compiler, checks, data) },
	})
	if compiler.Compile(modules); compiler.Failed() {
		return nil, explain(compiler.Errors)
	}
	return &Program{Checks: checks, source: source, modules: modules, rules: rulePaths(modules), compiler: compiler, data: data}, nil
}

func rulePaths(modules map[string]*ast.Module) map[string]ast.Ref {
	paths := map[string]ast.Ref{}
	for _, module := range modules {
		for _, rule := range module.Rules {
			if name := rule.Head.Ref()[0].String(); name == findingsRule || conftestRule.MatchString(name) {
				path := module.Package.Path.Append(ast.StringTerm(name))
				paths[path.String()] = path
			}
		}
	}
	return paths
}

func parse(sources map[string]string) (map[string]*ast.Module, error) {
	modules := map[string]*ast.Module{}
	var failures []error
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		options := ast.ParserOptions{ProcessAnnotation: true, RegoVersion: ast.RegoV1, Capabilities: capabilities()}
		module, err := ast.ParseModuleWithOpts(file, sources[file], options)
		if err != nil {
			// Many Conftest policies are older than Rego v1.
			older := ast.ParserOptions{ProcessAnnotation: true, RegoVersion: ast.RegoV0}
			if module, _ = ast.ParseModuleWithOpts(file, sources[file], older); module == nil {
				failures = append(failures, explain(err))
			}
		}
		modules[file] = module
	}
	return modules, errors.Join(failures...)
}

// dataConflicts reports whether a rule's path is taken by data, which would silently replace the rule.
func dataConflicts(data map[string]any) func(path []string) (bool, error) {
	return func(path []string) (bool, error) {
		var value any = data
		for _, key := range path {
			object, isObject := value.(map[string]any)
			if !isObject {
				return true, nil
			}
			if value = object[key]; value == nil {
				return false, nil
			}
		}
		return true, nil
	}
}
