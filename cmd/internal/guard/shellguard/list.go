package shellguard

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

// No shell reads a list of words, unless a server joins it. So a metacharacter alone is no fault here:
// it must be followed by something that reads as a command.

const (
	shellNames   = `(?:ba|z|da|k|fi)?sh|powershell|pwsh|cmd|nc|ncat`
	programNames = shellNames + `|rm|mv|cp|dd|ls|cat|tee|echo|touch|mkdir|chmod|chown|kill|curl|wget|ssh|scp|sudo|` +
		`eval|exec|env|id|whoami|uname|` +
		`sleep|reboot|shutdown|base64|xargs|python[\d.]*|node|npx|perl|ruby|php|del|calc`
	wordEnd = `(?:\.exe)?(?:\s+[^\s=]|\s*$|\s*[;&<>]|\$)`
)

var (
	knownCommand = lazyregexp.New(`(?:[;&\n]\s*|\|\s+|\s\|)(?:` + programNames + `)` + wordEnd +
		`|\|(?:(?:` + shellNames + `)\s*$|(?:` + programNames + `)\s+\S)` +
		`|[;&|]\s*(?:[a-z][\w.-]*\s+(?:--?[a-z]|[/~]|https?:)|(?:/usr)?/s?bin/\w+` + wordEnd + `)|(?:[;&|]\s+|^[;&|]+)[.~]?/\w` +
		`|(?:&&|^\|\||^;|^[|&]\s)\s*[A-Za-z][\w.-]*` + wordEnd + `|(?:^|\s)\d?[<>]>?\s*[.~]*/\w|\w>>?[.~]*/\w+/|(?:^|\s)[<>]\(`)
	anyCommand  = lazyregexp.New(`(?:;\s+|\s\|\|?\s*|\|\|?\s+)[a-z][\w.-]*(?:\s[^=;]*)?(?:$|;)|(?:^|\s)>>?\s*[A-Za-z]`)
	interpreter = lazyregexp.New(`^(?:python[\d.]*|py|node|nodejs|deno|bun|ruby|perl|php)$`)
	codeFlag    = lazyregexp.New(`^(?:-[A-Za-z]{0,3}[ce]|-p|--eval|--print|eval)$`)

	loneOperators = strings.Fields("; && || | |& & > >> < 2> 2>> &>")
	valuedOptions = strings.Fields("-W -X -r --require --import --loader --input-type")
)

// inList returns the first fault in a program and its arguments, and the word that has it.
// Prose is rare at a launch, so more counts as a command there.
func inList(words []string, isLaunch bool) (index int, fault string) {
	end, fault := inScript(words, 0)
	if fault != "" {
		return end, fault
	}
	code := codeIndex(words)
	for i, word := range words[:end] {
		switch {
		case i == code:
		case slices.Contains(loneOperators, word):
			// A lone one may also end find's -exec, or be the value of an option such as --delimiter.
			if i+1 < len(words) && !strings.HasPrefix(words[i+1], "-") && (i == 0 || !isDelimiterOption(words[i-1])) {
				return i, operator(strings.TrimLeft(word, "2"))
			}
		default:
			if fault := inWord(word, isLaunch); fault != "" {
				return i, fault
			}
		}
	}
	return 0, ""
}

func isDelimiterOption(word string) bool {
	namesDelimiter := strings.Contains(word, "delim") || strings.Contains(word, "sep")
	return word == "-d" || word == "-F" || strings.HasPrefix(word, "--") && namesDelimiter
}

func inWord(word string, isLaunch bool) string {
	switch {
	case strings.Contains(word, "\x00"):
		return nul
	case strings.Contains(word, "$(") || strings.Count(word, "`") > 1:
		return substitution
	case !strings.ContainsAny(word, ";&|<>\r\n"):
		return ""
	case strings.IndexAny(word, "{[") == 0 && jsonio.IsValid([]byte(word)):
		return ""
	case isLaunch && strings.ContainsAny(word, "\r\n"):
		return lineBreak
	}
	found := knownCommand().FindString(word)
	if found == "" && isLaunch {
		found = anyCommand().FindString(word)
	}
	return inUnquoted(found)
}

// codeIndex finds the program text after python -c, node -e and their like, or returns -1.
func codeIndex(words []string) int {
	start := slices.IndexFunc(words, func(word string) bool { return interpreter().MatchString(programName(word)) })
	for i := start + 1; start >= 0 && i < len(words); i++ {
		switch word := words[i]; {
		case codeFlag().MatchString(word) || word == "-r" && programName(words[start]) == "php":
			return i + 1
		case strings.HasPrefix(word, "--eval=") || strings.HasPrefix(word, "--print="):
			return i
		case slices.Contains(valuedOptions, word):
			i++
		case !strings.HasPrefix(word, "-"):
			return -1 // the options after a script are its own
		}
	}
	return -1
}
