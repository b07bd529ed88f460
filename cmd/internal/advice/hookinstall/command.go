package hookinstall

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

const (
	ownName = "mcp-checkup"
	gitRoot = "$(git rev-parse --show-toplevel)/"
)

// command is what a hook runs. The clients give it to sh, or on Windows to PowerShell.
type command struct {
	words        []string
	isForWindows bool
	// isShared is true for a project's hook, whose words are written so that both shells can read them.
	isShared bool
}

var (
	plainWord = lazyregexp.New(`^[\w./:-]+$`)
	// portablePath matches a path that both shells leave unchanged between double quotes.
	portablePath = lazyregexp.New(`^[\pL\pN_ ./@+=,()'-]+$`)
	// PowerShell takes the typographic quotes for plain ones.
	powerShellQuote = lazyregexp.New(`['‘’‚‛]`)
)

func (c command) isPlain() bool {
	return !slices.ContainsFunc(c.words, func(word string) bool { return !plainWord().MatchString(word) })
}

func (c command) line() string {
	words := slices.Clone(c.words)
	for i, word := range words {
		switch {
		case plainWord().MatchString(word):
		case c.isShared:
			words[i] = `"` + word + `"`
		case c.isForWindows:
			words[i] = "'" + powerShellQuote().ReplaceAllString(word, "$0$0") + "'"
		default:
			// Some clients fill in $NAME before the shell sees it.
			words[i] = strings.ReplaceAll(launch.Join([]string{word}), "$", "$''")
		}
	}
	if c.isForWindows && words[0] != c.words[0] {
		return "& " + strings.Join(words, " ")
	}
	return strings.Join(words, " ")
}

func (p Plan) command(c client) (command, error) {
	isForWindows := p.machine().OS == "windows" && !p.InProject
	made := command{words: []string{p.Program, "hook", c.id}, isForWindows: isForWindows, isShared: p.InProject}
	spell := filepath.Abs
	if p.InProject {
		made.words[0], spell = ownName, func(path string) (string, error) { return p.inProject(c, path) }
	}
	for _, flag := range p.Flags {
		path, err := spell(flag.Path)
		if err != nil {
			return made, fmt.Errorf("--%s %s: %w", flag.Name, flag.Path, err)
		}
		made.words = append(made.words, "--"+flag.Name, path)
	}
	for i, word := range made.words {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsControl(r) || r == unicode.ReplacementChar }) {
			return made, fmt.Errorf("the path %q cannot stand in a client's settings; rename it", word)
		}
		if made.isForWindows { // every shell there takes these without quotes
			made.words[i] = strings.ReplaceAll(word, `\`, "/")
		}
	}
	return made, nil
}

// inProject spells a path so that it holds in every checkout, wherever in it the client works.
func (p Plan) inProject(c client, path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	root := p.root()
	relative, err := filepath.Rel(root, path)
	if err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("it is outside the project, and a shared file can hold no such path; "+
			"move it into %s, or leave out --project", root)
	}
	if relative = filepath.ToSlash(relative); !portablePath().MatchString(relative) {
		return "", fmt.Errorf("the shells of different systems would read %q differently; rename it", relative)
	}
	if c.projectRoot == "" || c.projectRoot == gitRoot && !store.Exists(filepath.Join(root, ".git")) {
		return "./" + relative, nil
	}
	return c.projectRoot + relative, nil
}

// isOurs is true for a handler that runs this program's hook and nothing else, from whatever path and with whatever flags.
func (p Plan) isOurs(entry configfile.Node) bool {
	line := entry.Get("command").Text()
	for _, key := range []string{"powershell", "bash"} {
		if text := entry.Get(key).Text(); text != "" {
			line = text
		}
	}
	if rest, isCall := strings.CutPrefix(line, "& "); isCall {
		line = strings.ReplaceAll(rest, "''", `'"'"'`)
	}
	words, err := launch.Split(line)
	if words = append(words, entry.Get("args").Texts()...); err != nil || len(words) < 3 || words[1] != "hook" {
		return false
	}
	isProgram := strings.HasPrefix(reach.ProgramName(words[0]), ownName) || words[0] == filepath.ToSlash(p.Program) ||
		store.IsSame(words[0], p.Program)
	return isProgram && !strings.ContainsAny(quotedPart().ReplaceAllString(line, ""), "|&;<>\n")
}

var quotedPart = lazyregexp.New(`'[^']*'|"[^"]*"`)
