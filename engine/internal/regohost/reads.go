package regohost

import (
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ruleIndex holds the definitions of each rule and function, by their path.
type ruleIndex map[string][]*definition

// definition has the references and the strings of one definition. Names of imports and of the package's rules are spelled out.
type definition struct {
	rule  *ast.Rule
	path  ast.Ref
	refs  []ast.Ref
	uses  []*definition
	texts []string
	// siblings holds the names of its package's rules.
	siblings map[ast.Var]bool
}

func newRuleIndex(all ...map[string]*ast.Module) ruleIndex {
	index, namesIn := ruleIndex{}, map[string]map[ast.Var]bool{}
	for _, modules := range all {
		for _, module := range modules {
			declared := module.Package.Path.String()
			if namesIn[declared] == nil {
				namesIn[declared] = map[ast.Var]bool{}
			}
			for _, rule := range module.Rules {
				name, _ := rule.Head.Ref()[0].Value.(ast.Var)
				namesIn[declared][name] = true
				path := module.Package.Path.Extend(rule.Head.Ref()[:1])
				key := path.String()
				index[key] = append(index[key], &definition{rule: rule, path: path, siblings: namesIn[declared]})
			}
		}
	}
	return index
}

var inputCall, inputResult = inputField(sdk.FactCall), inputField(sdk.FactResult)

func inputField(name string) *ast.Term {
	return ast.RefTerm(ast.InputRootDocument, ast.StringTerm(name))
}

// read fills in a definition once.
func (index ruleIndex) read(d *definition) {
	if d.refs != nil {
		return
	}
	d.refs = []ast.Ref{}
	var visitor *ast.GenericVisitor
	visitor = ast.NewGenericVisitor(func(node any) bool {
		switch node := node.(type) {
		case *ast.Expr: // `not input.call` asks that there be none
			term, _ := node.Terms.(*ast.Term)
			return node.Negated && term != nil && len(node.With) == 0 && (term.Equal(inputCall) || term.Equal(inputResult))
		case ast.String:
			d.texts = append(d.texts, string(node))
		case ast.Var:
			d.refs = append(d.refs, d.resolve(ast.Ref{ast.NewTerm(node)}))
		case ast.Ref:
			if _, isName := node[0].Value.(ast.Var); isName {
				d.refs = append(d.refs, d.resolve(node))
				visitor.Walk(ast.NewArray(node[1:]...))
				return true
			}
		}
		return false
	})
	for rule := d.rule; rule != nil; rule = rule.Else {
		for _, part := range []*ast.Term{rule.Head.Key, rule.Head.Value} {
			if part != nil {
				visitor.Walk(part)
			}
		}
		visitor.Walk(rule.Body)
	}
	for _, ref := range d.refs {
		if ref.HasPrefix(ast.DefaultRootRef) {
			d.uses = append(d.uses, index.namedBy(ref.GroundPrefix())...)
		}
	}
}

// namedBy returns the definitions of the rule that a reference leads into, or else of all rules below it.
func (index ruleIndex) namedBy(ref ast.Ref) (named []*definition) {
	for length := len(ref); length > 1; length-- {
		named = append(named, index[ref[:length].String()]...)
	}
	if named == nil {
		for _, others := range index {
			if others[0].path.HasPrefix(ref) {
				named = append(named, others...)
			}
		}
	}
	return named
}

func (d *definition) resolve(ref ast.Ref) ast.Ref {
	module := d.rule.Module
	for _, imported := range module.Imports {
		if path, isRef := imported.Path.Value.(ast.Ref); isRef && imported.Name().Equal(ref[0].Value) {
			return path.Concat(ref[1:])
		}
	}
	if name, _ := ref[0].Value.(ast.Var); d.siblings[name] {
		return module.Package.Path.Extend(ref)
	}
	return ref
}

// reach returns a definition and all that it uses, directly or not.
func (index ruleIndex) reach(start *definition) []*definition {
	reached := []*definition{start}
	for i := 0; i < len(reached); i++ {
		index.read(reached[i])
		for _, used := range reached[i].uses {
			if !slices.Contains(reached, used) {
				reached = append(reached, used)
			}
		}
	}
	return reached
}

// readsOnlyArtifacts takes names that may be keys of the input. The labels and facts, which every run has, do not count.
func readsOnlyArtifacts(parts []string) bool {
	others := []string{"servers", "config_errors", "skipped", sdk.FactCall, sdk.FactResult}
	return slices.Contains(parts, sdk.FactArtifacts) &&
		!slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(others, part) })
}

// onlyGetsByName is true if a rule takes the whole input only to hand it to object.get with a key that is spelled out.
func (index ruleIndex) onlyGetsByName(body *definition) bool {
	wholes, gets := 0, 0
	for _, d := range index.reach(body) {
		for _, ref := range d.refs {
			if ref.HasPrefix(ast.InputRootRef) && (len(ref) == 1 || !ref[1].IsGround()) {
				wholes++
			}
		}
		ast.WalkTerms(d.rule, func(term *ast.Term) bool {
			call, _ := term.Value.(ast.Call)
			if len(call) == 4 && call[0].String() == ast.ObjectGet.Name && call[1].String() == "input" && call[2].IsGround() {
				gets++
			}
			return false
		})
	}
	return wholes == gets
}

// addWhatItReads tells when a check is to run, and whether configs are enough for it. The latter errs towards no.
func (index ruleIndex) addWhatItReads(check *contract.Declared) error {
	var moments, parts []string
	check.ReadsOnlyConfig = true
	for _, body := range index[check.Key] {
		var texts, inputs []string
		takesWhole := false
		for _, d := range index.reach(body) {
			texts = append(texts, d.texts...)
			for _, ref := range d.refs {
				if ref.HasPrefix(ast.InputRootRef) && len(ref) > 1 && ref[1].IsGround() {
					inputs = append(inputs, strings.Trim(ref[1].String(), `"`))
				} else if ref.HasPrefix(ast.InputRootRef) {
					takesWhole = true
				}
				check.ReadsOnlyConfig = check.ReadsOnlyConfig && !ref[0].Value.(ast.Var).Equal(ast.Var("walk"))
			}
		}
		if takesWhole { // as in object.get(input, "call", {})
			inputs = append(inputs, texts...)
		}
		if parts = append(parts, inputs...); takesWhole && !index.onlyGetsByName(body) {
			parts = append(parts, "servers")
		}
		if slices.Contains(texts, "marshal") || slices.ContainsFunc(texts, contract.IsMeasured) {
			check.ReadsOnlyConfig = false
		}
		if moments = append(moments, contract.Moment(inputs)); slices.Contains(inputs, sdk.FactCall) {
			moments = append(moments, sdk.FactCall)
		}
	}
	if readsOnlyArtifacts(parts) {
		if check.ReadsOnlyConfig = true; !contract.NeedsArtifacts(check.Needs) && contract.Moment(check.Needs) == "" {
			check.Needs = append(check.Needs, sdk.FactArtifacts)
		}
	}
	switch moments = slices.Compact(moments); {
	case contract.Moment(check.Needs) != "":
	case len(moments) > 1:
		return errorAt(index[check.Key][0].rule.Location,
			"%s judges more than one of servers, calls and results, and would run for only one; "+
				"give each a rule or package of its own, or declare custom.needs as [call] or [result]", check.ID)
	case moments[0] != "":
		check.Needs = append(check.Needs, moments[0])
	}
	return nil
}
