package pysource

import (
	"cmp"
	"math"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/pysource/syntax"
)

// truth returns true, false or nil.
func truth(v value) value {
	switch v := v.(type) {
	case bool:
		return v
	case none:
		return false
	case string:
		return v != ""
	case int64:
		return v != 0
	case float64:
		return v != 0
	case *list:
		return unless(v.open, len(v.items) > 0)
	case *dict:
		return unless(v.open, len(v.keys) > 0)
	case *record:
		return unless(!v.of.within("mcp", "fastmcp"), true)
	case *function, *class, *instance, *server, *module, *builtin, *entry:
		return true
	}
	return nil
}

func unless(uncertain bool, v value) value {
	if uncertain {
		return nil
	}
	return v
}

func not(v value) value { return unless(v == nil, v == false) }

func (r *reader) unary(f *frame, e *syntax.Unary) value {
	v := r.eval(f, e.Of)
	switch {
	case e.Op == "await", e.Op == "+":
		return v
	case e.Op == "not":
		return not(truth(v))
	case e.Op == "-":
		return calculate("*", int64(-1), v)
	case e.Op == "yield" && f.yielded != nil:
		r.extend(f.yielded, r.newList(v))
	case e.Op == "yield from" && f.yielded != nil:
		r.extend(f.yielded, r.items(v))
	}
	return nil
}

func (r *reader) binary(f *frame, e *syntax.Binary) value {
	if e.Op == ":=" {
		v := r.eval(f, e.Right)
		r.assign(f, e.Left, v)
		return v
	}
	left := r.eval(f, e.Left)
	if e.Op == "and" || e.Op == "or" {
		return r.shortCircuit(f, e, left)
	}
	right := r.eval(f, e.Right)
	switch e.Op {
	case "==", "is":
		return r.equal(left, right)
	case "!=", "is not":
		return not(r.equal(left, right))
	case "in":
		return r.contains(right, left)
	case "not in":
		return not(r.contains(right, left))
	}
	return r.arithmetic(e, left, right)
}

func (r *reader) shortCircuit(f *frame, e *syntax.Binary, left value) value {
	switch decisive := e.Op == "or"; {
	case truth(left) == decisive:
		return left
	case truth(left) != nil:
		return r.eval(f, e.Right)
	}
	right := r.evalAside(f, e.Right)
	if e.Op == "and" && right == false || e.Op == "or" && right == true {
		return right
	}
	return r.join(left, right)
}

func (r *reader) equal(a, b value) value {
	a, b = plain(a), plain(b)
	r.spendOn(a)
	switch {
	case isVague(a) && isVague(b):
		return nil
	case a != nil && a == b:
		return true
	case a == none{} && isSomething(b), b == none{} && isSomething(a):
		return false
	case is[external](a) || is[external](b) || !isKey(a) || !isKey(b):
		return nil
	}
	return calculate("-", a, b) == 0.0
}

func isVague(v value) bool {
	_, whole, ok := textOf(v)
	return ok && !whole
}

// isSomething reports whether v is certainly not None.
func isSomething(v value) bool {
	switch v.(type) {
	case partial, *list, *dict, *generic:
		return true
	}
	return truth(v) != nil
}

func (r *reader) contains(container, item value) value {
	switch c := container.(type) {
	case string:
		part, ok := plain(item).(string)
		return unless(!ok, strings.Contains(c, part))
	case *dict:
		return unless(c.open || !isKey(item), c.has(item))
	}
	all := r.items(container)
	uncertain := all.open
	for _, candidate := range all.items {
		same := r.equal(candidate, item)
		if same == true {
			return unless(all.open, true)
		}
		uncertain = uncertain || same == nil
	}
	return unless(uncertain, false)
}

func (r *reader) arithmetic(e *syntax.Binary, left, right value) value {
	switch {
	case e.Op == "+" && (isText(left) || isText(right)):
		out := &textBuilder{reader: r}
		out.add(left, describe(e.Left))
		out.add(right, describe(e.Right))
		return out.value()
	case e.Op == "%" && isText(left):
		return r.percent(left, right)
	case e.Op == "*" && isText(left):
		text, whole, _ := textOf(left)
		if times, ok := right.(int64); ok && times >= 0 && times <= int64(maxText/max(len(text), 1)) {
			return asText(strings.Repeat(text, int(times)), whole)
		}
		return nil
	case (e.Op == "+" || e.Op == "|") && (is[*list](left) || is[*list](right)):
		both := r.items(left)
		if r.extend(both, r.items(right)); e.Op == "|" {
			return r.toSet(both)
		}
		return both
	case e.Op == "|" && is[*dict](left):
		return r.merged(left, right)
	case e.Op == "|" && (isType(left) || isType(right)):
		return &generic{origin: external("typing.Union"), args: []value{left, right}}
	}
	return calculate(e.Op, plain(left), plain(right))
}

func isType(v value) bool {
	switch v.(type) {
	case external, none, *class, *generic, *typeAlias:
		return true
	}
	return false
}

func asFloat(v value) (number float64, ok bool) {
	if whole, ok := v.(int64); ok {
		return float64(whole), true
	}
	number, ok = v.(float64)
	return number, ok
}

// calculate works in floating point, and gives up where that is no longer exact for integers.
func calculate(op string, left, right value) value {
	a, leftOK := asFloat(left)
	b, rightOK := asFloat(right)
	if !leftOK || !rightOK {
		return nil
	}
	var result float64
	switch order := cmp.Compare(a, b); op {
	case "<", "<=", ">", ">=":
		return order == 0 && len(op) == 2 || order < 0 && op[0] == '<' || order > 0 && op[0] == '>'
	case "+":
		result = a + b
	case "-":
		result = a - b
	case "*":
		result = a * b
	case "/":
		return a / b
	case "//":
		result = math.Floor(a / b)
	case "**":
		result = math.Pow(a, b)
	case "<<":
		result = a * math.Pow(2, b)
	default:
		return nil
	}
	if !is[int64](left) || !is[int64](right) || result != math.Trunc(result) {
		return result
	}
	return unless(math.Abs(result) >= 1<<53, int64(result))
}
