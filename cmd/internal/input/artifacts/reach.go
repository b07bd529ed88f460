package artifacts

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	maxLookups = 100000 // of the paths that one artifact's code may mean
	maxEntered = 16     // of the folders that one script may have changed to
	maxPath    = 4096
)

var (
	scriptExtensions = []string{
		".sh", ".bash", ".zsh", ".fish", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb", ".pl", ".php", ".lua", ".ps1", ".bat", ".cmd",
	}
	// projectVariable and its kin match the start of a path, once its quotes are gone.
	projectVariable = lazyregexp.New(`^(\$\{?(env:)?(\w+_PROJECT_DIR|PWD|workspaceFolder|workspacePath)(:-[^}]*)?\}?|` +
		`%\w+_PROJECT_DIR%)(/|$)`)
	pluginVariable = lazyregexp.New(`^\$\{?(env:)?(\w*PLUGIN_ROOT|extensionPath)(:-[^}]*)?\}?(/|$)`)
	skillVariable  = lazyregexp.New(`^(\$\{?\w*SKILL_DIR\}?|\{baseDir\})(/|$)`)
	homeVariable   = lazyregexp.New(`^(~|\$\{?(env:)?(HOME|USERPROFILE)\}?|%USERPROFILE%)(/|$)`)
	anyVariable    = lazyregexp.New(`^(\$\{[^}]*\}|\$\w+)(/|$)|^%~dp0/?`)
	systemPath     = lazyregexp.New(`(?i)^(/(usr|s?bin|etc|opt|nix|dev|Applications|Library|System)|\w:/(Windows|Program Files[^/]*))/`)
)

// caller is a command, a script or a text, while the files that it names are sought.
type caller struct {
	*draft
	at sdk.Location
	// here is the folder of a script, entry that of the first script of its chain, and entered holds those that it may run in.
	here, entry string
	entered     []string
	variables   map[string]string
	// isAsked is true for what an agent runs only if it chooses to, and isText for a text that shows commands.
	isAsked, isText bool
	// expectsFiles is true if a script that is missing is a fault.
	expectsFiles bool
	// trigger is that of the command with which its chain starts.
	trigger string
}

// mention says in what role a word appears in its command.
type mention struct {
	isProgram bool
	// language is set if the word is passed to an interpreter.
	language string
}

func (m mention) isRun() bool { return m.isProgram || m.language != "" }

// addScript also adds the local scripts that a command reaches. It may run in one of the folders.
func (d *draft) addScript(script sdk.Script, folders ...string) {
	script.Language = cmp.Or(script.Language, "shell")
	if d.Scripts = append(d.Scripts, script); script.Language == "http" {
		return
	}
	c := &caller{draft: d, at: script.Location, trigger: script.Trigger}
	c.expectsFiles = d.source.bound != "" && script.Trigger == sdk.TriggerHook
	for _, folder := range folders {
		if folder != "" {
			c.enter(folder)
		}
	}
	c.followShell(script.Text)
}

func (c *caller) followShell(text string) {
	for line := range strings.Lines(text) {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") {
			c.followLine(line)
		}
		if c.here != "" {
			c.at.Line++
		}
	}
}

func (c *caller) followLine(line string) {
	for _, words := range commandsIn(line, 0) {
		next := mention{isProgram: true}
		for i, word := range words {
			now := next
			word = c.expandVariable(word)
			switch name, value, isAssignment := strings.Cut(word, "="); {
			case isAssignment:
				c.assign(name, value)
				c.followWord(value, mention{})
			case now.isProgram && leadsToProgram(word), now.language != "" && (word == "run" || strings.HasPrefix(word, "-")):
				if now.language == "python" && word == "-m" && i+1 < len(words) {
					c.followModule(words[i+1], c.starts())
				}
			case now.isProgram && (word == "cd" || word == "pushd"):
				if next = (mention{}); i+1 < len(words) {
					c.enter(c.expandVariable(words[len(words)-1]))
					c.enter(c.expandVariable(words[i+1]))
				}
			case now.isProgram && (word == "." || word == "source"):
				next = mention{language: "shell"}
			case words[0] == "for" && !c.isText && strings.Contains(word, "*"):
				c.followPattern(word)
			default:
				if now.isProgram && !c.isAsked {
					c.followTasks(word, words[i+1:])
				}
				next = mention{language: interpreterOf(word)}
				c.followWord(word, now)
			}
		}
	}
}

func (c *caller) assign(name, value string) {
	if c.variables == nil {
		c.variables = map[string]string{}
	}
	c.variables[name] = value
}

// expandVariable fills in a variable at the start of a word, unless a client sets it.
func (c *caller) expandVariable(word string) string {
	if len(c.variables) == 0 || !strings.HasPrefix(word, "$") || pluginVariable().MatchString(word) || projectVariable().MatchString(word) {
		return word
	}
	variable := strings.TrimSuffix(anyVariable().FindString(word), "/")
	if value := c.variables[strings.Trim(variable, "${}")]; value != "" && variable != "" && len(value) < maxPath {
		return value + word[len(variable):]
	}
	return word
}

// enter records a change of directory. The earlier folders are kept too, because the change may fail or be undone.
func (c *caller) enter(word string) {
	for _, folder := range c.pathsFor(word) {
		if c.mayLookUp() && !slices.Contains(c.entered, folder) && store.IsFolder(folder) {
			c.entered = append([]string{folder}, c.entered[:min(len(c.entered), maxEntered-1)]...)
		}
	}
}

func (d *draft) mayLookUp() bool {
	if d.lookups++; d.lookups == maxLookups {
		d.addProblem(d.File, 1, "too_many_files", true, "its code names over %d paths, and the rest were not read; shorten it", maxLookups)
	}
	return d.lookups < maxLookups
}

// followPattern takes the scripts that a loop goes through.
func (c *caller) followPattern(word string) {
	pattern, err := wildcard.Compile(path.Base(word))
	if err != nil || !strings.Contains(word, "/") || path.Base(word) != "*" && !store.HasExtension(word, ".sh", ".bash") {
		return
	}
	for _, folder := range c.pathsFor(path.Dir(word)) {
		if _, isAllowed := c.boundOf(filepath.Join(folder, "a.sh")); !isAllowed {
			continue
		}
		for _, entry := range readFolder(folder).entries {
			if c.mayLookUp() && pattern.Match(entry.Name()) {
				c.followFile(filepath.Join(folder, entry.Name()), mention{})
			}
		}
	}
}

func (c *caller) followWord(word string, how mention) {
	isScript := store.HasExtension(word, scriptExtensions...)
	switch {
	case word == "" || len(word) > maxPath || strings.Contains(word, "://"):
		return
	case !isScript && how.language == "" && !strings.Contains(word, "/"):
		return
	case c.isText && !how.isRun() && !isSkipped(word):
		return
	}
	isFound := false
	for _, file := range c.pathsFor(word) {
		if _, isAllowed := c.boundOf(file); isAllowed {
			isFound = c.followFile(file, how) || isFound
		} else if how.isRun() && (isScript || !c.isText || how.language != "") {
			isFound = c.tellOfOutside(word, file) || isFound
		}
	}
	rest := anyVariable().ReplaceAllLiteralString(word, "")
	isGuess := strings.ContainsAny(rest, "$*{% ") ||
		rest != word && !projectVariable().MatchString(word) && !pluginVariable().MatchString(word)
	if !isFound && c.expectsFiles && isScript && how.isRun() && !isGuess && strings.Contains(word, "/") {
		c.addReference(c.at, false, "it runs %s, which does not exist; correct the path or remove the command", word)
	}
}

// isSkipped is true for a path through a folder that is not read with the rest.
func isSkipped(word string) bool {
	return strings.Contains(word, "/") && slices.ContainsFunc(strings.Split(word, "/"), func(name string) bool {
		return isForeign(name) || slices.Contains(leftByUse, name)
	})
}
