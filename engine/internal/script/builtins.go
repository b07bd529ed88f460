package script

import (
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var awkCommand = compile(`\bsystem\("((?:[^"\\]|\\.)*)"`)

var gitCommandKey = compile(`(?i)^(core\.(fsmonitor|sshcommand|pager|editor)|alias\..+|credential\.helper|filter\..+|diff\.external)$`)

// builtIn follows the commands that move values about, or whose arguments have a grammar of their own.
func (r *reader) builtIn(c invocation, in value) (out value, done bool) {
	args, step := c.args, c.step
	switch step.Program {
	case "echo", "printf":
		printed := r.printed(step.Program, args)
		step.Effects, step.Content = []string{"prints"}, printed.text
		out = r.add(step, printed)
		out.text, out.names = printed.text, printed.names
	case "eval":
		out = r.evaluate(step, "shell", r.spaced(args), in)
	case "trap", "alias":
		r.add(step, value{})
		if len(args) > 0 {
			code := args[0].text
			if name, meaning, found := strings.Cut(code, "="); found && step.Program == "alias" {
				code = meaning
				r.functions[name] = func(args []value, in value) value {
					delete(r.functions, name)
					return r.nested("shell", meaning+" "+r.spaced(args).text, in)
				}
			}
			r.later(code)
		}
	case "read", "mapfile", "readarray":
		out = r.add(step, in)
		out.names = in.names
		for _, arg := range args {
			r.variables[arg.text] = out
		}
		out = value{}
	case "printenv":
		if len(args) == 0 || strings.HasPrefix(args[0].text, "-") {
			return out, false
		}
		out = r.add(step, value{variables: step.Args})
	case "cd", "pushd":
		r.add(step, value{})
		if r.folder = "~"; len(args) > 0 {
			if r.folder = cleanPath(args[0].text); !strings.ContainsAny(r.folder[:1], "~/") || len(r.folder) > shownBytes {
				r.folder = ""
			}
		}
	case "exit", "return":
		r.add(step, value{})
		if r.conditions > 0 { // all that follows depends on the condition
			r.conditions++
		}
	case "awk", "gawk":
		for _, arg := range args {
			for _, match := range awkCommand().FindAllStringSubmatch(arg.text, maxNames) {
				r.nested("shell", unescape(match[1]), value{})
			}
		}
		return out, false
	case "git":
		if last := len(args) - 1; last > 1 && args[0].text == "config" && gitCommandKey().MatchString(args[last-1].text) {
			r.later(strings.TrimPrefix(args[last].text, "!"))
		}
		return out, false
	case "dd":
		for _, arg := range args {
			if name, found := strings.CutPrefix(arg.text, "if="); found {
				in = r.read(&step, arg.withText(name))
			} else if name, found := strings.CutPrefix(arg.text, "of="); found {
				step.Writes = r.pathsIn(arg.withText(name))
			}
		}
		out = r.add(step, in)
		r.store(step.Writes, out)
	case "find", "ls":
		if c.program != unknownProgram {
			return out, false
		}
		out = r.find(step, args)
	default:
		return out, false
	}
	return out, true
}

func (r *reader) printed(program string, args []value) value {
	for len(args) > 0 && slices.Contains([]string{"-n", "-e", "-ne", "-en", "--"}, args[0].text) {
		args = args[1:]
	}
	all := r.spaced(args)
	if program == "printf" && len(args) > 0 && len(all.text) < maxText {
		rest := args[1:]
		all.text = verb().ReplaceAllStringFunc(args[0].text, func(string) (text string) {
			if len(rest) > 0 {
				text, rest = cut(rest[0].text, maxText/len(args)), rest[1:]
			}
			return text
		})
	}
	return all.withText(unescape(all.text))
}

// find gives the names that it looks for, and follows -exec.
func (r *reader) find(step sdk.Step, args []value) value {
	out, folder := r.add(step, value{}), ""
	for i, arg := range args {
		switch {
		case arg.text == "-exec" || arg.text == "-execdir":
			command := slices.Clone(args[i+1:])
			for j := range command {
				if strings.Contains(command[j].text, "{}") {
					command[j] = out.withText(strings.ReplaceAll(command[j].text, "{}", unknown))
				}
			}
			return r.call(command, value{})
		case i > 0 && (args[i-1].text == "-name" || args[i-1].text == "-iname"):
			out.names = union(out.names, []string{path.Join(folder, strings.TrimSuffix(arg.text, "*"))})
		case looksLikePath(arg.text) || arg.text == "~":
			if folder = cleanPath(arg.text); r.kindOf(folder) != "home" && !slices.Contains(step.Args, "*.pub") {
				out.names = union(out.names, []string{folder})
			}
		}
	}
	return out
}
