package shellguard

import (
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// role is what an argument's name says of its value.
type role int

const (
	roleNone      role = iota
	roleCommand        // a line, or a list of words
	roleCommands       // a list of those
	roleProgram        // read only together with arguments
	roleArguments      // read only together with a program or a command
)

var (
	commandName = lazyregexp.New(`(?:command|cmd)(?:line|string|str|text|torun|toexecute)?(s|list)?$|` +
		`^(?:argv|shell|bash|exec|entrypoint)$`)
	otherLanguage = lazyregexp.New(`^(?:sql|db|database|redis|mongo|cypher|slash|voice|chat|bot|editor|vim|latex|` +
		`python|js|javascript|gdb|lldb)`)
)

func roleOf(name string) role {
	name = strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(unicode.ToUpper(r))
	}, name)
	switch name {
	case "program", "executable", "binary":
		return roleProgram
	case "args", "arguments", "commandargs", "cmdargs", "flags":
		return roleArguments
	}
	groups := commandName().FindStringSubmatch(name)
	switch {
	case groups == nil || otherLanguage().MatchString(name):
		return roleNone
	case groups[1] != "":
		return roleCommands
	}
	return roleCommand
}

// programName returns a command's base name in lower case, without a Windows extension.
func programName(command string) string {
	name := strings.ToLower(command[strings.LastIndexAny(command, `/\`)+1:])
	for _, extension := range []string{".exe", ".cmd", ".bat", ".com", ".ps1"} {
		if bare, ok := strings.CutSuffix(name, extension); ok {
			return bare
		}
	}
	return name
}
