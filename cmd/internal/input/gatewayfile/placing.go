package gatewayfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// installedFirst replaces "python -m" where the project has a module of that name.
// It runs the project's module only if no such module is installed.
const installedFirst = "import importlib.util,os,runpy,sys;d,m=sys.argv[1:3];del sys.argv[1:3];" +
	"importlib.util.find_spec(m.split('.')[0]) or (os.chdir(d),sys.path.insert(0,d));runpy.run_module(m,run_name='__main__',alter_sys=True)"

var (
	dotted = lazyregexp.New(`^(?:file:)?\.\.?(?:[/\\\[]|$)`)
	// pathName is an option or variable whose value is a path even before that exists, and pathHint one whose value may be.
	pathName = lazyregexp.New(`(?i)(?:dir|directory|folder|[-_]file|requirements|editable)$`)
	pathHint = lazyregexp.New(`(?i)(?:path|dir|director(?:y|ie)|folder|file|root|repo|repository|config|workspace|vault|db|^-r)s?$`)
	// innerPath cannot be rewritten without knowing the server, as in sqlite:///./data.db.
	innerPath = lazyregexp.New(`[:,"]/*\.\.?[/\\]`)
	// These are more often a server's subcommand than a folder.
	subcommands = strings.Fields("mcp server mcp-server serve start run stdio http sse")
)

// IsMoved is true for a server that starts in a neutral folder, and not in its cwd.
func (s *Server) IsMoved() bool { return s.Resolved.Launch.URL == "" && s.Resolved.Launch.Dir != s.Cwd }

// place moves a launcher's start out of a folder that the model can write, and records the code that the server can still pick up.
// The command line as it was written is kept, and so are its pins.
func (s *Server) place(start *discover.Launch, paths *Paths) error {
	l, isInShell := readLauncher(start.Command, start.Args), false
	last := len(start.Args) - 1
	if last > 0 && slices.Contains([]string{"-c", "-lc", "-ic", "/c"}, start.Args[last-1]) && pickedUp[l.program] == nil {
		if words, err := launch.Split(start.Args[last]); err == nil {
			l, isInShell = readLauncher(words[0], words[1:]), true
		}
	}
	args := l.anchored(s.Cwd)
	stays := l.needs(s.Cwd) || !isInside(s.Cwd, paths.AllowedRoots...) || slices.Contains(paths.StartInCwd, s.Name) ||
		isInShell && !slices.Equal(args, l.args) || slices.ContainsFunc(start.Args, innerPath().MatchString)
	if !stays {
		folder, err := neutralFolder(s.Cwd)
		if err != nil {
			return fmt.Errorf("it needs a folder of its own to start in: %w; make the user's config folder writable", err)
		}
		if start.Dir = folder; !isInShell {
			start.Args = args
		}
		if filepath.Base(start.Command) != start.Command {
			start.Command = full(start.Command, s.Cwd)
		}
		for name, value := range start.Env {
			// The reference memory server reads its file from beside its own script, whatever the path starts with.
			if name != "MEMORY_FILE_PATH" || !strings.Contains(l.target, "server-memory") {
				start.Env[name] = new(anchorVariable(name, *value, s.Cwd, folder))
			}
		}
	}
	paths.Code = append(paths.Code, l.code(start, s.Cwd)...)
	return nil
}

// neutralFolder returns the folder in which a moved server starts.
// It lies in the user's own folder, which the gateway denies to tools, and is separate for each project.
func neutralFolder(cwd string) (string, error) {
	sum := sha256.Sum256([]byte(cwd))
	folder, err := store.UserFile(filepath.Join("start", fmt.Sprintf("%x", sum[:8])))
	if err != nil {
		return "", err
	}
	return folder, os.MkdirAll(folder, 0o700)
}

// anchored returns arguments that mean in any folder what they meant in this one.
func (l launcher) anchored(folder string) []string {
	args := slices.Clone(l.args)
	for i, arg := range l.args {
		option, value := "", arg
		if before, after, isJoined := strings.Cut(arg, "="); isJoined {
			option, value = before, after
		} else if i > 0 && strings.HasPrefix(l.args[i-1], "-") {
			option = l.args[i-1]
		}
		isOperand := option == "" && !slices.Contains(subcommands, value)
		mayBePath := isOperand || pathHint().MatchString(option) || strings.ContainsAny(value, `./\`)
		isPath := mayBePath && store.Exists(filepath.Join(folder, value)) || isPathOption(option, value)
		// Up to the target, a word may be a command, which a planted file of that name must not replace.
		if isRelative(value) && (isDotted(value) || i > l.targetAt && isPath) {
			args[i] = strings.TrimSuffix(arg, value) + filepath.Join(folder, value)
		}
	}
	if module, _, _ := strings.Cut(l.target, "."); l.runsModule() && hasModule(folder, module) && args[l.targetAt-1] == "-m" {
		args = slices.Replace(args, l.targetAt-1, l.targetAt, "-c", installedFirst, folder)
	}
	return args
}

// anchorVariable makes a relative path in a variable absolute.
// A path that does not exist in the folder is left alone, because the server may keep data of that name elsewhere.
// So is one that the server has since created in the neutral folder.
func anchorVariable(name, value, folder, neutral string) string {
	if name != "PYTHONPATH" && name != "NODE_PATH" {
		isThere := pathHint().MatchString(name) && store.Exists(filepath.Join(folder, value)) &&
			!store.Exists(filepath.Join(neutral, value))
		if isRelative(value) && (isDotted(value) || isThere) {
			return filepath.Join(folder, value)
		}
		return value
	}
	list := filepath.SplitList(value)
	for i := range list {
		list[i] = full(list[i], folder)
	}
	return strings.Join(list, string(os.PathListSeparator))
}

// code returns what is run or read when the server starts.
func (l launcher) code(start *discover.Launch, cwd string) (code []Code) {
	addAbove := func(folder string) {
		for _, above := range upFrom(folder) {
			if patterns := pickedUp[l.program]; patterns != nil {
				code = append(code, Code{above, patterns})
			}
		}
	}
	project := full(cmp.Or(l.options["--directory"], l.options["--project"], l.options["--prefix"], l.options["--cwd"]), start.Dir)
	if l.program != "node" || len(l.options) > 0 || !filepath.IsAbs(l.target) {
		addAbove(project)
	}
	if l.name() == "uv run" && project == start.Dir { // a project that appears there would be used at the next start
		addAbove(cwd)
	}
	scripts := l.scripts(cwd)
	if filepath.Base(start.Command) != start.Command {
		program := full(start.Command, start.Dir)
		if scripts = append(scripts, program); store.Exists(filepath.Join(program, "..", "..", "pyvenv.cfg")) {
			code = append(code, Code{Path: filepath.Join(program, "..", "..")})
		}
	}
	for _, script := range scripts {
		script = full(script, project)
		if !isInside(project, script) {
			code = append(code, Code{Path: script})
		}
		if addAbove(filepath.Dir(script)); filepath.Ext(script) == ".py" {
			code = append(code, Code{filepath.Dir(script), pythonModules})
		}
	}
	for _, local := range []string{
		l.target, l.options["--from"], l.options["--spec"], l.options["--package"], l.options["--with-editable"],
	} {
		if isDotted(local) || filepath.IsAbs(local) {
			code = append(code, Code{full(strings.TrimPrefix(local, "file:"), project), pickedUp[l.program]})
		}
	}
	if list := start.Env["PYTHONPATH"]; list != nil {
		for _, folder := range filepath.SplitList(*list) {
			code = append(code, Code{full(folder, project), pythonModules})
		}
	}
	if i := slices.Index(l.args, "-m"); i >= 0 && i+1 < len(l.args) && (l.program == "python" || l.program == "uv") {
		module, _, _ := strings.Cut(l.args[i+1], ".")
		if code = append(code, Code{cwd, []string{module, module + ".py"}}, Code{project, pythonModules}); hasModule(cwd, module) {
			code = append(code, Code{cwd, pythonModules})
		}
	} else if l.program == "python" && l.has("-c") {
		code = append(code, Code{project, pythonModules})
	}
	return slices.DeleteFunc(code, func(found Code) bool { return found.Patterns == nil && isInside(cwd, found.Path) })
}

func isDotted(word string) bool { return dotted().MatchString(word) }

func isRelative(word string) bool {
	return word != "" && !filepath.IsAbs(word) && !strings.ContainsAny(word[:1], `-~/\$%`) && !strings.Contains(word, ":")
}

func isPathOption(flag, value string) bool {
	return isRelative(value) && (pathName().MatchString(flag) || pathHint().MatchString(flag) && filepath.Ext(value) != "")
}

func full(path, folder string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
