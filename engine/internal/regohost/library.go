package regohost

import (
	"fmt"
	"strings"
	"sync"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/mcp-checkup/mcp-checkup/policies"
)

var libraryRoot = ast.MustParseRef("data.mcp.lib")

// library is parsed without its METADATA, which is only for readers.
var library = sync.OnceValue(func() map[string]*ast.Module {
	modules := map[string]*ast.Module{}
	for file, text := range Embedded(policies.Library) {
		module, err := ast.ParseModuleWithOpts(file, text, ast.ParserOptions{RegoVersion: ast.RegoV1, Capabilities: capabilities()})
		if err != nil {
			panic(err)
		}
		modules[file] = module
	}
	return modules
})

// usedHelpers returns the library's files with only the rules that the pack can reach, so that a built pack loads sooner.
func (p *Program) usedHelpers() map[string]string {
	used := map[string]bool{}
	var follow func(node any)
	follow = func(node any) {
		ast.WalkRefs(node, func(ref ast.Ref) bool {
			for _, rule := range p.compiler.GetRulesDynamicWithOpts(ref, ast.RulesOptions{}) {
				if place := rule.Location.String(); rule.Module.Package.Path.HasPrefix(libraryRoot) && !used[place] {
					used[place] = true
					follow(rule)
				}
			}
			return false
		})
	}
	for file := range p.source.Modules {
		for _, rule := range p.compiler.Modules[file].Rules {
			follow(rule.Head.Ref())
			follow(rule)
		}
	}
	files := map[string]string{}
	for file, module := range library() {
		var rules strings.Builder
		for _, rule := range module.Rules {
			if used[rule.Location.String()] {
				fmt.Fprintf(&rules, "\n%s\n", rule.Location.Text)
			}
		}
		if rules.Len() > 0 {
			files[file] = fmt.Sprintf("%s\n%s", module.Package, &rules)
		}
	}
	return files
}
