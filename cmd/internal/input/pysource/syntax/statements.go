package syntax

import (
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

var augmented = lists.SetOfWords("+= -= *= /= //= %= **= >>= <<= &= |= ^= @=")

// statement appends the statements of one line, or one compound statement.
func (p *parser) statement(body []Stmt) []Stmt {
	if compound := p.compound(); compound != nil {
		return append(body, compound)
	}
	return p.simpleLine(body)
}

func (p *parser) simpleLine(body []Stmt) []Stmt {
	body = append(body, p.simple())
	for p.accept(";") && p.peek().kind != newline {
		body = append(body, p.simple())
	}
	p.expectKind(newline, "the end of the line")
	return body
}

func (p *parser) simple() Stmt {
	switch keyword := p.peek().symbol(); keyword {
	case "pass", "break", "continue", "return", "raise", "del", "assert", "global", "nonlocal":
		p.next()
		simple := &Simple{Keyword: keyword}
		if p.startsExpression() {
			simple.Value = p.expressions()
		}
		if keyword == "raise" && p.accept("from") {
			p.expression()
		}
		return simple
	case "import", "from":
		return p.imports()
	case "type":
		if name := p.ahead(1); name.kind == word && !keywords[name.text] {
			p.at += 2
			p.typeParameters()
			p.expect("=")
			return &TypeAlias{name.text, p.expression()}
		}
	}
	return p.assignment()
}

func (p *parser) assignment() Stmt {
	first := p.expressions()
	if augmented[p.peek().symbol()] {
		return &Assign{Targets: []Expr{first}, Op: strings.TrimSuffix(p.next().text, "="), Value: p.expressions()}
	}
	if p.accept(":") {
		annotated := &Assign{Targets: []Expr{first}, Annotation: p.expression()}
		if p.accept("=") {
			annotated.Value = p.expressions()
		}
		return annotated
	}
	assign := &Assign{Value: first}
	for p.accept("=") {
		assign.Targets = append(assign.Targets, assign.Value)
		assign.Value = p.expressions()
	}
	return assign
}

func (p *parser) imports() Stmt {
	imports := &Import{From: p.accept("from")}
	if imports.From {
		for p.sees(".") || p.sees("...") {
			imports.Level += len(p.next().text)
		}
		if !p.sees("import") {
			imports.Module = p.dottedName()
		}
	}
	p.expect("import")
	p.maybeBracketed(p.accept("("), func() {
		alias := Alias{Name: "*"}
		if !p.accept("*") {
			alias.Name = p.dottedName()
		}
		if p.accept("as") {
			alias.As = p.name()
		}
		imports.Names = append(imports.Names, alias)
	})
	return imports
}

func (p *parser) dottedName() string {
	names := []string{p.name()}
	for p.accept(".") {
		names = append(names, p.name())
	}
	return strings.Join(names, ".")
}
