package script

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (s source) word(word *syntax.Word, in value) value {
	if word == nil {
		return value{}
	}
	return s.parts(word.Parts, false, in)
}

// fields splits a word as the shell does where a variable stands without quotes.
func (s source) fields(word *syntax.Word, in value) []value {
	whole := s.word(word, in)
	splits := slices.ContainsFunc(word.Parts, func(part syntax.WordPart) bool {
		if quoted, ok := part.(*syntax.DblQuoted); ok && len(quoted.Parts) == 1 {
			parameter, ok := quoted.Parts[0].(*syntax.ParamExp)
			return ok && parameter.Param != nil && (parameter.Param.Value == "@" || parameter.Index != nil)
		}
		_, isVariable := part.(*syntax.ParamExp)
		_, isCommand := part.(*syntax.CmdSubst)
		return isVariable || isCommand
	})
	pieces := []string{whole.text}
	if splits {
		pieces = strings.Fields(whole.text)
	} else if before, rest, ok := strings.Cut(whole.text, "{"); ok && word.Lit() != "" {
		if choices, after, ok := strings.Cut(rest, "}"); ok && strings.Contains(choices, ",") {
			pieces = nil
			for _, choice := range strings.SplitN(choices, ",", maxNames) {
				pieces = append(pieces, before+choice+after)
			}
		}
	}
	var fields []value
	for _, piece := range pieces[:min(len(pieces), 4*maxNames)] {
		fields = append(fields, whole.withText(piece))
	}
	s.work += len(fields)
	return fields
}

// oneOf is the value of a variable that takes each of the words in turn.
func (s source) oneOf(items []*syntax.Word, in value) value {
	var all []value
	for _, item := range items {
		if item == nil {
			continue
		}
		for _, v := range s.fields(item, in) {
			v.names = union(slices.Clip(v.names), []string{v.text})
			all = append(all, v)
		}
	}
	return s.spaced(all)
}

func (s source) parts(parts []syntax.WordPart, quoted bool, in value) value {
	if !s.enter() {
		return value{}
	}
	defer func() { s.depth-- }()
	values := make([]value, 0, len(parts))
	for _, part := range parts {
		var next value
		switch p := part.(type) {
		case *syntax.Lit:
			next.text = unquote(p.Value, quoted)
		case *syntax.SglQuoted:
			if next.text = p.Value; p.Dollar {
				next.text = unescape(p.Value)
			}
		case *syntax.DblQuoted:
			next = s.parts(p.Parts, true, in)
		case *syntax.ParamExp:
			next = s.parameter(p, in)
		case *syntax.CmdSubst:
			if next = s.list(p.Stmts, in); next.text == "" {
				next.text = unknown
			}
			next.text = strings.TrimRight(next.text, "\n")
		case *syntax.ProcSubst:
			name := "/dev/fd/" + strconv.Itoa(int(p.Pos().Offset())+100)
			s.files[name[len("/dev/fd/"):]], next.text = s.list(p.Stmts, in), name
		default:
			s.substitutions(part, in)
			next.text = unknown
		}
		values = append(values, next)
	}
	return s.join(values...)
}

// substitutions reads the commands inside a test or a sum.
func (s source) substitutions(node syntax.Node, in value) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		command, ok := inner.(*syntax.CmdSubst)
		if ok {
			s.list(command.Stmts, in)
		}
		return !ok
	})
}

func (s source) parameter(p *syntax.ParamExp, in value) value {
	if p.Param == nil {
		return value{text: unknown}
	}
	name := p.Param.Value
	v, assigned := s.variables[name]
	switch {
	case p.Length:
		return value{text: unknown}
	case !assigned && name == "HOME":
		return value{text: "~"}
	case !assigned && name == "IFS":
		return value{text: " "}
	case !assigned && syntax.ValidName(name):
		v.variables = []string{name}
	}
	if p.Exp != nil {
		other := s.word(p.Exp.Word, in)
		switch p.Exp.Op {
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
			if v.text == "" {
				v = s.join(v, other)
			}
		case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
			return other
		}
	}
	if p.Repl != nil {
		old, with := s.word(p.Repl.Orig, in).text, s.word(p.Repl.With, in).text
		if old != "" && len(v.text)*(len(with)+1) < maxText {
			v.text = strings.ReplaceAll(v.text, old, with)
		}
	}
	if v.text == "" || v.text == unknown {
		v.text = "$" + name
	}
	return v
}

func unquote(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.ContainsRune("\"$`\\", rune(text[i+1]))) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

// unescape resolves escapes such as \n, \x41 and \101, and leaves any other as it is.
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for text != "" {
		if strings.HasPrefix(text, `\'`) || strings.HasPrefix(text, `\"`) {
			text = text[1:]
		} else if char, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
			plain.WriteRune(char)
			text = rest
			continue
		}
		plain.WriteByte(text[0])
		text = text[1:]
	}
	return plain.String()
}
