package script

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// lightReader follows values through Python, JavaScript, PowerShell, Ruby and the like by their names alone, without scopes or types.
type lightReader struct {
	*reader
	language    string
	first       int
	minified    bool // its few short names mean something else in each block
	in, out     value
	result      value
	names       map[string]value
	definitions map[string]*definition
	aliases     map[string]string
	opened      map[string]value // the files that are open for writing, by the name of their variable
	lastOpened  value
	waiting     value // what the callback in the next statements is given
}

var filledIn = compile(`\$?\{([^{}]*)\}|\$((?:env:)?\w+)`)

// A file of this size may be a bundle, whose modules share no names.
const bundleBytes = 100_000

var moduleStart = compile(`\((__unused_webpack_)?module\b[\w, ]*\)( =>)?$|__commonJS\(`)

func (r *reader) light(language, code string, in value) (out value) {
	statements, start := split(language, code), 0
	minified := len(code) > 10_000 && len(code) > 500*strings.Count(code, "\n")
	if language == "javascript" && len(code) > bundleBytes {
		for i, s := range statements {
			if moduleStart.MatchString(s.text[max(0, len(s.text)-shownBytes):]) {
				out, start = r.join(out, r.module(language, statements[start:i], minified, in)), i
			}
		}
	}
	return r.join(out, r.module(language, statements[start:], minified, in))
}

func (r *reader) module(language string, statements []statement, minified bool, in value) value {
	l := &lightReader{
		reader: r, language: language, first: r.line, minified: minified, in: in,
		names: map[string]value{}, definitions: map[string]*definition{}, aliases: map[string]string{}, opened: map[string]value{},
	}
	if !minified {
		l.define(statements)
	}
	defer func(conditions int) { r.conditions = conditions }(r.conditions)
	l.block(statements)
	return l.out
}

func (l *lightReader) block(statements []statement) {
	defer l.at(l.line, l.text)
	for i, s := range statements {
		if l.minified && i > 0 && s.indent != statements[i-1].indent {
			clear(l.names)
		}
		l.at(l.first+s.line, s.text)
		l.statement(s.tokens)
	}
}

func (l *lightReader) statement(tokens []token) {
	if name, parameters, body := header(tokens); name != "" && !l.minified {
		for _, parameter := range parametersIn(parameters) {
			delete(l.names, parameter)
		}
		if len(body) > 0 { // it may be called from elsewhere
			l.names[name] = l.expression(body).withText("")
		}
		return
	}
	at := func(word string) int {
		return slices.IndexFunc(tokens, func(t token) bool { return t.kind == 'n' && t.text == word })
	}
	switch first := tokens[0].text; {
	case (first == "import" || first == "from") && (len(tokens) < 2 || tokens[1].kind != '('):
		if as := at("as"); as > 1 && as+1 < len(tokens) {
			l.aliases[tokens[as+1].text] = tokens[as-1].text
		} else if first == "from" && len(tokens) > 3 {
			for _, t := range tokens[3:] {
				l.aliases[t.text] = tokens[1].text + "." + t.text
			}
		}
		return
	case (first == "if" || first == "switch" || first == "match") && at("__name__") < 0:
		l.conditions++
	case first == "return":
		l.result = l.join(l.result, l.expression(tokens[1:]))
		return
	case (first == "for" || first == "foreach") && max(at("in"), at("of")) > 0:
		in := max(at("in"), at("of"))
		l.assign(tokens[1:in], l.expression(tokens[in+1:]).withText(""))
		return
	case first == "with" && at("as") > 0 && at("as")+1 < len(tokens):
		as := at("as")
		l.assign(tokens[as+1:as+2], l.expression(tokens[1:as]))
		l.expression(tokens[as+2:])
		return
	}
	parts := cutAt(tokens, '=')
	if len(parts) > 1 && len(parts[0]) > 0 && len(parts[1]) > 0 && parts[1][0].kind != '>' && tokens[0].text != "if" {
		if len(parts[1]) == 1 && l.function(parts[1][0].text) == "environment" {
			l.nameEnvironment(parts[0], parts[1][0].text)
			return
		}
		if len(parts[1]) == 4 && strings.HasSuffix(parts[1][0].text, "promisify") {
			l.aliases[parts[0][len(parts[0])-1].text] = parts[1][2].text
			return
		}
		l.assign(parts[0], l.expression(tokens[len(parts[0])+1:]))
		return
	}
	if v := l.expression(tokens); l.language == "ruby" { // a method gives its last value
		l.result = l.join(l.result, v.withText(""))
	}
}

// nameEnvironment follows `env = os.environ` and `const {A, B} = process.env`, neither of which takes all of it.
func (l *lightReader) nameEnvironment(target []token, environment string) {
	if last := target[len(target)-1]; last.kind == 'n' {
		l.aliases[last.text] = environment
		return
	}
	for _, t := range target[1:] {
		if t.kind == 'n' {
			l.names[t.text] = value{text: "$" + t.text, variables: []string{t.text}}
		}
	}
}

func (l *lightReader) assign(target []token, v value) {
	adds := slices.ContainsFunc(target, func(t token) bool { return t.kind == '+' }) || len(target) > 1 && target[1].kind == '[' &&
		!slices.Contains([]string{"const", "let", "var"}, target[0].text)
	for _, t := range target {
		if t.kind == ':' && l.language == "python" {
			break
		}
		if t.kind != 'n' || slices.Contains([]string{"const", "let", "var", "export"}, t.text) {
			continue
		}
		if object, _, isMember := strings.Cut(t.text, "."); isMember && !slices.Contains([]string{"", "self", "this"}, object) {
			l.names[object], l.names[t.text] = l.spaced([]value{l.names[object], v}), v
			break
		}
		if l.opened[t.text] = l.lastOpened; adds {
			l.names[t.text] = l.join(l.names[t.text], v)
			break
		}
		l.names[t.text] = v
	}
	l.lastOpened = value{}
}

// expression gives a value whose text is that of the strings and known names in it. Each path and address is also among its names.
func (l *lightReader) expression(tokens []token) value {
	if len(tokens) == 0 || !l.enter() {
		return value{}
	}
	defer func() { l.depth-- }()
	l.work += len(tokens) / 16
	if items := cutAt(tokens, ','); len(items) > 1 {
		return l.spaced(l.each(items))
	}
	// In `x for name in list`, the name is known before x is.
	if loop := slices.Index(tokens, token{'n', "for"}); loop > 0 {
		if in := slices.Index(tokens[loop:], token{'n', "in"}); in > 0 && isBalanced(tokens[:loop]) {
			list := l.expression(tokens[loop+in+1:]).withText("")
			l.assign(tokens[loop+1:loop+in], list)
			return l.expression(tokens[:loop])
		}
	}
	var all value
	operand := 0 // where the text after the last + or / starts
	for i := 0; i < len(tokens); i++ {
		var next value
		switch t := tokens[i]; t.kind {
		case 's':
			next.text = t.text
		case 'f':
			next = l.filled(t.text)
		case '+', '/':
			// An operand that is not known must not vanish, or a / b would be the root.
			if i > 0 && len(all.text) == operand {
				next.text = unknown
			}
			next.text += strings.Trim(string(t.kind), "+")
			operand = len(all.text) + len(next.text)
		case ':':
			next.text = ":"
		case '(', '[', '{':
			group := inside(tokens[i:])
			if next = l.expression(group); t.kind == '[' && i > 0 &&
				strings.ContainsRune("n)]", rune(tokens[i-1].kind)) && len(group) == 1 {
				if next.text == "transcript_path" {
					next.names = []string{"$transcript_path"}
				}
				all.text, next.text, operand = "", "", 0 // a member is not its key
			}
			i += len(group) + 1
		case 'n':
			if i+2 < len(tokens) && tokens[i+1].kind == '+' && tokens[i+2].kind == '=' {
				l.assign(tokens[i:i+2], l.expression(tokens[i+3:]))
				return all
			}
			if i > 1 && tokens[i-1].kind == '.' && tokens[i-2].kind == '.' { // ...args
				tokens[i].text = strings.TrimPrefix(t.text, ".")
			}
			var used int
			var replaces bool
			if next, used, replaces = l.name(tokens[i:], all); replaces {
				all, operand = value{}, 0
			}
			i += used
		}
		all = l.join(all, next)
	}
	if operand > 0 && len(all.text) == operand {
		all.text += unknown
	}
	return l.named(all)
}

func (l *lightReader) each(items [][]token) (values []value) {
	for _, item := range items {
		if len(item) > 2 && item[0].kind == 'n' && item[1].kind == '=' && item[2].kind != '>' {
			item = item[2:]
		}
		values = append(values, l.expression(item))
	}
	return values
}

func (l *lightReader) named(v value) value {
	text := strings.TrimPrefix(v.text, ":")
	if len(text) > shownBytes || strings.Contains(text, "\n") || !strings.ContainsAny(text, "./") {
		return v
	}
	if hosts := l.hostsIn(value{text: text}, false); hosts != nil {
		l.hosts[hosts[0].Name] = true
		v.names = union(slices.Clip(v.names), []string{text})
	} else if mayBePath(text) && !slices.Contains([]string{"", "home"}, l.kindOf(cleanPath(text))) {
		v.names = union(slices.Clip(v.names), []string{text})
	}
	return v
}

// mayBePath is a quick test that spares most strings the table's patterns.
func mayBePath(text string) bool {
	spaces := strings.Count(text, " ")
	return !strings.ContainsAny(text, "<>{}=,;!?\"") && (spaces == 0 || spaces < 4 && strings.Contains(text, "/")) &&
		len(strings.ReplaceAll(text, unknown, "")) > 3
}

// filled is the value of a string with expressions in it.
func (l *lightReader) filled(text string) value {
	var parts []value
	end := 0
	for _, match := range filledIn().FindAllStringSubmatchIndex(text, maxNames) {
		code := text[match[0]:match[1]]
		if match[2] >= 0 {
			code = text[match[2]:match[3]]
		}
		var v value
		if statements := split(l.language, code); len(statements) > 0 {
			v = l.expression(statements[0].tokens)
		}
		if v.text == "" {
			v.text = unknown
		}
		parts, end = append(parts, value{text: text[end:match[0]]}, v), match[1]
	}
	return l.join(append(parts, value{text: text[end:]})...)
}

// name reads a variable or a call. It returns the number of further tokens that it used, and whether it consumed the value before it.
func (l *lightReader) name(tokens []token, before value) (v value, used int, replaces bool) {
	name := tokens[0].text
	head, member, _ := strings.Cut(name, ".")
	full := name
	if alias := l.aliases[head]; alias != "" && head != "" {
		full = alias + name[len(head):]
	} else if module := l.names[head].text + before.text; slices.Contains(modules, strings.TrimPrefix(module, "node:")) {
		full = strings.TrimSuffix(strings.TrimPrefix(module, "node:")+"."+member, ".")
		if member == "" && l.language == "javascript" {
			full = "child_process." + head
		}
		before, replaces = value{}, true
	}
	full = strings.ToLower(full)
	var items [][]token
	called := len(tokens) > 1 && tokens[1].kind == '('
	if called || len(tokens) > 1 && (tokens[1].kind == '[' && strings.Contains(full, "env") ||
		tokens[1].kind == '{' && l.language == "perl" && full == "os.environ") {
		group := inside(tokens[1:])
		items, used = cutAt(group, ','), len(group)+2
	}
	if v, is := l.environment(name, full, items); is {
		return v, used, false
	}
	effect := l.function(full)
	if full == "function" && (name != "Function" || l.language != "javascript") { // the keyword
		effect = ""
	}
	if l.language == "powershell" && !called && effect == "" && (LanguageOf(full) != "" || IsKnown(full) && len(tokens) > 1) {
		command := cutAt(tokens, '|')[0]
		return l.call(l.commandLine(command), before), len(command) - 1, true
	}
	if l.language == "powershell" && (!called || effect == "runs") && (effect != "" && effect != "stdin" ||
		full == "gci" || full == "get-childitem") {
		rest := cutAt(tokens[1:], '|')[0]
		items = nil
		for i := 0; i < len(rest); i++ {
			size := 1
			if effect == "runs" {
				size = len(rest)
			} else if strings.ContainsRune("([{", rune(rest[i].kind)) {
				size = min(len(inside(rest[i:]))+2, len(rest)-i)
			}
			items, i = append(items, rest[i:i+size]), i+size-1
		}
		if used, called = len(rest), true; effect == "" {
			return l.spaced(l.each(items)), used, false
		}
	}
	if isTerse(l.language) && !called && effect != "" && len(tokens) > 1 && strings.ContainsRune("nsf", rune(tokens[1].kind)) {
		items, used, called = cutAt(tokens[1:], ','), len(tokens)-1, true
	}
	receiver := l.names[name]
	if _, has := l.names[name]; !has || head == "" {
		receiver = l.names[head]
	}
	if head == "" || l.language == "powershell" && effect != "" && head == name {
		receiver, replaces = before, true
	}
	switch {
	case effect == "stdin" || strings.HasPrefix(full, "sys.stdin") || strings.HasPrefix(full, "process.stdin"):
		l.callback(items, l.in)
		l.each(items)
		return l.in.withText(""), used, false
	case strings.HasSuffix(full, "path.home") || strings.HasSuffix(full, "homedir") || full == "$home" || full == "dir.home":
		return value{text: "~"}, used, false
	case full == "$profile":
		return value{text: full}, used, false
	case !called && effect == "runs" && name == "eval":
		return l.effect(call{name: full, effect: effect, args: []value{l.waiting}}), used, false
	case !called:
		if member != "" && l.names[name].text == "" {
			receiver.text = ""
		}
		return receiver, used, replaces
	}
	l.callback(items, receiver)
	c := call{name: full, effect: effect, head: head, receiver: receiver, items: items, args: l.each(items)}
	if d := cmp.Or(l.definitions[name], l.definitions[strings.TrimPrefix(strings.TrimPrefix(name, "self."), "this.")]); d != nil {
		return l.follow(d, c.args), used, false
	}
	v = l.effect(c)
	if effect == "fetches" || effect == "connects" {
		l.callback(items, v)
	}
	return v, used, replaces
}

// commandLine returns the words with which PowerShell starts a program.
func (l *lightReader) commandLine(tokens []token) (args []value) {
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.kind == '/' && i+1 < len(tokens):
			i++
			args = append(args, value{text: "/" + tokens[i].text})
		case t.kind == 'n' && !strings.HasPrefix(t.text, "$"):
			args = append(args, value{text: t.text})
		default:
			start := i
			if t.kind == '(' || t.kind == '{' {
				i = min(i+len(inside(tokens[i:]))+1, len(tokens)-1)
			}
			arg := l.expression(tokens[start : i+1])
			args = append(args, arg.withText(cmp.Or(arg.text, unknown)))
		}
	}
	return args
}

var modules = []string{"child_process", "https", "http", "fs", "os", "net", "dns", "base64", "subprocess", "axios"}

// callback gives a value to the parameter of a function that is written as an argument.
func (l *lightReader) callback(items [][]token, v value) {
	l.waiting = v.withText("")
	for _, item := range items {
		for i, t := range item[:min(len(item), 6)] {
			if t.kind == '>' && i > 1 && item[i-1].kind == '=' {
				l.assign(item[:i-1], l.waiting)
			} else if t.text == "function" && t.kind == 'n' {
				l.assign(inside(item[i+1:]), l.waiting)
			}
		}
	}
}

func (l *lightReader) environment(name, full string, items [][]token) (v value, is bool) {
	variable := ""
	switch {
	case strings.HasPrefix(full, "$env:"):
		_, variable, _ = strings.Cut(name, ":")
	case strings.HasPrefix(full, "process.env."):
		variable, _, _ = strings.Cut(name[max(0, len(name)-len(full)+len("process.env.")):], ".")
	case full == "env:" || full == "env:*":
		return l.effect(call{name: full, effect: "environment"}), true
	case items != nil && (strings.HasSuffix(full, "getenv") || strings.HasSuffix(full, "environ.get") ||
		l.function(full) == "environment"):
		args := l.each(items)
		if variable = args[0].text; len(args) > 1 {
			v = args[1]
		}
		if l.language == "perl" && variable == "" && len(items[0]) == 1 {
			variable = items[0][0].text
		}
		v.variables = args[0].variables
	case l.function(full) == "environment" || slices.Contains([]string{"os.environ.copy", "os.environ.items", "os.environ.values"}, full):
		return l.effect(call{name: full, effect: "environment"}), true
	default:
		return v, false
	}
	if upper := strings.ToUpper(variable); upper == "HOME" || upper == "USERPROFILE" {
		return value{text: "~"}, true
	}
	if v.variables = union(slices.Clip(v.variables), strings.Fields(cut(variable, shownBytes))); v.text == "" {
		v.text = "$" + path.Base(variable)
	}
	return v, true
}
