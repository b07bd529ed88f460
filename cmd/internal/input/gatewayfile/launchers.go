package gatewayfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
)

// What a launcher picks up in the folder where it starts, and in those above.
var (
	nodeFiles = strings.Fields(`node_modules package.json package-lock.json npm-shrinkwrap.json .npmrc .yarnrc* .yarn .pnp.* .pnpmfile.*
		pnpm-workspace.yaml bunfig.toml tsconfig.json deno.json deno.jsonc deno.lock
		.nvmrc .node-version .tool-versions mise.toml .mise.toml`)
	pythonFiles = strings.Fields(`pyproject.toml uv.toml uv.lock poetry.lock Pipfile setup.py setup.cfg .venv __pypackages__ .python-version
		.tool-versions mise.toml .mise.toml`)
	// Python looks for every import beside its script first.
	pythonModules = strings.Fields("*.py *.pyc *.pyw *.so *.pyd __pycache__ */__init__.*")

	pickedUp = map[string][]string{
		"npx": nodeFiles, "pnpx": nodeFiles, "bunx": nodeFiles, "npm": nodeFiles, "pnpm": nodeFiles, "yarn": nodeFiles, "bun": nodeFiles,
		"deno": nodeFiles, "node": nodeFiles, "tsx": nodeFiles, "ts-node": nodeFiles,
		"uvx": pythonFiles, "uv": pythonFiles, "pipx": pythonFiles, "poetry": pythonFiles, "pdm": pythonFiles, "pipenv": pythonFiles,
		"python": {".python-version"},
		"go":     {"go.mod", "go.work", "vendor"}, "cargo": {"Cargo.toml", "build.rs", ".cargo", "rust-toolchain*"},
	}
)

var (
	// fetchers run a package by its name, and need no project.
	fetchers = []string{"npx", "pnpx", "bunx", "uvx", "npm exec", "npm x", "pnpm dlx", "yarn dlx", "bun x", "uv tool run", "pipx run"}
	// switches are the launchers' options without a value. Any other is taken to have one, so that a command is never taken for a path.
	switches = strings.Fields(`-y --yes -q --quiet -s --silent -v --verbose -- --bun --no --no-install --offline --prefer-offline
		--prefer-online --ignore-scripts --isolated --no-cache -n --refresh --native-tls --no-config --no-progress --no-project --frozen
		--locked --no-sync --no-dev --all-extras --active --script -U --upgrade -u -B -E -I -O -OO -P -S -3 -A -R -N --no-warnings
		--enable-source-maps --no-deprecation --no-check --no-lock --no-prompt --reload -m --module -c -e --eval`)

	pythonName = lazyregexp.New(`^(?:pythonw?|pypy|py)[\d.]*$`)
	scriptName = lazyregexp.New(`(?i)^[^-@][^:]?:?[^:]*\.(?:[cm]?[jt]sx?|pyw?|sh|rb|php|pl|ps1|jar|go)$`)
	remoteName = lazyregexp.New(`^(?:npm:|jsr:|https?://)`)
)

// launcher is a command line, as far as it says what is run.
type launcher struct {
	// program is in lower case, and without a version.
	program string
	args    []string
	// verbs are the subcommands, as in "uv run". options hold the launcher's own, each with its value or "".
	verbs   []string
	options map[string]string
	// target is the package, module or script, at this index of args. What follows is the server's.
	target   string
	targetAt int
}

// readLauncher looks through the programs that only start another.
func readLauncher(command string, args []string) launcher {
	l := launcher{program: reach.ProgramName(command), args: args, options: map[string]string{}}
	if slices.Contains([]string{"env", "cmd", "exec", "nice", "timeout"}, l.program) {
		if i := slices.IndexFunc(args, func(arg string) bool { return pickedUp[programOf(arg)] != nil }); i >= 0 {
			l.program, l.targetAt = args[i], i+1
		}
	}
	for l.program = programOf(l.program); l.targetAt < len(args); l.targetAt++ {
		arg := args[l.targetAt]
		flag, value, isJoined := strings.Cut(arg, "=")
		switch {
		case l.isVerb(arg):
			l.verbs = append(l.verbs, arg)
		case !strings.HasPrefix(arg, "-"):
			l.target = arg
			return l
		case isJoined || l.isSwitch(flag) || l.targetAt+1 == len(args):
			l.options[flag] = value
		default:
			l.targetAt++
			l.options[flag] = args[l.targetAt]
		}
	}
	return l
}

func programOf(command string) string {
	return pythonName().ReplaceAllString(reach.ProgramName(command), "python")
}

func (l launcher) name() string { return strings.Join(append([]string{l.program}, l.verbs...), " ") }

func (l launcher) isVerb(word string) bool {
	next := l.name() + " " + word
	return slices.Contains(fetchers, next) || slices.Contains([]string{"uv tool", "uv run", "deno run", "deno x", "bun run"}, next)
}

func (l launcher) isSwitch(flag string) bool {
	if flag == "-c" {
		return l.program == "python"
	}
	return slices.Contains(switches, flag) || slices.ContainsFunc([]string{"--allow-", "--deny-", "--unstable", "--experimental-", "-3."},
		func(start string) bool { return strings.HasPrefix(flag, start) })
}

func (l launcher) has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { _, isSet := l.options[flag]; return isSet })
}

func (l launcher) runsModule() bool { return l.program == "python" && l.has("-m") }

// scripts returns the words that name code by its path. A folder such as three.js is none.
func (l launcher) scripts(folder string) (scripts []string) {
	for i, arg := range l.args {
		isSetting := i > l.targetAt && strings.Contains(l.args[i-1], "config")
		isFetched := slices.Contains(fetchers, l.name()) && l.program != "pipx" && !strings.Contains(arg, "/") // as chart.js is
		isPackage := i == l.targetAt && (l.has("-m", "-c", "-e", "--eval") || isFetched)
		if scriptName().MatchString(arg) && !isSetting && !isPackage && !store.IsFolder(full(arg, folder)) {
			scripts = append(scripts, arg)
		}
	}
	if l.program == "node" && l.target != "" && !l.has("-e", "--eval") {
		scripts = append(scripts, l.target, l.target+".js")
	}
	return scripts
}

// needs reports whether the command line needs this folder to find its server. A package's name never does, whatever the folder holds.
func (l launcher) needs(folder string) bool {
	isNamed := slices.Contains(fetchers, l.name()) || l.runsModule() || remoteName().MatchString(l.target)
	isLocal := func(script string) bool {
		return !filepath.IsAbs(script) || isInside(script, folder) && (!isNamed || script == l.target)
	}
	if slices.ContainsFunc(l.scripts(folder), isLocal) || isDotted(l.target) || l.has("--no", "--no-install") {
		return true
	}
	for flag, value := range l.options {
		if isDotted(value) && !strings.HasPrefix(flag, "--allow-") || isPathOption(flag, value) ||
			(flag == "--project" || flag == "--prefix") && isRelative(value) {
			return true
		}
	}
	switch name := l.name(); {
	case slices.Contains(fetchers, name), l.runsModule(), name == "deno x":
		return false
	case l.program == "deno" || l.program == "bun":
		return !remoteName().MatchString(l.target)
	case name == "uv run":
		return !l.has("--directory", "--project", "--no-project") && l.isOfProject(folder)
	case l.program == "python" && l.has("-c"), l.program == "node" && l.has("-e", "--eval"):
		return strings.Contains(l.target, "./")
	}
	return true
}

// isOfProject reports whether what "uv run" is to start comes from the project at or above the folder.
func (l launcher) isOfProject(folder string) bool {
	name := l.target
	if i := slices.Index(l.args, "-m"); i >= 0 && i+1 < len(l.args) {
		if name, _, _ = strings.Cut(l.args[i+1], "."); !l.has("--with") && hasModule(folder, name) {
			return true
		}
	}
	plain := strings.NewReplacer("_", "-").Replace
	return slices.ContainsFunc(upFrom(folder), func(above string) bool {
		if info, err := os.Stat(filepath.Join(above, "pyproject.toml")); err != nil || !info.Mode().IsRegular() {
			return false
		}
		text, _ := os.ReadFile(filepath.Join(above, "pyproject.toml"))
		return strings.Contains(plain(string(text)), plain(name)) || !l.has("--with") && store.Exists(filepath.Join(above, ".venv"))
	})
}

func hasModule(folder, name string) bool {
	return store.Exists(filepath.Join(folder, name)) || store.Exists(filepath.Join(folder, name+".py"))
}

// upFrom returns a folder and those above it.
func upFrom(folder string) []string {
	folders := []string{withoutLinks(folder)}
	for last := folders[0]; last != filepath.Dir(last); last = filepath.Dir(last) {
		folders = append(folders, filepath.Dir(last))
	}
	return folders
}
