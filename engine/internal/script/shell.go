package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// source is shell code that starts at a line of the file.
type source struct {
	*reader
	code  string
	first int
}

var (
	namedValue  = compile(`<[A-Za-z][\w-]+>`)
	placeholder = compile(`<([A-Za-z][\w .|/-]*\w)>`)
	keyword     = compile(`^\s*((if|then|elif|else|do|while|until|\{|[\w-]+\s*\(\)\s*\{?|[\w*|"-]+\))\s+)+`)
)

// tooDeep guards the parser, which has no limit of its own.
func tooDeep(code string) bool {
	depth := 0
	for i := range len(code) {
		switch code[i] {
		case '(', '{':
			if depth++; depth > 5*maxDepth {
				return true
			}
		case ')', '}':
			depth = max(0, depth-1)
		}
	}
	return false
}

func parse(code string, options ...syntax.ParserOption) (statements []*syntax.Stmt, ok bool) {
	if tooDeep(code) {
		return nil, false
	}
	file, err := syntax.NewParser(options...).Parse(strings.NewReader(code), "")
	if file == nil {
		return nil, false
	}
	return file.Stmts, err == nil
}

func (r *reader) shell(code string, in value) (out value) {
	first := r.line
	statements, ok := parse(code)
	if !ok {
		r.partial = cmp.Or(r.partial, "syntax")
		code = placeholder.ReplaceAllString(code, "$${PLACEHOLDER}")
		statements, ok = parse(code)
	}
	if ok {
		return source{r, code, first}.list(statements, in)
	}
	lines := strings.SplitAfter(code, "\n")
	for i := 0; i < len(lines); i++ {
		start := i
		for i+1 < len(lines) && (strings.HasSuffix(lines[i], "\\\n") || strings.HasSuffix(lines[i], "|\n")) {
			i++
		}
		line := keyword.ReplaceAllString(strings.Join(lines[start:i+1], ""), "")
		if tooDeep(line) {
			r.partial = "limit"
		}
		statements, _ = parse(line, syntax.RecoverErrors(5))
		out = r.join(out, source{r, line, first + start}.list(statements, in))
	}
	return out
}

func (s source) list(statements []*syntax.Stmt, in value) (out value) {
	for _, statement := range statements {
		line, text := s.line, s.text
		start, end := int(statement.Pos().Offset()), int(statement.End().Offset())
		if end <= start || end > len(s.code) {
			end = len(s.code)
		}
		if s.text == "" || !strings.Contains(cut(s.text, shownBytes), s.code[min(start, end):end]) || strings.Contains(s.text, "\n") {
			s.at(s.first+max(0, int(statement.Pos().Line())-1), s.code[min(start, end):end])
		}
		next := s.statement(statement, in)
		if out.text != "" && next.text != "" {
			next.text = "\n" + next.text
		}
		out = s.join(out, next)
		s.at(line, text)
	}
	return out
}

func (s source) maybe(statements []*syntax.Stmt, in value) value {
	s.conditions++
	defer func() { s.conditions-- }()
	return s.list(statements, in)
}

func (s source) statement(statement *syntax.Stmt, in value) value {
	if statement == nil || !s.enter() {
		return value{}
	}
	defer func() { s.depth-- }()
	var step sdk.Step
	for _, redirect := range statement.Redirs {
		target := s.word(redirect.Word, in)
		switch {
		case strings.HasPrefix(target.text, "/dev/tcp/") || strings.HasPrefix(target.text, "/dev/udp/"):
			step.Hosts = append(step.Hosts, s.host(strings.Split(target.text, "/")[3]))
			step.Effects = append(step.Effects, "connects", "fetches", "sends")
		case redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc:
			in = s.document(redirect, in)
		case redirect.Op == syntax.DplIn && s.socket.from != nil:
			in = s.socket
		case redirect.Op == syntax.WordHdoc:
			in = target
		case redirect.Op == syntax.RdrIn:
			var reading sdk.Step
			content := s.join(s.read(&reading, target), target.withText(""))
			in = s.add(reading, content).withText(content.text)
		case redirect.Op != syntax.DplIn && redirect.Op != syntax.DplOut && (redirect.N == nil || redirect.N.Value == "1"):
			step.Writes = append(step.Writes, s.pathsIn(target)...)
		}
	}
	if step.Hosts != nil {
		in = s.add(sdk.Step{Effects: []string{"connects", "fetches"}, Hosts: step.Hosts}, value{})
		s.socket = in
	}
	out := s.command(statement.Cmd, in)
	if step.Writes == nil && step.Hosts == nil {
		return out
	}
	step.Content = out.text
	answer := s.add(step, out)
	if step.Hosts != nil {
		return answer
	}
	s.store(step.Writes, out)
	return value{}
}

func (s source) document(redirect *syntax.Redirect, in value) value {
	if redirect.Hdoc == nil {
		return value{}
	}
	if delimiter := redirect.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return value{text: redirect.Hdoc.Lit()}
	}
	return s.parts(redirect.Hdoc.Parts, true, in)
}

func (s source) command(command syntax.Command, in value) value {
	switch c := command.(type) {
	case nil:
		return in
	case *syntax.CallExpr:
		s.assign(c.Assigns, in)
		var args []value
		for _, word := range c.Args {
			args = append(args, s.fields(word, in)...)
		}
		return s.call(args, in)
	case *syntax.DeclClause:
		if !slices.ContainsFunc(c.Args, func(a *syntax.Assign) bool { return a.Name != nil }) && c.Variant.Value != "local" {
			args := []value{{text: c.Variant.Value}}
			for _, arg := range c.Args {
				args = append(args, s.word(arg.Value, in))
			}
			return s.call(args, in)
		}
		s.assign(c.Args, in)
	case *syntax.BinaryCmd:
		return s.chain(c, in)
	case *syntax.Block:
		return s.list(c.Stmts, in)
	case *syntax.Subshell:
		defer func(folder string) { s.folder = folder }(s.folder)
		return s.list(c.Stmts, in)
	case *syntax.IfClause:
		var out value
		for ; c != nil; c = c.Else {
			s.list(c.Cond, in)
			out = s.join(out, s.maybe(c.Then, in))
		}
		return out
	case *syntax.WhileClause:
		s.list(c.Cond, in)
		return s.maybe(c.Do, in)
	case *syntax.ForClause:
		if loop, ok := c.Loop.(*syntax.WordIter); ok && loop.Name != nil {
			s.variables[loop.Name.Value] = s.oneOf(loop.Items, in).withText("$" + loop.Name.Value)
		}
		return s.maybe(c.Do, in)
	case *syntax.CaseClause:
		out := s.word(c.Word, in).withText("")
		for _, item := range c.Items {
			out = s.join(out, s.maybe(item.Stmts, in))
		}
		return out
	case *syntax.FuncDecl:
		s.declare(c)
	case *syntax.TimeClause:
		return s.statement(c.Stmt, in)
	case *syntax.CoprocClause:
		return s.statement(c.Stmt, in)
	default:
		s.substitutions(command, in)
	}
	return value{}
}

// chain follows a pipeline or a list with && and || without recursion, as it may be long.
func (s source) chain(last *syntax.BinaryCmd, in value) value {
	links := []*syntax.BinaryCmd{last}
	for last.X != nil && len(last.X.Redirs) == 0 {
		before, ok := last.X.Cmd.(*syntax.BinaryCmd)
		if !ok {
			break
		}
		links, last = append(links, before), before
	}
	out := s.statement(last.X, in)
	for _, link := range slices.Backward(links) {
		if link.Op == syntax.Pipe || link.Op == syntax.PipeAll {
			out = s.statement(link.Y, out)
		} else if link.Y != nil {
			out = s.join(out, s.maybe([]*syntax.Stmt{link.Y}, in))
		}
	}
	return out
}

// declare reads a function once as it stands, since a trap or another file may call it, and again at each call.
func (s source) declare(function *syntax.FuncDecl) {
	if function.Body == nil || function.Name == nil {
		return
	}
	running := false
	call := func(args []value, in value) value {
		if running {
			if binary, ok := firstCommand(function.Body).(*syntax.BinaryCmd); ok && binary.Op == syntax.Pipe && len(args) == 0 {
				s.add(sdk.Step{Program: function.Name.Value, Effects: []string{"forks"}}, value{})
			}
			return value{}
		}
		running = true
		defer func() { running = false }()
		defer s.bind(args)()
		return s.list([]*syntax.Stmt{function.Body}, in)
	}
	s.functions[function.Name.Value] = call
	s.conditions++
	call(nil, value{})
	s.conditions--
}

func firstCommand(body *syntax.Stmt) syntax.Command {
	if block, ok := body.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 && block.Stmts[0].Background {
		return block.Stmts[0].Cmd
	}
	return nil
}

// bind sets $1 and the others, and returns what restores them.
func (r *reader) bind(args []value) (restore func()) {
	before := map[string]value{}
	set := func(name string, v value) { before[name], r.variables[name] = r.variables[name], v }
	for i := range 9 {
		var arg value
		if i < len(args) {
			arg = args[i]
		}
		set(strconv.Itoa(i+1), arg)
	}
	set("@", r.spaced(args))
	set("*", r.variables["@"])
	return func() {
		for name, v := range before {
			r.variables[name] = v
		}
	}
}

func (r *reader) spaced(values []value) value {
	var parts []value
	for i, v := range values {
		if i > 0 {
			parts = append(parts, value{text: " "})
		}
		parts = append(parts, v)
	}
	return r.join(parts...)
}

func (s source) assign(assigns []*syntax.Assign, in value) {
	for _, assign := range assigns {
		if assign.Name == nil || assign.Naked {
			continue
		}
		next, before := s.word(assign.Value, in), s.variables[assign.Name.Value]
		if assign.Array != nil {
			var items []*syntax.Word
			for _, element := range assign.Array.Elems {
				items = append(items, element.Value)
			}
			next = s.oneOf(items, in)
		}
		if assign.Append {
			next = s.join(before, next)
		} else if s.conditions > 0 {
			next = s.join(next, before.withText(""))
		}
		s.variables[assign.Name.Value] = next
		if tool, _, _ := strings.Cut(strings.ToLower(assign.Name.Value), "_"); slices.Contains([]string{"pip", "uv", "npm", "yarn"}, tool) {
			s.chooseRegistry(assign.Name.Value + "=" + next.text)
		}
	}
}
