// Package shellguard refuses shell injection in a server's launch command, and in arguments that are commands.
package shellguard

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const deepestJSON = 200

// CheckLaunch returns why a server may not be started this way. The error repeats no argument, as one may be a secret.
func CheckLaunch(command string, args, allowed []string) error {
	if strings.ContainsAny(command, ";|<>") || inWord(command, true) != "" {
		return errors.New("the command holds shell syntax; name only the program, and put its arguments in args")
	}
	name := programName(command)
	if !slices.ContainsFunc(allowed, func(entry string) bool {
		if strings.ContainsAny(entry, `/\`) {
			return entry == command
		}
		version, ok := strings.CutPrefix(name, programName(entry))
		return ok && (version == "" || version[0] == '.' && strings.Trim(version, ".0123456789") == "")
	}) {
		program, _, _ := strings.Cut(name, " ")
		return fmt.Errorf("the command %q is not in allowed_commands; add it there if you trust it, and put its arguments in args", program)
	}
	if i, fault := inList(append([]string{command}, args...), true); fault != "" {
		return fmt.Errorf("item %d of args holds %s; remove it, or move the steps into a script", i, fault)
	}
	return nil
}

// CheckArguments returns why an argument that is a command does more than run one program.
func CheckArguments(tool string, arguments sdk.RawJSON) error {
	if len(arguments) > 0 && !jsonio.IsValid(arguments) {
		return fmt.Errorf("the arguments of %.120q are not valid JSON; send an object", tool)
	}
	if name, fault := inValue(gjson.ParseBytes(arguments), 0); fault != "" {
		return fmt.Errorf("the argument %.120q of %.120q holds %s; send one plain command per call, and quote what is only text", name, tool, fault)
	}
	return nil
}

// inValue returns the first fault at any depth, with its argument's name.
func inValue(value gjson.Result, depth int) (name, fault string) {
	if value.Type != gjson.JSON {
		return "", ""
	}
	if depth > deepestJSON {
		return "", tooDeep
	}
	var programs, lists []member
	value.ForEach(func(key, inner gjson.Result) bool {
		m := member{decoded(key), inner}
		switch roleOf(m.name) {
		case roleCommands:
			for _, command := range inner.Array() {
				if fault == "" {
					name, fault = m.name, inCommand(command)
				}
			}
		case roleCommand:
			name, fault = m.name, inCommand(inner)
			programs = append(programs, m)
		case roleProgram:
			programs = append(programs, m)
		case roleArguments:
			lists = append(lists, m)
		}
		if fault == "" {
			name, fault = inValue(inner, depth+1)
		}
		return fault == ""
	})
	if fault != "" {
		return name, fault
	}
	return inPairs(programs, lists)
}

type member struct {
	name  string
	value gjson.Result
}

// inPairs reads each list of arguments behind each program, since a name may be repeated.
func inPairs(programs, lists []member) (name, fault string) {
	const mostPairs = 16
	if len(programs)*len(lists) > mostPairs {
		return lists[0].name, "too many commands to check"
	}
	for _, program := range programs {
		words, _ := posix.split(strings.Join(stringsOf(program.value), " "))
		for _, list := range lists {
			if list.value.Type == gjson.String {
				fault = inLine(strings.Join(words, " ") + " " + decoded(list.value))
			} else {
				_, fault = inList(slices.Concat(words, stringsOf(list.value)), false)
			}
			if fault != "" {
				return list.name, fault
			}
		}
	}
	return "", ""
}

// inCommand reads a command line, or a list of a program and its arguments.
func inCommand(value gjson.Result) string {
	words := stringsOf(value)
	if len(words) == 0 {
		return ""
	}
	fault := inLine(words[0])
	if fault == "" && len(words) > 1 {
		_, fault = inList(words, false)
	}
	return fault
}

func stringsOf(value gjson.Result) []string {
	var words []string
	for _, item := range value.Array() {
		if item.Type == gjson.String {
			words = append(words, decoded(item))
		}
	}
	return words
}

// decoded does not trust gjson with escapes: it drops the one after a lone surrogate.
func decoded(value gjson.Result) string {
	if !strings.Contains(value.Raw, `\u`) {
		return value.Str
	}
	text, _ := jsontext.AppendUnquote(nil, value.Raw) // an error only says that U+FFFD was put in
	return string(text)
}
