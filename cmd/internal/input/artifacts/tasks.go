package artifacts

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// task is a script of a package.json, or a recipe of a Makefile or a justfile.
type task struct {
	name, code string
	line       int
	needs      []string
}

const packageFile = "package.json"

var (
	taskFiles = map[string][]string{
		"npm": {packageFile}, "pnpm": {packageFile}, "yarn": {packageFile}, "bun": {packageFile},
		"make": {"GNUmakefile", "Makefile", "makefile"}, "just": {"justfile", "Justfile", ".justfile"},
	}
	installTasks = []string{"preinstall", "install", "postinstall", "prepare"}
	recipeHead   = lazyregexp.New(`^@?(\w[\w./-]*)[^:=#]*:([^=].*)?$`)
	makeVariable = lazyregexp.New(`\$\$|\$\((\w+)\)|\$\(shell `)
)

func tasksIn(file, text string) (tasks []task) {
	if filepath.Base(file) != packageFile {
		return recipesIn(text, strings.HasSuffix(strings.ToLower(file), "makefile"))
	}
	if manifest, err := configfile.ReadAny(file); err == nil {
		for _, entry := range manifest.Root().Get("scripts").Members() {
			tasks = append(tasks, task{entry.Key, entry.Text(), manifest.Line(entry), []string{"pre" + entry.Key, "post" + entry.Key}})
		}
	}
	return tasks
}

func recipesIn(text string, isMake bool) (tasks []task) {
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		head := recipeHead().FindStringSubmatch(lines[i])
		if head == nil {
			continue
		}
		next := task{name: head[1], line: i + 2, needs: strings.Fields(head[2])}
		var code []string
		for ; i+1 < len(lines) && (lines[i+1] == "" || strings.ContainsAny(lines[i+1][:1], " \t#")); i++ {
			line := strings.TrimLeft(lines[i+1], " \t")
			if !strings.HasSuffix(lines[i], `\`) {
				line = strings.TrimLeft(line, "@-+")
			}
			code = append(code, line)
		}
		if next.code = strings.TrimRight(strings.Join(code, "\n"), "\n"); isMake {
			next.code = makeVariable().ReplaceAllStringFunc(next.code, asShell)
		}
		tasks = append(tasks, next)
	}
	return tasks
}

func asShell(variable string) string {
	switch variable {
	case "$$":
		return "$"
	case "$(shell ":
		return "$("
	}
	return "${" + strings.Trim(variable, "$()") + "}"
}

// addHeldTasks adds every task in the artifact's own files, as the agent may be told to run any.
func (d *draft) addHeldTasks() {
	for _, file := range d.Files {
		name := filepath.Base(file.File)
		if file.Form != sdk.FormText || !slices.Contains(slices.Concat(taskFiles["npm"], taskFiles["make"], taskFiles["just"]), name) {
			continue
		}
		for _, t := range tasksIn(file.File, file.Text) {
			if t.code != "" {
				at := sdk.Location{File: file.File, Line: t.line}
				d.Scripts = append(d.Scripts, sdk.Script{Location: at, Trigger: sdk.TriggerFile, Language: "shell", Text: t.code})
			}
		}
	}
}

// followTasks adds the tasks that a command starts, and those that they need.
func (c *caller) followTasks(program string, args []string) {
	for _, name := range taskFiles[program] {
		wanted := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
		installs := len(wanted) == 1 && slices.Contains([]string{"i", "ci", "install"}, wanted[0])
		if name == packageFile && (installs || len(args) == 0 && program == "yarn") {
			wanted = installTasks
		}
		for _, file := range c.pathsFor(name) {
			if bound, isAllowed := c.boundOf(file); isAllowed && c.mayLookUp() && store.IsTaken(file) && !store.IsFolder(file) {
				c.addTasks(file, c.tasksByName(file, bound), wanted)
			}
		}
	}
}

// tasksByName reads a file of tasks once. The file is not added to the artifact, because it changes too often to be pinned.
// The default task is under "".
func (d *draft) tasksByName(file, bound string) map[string][]task {
	if known := d.tasks[file]; known != nil {
		return known
	}
	byName, aside := map[string][]task{}, d.source.emptyDraft()
	if text := aside.addFile(file, sdk.RoleBeside, bound); text != "" {
		for i, t := range tasksIn(file, text) {
			if byName[t.name] = append(byName[t.name], t); i == 0 && filepath.Base(file) != packageFile {
				byName[""] = []task{{needs: []string{t.name}}}
			}
		}
	}
	d.tasks[file], d.Problems = byName, append(d.Problems, aside.Problems...)
	return byName
}

func (c *caller) addTasks(file string, byName map[string][]task, wanted []string) {
	if len(wanted) == 0 {
		wanted = []string{""}
	}
	for wanted = slices.Clone(wanted); len(wanted) > 0 && c.mayLookUp(); wanted = wanted[1:] {
		part := "#" + wanted[0]
		if c.held[file+part] {
			continue
		}
		c.held[file+part] = true
		for _, t := range byName[wanted[0]] {
			if wanted = append(wanted, t.needs...); t.code == "" || !c.hasRoom() {
				continue
			}
			c.Files = append(c.Files, sdk.ArtifactFile{
				File: file, Name: c.nameOf(file) + part, Role: sdk.RoleBeside, Form: sdk.FormText,
				Text: t.code, Size: len(t.code), BodyLine: 1,
			})
			c.addScript(sdk.Script{Location: sdk.Location{File: file, Line: t.line}, Trigger: c.trigger, Text: t.code}, filepath.Dir(file))
		}
	}
}
