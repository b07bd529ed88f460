package regohost

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const findingsRule = "findings"

// conftestRule matches the names that Conftest runs.
var conftestRule = regexp.MustCompile(`^(deny|violation|warn)(_[a-zA-Z0-9]+)*$`)

// regoPackage gathers what the files of one package declare.
type regoPackage struct {
	path     ast.Ref
	metadata *ast.Annotations
	rules    map[string][]*ast.Rule // findings, and Conftest's rules
	used     map[string]bool        // the names that its rules refer to
}

func findChecks(modules, helpers map[string]*ast.Module) ([]contract.Declared, error) {
	packages := map[string]*regoPackage{}
	for _, file := range slices.Sorted(maps.Keys(modules)) {
		module := modules[file]
		name := module.Package.Path.String()
		if packages[name] == nil {
			packages[name] = &regoPackage{path: module.Package.Path, rules: map[string][]*ast.Rule{}, used: map[string]bool{}}
		}
		if err := packages[name].add(module); err != nil {
			return nil, err
		}
	}
	var checks []contract.Declared
	all := newRuleIndex(modules, helpers)
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		found, err := packages[name].checks()
		if err != nil {
			return nil, err
		}
		for i := range found {
			if err := all.addWhatItReads(&found[i]); err != nil {
				return nil, err
			}
		}
		checks = append(checks, found...)
	}
	return checks, nil
}

func (p *regoPackage) add(module *ast.Module) error {
	for _, annotations := range module.Annotations {
		if annotations.Scope != "package" || annotations.Custom["id"] == nil {
			continue
		}
		if p.metadata != nil {
			return errorAt(annotations.Location, "%s is already a check in %s; give each check a package of its own",
				module.Package, p.metadata.Location.File)
		}
		p.metadata = annotations
	}
	for _, rule := range module.Rules {
		for _, part := range []any{rule.Body, cmp.Or(rule.Head.Value, rule.Head.Key)} {
			ast.WalkVars(part, func(name ast.Var) bool {
				p.used[string(name)] = true
				return false
			})
		}
		if name := rule.Head.Ref()[0].String(); name == findingsRule || conftestRule.MatchString(name) && len(rule.Head.Args) == 0 {
			p.rules[name] = append(p.rules[name], rule)
		}
	}
	return nil
}

func (p *regoPackage) checks() ([]contract.Declared, error) {
	names := slices.Sorted(maps.Keys(p.rules))
	if findings := p.rules[findingsRule]; findings != nil && p.metadata != nil {
		// Beside findings, a rule of Conftest's name is a check of its own, unless it serves as a helper.
		others := slices.DeleteFunc(names, func(name string) bool { return name == findingsRule || p.used[name] })
		names = append([]string{findingsRule}, others...)
	} else if findings != nil {
		return nil, errorAt(findings[0].Location,
			"this check has no id; put a # METADATA block with title, custom.id and custom.severity above the package line")
	}
	var checks []contract.Declared
	for _, name := range names {
		for _, rule := range p.rules[name] {
			if !yieldsCollection(rule.Head) {
				return nil, errorAt(rule.Location, "%s must be a set; write `%[1]s contains ... if {...}`", name)
			}
		}
		checks = append(checks, p.derive(name))
	}
	if p.metadata == nil {
		return checks, nil
	}
	described, err := describeCheck(p.metadata, checks)
	switch {
	case err != nil:
		return nil, errorAt(p.metadata.Location, "METADATA: %v", err)
	case len(checks) > 1 && checks[0].Derived:
		return nil, errorAt(p.metadata.Location, "the id %s cannot stand for several Conftest rules; give each a package, or drop the id",
			described.ID)
	case len(checks) == 0:
		return nil, errorAt(p.metadata.Location, "check %s has no findings rule; add `findings contains {...} if {...}`", described.ID)
	}
	checks[0].Check, checks[0].File = described, p.metadata.Location.File
	return checks, nil
}

var notInID = regexp.MustCompile(`[^\w.-]+`)

// derive describes a rule by its name alone, which is all that a Conftest rule has.
func (p *regoPackage) derive(name string) contract.Declared {
	rule := p.rules[name][0]
	path := strings.TrimPrefix(p.path.String(), "data.")
	id := notInID.ReplaceAllString(strings.ReplaceAll(path, `["`, "."), "") + "." + name
	check := sdk.Check{ID: id, Title: name + " rule of package " + path, Severity: sdk.High}
	if strings.HasPrefix(name, "warn") {
		check.Severity = sdk.Low
	}
	if len(p.rules[name]) == 1 && len(rule.Annotations) > 0 && rule.Annotations[0].Title != "" {
		check.Title = rule.Annotations[0].Title
	}
	key := p.path.Append(ast.StringTerm(name)).String()
	return contract.Declared{Check: check, File: rule.Location.File, Key: key, Derived: name != findingsRule}
}

// yieldsCollection is false for `findings if` and `findings[f] if`, which both compile.
func yieldsCollection(head *ast.Head) bool {
	return len(head.Args) == 0 && len(head.Ref()) == 1 && (head.RuleKind() == ast.MultiValue || !ast.IsScalar(head.Value.Value))
}

func describeCheck(metadata *ast.Annotations, rules []contract.Declared) (sdk.Check, error) {
	var check sdk.Check
	if len(rules) > 0 && rules[0].Derived {
		check.Severity = rules[0].Severity
	}
	custom, err := json.Marshal(metadata.Custom)
	if err == nil {
		err = contract.Decode(custom, &check)
	}
	if err != nil {
		return check, errors.New("custom." + err.Error())
	}
	check.Title, check.Description = metadata.Title, metadata.Description
	return check, contract.ValidateCheck(&check)
}
