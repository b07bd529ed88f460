package script

import (
	"slices"
	"strings"
)

// definition is a function of the script's own.
type definition struct {
	parameters []string
	takesRest  bool // its last parameter stands for all further arguments
	body       []statement
	running    bool
	calls      int
	result     value
}

// A function is followed this often, so that helpers that call helpers stay cheap. One that is given a known program gets more.
const (
	maxCalls        = 12
	maxCommandCalls = 60
)

func (l *lightReader) define(statements []statement) {
	for i, s := range statements {
		name, list, rest := header(s.tokens)
		if name == "" && l.language == "javascript" && i+1 < len(statements) && statements[i+1].indent > s.indent {
			name, list = methodHeader(s.tokens)
		}
		if name == "" {
			continue
		}
		d := &definition{parameters: parametersIn(list), takesRest: slices.ContainsFunc(cutAt(list, ','), isSpread)}
		if len(rest) > 0 {
			if rest[0].text != "return" {
				rest = append([]token{{'n', "return"}}, rest...)
			}
			s.tokens = rest
			d.body = []statement{s}
		} else {
			end := i + 1
			for end < len(statements) && end < i+maxSteps && statements[end].indent > s.indent {
				end++
			}
			d.body = statements[i+1 : end]
		}
		l.definitions[name] = d
	}
}

// header returns the name and parameters of the function that a statement starts, and its body if that is in the same statement.
func header(tokens []token) (name string, parameters, body []token) {
	open := slices.IndexFunc(tokens, func(t token) bool { return t.kind == '(' })
	if open >= 2 && (slices.Contains([]string{"def", "function", "func"}, tokens[open-2].text)) {
		if parts := cutAt(tokens, ':'); tokens[open-2].text == "def" && len(parts) > 1 {
			body = tokens[len(parts[0])+1:]
		}
		return tokens[open-1].text, inside(tokens[open:]), body
	}
	equals := slices.IndexFunc(tokens, func(t token) bool { return t.kind == '=' })
	if equals < 1 || equals > 3 || equals+2 >= len(tokens) {
		return "", nil, nil
	}
	name, rest := tokens[equals-1].text, tokens[equals+1:]
	if rest[0] == (token{'n', "async"}) {
		rest = rest[1:]
	}
	switch parameters, body = rest[:1], rest[1:]; {
	case rest[0] == token{'n', "function"} && open == len(tokens)-len(body):
		return name, inside(body), nil
	case rest[0] == token{'n', "lambda"}:
		parameters = cutAt(body, ':')[0]
		return name, parameters, body[min(len(body), len(parameters)+1):]
	case rest[0].kind == '(':
		parameters = inside(rest)
		if body = rest[min(len(rest), len(parameters)+2):]; len(body) > 0 && body[0].kind == ':' { // the type of its result
			body = body[len(cutAt(body, '=')[0]):]
		}
	}
	if len(body) < 2 || body[0].kind != '=' || body[1].kind != '>' {
		return "", nil, nil
	}
	return name, parameters, body[2:]
}

// methodHeader takes a statement that opens a block.
func methodHeader(tokens []token) (name string, parameters []token) {
	for len(tokens) > 1 && tokens[1].kind == 'n' && slices.Contains([]string{"async", "static", "private", "public"}, tokens[0].text) {
		tokens = tokens[1:]
	}
	if len(tokens) < 3 || tokens[1].kind != '(' || len(inside(tokens[1:]))+3 != len(tokens) || tokens[len(tokens)-1].kind != ')' ||
		tokens[0].kind != 'n' || slices.Contains([]string{"if", "for", "while", "switch", "catch", "function"}, tokens[0].text) {
		return "", nil
	}
	return "this." + tokens[0].text, inside(tokens[1:])
}

// isSpread is true for *args and ...args.
func isSpread(item []token) bool {
	return len(item) > 1 && (item[0].kind == '*' && item[1].kind == 'n' || item[0].kind == '.')
}

func parametersIn(list []token) (names []string) {
	for _, parameter := range cutAt(list, ',') {
		if isSpread(parameter) {
			return append(names, strings.TrimPrefix(parameter[min(2, len(cutAt(parameter, ':')[0])-1)].text, "."))
		}
		if len(parameter) > 0 && parameter[0].text != "self" {
			names = append(names, parameter[0].text)
		}
	}
	return names
}

func (l *lightReader) follow(d *definition, args []value) value {
	allowed := maxCalls
	if len(args) > 0 {
		if program, _, _ := strings.Cut(args[0].text, " "); IsKnown(program) {
			allowed = maxCommandCalls
		}
	}
	if d.running || d.calls >= allowed || !l.enter() {
		return l.join(append(args, d.result)...).withText("")
	}
	if last := len(d.parameters) - 1; d.takesRest && len(args) > last {
		args = append(args[:last:last], l.spaced(args[last:]))
	}
	before := make([]value, len(d.parameters))
	for i, parameter := range d.parameters {
		if before[i], l.names[parameter] = l.names[parameter], (value{}); i < len(args) {
			l.names[parameter] = args[i]
		}
	}
	outer := l.result
	d.running, l.result = true, value{}
	d.calls++
	l.block(d.body)
	d.running, d.result, l.result = false, l.result, outer
	for i, parameter := range d.parameters {
		l.names[parameter] = before[i]
	}
	l.depth--
	return d.result
}
