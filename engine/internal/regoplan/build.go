package regoplan

import (
	"fmt"
	"slices"

	"github.com/open-policy-agent/opa/v1/topdown"
)

type (
	// expression returns nil if it is undefined.
	expression func(*machine) value
	// step is a statement with all that follow it in its body. It returns true to end the search for further solutions.
	step func(*machine) bool
)

// builder turns the JSON of a rule into closures. As an expression, a number is a slot, any other scalar is itself, and a list is one of:
//
//	["json", value]                                     a constant
//	["input"]
//	["get", collection, key...]
//	["array" or "set", item...], ["object", key, value...]
//	["rule", name], ["function", name, argument...]
//	["call", name, place, argument...]                  a built-in function; the place is a row of the rule's file, or "file:row"
//	["else", expression...]                             the first that is defined
//	["first", body...], ["one", body...]                the first value that is yielded, or the one on which all agree
//	["arrayOf" or "setOf", body...]                     all values that are yielded
//	["objectOf", "arraysOf" or "setsOf", body...]       an object of the keys that are yielded, with the value or values of each
//
// A body is a list of statements. Each goes on to the next once for each of its solutions:
//
//	["let", slot, expression]
//	["test", expression]                                it is defined and not false
//	["same", expression, expression]
//	["each", collection, key's slot, item's slot]
//	["not", body]
//	["yield", expression...]
type builder struct {
	program    *Program
	name, file string
}

func build(p *Program, r *rule) {
	parts := parse([]byte(r.json), allLevels).(*array).items
	b := builder{program: p, name: r.name, file: parts[0].(string)}
	r.slots, r.result = parts[1].(int), b.expression(parts[2])
}

func split(node value) (operator string, operands []value) {
	items := node.(*array).items
	return items[0].(string), items[1:]
}

func constant(v value) expression { return func(*machine) value { return v } }

func isConstant(node value) bool {
	if kindOf(node) != arrayKind {
		return kindOf(node) != numberKind
	}
	operator, operands := split(node)
	isLiteral := operator == "array" || operator == "set" || operator == "object"
	return operator == "json" || isLiteral && !slices.ContainsFunc(operands, func(operand value) bool { return !isConstant(operand) })
}

func (b builder) expressions(nodes []value) []expression {
	expressions := make([]expression, len(nodes))
	for i, node := range nodes {
		expressions[i] = b.expression(node)
	}
	return expressions
}

func (b builder) expression(node value) expression {
	if slot, isSlot := node.(int); isSlot {
		return func(m *machine) value { return m.slots[slot] }
	}
	if kindOf(node) != arrayKind {
		return constant(node)
	}
	e := b.operation(split(node))
	if isConstant(node) {
		return constant(e(&machine{}))
	}
	return e
}

func (b builder) operation(operator string, operands []value) expression {
	switch operator {
	case "json":
		return constant(operands[0])
	case "input":
		return func(m *machine) value { return m.input }
	case "get":
		return lookUp(b.expression(operands[0]), b.expressions(operands[1:]))
	case "array":
		return b.apply(operands, func(_ *machine, items []value) value { return newArray(items) })
	case "set":
		return b.apply(operands, func(_ *machine, items []value) value { return newSet(items) })
	case "object":
		return b.apply(operands, func(_ *machine, pairs []value) value { return fromPairs(pairs, last) })
	case "rule":
		r := b.program.rules[operands[0].(string)]
		return func(m *machine) value { return m.rule(r) }
	case "function":
		r := b.program.rules[operands[0].(string)]
		return b.apply(operands[1:], func(m *machine, args []value) value { return m.function(r, args) })
	case "call":
		return b.call(operands[0].(string), operands[1], operands[2:])
	case "else":
		return firstDefined(b.expressions(operands))
	case "first":
		return b.collect(operands, stop, b.only)
	case "one":
		return b.collect(operands, goOn, b.only)
	case "arrayOf":
		return b.collect(operands, goOn, newArray)
	case "setOf":
		return b.collect(operands, goOn, newSet)
	case "objectOf":
		return b.collect(operands, goOn, func(pairs []value) value { return fromPairs(pairs, b.only) })
	case "arraysOf":
		return b.collect(operands, goOn, func(pairs []value) value { return fromPairs(pairs, newArray) })
	case "setsOf":
		return b.collect(operands, goOn, func(pairs []value) value { return fromPairs(pairs, newSet) })
	}
	panic("the plan has the unknown expression " + operator)
}

func lookUp(collection expression, keys []expression) expression {
	return func(m *machine) value {
		found := collection(m)
		for i := 0; i < len(keys) && found != nil; i++ {
			key := keys[i](m)
			if key == nil {
				return nil
			}
			found = get(found, key)
		}
		return found
	}
}

func firstDefined(choices []expression) expression {
	return func(m *machine) value {
		for _, choice := range choices {
			if v := choice(m); v != nil {
				return v
			}
		}
		return nil
	}
}

// only returns the value on which all solutions agree.
func (b builder) only(values []value) value {
	if len(values) == 0 {
		return nil
	}
	for _, other := range values[1:] {
		if !equal(values[0], other) {
			check(fmt.Errorf("%s: %s gives several values where there must be one", b.file, b.name))
		}
	}
	return values[0]
}

// apply is undefined if an operand is.
func (b builder) apply(nodes []value, function func(*machine, []value) value) expression {
	operands := b.expressions(nodes)
	return func(m *machine) value {
		mark := len(m.stack)
		if !m.push(operands) {
			return nil
		}
		return function(m, m.pop(mark))
	}
}

func (b builder) call(name string, place value, operands []value) expression {
	shortcut, function := shortcuts[name], topdown.GetBuiltin(name)
	return b.apply(operands, func(m *machine, args []value) value {
		if shortcut != nil {
			if result := shortcut(args); result != nil {
				return result
			}
		}
		result, err := callOPA(m.ctx, function, args)
		if row, isRow := place.(int); err != nil && isRow {
			check(fmt.Errorf("%s:%d: %w", b.file, row, err))
		} else if err != nil {
			check(fmt.Errorf("%s: %w", place, err))
		}
		return result
	})
}

func stop(*machine) bool { return true }
func goOn(*machine) bool { return false }

// collect runs the bodies in turn, and makes one value of what they yield.
func (b builder) collect(nodes []value, afterEach step, finish func([]value) value) expression {
	bodies := make([]step, len(nodes))
	for i, node := range nodes {
		bodies[i] = b.body(node, afterEach)
	}
	return func(m *machine) value {
		mark := len(m.stack)
		for _, body := range bodies {
			if body(m) {
				break
			}
		}
		return finish(m.pop(mark))
	}
}

func (b builder) body(node value, next step) step {
	for _, statement := range slices.Backward(node.(*array).items) {
		next = b.statement(statement, next)
	}
	return next
}

func (b builder) statement(node value, next step) step {
	switch operator, operands := split(node); operator {
	case "let":
		slot, e := operands[0].(int), b.expression(operands[1])
		return func(m *machine) bool {
			v := e(m)
			m.slots[slot] = v
			return v != nil && next(m)
		}
	case "test":
		e := b.expression(operands[0])
		return func(m *machine) bool {
			v := e(m)
			return v != nil && v != false && next(m)
		}
	case "same":
		left, right := b.expression(operands[0]), b.expression(operands[1])
		return func(m *machine) bool {
			x, y := left(m), right(m)
			return x != nil && y != nil && equal(x, y) && next(m)
		}
	case "each":
		collection, keySlot, itemSlot := b.expression(operands[0]), operands[1].(int), operands[2].(int)
		return func(m *machine) bool {
			return until(collection(m), func(key, item value) bool {
				m.turn()
				m.slots[keySlot], m.slots[itemSlot] = key, item
				return next(m)
			})
		}
	case "not":
		holds := b.body(operands[0], stop)
		return func(m *machine) bool { return !holds(m) && next(m) }
	case "yield":
		values := b.expressions(operands)
		return func(m *machine) bool { return m.push(values) && next(m) }
	default:
		panic("the plan has the unknown statement " + operator)
	}
}
