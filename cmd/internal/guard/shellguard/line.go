package shellguard

import (
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// The faults, as errors name them.
const (
	chaining     = "a chain of commands"
	substitution = "a substitution"
	pipe         = "a pipe"
	redirection  = "a redirection"
	background   = "a background job"
	lineBreak    = "a line break"
	nul          = "a NUL character"
	encoded      = "an encoded command"
	tooDeep      = "more nesting than can be checked"
)

const deepestShell = 8

// dialect is how a family of shells quotes.
type dialect struct {
	quotes           string
	backslashEscapes bool
	parenthesesRun   bool
}

var (
	posix      = dialect{quotes: `"'`, backslashEscapes: true}
	cmdExe     = dialect{quotes: `"`}
	powerShell = dialect{quotes: `"'`, parenthesesRun: true}

	plainVariable = lazyregexp.New(`^\$\{\w+(?::?-[\w./-]*)?\}`)
	scriptFlag    = lazyregexp.New(`^-[A-Za-z]*c[A-Za-z]*$|^--command$`)
	encodedFlag   = lazyregexp.New(`(?i)^[-/](?:e|ec|en[a-z]*)$`)

	posixShells = strings.Fields("sh bash zsh dash ash ksh mksh csh tcsh fish su runuser flock")
	wrappers    = strings.Fields("sudo doas env nohup time timeout nice exec command builtin xargs")
)

// inLine returns what a command line does besides running one program, or "".
func inLine(line string) string {
	if runtime.GOOS == "windows" {
		if fault := cmdExe.inLine(line, 0); fault != "" {
			return fault
		}
	}
	return posix.inLine(line, 0)
}

func (d dialect) inLine(line string, depth int) string {
	if depth > deepestShell {
		return tooDeep
	}
	words, fault := d.split(strings.TrimSpace(line))
	if fault == "" {
		_, fault = inScript(words, depth)
	}
	return fault
}

// inScript reads what the words hand to another shell. It also returns where that starts, or len(words).
func inScript(words []string, depth int) (start int, fault string) {
	isProgram := true
	for i, word := range words {
		name, rest := programName(word), words[i+1:]
		switch {
		case slices.Contains(posixShells, name):
			flag := slices.IndexFunc(rest, scriptFlag().MatchString)
			if flag < 0 {
				return len(words), ""
			}
			// The later words count too, as the script may run "$1".
			for n, script := range rest[flag+1:] {
				if fault := posix.inLine(script, depth+1); fault != "" {
					return i + flag + n + 2, fault
				}
			}
			return i + flag + 2, ""
		case name == "cmd" && len(rest) > 0 && strings.HasPrefix(rest[0], "/"):
			return i + 1, cmdExe.inLine(strings.Join(rest, " "), depth+1)
		case name == "powershell" || name == "pwsh":
			if slices.ContainsFunc(rest, encodedFlag().MatchString) {
				return i + 1, encoded
			}
			return i + 1, powerShell.inLine(strings.Join(rest, " "), depth+1)
		case isProgram && (name == "eval" || name == "ssh" || name == "watch" || name == "trap"):
			return i + 1, posix.inLine(strings.Join(rest, " "), depth+1)
		}
		isOptionOrNumber := strings.IndexAny(word, "-0123456789") == 0
		isProgram = isProgram && (slices.Contains(wrappers, name) || strings.Contains(word, "=") || isOptionOrNumber)
	}
	return len(words), ""
}

// split returns the words of a line without their quotes, or the first operator that a shell would obey.
func (d dialect) split(line string) (words []string, fault string) {
	var word []byte
	var quote byte // '$' within $'...'
	opened := 0
	for i := 0; i < len(line); i++ {
		c, rest := line[i], line[i:]
		switch {
		case c == 0:
			return nil, nul
		case quote == '$' && c == '\\':
			return nil, encoded
		case c == '\\' && d.backslashEscapes && quote != '\'' && len(rest) > 1:
			if i++; rest[1] == '\n' {
				return nil, lineBreak
			}
			// A Windows path keeps its backslashes, so that its program is known.
			if isLetter(rest[1]) && (quote != 0 || len(word) > 1 && word[1] == ':') {
				word = append(word, c)
			}
			word = append(word, rest[1])
		case c == quote && c != '$' || c == '\'' && quote == '$':
			quote = 0
		case (quote == 0 || quote == '"') && substitutes(rest):
			return nil, substitution
		case quote != 0:
			word = append(word, c)
		case d.backslashEscapes && strings.HasPrefix(rest, "$'"):
			quote, opened = '$', i
			i++
		case strings.IndexByte(d.quotes, c) >= 0:
			quote, opened = c, i
		case c == ' ' || c == '\t':
			if len(word) > 0 {
				words, word = append(words, string(word)), word[:0]
			}
			// Quotes mean nothing in a comment, and the line after it runs.
			if strings.HasPrefix(rest[1:], "#") {
				return words, inUnquoted(rest)
			}
		case c == '#' && i == 0:
			return nil, inUnquoted(rest)
		case c == '(' && d.parenthesesRun:
			return nil, substitution
		case operator(rest) != "":
			return nil, operator(rest)
		default:
			word = append(word, c)
		}
	}
	if quote != 0 { // it is an apostrophe, or the server's own quote ends it
		fault = inUnquoted(line[opened:])
	}
	return append(words, string(word)), fault
}

func inUnquoted(text string) string {
	for i := range len(text) {
		if substitutes(text[i:]) {
			return substitution
		}
		if fault := operator(text[i:]); fault != "" {
			return fault
		}
	}
	return ""
}

// substitutes counts every ${...} but a plain variable, since some forms run code.
func substitutes(text string) bool {
	return text[0] == '`' || strings.HasPrefix(text, "$(") || strings.HasPrefix(text, "$[") ||
		strings.HasPrefix(text, "${") && !plainVariable().MatchString(text)
}

// operator names the one at the start of text.
func operator(text string) string {
	if strings.HasPrefix(text, "&&") || strings.HasPrefix(text, "||") {
		return chaining
	}
	switch text[0] {
	case ';':
		return chaining
	case '|':
		return pipe
	case '&':
		return background
	case '<', '>':
		return redirection
	case '\n', '\r':
		return lineBreak
	}
	return ""
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
