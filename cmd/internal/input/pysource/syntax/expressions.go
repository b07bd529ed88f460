package syntax

import (
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

const (
	notPower        = 3
	comparisonPower = 4
	signPower       = 11
)

var powers = map[string]int{
	"or": 1, "and": 2,
	"<": 4, ">": 4, "<=": 4, ">=": 4, "==": 4, "!=": 4, "in": 4, "not": 4, "is": 4,
	"|": 5, "^": 6, "&": 7, "<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "//": 10, "%": 10, "@": 10, "**": 12,
}

var openers = lists.SetOfWords("( [ { - + ~ * ... not lambda await yield")

func (p *parser) startsExpression() bool {
	t := p.peek()
	return t.kind == number || t.kind == stringStart || t.kind == word && !keywords[t.text] || openers[t.symbol()]
}

// expressions reads one expression, or a tuple without brackets.
func (p *parser) expressions() Expr { return p.bareTuple(p.expression) }

// targets reads up to and including the "in" of a loop.
func (p *parser) targets() Expr {
	targets := p.bareTuple(func() Expr { return p.binary(comparisonPower + 1) })
	p.expect("in")
	return targets
}

func (p *parser) bareTuple(item func() Expr) Expr {
	first := item()
	if !p.sees(",") {
		return first
	}
	tuple := &Sequence{Bracket: '(', Items: []Expr{first}}
	for p.accept(",") && p.startsExpression() {
		tuple.Items = append(tuple.Items, item())
	}
	return tuple
}

func (p *parser) expression() Expr {
	p.enter()
	defer p.leave()
	switch line := p.line(); {
	case p.accept("lambda"):
		lambda := &Function{Name: "<lambda>", Line: line, Parameters: p.parameters(":")}
		lambda.Body = []Stmt{&Simple{"return", p.expression()}}
		return lambda
	case p.accept("yield"):
		return p.yield()
	case p.accept("*"):
		return &Unary{"*", p.expression()}
	}
	value := p.binary(1)
	switch {
	case p.accept(":="):
		return &Binary{":=", value, p.expression()}
	case p.accept("if"):
		test := p.binary(1)
		p.expect("else")
		return &Conditional{test, value, p.expression()}
	}
	return value
}

func (p *parser) yield() Expr {
	p.yields = true
	switch {
	case p.accept("from"):
		return &Unary{"yield from", p.expression()}
	case p.startsExpression():
		return &Unary{"yield", p.expressions()}
	}
	return &Unary{"yield", &Name{"None"}}
}

func (p *parser) binary(least int) Expr {
	p.enter()
	defer p.leave()
	left := p.unary()
	var compared Expr
	for powers[p.peek().symbol()] >= least {
		op := p.next().text
		power := powers[op]
		switch {
		case op == "not":
			p.expect("in")
			op = "not in"
		case op == "is" && p.accept("not"):
			op = "is not"
		case op == "**": // binds to the right
			power--
		}
		right := p.binary(power + 1)
		if power == comparisonPower && compared != nil {
			left = &Binary{"and", left, &Binary{op, compared, right}}
		} else {
			left = &Binary{op, left, right}
		}
		if compared = nil; power == comparisonPower {
			compared = right
		}
	}
	return left
}

func (p *parser) unary() Expr {
	switch p.peek().symbol() {
	case "not":
		return &Unary{p.next().text, p.binary(notPower)}
	case "-", "+", "~", "*", "await":
		return &Unary{p.next().text, p.binary(signPower)}
	}
	line := p.line()
	for value := p.atom(); ; {
		switch {
		case p.accept("."):
			name := p.name()
			p.mentions = append(p.mentions, "."+name)
			attribute := &Attribute{Of: value, Name: name, Line: line, Called: p.sees("(")}
			value, p.attributes = attribute, append(p.attributes, attribute)
		case p.accept("("):
			value = &Call{value, p.arguments(), line}
		case p.accept("["):
			value = &Subscript{value, p.index()}
		default:
			return value
		}
	}
}

func (p *parser) atom() Expr {
	switch t := p.peek(); {
	case t.kind == number:
		return &Number{p.next().text}
	case t.kind == stringStart:
		return p.strings()
	case t.kind == word && !keywords[t.text], p.sees("..."):
		p.mentions = append(p.mentions, t.text)
		return &Name{p.next().text}
	case p.accept("("):
		return p.display('(', ")")
	case p.accept("["):
		return p.display('[', "]")
	case p.accept("{"):
		return p.display('{', "}")
	}
	fail(p.line(), "an expression is expected")
	return nil
}

func (p *parser) display(bracket byte, closing string) Expr {
	var keys, values []Expr
	var clauses []Clause
	isDict, hasComma := bracket == '{' && p.sees(closing), false
	p.commaList(closing, func() {
		var key Expr
		isDict = bracket == '{' && p.accept("**") || isDict
		value := p.expression()
		if bracket == '{' && p.accept(":") {
			isDict, key, value = true, value, p.expression()
		}
		keys, values = append(keys, key), append(values, value)
		clauses = p.clauses()
		hasComma = hasComma || p.sees(",")
	})
	switch {
	case clauses != nil:
		return &Comprehension{bracket, keys[0], values[0], clauses}
	case isDict:
		return &Dict{keys, values}
	case bracket == '(' && len(values) == 1 && !hasComma:
		return values[0]
	}
	return &Sequence{bracket, values}
}

func (p *parser) clauses() (clauses []Clause) {
	for {
		switch {
		case p.accept("async"), p.sees("for"):
			p.expect("for")
			clauses = append(clauses, Clause{p.targets(), p.binary(1)})
		case clauses != nil && p.accept("if"):
			clauses = append(clauses, Clause{nil, p.binary(1)})
		default:
			return clauses
		}
	}
}

func (p *parser) arguments() (arguments []Argument) {
	p.commaList(")", func() {
		var name string
		switch {
		case p.sees("*"), p.sees("**"):
			name = p.next().text
		case p.ahead(1).symbol() == "=":
			name = p.name()
			p.next()
		}
		value := p.expression()
		if clauses := p.clauses(); clauses != nil {
			value = &Comprehension{'(', nil, value, clauses}
		}
		arguments = append(arguments, Argument{name, value})
	})
	return arguments
}

func (p *parser) index() Expr {
	optional := func() Expr {
		if p.startsExpression() {
			return p.expression()
		}
		return nil
	}
	tuple, hasComma := &Sequence{Bracket: '('}, false
	p.commaList("]", func() {
		item := optional()
		if item == nil || p.sees(":") {
			p.expect(":")
			slice := &Slice{Low: item, High: optional()}
			if p.accept(":") {
				slice.Step = optional()
			}
			item = slice
		}
		tuple.Items, hasComma = append(tuple.Items, item), hasComma || p.sees(",")
	})
	if len(tuple.Items) == 1 && !hasComma {
		return tuple.Items[0]
	}
	return tuple
}
