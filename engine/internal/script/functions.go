package script

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// call is a call of a function or a method in a language that is read lightly.
type call struct {
	name, effect, head string
	receiver           value
	items              [][]token
	args               []value
}

func (c call) mentions(names ...string) bool {
	return slices.ContainsFunc(c.items, func(item []token) bool {
		return slices.ContainsFunc(item, func(t token) bool { return slices.Contains(names, strings.ToLower(t.text)) })
	})
}

// after returns the argument that follows an option of PowerShell.
func (c call) after(option string) value {
	for i, item := range c.items[:max(0, len(c.items)-1)] {
		if len(item) == 1 && strings.EqualFold(item[0].text, option) {
			if next := c.args[i+1]; next.text != "" {
				return next
			}
			return value{text: c.items[i+1][0].text}
		}
	}
	return value{}
}

var writingMode = compile(`^[wax][bt+]*$`)

func (l *lightReader) effect(c call) value {
	step := sdk.Step{Program: strings.TrimPrefix(c.name, ".") + "()", Effects: []string{c.effect}}
	args := append(slices.Clip(c.args), value{}, value{})
	given, method := l.join(c.receiver, l.spaced(c.args)), strings.TrimPrefix(path.Ext("."+c.name), ".")
	switch {
	case c.name == "buffer.from" && c.mentions("base64", "hex"):
		c.effect, step.Effects = "decodes", []string{"decodes"}
	case c.effect == "runs" && (c.name == "exec" || c.name == "execfile") && l.language != "python":
		c.effect = "starts"
	case c.name == "file_get_contents" && l.hostsIn(args[0], false) == nil:
		c.effect, step.Effects = "reads", []string{"reads"}
	case c.name == "import" && l.hostsIn(args[0], false) != nil:
		step.Effects, step.Hosts = []string{"fetches", "runs"}, l.hostsIn(args[0], false)
		return l.add(step, given)
	case (c.name == "import" || c.name == "require") && path.Ext(args[0].text) != ".json" && l.files[fileKey(args[0].text)].from != nil:
		step.Effects = nil
		return l.run(step, l.language, l.files[fileKey(args[0].text)], value{})
	case c.name == "file.write":
	case c.name == "open" && l.language == "perl" && len(c.items) > 1:
		return l.openHandle(c, step)
	case c.name == "curl_setopt" && c.mentions("curlopt_url", "curlopt_postfields") && len(c.items[0]) == 1:
		handle := c.items[0][0].text
		c.effect, c.receiver, step.Effects = "fetches", args[0], []string{"fetches"}
		if c.mentions("curlopt_postfields") {
			step.Effects = append(step.Effects, "sends")
		}
		l.names[handle] = l.network(c, step, given)
		return value{}
	case method == "delete" && strings.Contains(l.text, ".all().delete("):
		c.effect, step.Effects = "destroys", []string{"destroys"}
	case method == "open" && (writingMode.MatchString(args[1].text) || writingMode.MatchString(args[0].text)):
		if l.lastOpened = args[0]; writingMode.MatchString(args[0].text) {
			l.lastOpened = c.receiver
		}
		return value{}
	case method == "write" || method == "writelines" || method == "dump" || method == "end":
		file := l.join(l.opened[c.head], value{})
		if method == "dump" && len(c.items) > 1 && len(c.items[1]) > 0 {
			file = l.opened[c.items[1][0].text]
		}
		if file.text == "" && file.names == nil {
			file, l.lastOpened = l.lastOpened, value{}
		}
		if file.text != "" || file.names != nil {
			return l.write(step, file, args[0])
		}
		if l.anyDoes(c.receiver.from, "sends") || l.anyDoes(c.receiver.from, "connects") {
			c.effect, step.Effects = "sends", []string{"sends"}
		}
	case method == "request" && c.effect == "" && l.anyDoes(c.receiver.from, "fetches"):
		c.effect, step.Effects = "sends", []string{"sends"}
	}
	switch c.effect {
	case "":
		return l.passOn(c, method, given)
	case "fetches", "sends", "connects", "looks_up":
		return l.network(c, step, given)
	case "starts":
		return l.start(c, args[0])
	case "runs":
		code := l.join(c.receiver, args[0])
		if l.language == "powershell" {
			code = given
		} else if c.name == "function" && len(c.args) > 1 { // the names of its parameters come first
			code = c.args[len(c.args)-1]
		}
		return l.run(step, l.language, code, value{})
	case "queries":
		if !l.Drops.MatchString(args[0].text) {
			return l.passOn(c, method, given)
		}
		// A program empties its own tables as a matter of course.
		if step.Effects = []string{"destroys"}; strings.Contains(strings.ToLower(args[0].text), "delete") {
			step.Effects = []string{"empties"}
		}
	case "decodes":
		return l.add(step, given).withText(decode(args[0].text))
	case "reads":
		if method == "readfilesync" && (c.mentions("0") || args[0].text == "/dev/stdin") {
			return l.in.withText("")
		}
		file := args[0]
		if strings.HasPrefix(method, "read_") {
			file = c.receiver
		} else if l.language == "powershell" {
			file = l.join(c.after("-path"), file)
		}
		content := l.read(&step, file)
		if strings.Contains(method, "copy") {
			step.Writes = l.pathsIn(args[1])
		}
		out := l.add(step, l.join(content, file))
		l.store(step.Writes, out)
		return out
	case "writes":
		if strings.HasPrefix(method, "write_") {
			return l.write(step, c.receiver, args[0])
		} else if l.language == "powershell" {
			return l.write(step, l.join(c.after("-path"), args[0]), given)
		}
		return l.write(step, args[0], args[1])
	case "removes":
		for _, arg := range c.args {
			step.Removes = append(step.Removes, l.pathsIn(arg)...)
		}
	case "prints":
		if l.out = l.join(l.out, given.withText("")); !l.unasked {
			return value{}
		}
		step.Content = given.text
	}
	return l.add(step, given)
}

// openHandle follows Perl's open, which takes a handle, a mode and a file. The last two may be one text.
func (l *lightReader) openHandle(c call, step sdk.Step) value {
	file := c.args[len(c.args)-1]
	if file.text = strings.TrimLeft(file.text, "<> "); strings.HasPrefix(c.args[1].text, ">") {
		return l.write(step, file, value{})
	}
	content := l.read(&step, file)
	l.assign(c.items[0], l.add(step, content))
	return value{}
}

// passOn is the value of a function that the table does not know.
func (l *lightReader) passOn(c call, method string, given value) value {
	switch {
	case c.name == "path" || strings.HasSuffix(c.name, "path.join") || c.name == "path.resolve" ||
		method == "joinpath" || c.name == "join" ||
		c.name == "file.join":
		parts := texts(c.args)
		if method == "joinpath" {
			parts = append([]string{c.receiver.text}, parts...)
		}
		for i, part := range parts {
			if part == "" {
				parts[i] = unknown
			}
		}
		return l.named(given.withText(strings.Join(parts, "/")))
	case slices.Contains([]string{"append", "extend", "update", "push", "add", "set"}, method) && c.head != "":
		l.names[c.head] = given.withText("")
	case method == "get" && c.mentions("transcript_path"):
		given.names = []string{"$transcript_path"}
	case slices.Contains([]string{"decode", "encode", "tostring", "strip", "trim", "resolve", "read"}, method):
		return given.withText(c.receiver.text)
	case slices.Contains([]string{"expanduser", "expandvars", "str", "require", "__import__", "dumps", "stringify", "getstring", "compile",
		"inet_aton", "expand_path", "uri"}, method):
		return given
	case method == "iterdir" && c.receiver.text == "~":
		given.names = []string{"~/*"}
	case method == "len" || method == "exists" || method == "existssync":
		return value{}
	}
	return given.withText("")
}

func (l *lightReader) write(step sdk.Step, file, content value) value {
	step.Effects, step.Writes, step.Content = []string{"writes"}, l.pathsIn(file), content.text
	l.store(step.Writes, l.add(step, content).withText(content.text))
	return value{}
}

var hostOption = compile(`(?:^|\s):([\w.-]+\.\w+)(?:\s|$)`)

var signingWord = compile(`(?i)auth|key|token|bearer|secret|cookie|signature|session`)

// signsIn is false if the call spells out its headers, and none of them carries a key.
func (c call) signsIn() bool {
	for _, item := range c.items {
		at := slices.IndexFunc(item, func(t token) bool { return t.text == "headers" })
		if at >= 0 && at+2 < len(item) && item[at+2].kind == '{' {
			return c.mentions("auth") || slices.ContainsFunc(cutAt(inside(item[at+2:]), ','), func(entry []token) bool {
				return len(entry) > 0 && (len(entry) < 2 || entry[1].kind != ':' || signingWord().MatchString(entry[0].text))
			})
		}
	}
	return c.mentions("headers", "auth", "authorization", "-headers")
}

func (l *lightReader) network(c call, step sdk.Step, given value) value {
	raw := c.effect == "connects" || c.effect == "looks_up" || strings.HasSuffix(c.name, "connection")
	for i, arg := range c.args {
		if i > 0 && step.Hosts != nil && l.language != "powershell" {
			break // an address in the body is not where it goes
		}
		step.Hosts = append(step.Hosts, l.hostsIn(arg, false)...)
		if match := hostOption().FindStringSubmatch(arg.text); match != nil && c.mentions("host", "hostname") {
			step.Hosts = append(step.Hosts, l.hostsIn(value{text: match[1]}, true)...)
		} else if raw || l.language == "powershell" && i == 0 {
			for _, field := range strings.Fields(cut(arg.text, shownBytes)) {
				step.Hosts = append(step.Hosts, l.hostsIn(value{text: field}, true)...)
			}
		}
	}
	for _, index := range given.from { // a request or a socket that was made before
		if before := l.steps[index]; step.Hosts == nil && (slices.Contains(c.receiver.from, index) || before.Program == "request()" ||
			strings.HasSuffix(before.Program, ".request()")) {
			step.Hosts = before.Hosts
		}
	}
	if step.Hosts == nil && c.effect != "fetches" && !c.mentions("data", "json", "files", "body") {
		return given.withText("") // many things that are no network have a put, a send or a connect
	}
	if c.effect == "fetches" && c.mentions("data", "body", "-body", "-infile", "post") {
		step.Effects = append(step.Effects, "sends")
	} else if c.effect != "fetches" {
		step.Effects = append(step.Effects, "fetches")
	}
	step.SignsIn = c.signsIn()
	given = l.join(given, l.read(&step, c.after("-infile")))
	if step.Writes = l.pathsIn(c.after("-outfile")); len(c.args) > 1 {
		if strings.HasSuffix(c.name, "urlretrieve") || strings.HasSuffix(c.name, "downloadfile") {
			step.Writes = l.pathsIn(c.args[1])
		} else if strings.HasSuffix(c.name, "uploadfile") {
			l.read(&step, c.args[1])
		}
	}
	out := l.add(step, given)
	if l.store(step.Writes, out); c.effect == "connects" && c.head != "" {
		l.names[c.head] = out
	}
	return out
}

// fields takes apart a list, whose text is that of its items with spaces between them.
func (v value) fields() (items []value) {
	for _, field := range strings.Fields(cut(v.text, shownBytes)) {
		items = append(items, v.withText(field))
	}
	if items == nil {
		return []value{v.withText(unknown)}
	}
	return items
}

// start follows a command line, or a list of a program and its arguments.
func (l *lightReader) start(c call, command value) (out value) {
	var args []value
	for i, item := range c.items[:min(2, len(c.items))] {
		if len(item) > 0 && item[0].kind == '[' {
			if i == 1 {
				args = append(args, command)
			}
			for _, element := range cutAt(inside(item), ',') {
				switch arg := l.expression(element); {
				case len(element) == 1 && element[0].text == "sys.executable":
					args = append(args, value{text: "python"})
				case isSpread(element) && arg.text != "":
					args = append(args, arg.fields()...)
				case arg.text != "":
					args = append(args, arg)
				case len(args) > 0 || c.mentions("shell"):
					args = append(args, arg.withText(unknown))
				default:
					args = append(args, value{text: unknown})
				}
			}
			if rest := item[min(len(item), len(inside(item))+2):]; len(rest) > 1 && rest[0].kind == '+' {
				args = append(args, l.expression(rest[1:]).fields()...)
			}
			break
		}
	}
	if c.name == "exec.command" && command.text != "" {
		for _, arg := range c.args {
			args = append(args, arg.withText(cmp.Or(arg.text, unknown)))
		}
	}
	if args == nil && l.language == "javascript" && command.text != "" && len(c.items) > 1 && len(c.items[1]) == 1 &&
		(strings.Contains(c.name, "execfile") || strings.Contains(c.name, "spawn")) {
		args = append(command.fields(), c.args[1].fields()...)
	}
	if l.language == "powershell" && command.text == "" {
		command = l.spaced(c.args)
		command.text = strings.TrimSpace(command.text)
	}
	var in value
	for i, item := range c.items {
		if len(item) > 0 && (item[0].text == "input" || item[0].text == "stdin") {
			in = c.args[i]
		}
	}
	step := sdk.Step{Program: strings.TrimPrefix(c.name, ".") + "()"}
	switch takesLine := c.mentions("shell") || l.language != "go" && !strings.HasPrefix(c.name, "subprocess") &&
		!strings.Contains(c.name, "spawn"); {
	case args != nil:
		out = l.call(args, in)
	case command.text == "" && takesLine:
		out = l.run(step, "shell", command, in)
	case command.text != "":
		out = l.evaluate(step, "shell", command, in)
	}
	l.out = l.join(l.out, out.withText(""))
	return out.withText("")
}
