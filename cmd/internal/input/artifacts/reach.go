package artifacts

import (
	"cmp"
	"io/fs"
	"os"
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

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
}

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
	if err != nil || !strings.Contains(word, "/") || path.Base(word) != "*" && !hasExtension(word, ".sh", ".bash") {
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
	isScript := hasExtension(word, scriptExtensions...)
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

// tellOfOutside reports a file outside the bounds, and returns whether it exists. A stranger's artifact must not make us show its content.
func (c *caller) tellOfOutside(word, file string) bool {
	if systemPath().MatchString(filepath.ToSlash(file)) && filepath.IsAbs(word) {
		return true
	}
	if info, err := os.Stat(file); !c.mayLookUp() || err != nil || info.IsDir() {
		return false
	}
	home := c.source.finder.machine.Home
	isUsers := homeVariable().MatchString(word) || filepath.IsAbs(word) && home != "" && store.IsInside(file, home)
	if c.source.bound != "" && (!isUsers || !c.isAsked && interpreterOf(word) == "") {
		c.addReference(c.at, !isUsers,
			"it runs %s, which is outside the folder, and was not read; move it inside, or read it yourself", word)
	}
	return true
}

// addReference reports, once, something that is named and was not read.
func (d *draft) addReference(at sdk.Location, isUnchecked bool, message, target string) {
	if key := message + target; !d.told[key] {
		d.told[key] = true
		d.addProblem(at.File, at.Line, "reference", isUnchecked, message, target)
	}
}

// boundOf returns the folder that a link to a script may not lead out of. The system's programs are not allowed.
func (c *caller) boundOf(file string) (bound string, isAllowed bool) {
	s := c.source
	project, home := s.finder.project, s.finder.machine.Home
	switch {
	case s.plugin != nil && store.IsInside(file, s.plugin.Root):
		return s.bound, true
	case c.isAsked && (s.bound == "" || s.plugin != nil && s.scope != scopeNamed):
		// What is installed has the same files in every project.
		return s.bound, s.bound == "" && store.IsInside(file, filepath.Dir(c.folder))
	case store.IsInside(file, project.folder) && project.folder != home && (s.bound != "" || !store.IsInside(file, s.folder)):
		return project.bound, true
	case s.bound != "":
		return s.bound, store.IsInside(file, s.folder)
	}
	return "", store.IsInside(file, home) || store.IsInside(file, s.folder) || hasExtension(file, scriptExtensions...)
}

// followFile adds a file if it is code, and then what that reaches. It reports whether the file exists.
func (c *caller) followFile(file string, how mention) bool {
	bound, isAllowed := c.boundOf(file)
	if !isAllowed || !c.mayLookUp() {
		return false
	}
	info, err := os.Stat(file)
	if err != nil || info.IsDir() {
		return false
	}
	switch isSkippedHere := store.IsInside(file, c.folder) && isSkipped(relative(c.folder, file)); {
	case isCredential(realPath(file)) && !c.held[file], c.here != "" && interpreterOf(file) != "" && leadsOut(file, bound):
	case c.isCode(file, info, how, bound):
		c.addCode(file, bound, how, isSkippedHere)
	case isSkippedHere && c.Kind == sdk.KindSkill && hasExtension(file, textExtensions...):
		c.addFile(file, sdk.RoleBeside, bound)
	}
	return true
}

func (c *caller) isCode(file string, info fs.FileInfo, how mention, bound string) bool {
	switch {
	case hasExtension(file, scriptExtensions...):
		return true
	case how.language != "":
		return how.language == "shell" || !hasExtension(file, ".json")
	case how.isProgram && !c.isAsked:
		return true
	case !info.Mode().IsRegular() || leadsOut(file, bound):
		return false
	}
	// A text also names files that nobody runs.
	isRunnable := filepath.Ext(file) == "" && (info.Mode()&0o100 != 0 || strings.Contains(c.Files[0].Text, "chmod "))
	return how.isProgram && isRunnable || startsAsScript(file)
}

func (c *caller) addCode(name, bound string, how mention, isSkippedHere bool) {
	key := reached{name, how.language, c.isAsked}
	if c.reached[key] {
		return
	}
	c.reached[key] = true
	role := sdk.RoleRun
	if c.isAsked && !isSkippedHere {
		role = sdk.RoleBeside
	}
	c.addFile(name, role, bound)
	i := slices.IndexFunc(c.Files, func(file sdk.ArtifactFile) bool { return file.File == name })
	if i < 0 || c.Files[i].Form != sdk.FormText {
		return
	}
	file := &c.Files[i]
	language := languageOfScript(name, file.Text)
	isPlain := language == "" && !hasExtension(name, scriptExtensions...) && !strings.HasPrefix(file.Text, "#!")
	if how.language != "" && how.language != language || isPlain {
		language = cmp.Or(how.language, "shell")
	}
	// A text that is also run stays a text, so that it is checked as both.
	if file.Role == sdk.RoleBeside && (!c.isAsked || isPlain) && !hasExtension(name, ".md", ".mdc", ".txt") {
		file.Role = sdk.RoleRun
	}
	// The packages that a user has installed are for a scanner of dependencies.
	if c.source.scope == scopeNamed || isSkippedHere || !strings.Contains(filepath.ToSlash(name), "/node_modules/") {
		c.into(name).followCode(language, file.Text)
	}
}

// reached is a file whose code was followed.
type reached struct {
	file, language string
	isAsked        bool
}

func (c *caller) into(file string) *caller {
	here := filepath.Dir(file)
	return &caller{
		draft: c.draft, at: sdk.Location{File: file, Line: 1}, here: here,
		entry: cmp.Or(c.entry, here), entered: c.entered, isAsked: c.isAsked,
		trigger: c.trigger,
	}
}

func (c *caller) projects() []string {
	s := c.source
	if s.plugin == nil && s.bound != "" && !slices.Contains(s.finder.projects, s.folder) {
		return append([]string{s.folder}, s.finder.projects...)
	}
	return s.finder.projects
}

// starts lists the folders from which a relative path may start.
func (c *caller) starts() []string {
	if plugin := c.source.plugin; plugin != nil {
		return slices.Concat(c.entered, []string{c.here, plugin.Root, c.folder})
	}
	return slices.Concat(c.entered, []string{c.here, c.folder}, c.projects())
}

// pathsFor lists the files that a word of a command may mean.
func (c *caller) pathsFor(word string) (paths []string) {
	if filepath.IsAbs(word) {
		return []string{filepath.Clean(word)}
	}
	starts, rest := c.starts(), word
	try := func(variable string, folders ...string) {
		if variable != "" {
			starts, rest = folders, word[len(variable):]
		}
	}
	if strings.ContainsAny(word, "$%~{") {
		// A variable of a script's own mostly holds its folder, or the one above.
		if c.here != "" {
			try(anyVariable().FindString(word), append(starts, filepath.Dir(c.here))...)
		} else {
			try(anyVariable().FindString(word), starts...)
		}
		try(projectVariable().FindString(word), slices.Concat(c.entered, c.projects())...)
		try(skillVariable().FindString(word), c.folder)
		try(homeVariable().FindString(word), c.source.finder.machine.Home)
		if plugin := c.source.plugin; plugin != nil {
			try(pluginVariable().FindString(word), plugin.Root)
		}
	}
	for _, start := range starts {
		if file := filepath.Join(start, rest); start != "" && !slices.Contains(paths, file) {
			paths = append(paths, file)
		}
	}
	return paths
}

func startsAsScript(name string) bool { return strings.HasPrefix(string(startOf(name)), "#!") }

// startOf returns the first bytes of a plain file, or none if it cannot be read.
func startOf(name string) []byte {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	start := make([]byte, 1024)
	size, _ := file.Read(start)
	return start[:size]
}
