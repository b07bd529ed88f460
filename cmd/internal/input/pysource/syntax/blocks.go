package syntax

import "slices"

// compound returns nil if the line holds simple statements.
func (p *parser) compound() Stmt {
	p.enter()
	defer p.leave()
	var decorators []Decorator
	for line := p.line(); p.accept("@"); line = p.line() {
		decorators = append(decorators, Decorator{p.decorator(), line})
		p.expectKind(newline, "the end of the line")
	}
	p.accept("async")
	switch {
	case p.accept("def"):
		return p.function(decorators)
	case p.accept("class"):
		return p.class(decorators)
	case decorators != nil:
		fail(p.line(), "a function or a class is expected")
	case p.accept("if"):
		return p.conditions()
	case p.accept("while"):
		return &Loop{Of: p.expression(), Body: p.block(), Else: p.blockAfter("else")}
	case p.accept("for"):
		return &Loop{p.targets(), p.expressions(), p.block(), p.blockAfter("else")}
	case p.accept("try"):
		return p.try()
	case p.accept("with"):
		return p.with()
	case p.sees("match"):
		// Only as a keyword does "match" open a line that ends with a colon.
		if end, _ := p.find("\n", 0); p.ahead(end-1).symbol() == ":" {
			return p.match()
		}
	}
	return nil
}

func (p *parser) decorator() Expr {
	whole := p.expression()
	callee := whole
	if call, ok := whole.(*Call); ok {
		callee = call.Func
	}
	if attribute, ok := callee.(*Attribute); ok {
		attribute.Decorates = true
	}
	return whole
}

func (p *parser) block() (body []Stmt) {
	p.expect(":")
	if p.peek().kind != newline {
		return p.simpleLine(nil)
	}
	p.next()
	p.expectKind(indent, "an indented block")
	for p.peek().kind != dedent {
		body = p.statement(body)
	}
	p.next()
	return body
}

func (p *parser) blockAfter(keyword string) []Stmt {
	if p.accept(keyword) {
		return p.block()
	}
	return nil
}

func (p *parser) function(decorators []Decorator) Stmt {
	function := &Function{Line: p.line(), Name: p.name(), Decorators: decorators}
	p.typeParameters()
	p.expect("(")
	function.Parameters = p.parameters(")")
	if p.accept("->") {
		p.expression()
	}
	outerYields, first := p.yields, len(p.mentions)
	p.yields = false
	function.Body = p.block()
	function.Mentions, function.Yields = slices.Clip(p.mentions[first:]), p.yields
	p.yields = outerYields
	return function
}

func (p *parser) parameters(closing string) (parameters []Parameter) {
	keywordOnly := false
	p.commaList(closing, func() {
		parameter := Parameter{KeywordOnly: keywordOnly}
		if p.sees("*") || p.sees("**") {
			parameter.Stars, keywordOnly = len(p.next().text), true
		}
		if p.accept("/") || parameter.Stars == 1 && p.sees(",") {
			return
		}
		parameter.Name = p.name()
		if closing != ":" && p.accept(":") {
			parameter.Annotation = p.expression()
		}
		if p.accept("=") {
			parameter.Default = p.expression()
		}
		parameters = append(parameters, parameter)
	})
	return parameters
}

func (p *parser) typeParameters() {
	if p.accept("[") {
		p.parameters("]")
	}
}

func (p *parser) class(decorators []Decorator) Stmt {
	class := &Class{Line: p.line(), Name: p.name(), Decorators: decorators}
	p.typeParameters()
	if p.accept("(") {
		class.Bases = p.arguments()
	}
	class.Body = p.block()
	return class
}

func (p *parser) conditions() Stmt {
	first := &If{Test: p.expression(), Body: p.block()}
	last := first
	for p.accept("elif") {
		next := &If{Test: p.expression(), Body: p.block()}
		last.Else, last = []Stmt{next}, next
	}
	last.Else = p.blockAfter("else")
	return first
}

func (p *parser) try() Stmt {
	try := &Try{Body: p.block()}
	for p.accept("except") {
		if !p.sees(":") {
			p.expressions() // also takes the star of except*
		}
		if p.accept("as") {
			p.name()
		}
		try.Handlers = append(try.Handlers, p.block())
	}
	try.Body = append(try.Body, p.blockAfter("else")...)
	try.Finally = p.blockAfter("finally")
	return try
}

func (p *parser) with() Stmt {
	with := &With{}
	_, hasInnerAs := p.find("as", 1)
	p.maybeBracketed(hasInnerAs && p.accept("("), func() {
		clause := Clause{Of: p.expression()}
		if p.accept("as") {
			clause.Target = p.expression()
		}
		with.Items = append(with.Items, clause)
	})
	with.Body = p.block()
	return with
}

// match becomes a chain of tests that cannot be decided.
func (p *parser) match() Stmt {
	p.next()
	p.expressions()
	p.expect(":")
	p.expectKind(newline, "the end of the line")
	p.expectKind(indent, "an indented block")
	head := &If{}
	for last := head; p.peek().kind != dedent; {
		p.expect("case")
		next := &If{Test: &Opaque{}, Body: append(p.captures(), p.block()...)}
		last.Else, last = []Stmt{next}, next
	}
	p.next()
	return head.Else[0]
}

// captures passes a pattern and its guard, and assigns something opaque to each name that the pattern binds.
func (p *parser) captures() []Stmt {
	size, _ := p.find(":", 0)
	if guard, found := p.find("if", 0); found {
		size = min(size, guard)
	}
	assign := &Assign{Value: &Opaque{}}
	for range size {
		before, t := p.ahead(-1).symbol(), p.next()
		if t.kind == word && before != "." && !p.sees(".") && !p.sees("(") && !p.sees("=") {
			assign.Targets = append(assign.Targets, &Name{t.text})
		}
	}
	if p.accept("if") {
		p.expression()
	}
	return []Stmt{assign}
}
