// Package shellguard refuses shell injection in a server's launch command, and in arguments that are commands.
package shellguard

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard/argtree"
	"github.com/mcp-checkup/mcp-checkup/engine/jsontree"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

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
	tree, ok := argtree.Parse(arguments)
	if !ok {
		return fmt.Errorf("the arguments of %.120q are not valid JSON; send an object", tool)
	}
	if name, fault := inValue(tree, 0); fault != "" {
		const cure = "send one plain command per call, and quote what is only text"
		return fmt.Errorf("the argument %.120q of %.120q holds %s; %s", name, tool, fault, cure)
	}
	return nil
}

// inValue returns the first fault at any depth, with its argument's name.
func inValue(value jsontree.Node, depth int) (name, fault string) {
	if depth > argtree.Deepest && value.Kind >= jsontree.Array {
		return "", tooDeep
	}
	var programs, lists []jsontree.Node
	for _, member := range value.Children {
		var commands []jsontree.Node
		switch roleOf(member.Key) {
		case roleCommands:
			commands = itemsOf(member)
		case roleCommand:
			commands, programs = []jsontree.Node{member}, append(programs, member)
		case roleProgram:
			programs = append(programs, member)
		case roleArguments:
			lists = append(lists, member)
		}
		for _, command := range commands {
			if fault = inCommand(command); fault != "" {
				return member.Key, fault
			}
		}
		if name, fault = inValue(member, depth+1); fault != "" {
			return name, fault
		}
	}
	return inPairs(programs, lists)
}

// inPairs reads each list of arguments behind each program, since a name may be repeated.
func inPairs(programs, lists []jsontree.Node) (name, fault string) {
	const mostPairs = 16
	if len(programs)*len(lists) > mostPairs {
		return lists[0].Key, "too many commands to check"
	}
	for _, program := range programs {
		words, _ := posix.split(strings.Join(stringsOf(program), " "))
		for _, list := range lists {
			if list.Kind == jsontree.String {
				fault = inLine(strings.Join(words, " ") + " " + list.Text)
			} else {
				_, fault = inList(slices.Concat(words, stringsOf(list)), false)
			}
			if fault != "" {
				return list.Key, fault
			}
		}
	}
	return "", ""
}

// inCommand reads a command line, or a list of a program and its arguments.
func inCommand(value jsontree.Node) string {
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

func stringsOf(value jsontree.Node) (words []string) {
	for _, item := range itemsOf(value) {
		if item.Kind == jsontree.String {
			words = append(words, item.Text)
		}
	}
	return words
}

// itemsOf takes any other value for a list of one.
func itemsOf(value jsontree.Node) []jsontree.Node {
	if value.Kind == jsontree.Array {
		return value.Children
	}
	return []jsontree.Node{value}
}
