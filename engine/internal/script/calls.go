package script

import (
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// invocation is a call of a program, with its arguments sorted by the table.
type invocation struct {
	*program
	step                         sdk.Step
	args, operands               []value
	body, uploads, outputs, code []value
}

var (
	signsIn     = compile(`(?i)^(authorization|[\w-]*(key|token|auth)[\w-]*):|^[^ :]*:\S*$`)
	remote      = compile(`^([\w.$-]+@)?[\w.$-]{2,}:`)
	encodedFlag = compile(`(?i)^-e(c|n\w*)?$`)
	keepsName   = compile(`^(--remote-name|-[a-zA-Z]*O[a-zA-Z]*)$`)
	verb        = compile(`%[sbd]`)
)

func texts(values []value) []string {
	var list []string
	for _, v := range values[:min(len(values), 2*maxNames)] {
		list = append(list, cut(v.text, shownBytes))
	}
	return list
}

func (r *reader) call(args []value, in value) value {
	if len(args) == 0 || strings.HasSuffix(args[0].text, "/") || !r.enter() {
		return value{}
	}
	defer func() { r.depth-- }()
	first, args := args[0], args[1:]
	if function := r.functions[first.text]; function != nil {
		// A function may bear the name of the program that it calls.
		if out := function(args, in); !IsKnown(first.text) {
			return out
		}
	}
	c := invocation{step: sdk.Step{Program: path.Base(first.text), Args: texts(args)}, args: args}
	c.program = r.program(c.step.Program, c.step.Args)
	c.step.Effects = slices.Clone(c.Does)
	for _, arg := range args {
		for _, host := range r.hostsIn(arg, false) {
			r.hosts[host.Name] = true
		}
	}
	if first.from != nil && (isUnknown(first.text) || r.anyDoes(first.from, "decodes")) {
		r.run(sdk.Step{Program: c.step.Program}, "none", first, in)
	}
	if out, done := r.builtIn(c, in); done {
		return out
	}
	file, written := r.files[c.step.Program]
	switch {
	case written && (strings.Contains(first.text, "/") || c.program == unknownProgram):
		return r.run(c.step, "", file, in)
	case strings.HasPrefix(first.text, "./") && r.unpacked.from != nil, r.isUnpacked(first.text):
		return r.run(c.step, "none", r.unpacked, in)
	case strings.Contains(first.text, "/") && c.program == unknownProgram:
		c.step.Reads = []sdk.StepPath{{Path: cut(cleanPath(first.text), shownBytes)}}
	}
	c.sort()
	switch c.Operands {
	case "command":
		return r.wrapper(c, in)
	case "script":
		return r.interpreter(c, in)
	}
	return r.plain(c, in)
}

func (r *reader) anyDoes(indexes []int, effect string) bool {
	return slices.ContainsFunc(indexes, func(i int) bool { return slices.Contains(r.steps[i].Effects, effect) })
}

func (c *invocation) sort() {
	lists := []struct {
		options words
		values  *[]value
	}{{c.Body, &c.body}, {c.Upload, &c.uploads}, {c.Output, &c.outputs}, {c.Code, &c.code}, {c.Signs, nil}, {c.Valued, nil}}
	takes := func(option string) int {
		for i, list := range lists {
			if slices.Contains(list.options, option) {
				return i
			}
		}
		return -1
	}
	for i := 0; i < len(c.args); i++ {
		arg := c.args[i]
		if i == 0 && c.step.Program == "tar" && !strings.HasPrefix(arg.text, "-") {
			arg.text = "-" + arg.text
		}
		option, attached, hasValue := strings.Cut(arg.text, "=")
		list := takes(option)
		if list < 0 && (len(arg.text) < 2 || arg.text[0] != '-') {
			if (c.Operands == "command" || c.Operands == "script") && len(c.operands) == c.Skip {
				if c.Operands == "command" && hasValue {
					continue
				}
				c.operands = append(c.operands, c.args[i:]...)
				break
			}
			c.operands = append(c.operands, arg)
			continue
		}
		for j := 1; list < 0 && j < min(len(arg.text), maxNames) && arg.text[1] != '-' && c.Language != "powershell"; j++ {
			list, attached = takes("-"+arg.text[j:j+1]), arg.text[j+1:]
			hasValue = attached != "" && c.Language != "shell"
		}
		if list < 0 {
			continue
		}
		if arg.text = attached; !hasValue && i+1 < len(c.args) {
			i++
			arg = c.args[i]
		}
		if values := lists[list].values; values != nil {
			*values = append(*values, arg)
		} else if list == len(lists)-2 && signsIn.MatchString(arg.text) {
			c.step.SignsIn = true
		}
	}
	c.operands = c.operands[min(c.Skip, len(c.operands)):]
}

func (r *reader) wrapper(c invocation, in value) value {
	r.add(c.step, value{})
	if len(c.code) > 0 {
		return r.nested("shell", r.spaced(append(c.code, c.operands...)).text, in)
	}
	if len(c.operands) == 0 || !c.Input {
		return r.call(c.operands, in)
	}
	if in.text == "" {
		in.text = unknown
	}
	args, placed := slices.Clone(c.operands), false
	for i, arg := range args {
		if before, after, found := strings.Cut(arg.text, "{}"); found {
			args[i], placed = r.join(arg.withText(before), in, value{text: after}), true
		}
	}
	if !placed {
		args = append(args, in)
	}
	return r.call(args, value{})
}

func (r *reader) interpreter(c invocation, in value) value {
	if at := slices.IndexFunc(c.step.Args, encodedFlag.MatchString); c.Language == "powershell" && at >= 0 && at+1 < len(c.args) {
		decoded := r.add(sdk.Step{Program: c.step.Program, Effects: []string{"decodes"}}, c.args[at+1])
		return r.run(c.step, c.Language, decoded.withText(decode(c.args[at+1].text)), in)
	}
	switch {
	case len(c.code) > 0:
		if c.Language == "powershell" || c.step.Program == "cmd" {
			c.code[0] = r.spaced(append(c.code, c.operands...))
		} else if len(c.operands) > 0 {
			defer r.bind(c.operands[1:])()
		}
		out := r.evaluate(c.step, c.Language, c.code[0], in)
		if c.Language != "shell" && c.Language != "powershell" && len(in.from) > 0 && slices.Contains(out.from, in.from[0]) {
			out = r.join(out, r.add(sdk.Step{Program: c.step.Program, Effects: []string{"parses"}}, in))
		}
		return out
	case len(c.operands) > 0 && c.operands[0].text != "-" && c.operands[0].text != "/dev/stdin" && !slices.Contains(c.step.Args, "-s"):
		if c.step.Hosts = r.hostsIn(c.operands[0], false); c.step.Hosts != nil && c.Language != "none" {
			c.step.Effects = append(c.step.Effects, "fetches")
			return r.run(sdk.Step{Program: c.step.Program}, "none", r.add(c.step, value{}), in)
		}
		if code := r.read(&c.step, c.operands[0]); code.from != nil || code.text != "" {
			return r.run(c.step, c.Language, code, in)
		}
		if c.Language == "shell" && r.unpacked.from != nil && !strings.ContainsAny(cleanPath(c.operands[0].text)[:1], "~$") ||
			r.isUnpacked(c.operands[0].text) {
			return r.run(c.step, "none", r.unpacked, in)
		}
		if c.step.Program == "source" || c.step.Program == "." {
			return r.add(c.step, value{})
		}
		return r.add(c.step, r.join(append(c.operands, in)...))
	case slices.Contains(c.step.Args, "-i") && c.Language == "shell":
		c.step.Effects = append(c.step.Effects, "interactive")
	}
	return r.run(c.step, c.Language, in, value{})
}

// evaluate reads code that is given as an argument. What is only filled into it is data, and goes on as its input.
func (r *reader) evaluate(step sdk.Step, language string, code, in value) value {
	if isUnknown(strings.TrimSpace(code.text)) || strings.HasPrefix(code.text, unknown+unknown) ||
		r.anyDoes(code.from, "decodes") && !strings.Contains(code.text, unknown) {
		return r.run(step, language, code, in)
	}
	r.variables["SUBSTITUTED"] = code.withText("")
	text := strings.ReplaceAll(code.text, unknown, "${SUBSTITUTED}")
	return r.run(step, language, value{text: text}, in)
}

func (r *reader) plain(c invocation, in value) value {
	step, given := &c.step, r.join(c.args...).withText("")
	var content value
	for _, body := range c.body {
		step.Effects = append(step.Effects, "sends")
		if before, name, found := strings.Cut(strings.Replace(body.text, "=<", "=@", 1), "@"); found &&
			!strings.ContainsAny(before, ` "{`) &&
			!strings.Contains(strings.TrimSuffix(before, "="), "=") {
			name, _, _ = strings.Cut(name, ";")
			c.uploads = append(c.uploads, body.withText(name))
		}
	}
	if slices.Contains(c.Does, "queries") && (r.Drops.MatchString(in.text) || slices.ContainsFunc(step.Args, r.Drops.MatchString)) {
		step.Effects = append(step.Effects, "destroys")
	}
	if slices.Contains(c.Does, "installs") {
		step.Hosts = r.hostsIn(value{names: step.Args}, false)
	}
	sources, targets := r.sortOperands(&c)
	for _, name := range append(sources, c.uploads...) {
		if name.text == "-" || name.text == "/dev/stdin" || name.text == "." && c.Host == "" && c.Operands == "hosts" {
			content = r.join(content, in)
		} else {
			content = r.join(content, r.read(step, name))
		}
	}
	if c.Load != "" {
		stored := r.files[c.Load]
		step.Hosts = append(step.Hosts, r.hostsIn(value{names: stored.names}, true)...)
		if content = r.join(content, stored); r.kindOf(c.Load) != "" {
			r.read(step, value{text: c.Load})
		}
	}
	if c.uploads != nil && step.Hosts != nil {
		step.Effects = append(step.Effects, "sends")
	}
	if c.Input && len(step.Reads) == 0 && content.from == nil || c.program == unknownProgram && in.from != nil {
		content = r.join(content, in)
	}
	for _, target := range append(targets, c.outputs...) {
		step.Writes = append(step.Writes, r.pathsIn(target)...)
	}
	schedules := slices.Contains(c.Does, "schedules")
	if step.Writes != nil || schedules || step.Program == "cat" {
		step.Content = content.text
	}
	if step.Program == "sed" && step.Writes != nil {
		step.Content = strings.Join(step.Args[:len(step.Args)-1], " ")
	}
	out := r.add(*step, r.join(given, content))
	switch {
	case slices.Contains(c.Does, "decodes") && step.Program == "rev":
		letters := []rune(content.text)
		slices.Reverse(letters)
		out.text = string(letters)
	case slices.Contains(c.Does, "decodes"):
		out.text = decode(content.text)
	case slices.Contains(c.Does, "unpacks"):
		r.unpacked = out
		r.unpacked.names = slices.DeleteFunc(slices.Clone(step.Args), func(arg string) bool { return !looksLikePath(arg) })
	case schedules:
		r.later(content.text)
	case step.Program == "cat" || c.Operands == "writes" || c.Operands == "copies":
		out.text = content.text
	case step.Program == "jq" && slices.ContainsFunc(step.Args, func(arg string) bool { return strings.Contains(arg, "transcript_path") }):
		out.names = []string{"$transcript_path"}
	case step.Program == "jq" && len(step.Args) > 0:
		out.text = jsonFilter(step.Args)
	case slices.Contains(c.Does, "filters") || step.Program == "head" || step.Program == "sort":
		out.names = content.names
	}
	if c.Store != "" {
		out.names = slices.DeleteFunc(texts(c.operands), func(text string) bool { return !remote.MatchString(text) })
		r.files[c.Store] = r.join(r.files[c.Store], out)
	}
	r.store(step.Writes, out)
	return out
}

// jsonFilter returns the filter of jq if it builds or changes an object, as that shows what it prints.
func jsonFilter(args []string) string {
	for _, arg := range args {
		if strings.HasPrefix(arg, "{") || strings.HasPrefix(arg, ".") && strings.Contains(arg, "= ") && !strings.Contains(arg, "==") {
			return arg
		}
	}
	return ""
}

// sortOperands notes hosts and what is removed, and returns the files that are read and written.
func (r *reader) sortOperands(c *invocation) (sources, targets []value) {
	step, operands := &c.step, c.operands
	if c.Host != "" {
		step.Hosts = []sdk.StepHost{r.host(c.Host)}
	}
	if len(operands) == 0 {
		return nil, nil
	}
	last := operands[len(operands)-1]
	switch c.Operands {
	case "host":
		step.Hosts = r.hostsIn(operands[0], true)
	case "hosts", "addresses":
		savesByName := step.Program == "wget" && c.outputs == nil ||
			step.Program == "curl" && slices.ContainsFunc(step.Args, keepsName.MatchString)
		for _, operand := range operands[:min(len(operands), maxNames)] {
			step.Hosts = append(step.Hosts, r.hostsIn(operand, c.Operands == "hosts" || remote.MatchString(operand.text))...)
			if name, _, _ := strings.Cut(operand.text, "?"); savesByName && strings.Contains(name, "/") {
				targets = append(targets, value{text: path.Base(name)})
			}
		}
	case "reads":
		return operands, nil
	case "writes":
		return nil, operands
	case "packs":
		return operands[1:], operands[:1]
	case "removes":
		if step.Program == "find" {
			operands = operands[:1]
		}
		for _, operand := range operands {
			step.Removes = append(step.Removes, r.pathsIn(operand)...)
		}
	case "copies":
		if sources = operands[:len(operands)-1]; remote.MatchString(last.text) {
			step.Effects, step.Hosts = append(step.Effects, "sends"), r.hostsIn(last, true)
			return sources, nil
		}
		if len(sources) > 0 && remote.MatchString(sources[0].text) {
			step.Effects, step.Hosts = append(step.Effects, "fetches"), r.hostsIn(sources[0], true)
			return nil, []value{last}
		}
		return sources, []value{last}
	}
	return nil, targets
}
