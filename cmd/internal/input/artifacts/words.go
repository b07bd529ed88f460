package artifacts

import (
	"path"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

var (
	gitRoot      = lazyregexp.New(`\$\(git rev-parse --show-toplevel[^)]*\)`)
	substitution = lazyregexp.New(`\$\([^()]*\)|` + "`[^`]*`")
	unquote      = strings.NewReplacer(`"`, "", `'`, "", `\ `, " ", `${/}`, "/", `\`, "/")
)

// maxNesting bounds the substitutions, and the quoted commands, that lie in one another.
const maxNesting = 8

// commandsIn splits a line of shell code into commands, and those into words without quotes. A substitution becomes the variable $_.
func commandsIn(line string, depth int) (commands [][]string) {
	if strings.Contains(line, "$(") || strings.Contains(line, "`") {
		line = gitRoot().ReplaceAllLiteralString(line, "$PWD")
		for ; depth < maxNesting && substitution().MatchString(line); depth++ {
			line = substitution().ReplaceAllStringFunc(line, func(inner string) string {
				commands = append(commands, commandsIn(strings.TrimPrefix(inner[1:len(inner)-1], "("), maxNesting-1)...)
				return "$_"
			})
		}
	}
	var words []string
	for start, i := 0, 0; i <= len(line); i++ {
		letter := byte('\n')
		if i < len(line) {
			letter = line[i]
		}
		switch letter {
		case '"', '\'':
			i += 1 + strings.IndexByte(line[i+1:], letter)
		case '\\':
			if strings.HasPrefix(line[i:], `\ `) {
				i++
			}
		case ' ', '\t', '<', '>', '\n', ';', '&', '|', '(', ')':
			if word := line[start:i]; word != "" {
				words = append(words, unquoted(word))
				// The quotes may hold a whole command, as after sh -c.
				if last := len(word) - 1; depth < maxNesting && word[0] == word[last] && strings.Contains(word, " ") {
					commands = append(commands, commandsIn(word[1:last], depth+1)...)
				}
			}
			if start = i + 1; len(words) > 0 && strings.IndexByte(" \t<>", letter) < 0 {
				commands, words = append(commands, words), nil
			}
		}
	}
	return commands
}

func unquoted(word string) string {
	if strings.ContainsAny(word, `"'\$`) {
		return unquote.Replace(word)
	}
	return word
}

// interpreters gives the language of the file that a program is given to run.
var interpreters = map[string]string{
	"sh": "shell", "bash": "shell", "zsh": "shell", "dash": "shell", "ksh": "shell", "fish": "shell",
	"python": "python", "node": "javascript", "bun": "javascript", "deno": "javascript", "tsx": "javascript",
	"pwsh": "powershell", "powershell": "powershell",
}

func interpreterOf(word string) (language string) {
	return interpreters[strings.TrimRight(strings.TrimSuffix(path.Base(word), ".exe"), "0123456789.")]
}

// leadsToProgram is true for a word after which the program of a command is still to come.
func leadsToProgram(word string) bool {
	return strings.Contains(word, "=") ||
		slices.Contains([]string{
			"if", "then", "else", "do", "!", "{", "$", "exec", "env", "sudo", "nohup", "time", "command", "uv", "run",
		}, word)
}

// languageOfScript goes by the first line of a script, and then by its extension. It is "" if neither tells.
func languageOfScript(name, text string) string {
	if rest, ok := strings.CutPrefix(text, "#!"); ok {
		first, _, _ := strings.Cut(rest, "\n")
		for word := range strings.FieldsSeq(first) {
			if language := interpreterOf(word); language != "" {
				return language
			}
		}
	}
	switch strings.ToLower(path.Ext(name)) {
	case ".sh", ".bash", ".zsh", ".fish", ".bat", ".cmd":
		return "shell"
	case ".py":
		return "python"
	case ".js", ".mjs", ".cjs", ".ts", ".mts":
		return "javascript"
	case ".ps1":
		return "powershell"
	}
	return ""
}
