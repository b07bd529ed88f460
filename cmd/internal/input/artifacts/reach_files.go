package artifacts

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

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
	case c.isAsked && (s.bound == "" || s.plugin != nil && s.scope != sdk.ScopeNamed):
		// What is installed has the same files in every project.
		return s.bound, s.bound == "" && store.IsInside(file, filepath.Dir(c.folder))
	case store.IsInside(file, project.folder) && project.folder != home && (s.bound != "" || !store.IsInside(file, s.folder)):
		return project.bound, true
	case s.bound != "":
		return s.bound, store.IsInside(file, s.folder)
	}
	return "", store.IsInside(file, home) || store.IsInside(file, s.folder) || store.HasExtension(file, scriptExtensions...)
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
	case isSkippedHere && c.Kind == sdk.KindSkill && store.HasExtension(file, textExtensions...):
		c.addFile(file, sdk.RoleBeside, bound)
	}
	return true
}

func (c *caller) isCode(file string, info fs.FileInfo, how mention, bound string) bool {
	switch {
	case store.HasExtension(file, scriptExtensions...):
		return true
	case how.language != "":
		return how.language == "shell" || !store.HasExtension(file, ".json")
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
	isPlain := language == "" && !store.HasExtension(name, scriptExtensions...) && !strings.HasPrefix(file.Text, "#!")
	if how.language != "" && how.language != language || isPlain {
		language = cmp.Or(how.language, "shell")
	}
	// A text that is also run stays a text, so that it is checked as both.
	if file.Role == sdk.RoleBeside && (!c.isAsked || isPlain) && !store.HasExtension(name, ".md", ".mdc", ".txt") {
		file.Role = sdk.RoleRun
	}
	// The packages that a user has installed are for a scanner of dependencies.
	if c.source.scope == sdk.ScopeNamed || isSkippedHere || !strings.Contains(filepath.ToSlash(name), "/node_modules/") {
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
