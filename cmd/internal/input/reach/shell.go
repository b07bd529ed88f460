package reach

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxLine also bounds how deep the parser can nest.
const maxLine = 16 << 10

// shellLine reads simple commands that are joined by ;, &&, || or a pipe.
func (s scope) shellLine(text string) {
	if s.depth++; len(text) > maxLine || s.depth > maxDepth {
		s.Doubt("a shell line is too long to be read")
		return
	}
	if text == unknownValue {
		s.Doubt("a shell line is not at hand")
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil || len(file.Stmts) == 0 {
		s.Doubt("a shell line cannot be parsed")
		s.mentions([]string{text})
		return
	}
	for i, statement := range file.Stmts {
		// After "cd a; b", b also runs if there is no such folder.
		_, isExport := statement.Cmd.(*syntax.DeclClause)
		s = s.statement(statement, isExport || i == len(file.Stmts)-1)
	}
	if s.WhyNot != "" {
		s.mentions([]string{text})
	}
}

// statement returns the scope of what follows. isSure is true if that runs only after this statement has worked.
func (s scope) statement(statement *syntax.Stmt, isSure bool) scope {
	isSure = isSure && !statement.Negated && !statement.Background
	for _, redirect := range statement.Redirs {
		target := s.word(redirect.Word)
		isLog := (redirect.Op == syntax.RdrOut || redirect.Op == syntax.AppOut) && strings.HasSuffix(target, ".log")
		if target != "/dev/null" && (redirect.Op != syntax.DplOut || !port().MatchString(target)) && !isLog {
			s.Doubt("a shell line reads or writes a file")
		}
	}
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		isSure = isSure && command.Op == syntax.AndStmt
		return s.statement(command.X, isSure).statement(command.Y, isSure)
	case *syntax.DeclClause:
		if command.Variant.Value != "export" || !isSure {
			s.Doubt("a shell line sets variables in a way that cannot be followed")
		}
		return s.assigned(command.Args)
	case *syntax.CallExpr:
		return s.simpleCommand(command, isSure)
	}
	s.Doubt("a shell line is more than a list of simple commands")
	return s
}

func (s scope) simpleCommand(command *syntax.CallExpr, isSure bool) scope {
	if s.isTooLong() {
		s.Doubt("it chains too many commands")
		return s
	}
	var words []string
	for _, word := range command.Args {
		words = append(words, s.word(word))
	}
	switch inner := s.assigned(command.Assigns); {
	case len(words) == 0:
		s.Doubt("a shell line sets variables in a way that cannot be followed")
		return inner
	case words[0] == "cd":
		if !isSure || len(words) != 2 || strings.HasPrefix(words[1], "-") {
			s.Doubt("a shell line changes its folder in a way that cannot be followed; write cd FOLDER && COMMAND")
		}
		return s.in(words[len(words)-1])
	case isOneOf("set unset alias trap pushd popd read hash enable builtin printf", words[0]):
		s.Doubt("a shell line uses %s", words[0])
	case !isOneOf("echo true sleep", words[0]):
		inner.run(words)
	}
	return s
}

func (s scope) assigned(assignments []*syntax.Assign) scope {
	set := map[string]string{}
	for _, a := range assignments {
		if a.Name == nil || a.Naked || a.Append || a.Array != nil || a.Index != nil {
			s.Doubt("a shell line sets variables in a way that cannot be followed")
		} else {
			set[a.Name.Value] = s.word(a.Value)
		}
	}
	return s.with(set)
}

func (s scope) word(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return s.parts(word.Parts, false)
}

func (s scope) parts(parts []syntax.WordPart, isQuoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if !isQuoted && strings.ContainsAny(part.Value, "*?[{") && !strings.Contains(part.Value, "://") ||
				!isQuoted && strings.Contains(part.Value, "{") {
				s.Doubt("a shell line has a pattern that the shell expands")
			}
			text.WriteString(unescaped(part.Value, isQuoted))
		case *syntax.SglQuoted:
			if text.WriteString(part.Value); part.Dollar {
				s.Doubt("a shell line has escapes that the shell expands")
			}
		case *syntax.DblQuoted:
			text.WriteString(s.parts(part.Parts, true))
		case *syntax.ParamExp:
			text.WriteString(s.parameter(part, isQuoted))
		default:
			s.Doubt("a shell line uses the output of a command")
			text.WriteString(unknownValue)
		}
	}
	return text.String()
}

func (s scope) parameter(p *syntax.ParamExp, isQuoted bool) string {
	// Anything but $NAME and ${NAME} is longer than those.
	if p.Param == nil || !settingName().MatchString(p.Param.Value) || !p.Short &&
		int(p.End().Offset()-p.Pos().Offset()) != len(p.Param.Value)+3 {
		s.Doubt("a shell line has an expansion that cannot be followed")
		return unknownValue
	}
	value, isSet := s.env[p.Param.Value]
	switch {
	case !isSet && p.Param.Value == "HOME":
		return "~"
	case !isSet:
		return "${" + p.Param.Value + "}"
	case len(value) > maxLine || !isQuoted && (value == "" || strings.ContainsAny(value, " \t\n*?[")):
		s.Doubt("the shell may make other words of the variable %s", p.Param.Value)
		return unknownValue
	}
	return value
}

func unescaped(literal string, isQuoted bool) string {
	var text strings.Builder
	for i := 0; i < len(literal); i++ {
		if literal[i] == '\\' && i+1 < len(literal) && (!isQuoted || strings.IndexByte("$`\"\\", literal[i+1]) >= 0) {
			i++
		}
		text.WriteByte(literal[i])
	}
	return text.String()
}
