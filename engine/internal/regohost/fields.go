package regohost

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/contract"
	"github.com/mcp-checkup/mcp-checkup/engine/nearest"
)

// fieldChecker finds mistyped fields and undeclared parameters, which make a check pass in silence.
// OPA's own type checker does not see parameters, function arguments or the bodies of `every`.
type fieldChecker struct {
	compiler *ast.Compiler
	params   *shape
	data     map[string]any // nil if a reference to absent data is no fault
	results  map[ruleCall]*shape
	misses   map[*ast.Term]*ast.Error
	hits     map[*ast.Term]bool // a function may serve several shapes, and one that fits is enough
}

type ruleCall struct {
	rule      *ast.Rule
	arguments string
}

type scope map[ast.Var]*shape

// checkFields runs on compiled modules, where bodies are in order of evaluation and no rule is recursive.
func checkFields(compiler *ast.Compiler, checks []contract.Declared, data map[string]any) *ast.Error {
	c := fieldChecker{
		compiler: compiler, params: paramsShape(checks),
		results: map[ruleCall]*shape{}, misses: map[*ast.Term]*ast.Error{}, hits: map[*ast.Term]bool{},
	}
	// A Conftest policy often reads data that only some users supply.
	if !slices.ContainsFunc(checks, func(check contract.Declared) bool { return check.Derived }) {
		c.data = data
	}
	for _, module := range compiler.Modules {
		for _, rule := range module.Rules {
			if len(rule.Head.Args) == 0 {
				c.rule(rule, nil)
			}
		}
	}
	maps.DeleteFunc(c.misses, func(key *ast.Term, _ *ast.Error) bool { return c.hits[key] })
	if len(c.misses) == 0 {
		return nil
	}
	return slices.MinFunc(slices.Collect(maps.Values(c.misses)), func(a, b *ast.Error) int {
		return cmp.Or(a.Location.Compare(b.Location), cmp.Compare(a.Message, b.Message))
	})
}

// rule returns the shape of a rule's value, or of a function's result for these arguments.
func (c *fieldChecker) rule(rule *ast.Rule, arguments []*shape) *shape {
	call := ruleCall{rule: rule}
	for _, argument := range arguments {
		call.arguments += fmt.Sprintf("%p", argument)
	}
	if result, seen := c.results[call]; seen {
		return result
	}
	variables := scope{}
	for i, parameter := range rule.Head.Args {
		if name, isVariable := parameter.Value.(ast.Var); isVariable && i < len(arguments) {
			variables[name] = arguments[i]
		}
	}
	c.body(rule.Body, variables)
	var result *shape
	switch {
	case rule.Else != nil:
		c.rule(rule.Else, arguments)
	case len(rule.Head.Ref()) > 1:
	case rule.Head.RuleKind() == ast.MultiValue:
		result = listOf(c.term(rule.Head.Key, variables))
	default:
		result = c.term(rule.Head.Value, variables)
	}
	c.results[call] = result
	return result
}

// rules returns the shape on which all definitions agree.
func (c *fieldChecker) rules(definitions []*ast.Rule, arguments []*shape) *shape {
	var agreed *shape
	for i, definition := range definitions {
		result := c.rule(definition, arguments)
		sameList := result != nil && agreed != nil && result.items != nil && result.items == agreed.items
		if i == 0 {
			agreed = result
		} else if result != agreed && !sameList {
			agreed = nil
		}
	}
	return agreed
}

func (c *fieldChecker) body(body ast.Body, variables scope) {
	for _, expression := range body {
		if len(expression.With) > 0 {
			continue // input or data may have any shape here
		}
		switch terms := expression.Terms.(type) {
		case *ast.Term:
			c.term(terms, variables)
		case []*ast.Term:
			c.call(expression, variables)
		case *ast.Every:
			inner := maps.Clone(variables)
			if domain := c.term(terms.Domain, variables); domain != nil {
				inner.bind(terms.Value, domain.items)
			}
			c.body(terms.Body, inner)
		case *ast.Not:
			c.body(terms.Body, maps.Clone(variables))
		case *ast.LogicalAnd:
			c.body(slices.Concat(terms.Lhs, terms.Rhs), maps.Clone(variables))
		case *ast.LogicalOr:
			c.body(slices.Concat(terms.Lhs, terms.Rhs), maps.Clone(variables))
		}
	}
}

func (c *fieldChecker) call(expression *ast.Expr, variables scope) {
	operands := expression.Operands()
	shapes := make([]*shape, len(operands))
	for i, operand := range operands {
		shapes[i] = c.term(operand, variables)
	}
	if expression.IsEquality() && !expression.Negated {
		variables.bind(operands[0], shapes[1])
		variables.bind(operands[1], shapes[0])
	} else if definitions := c.compiler.GetRulesExact(expression.Operator()); len(definitions) > 0 {
		arity := min(len(definitions[0].Head.Args), len(operands))
		if result := c.rules(definitions, shapes[:arity]); arity < len(operands) {
			variables.bind(operands[arity], result)
		}
	}
}

func (s scope) bind(term *ast.Term, known *shape) {
	if name, isVariable := term.Value.(ast.Var); isVariable && s[name] == nil {
		s[name] = known
	}
}

func (c *fieldChecker) term(term *ast.Term, variables scope) *shape {
	comprehension := func(item *ast.Term, body ast.Body) *shape {
		inner := maps.Clone(variables)
		c.body(body, inner)
		return listOf(c.term(item, inner))
	}
	switch value := term.Value.(type) {
	case ast.Var:
		return variables[value]
	case ast.Ref:
		return c.reference(value, term.Location, variables)
	case *ast.ArrayComprehension:
		return comprehension(value.Term, value.Body)
	case *ast.SetComprehension:
		return comprehension(value.Term, value.Body)
	case *ast.ObjectComprehension:
		return comprehension(value.Value, value.Body)
	}
	return nil
}

func listOf(items *shape) *shape {
	if items == nil {
		return nil
	}
	return &shape{items: items}
}

func (c *fieldChecker) reference(ref ast.Ref, location *ast.Location, variables scope) *shape {
	current, keys := c.root(ref, variables)
	for _, key := range keys {
		name, isName := key.Value.(ast.String)
		switch {
		case current == nil || current.fields == nil:
			c.hits[key] = true
			if current != nil {
				current = current.items
			}
		case !isName:
			current = nil
		default:
			next, exists := current.fields[string(name)]
			if !exists {
				hint := nearest.Hint(string(name), slices.Collect(maps.Keys(current.fields)))
				c.misses[key] = ast.NewError(ast.TypeErr, cmp.Or(key.Location, location), current.problem+"; %s", string(name), hint)
				return nil
			}
			c.hits[key], current = true, next
		}
	}
	return current
}

// root returns the shape at which a reference starts, and the keys that follow.
func (c *fieldChecker) root(ref ast.Ref, variables scope) (*shape, ast.Ref) {
	switch {
	case ref.HasPrefix(ast.InputRootRef):
		return inventoryShape(), ref[1:]
	case ref.HasPrefix(paramsRoot):
		return c.params, ref[len(paramsRoot):]
	case !ref.HasPrefix(ast.DefaultRootRef):
		return c.term(ref[0], variables), ref[1:]
	}
	for length := 2; length <= len(ref.GroundPrefix()); length++ {
		if definitions := c.compiler.GetRulesExact(ref[:length]); len(definitions) > 0 {
			return c.rules(definitions, nil), ref[length:]
		}
	}
	return c.dataRoot(ref)
}

// dataRoot follows a reference through the packages, and returns what it can name next: a rule, a package or a key of the data.
func (c *fieldChecker) dataRoot(ref ast.Ref) (*shape, ast.Ref) {
	node, data, length := c.compiler.RuleTree.Child(ref[0].Value), c.data, 1
	for ; length < len(ref) && node.Child(ref[length].Value) != nil; length++ {
		name, _ := ref[length].Value.(ast.String)
		node = node.Child(ref[length].Value)
		data, _ = data[string(name)].(map[string]any)
		if !c.isPackagePrefix(ref[:length+1]) {
			return nil, nil // inside a rule such as a[b][c], whose keys are known only when it runs
		}
	}
	if c.data == nil {
		return nil, nil
	}
	names := &shape{fields: map[string]*shape{}, problem: "no rule or data file defines %q under " + ref[:length].String()}
	for key := range node.Children {
		if name, isName := key.(ast.String); isName {
			names.fields[string(name)] = nil
		}
	}
	for name := range data {
		names.fields[name] = nil
	}
	if length == 1 {
		names.fields["params"], names.fields["mcp"] = nil, nil // the library is there for a pack that names it
	}
	return names, ref[length:]
}

func (c *fieldChecker) isPackagePrefix(ref ast.Ref) bool {
	for _, module := range c.compiler.Modules {
		if module.Package.Path.HasPrefix(ref) {
			return true
		}
	}
	return false
}
