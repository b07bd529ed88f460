package mask

import (
	"bytes"
	"slices"
	"strings"
)

const shellNames = `(?:a|ba|c|da|fi|k|mk|tc|z)?sh`

var (
	// These hand the word after -c to a shell.
	shellProgram  = lazy(`^(?:` + shellNames + `|\$\{?(?:env:)?shell\}?|npx|script)$`)
	switchesUser  = lazy(`^(?:su|runuser|sg|flock|nix-shell)$`)
	commandOption = lazy(`^(?:-[a-zA-Z]*c[a-z]{0,3}|--command|--call|--run)$`)
	shellOption   = lazy(`^(?:[-+][a-z]*[oO]|--rcfile|--init-file|-p|--package)$`)
	sshOption     = lazy(`^-[46AaCfGgKkMNnqsTtVvXxYy]*[BbcDEeFIiJLlmOopQRSWw]$`)
	wslOption     = lazy(`^(?:-d|-u|--distribution|--user|--cd|--shell-type)$`)
	cmdOption     = lazy(`(?i)^/[ck]$`)
	powerOption   = lazy(`(?i)^[-/]c(?:o(?:m(?:mand)?)?)?$`)
)

// scriptOf finds what a command hands to a shell, also behind a launcher such as docker, env or sudo.
func scriptOf(words []excerpt) (script excerpt, shell dialect, ok bool) {
	const mostTried = 32 // each try reads the rest of the words
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word.text)
	}
	for i, tried := 0, 0; i < len(words)-1 && tried < mostTried; i++ {
		path, isEntrypoint := strings.CutPrefix(texts[i], "--entrypoint=")
		name := strings.TrimSuffix(strings.ToLower(path[strings.LastIndexAny(path, `/\`)+1:]), ".exe")
		rest, from, isOneWord := texts[i+1:], -1, false
		shell = posix
		switch {
		case switchesUser().MatchString(name), shellProgram().MatchString(name) && (isEntrypoint || i > 0 && texts[i-1] == "--entrypoint"):
			from, isOneWord = after(rest, commandOption().MatchString), true
		case shellProgram().MatchString(name):
			operand := afterOptions(rest, 0, shellOption().MatchString)
			if slices.ContainsFunc(rest[:operand], commandOption().MatchString) {
				from, isOneWord = operand, true
			}
		case name == "--stdio" && strings.Contains(rest[0], " ") && !strings.HasPrefix(rest[0], "-"): // of a bridge to HTTP
			from, isOneWord = 0, true
		case name == "cmd":
			from, shell = after(rest, cmdOption().MatchString), cmdExe
		case name == "powershell" || name == "pwsh":
			from, shell = after(rest, powerOption().MatchString), powerShell
		case name == "ssh" || name == "autossh":
			from = afterOptions(rest, afterOptions(rest, 0, sshOption().MatchString)+1, sshOption().MatchString)
			if slices.ContainsFunc(rest[:from], func(word string) bool { return len(word) > 2 && strings.HasPrefix(word, "--") }) {
				from = -1 // ssh has no long options, so this is a server by that name
			}
		case name == "wsl":
			from = afterOptions(rest, 0, wslOption().MatchString)
			if slices.Contains(rest[:from], "-e") || slices.Contains(rest[:from], "--exec") {
				from = -1
			}
		case i == 0 && (name == "eval" || name == "watch" || name == "iex"):
			from = afterOptions(rest, 0, func(option string) bool { return option == "-n" })
		default:
			continue
		}
		if tried++; from < 0 || from >= len(rest) {
			continue
		}
		if isOneWord {
			return words[i+1+from], shell, true
		}
		return joined(words[i+1+from:], shell), shell, true
	}
	return script, shell, false
}

// after returns the index that follows the first such option, or -1.
func after(words []string, isOption func(string) bool) int {
	if i := slices.IndexFunc(words, isOption); i >= 0 {
		return i + 1
	}
	return -1
}

// afterOptions returns the index of the first word from i on that is neither an option nor its value.
func afterOptions(words []string, i int, takesValue func(string) bool) int {
	for ; i < len(words) && (strings.HasPrefix(words[i], "-") || takesValue(words[i])); i++ {
		if takesValue(words[i]) {
			i++
		}
	}
	return min(i, len(words))
}

func joined(words []excerpt, shell dialect) (script excerpt) {
	for i, word := range words {
		if len(word.text) == 0 {
			continue
		}
		if len(script.text) > 0 {
			script.add(' ', word.at[0]-1)
		}
		if i > 0 && shell.escape == cmdExe.escape && bytes.ContainsRune(word.text, ' ') { // Windows puts such a word in quotes
			word.text = bytes.Repeat([]byte("_"), len(word.text))
		}
		script.text, script.at = append(script.text, word.text...), append(script.at, word.at...)
	}
	return script
}
