package confined

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

var (
	interpreterName = lazyregexp.New(`^(?:node|nodejs|bun|deno|(?:python|pypy|ruby)[\d.]*t?)$`)
	nodeScript      = lazyregexp.New(`\.[cm]?[jt]sx?$`)
)

// code gathers what a server must read in order to run. A project holds more than code, so a whole project is never granted.
type code struct {
	dir, searchPath string
	// writable lists what the server can change, with links resolved. Nothing in there may decide what else the server gets to see.
	writable []string
	paths    []string

	// These spare a start from looking at the same folders again and again.
	inWritable   map[string]bool
	homeAndAbove []os.FileInfo
	executables  []string
}

func (c *code) isServers(path string) bool {
	resolved, links := follow(path)
	return c.isWritable(resolved) || slices.ContainsFunc(links, func(link string) bool { return c.isWritable(filepath.Dir(link)) })
}

// isWritable is [isWithin] for the writable folders.
func (c *code) isWritable(path string) bool {
	is, isKnown := c.inWritable[path]
	if !isKnown {
		above := filepath.Dir(path)
		is = slices.Contains(c.writable, path) || store.IsSame(path, c.writable...) || above != path && c.isWritable(above)
		if c.inWritable == nil {
			c.inWritable = map[string]bool{}
		}
		c.inWritable[path] = is
	}
	return is
}

func (c *code) holdsHome(file os.FileInfo) bool {
	if home, _ := os.UserHomeDir(); home != "" && c.homeAndAbove == nil {
		for folder, below := resolve(home), ""; folder != below; folder, below = filepath.Dir(folder), folder {
			if info, err := os.Stat(folder); err == nil {
				c.homeAndAbove = append(c.homeAndAbove, info)
			}
		}
	}
	return slices.ContainsFunc(c.homeAndAbove, func(folder os.FileInfo) bool { return os.SameFile(folder, file) })
}

func (c *code) add(paths ...string) {
	for _, path := range paths {
		if slices.Contains(c.paths, path) {
			continue
		}
		if info, err := os.Stat(path); err == nil && !c.isServers(path) && !c.holdsHome(info) {
			c.paths = append(c.paths, path)
		}
	}
}

// addCommand also takes an interpreter that a wrapper such as env is to run.
func (c *code) addCommand(command string, args []string) {
	c.addExecutable(command)
	for _, arg := range args {
		if interpreterName().MatchString(filepath.Base(arg)) {
			c.addExecutable(arg)
		}
	}
}

// addProgram takes a name, a path, or "python -m" and a module.
func (c *code) addProgram(program string) {
	module, isModule := strings.CutPrefix(program, "python -m ")
	path := inFull(filepath.FromSlash(program), c.dir)
	switch {
	case isModule:
		if module, _, _ = strings.Cut(module, "."); store.Exists(filepath.Join(c.dir, module+".py")) {
			c.addPythonModules(c.dir)
		} else if store.Exists(filepath.Join(c.dir, module, "__main__.py")) || store.Exists(filepath.Join(c.dir, module, "__init__.py")) {
			c.addFolder(filepath.Join(c.dir, module))
		}
	case !strings.Contains(program, "/"):
		c.addExecutable(program)
	case store.Exists(filepath.Join(path, "package.json")):
		c.addNodePackage(filepath.Join(path, "package.json"))
	case !store.Exists(path):
		c.addScript(path + ".js")
	case !store.IsFolder(path):
		c.addExecutable(path)
		c.addScript(path)
	}
}

func (c *code) addExecutable(program string) {
	path := c.find(program)
	if path == "" || slices.Contains(c.executables, path) {
		return
	}
	c.executables = append(c.executables, path)
	if !c.isServers(path) {
		c.add(confine.Needs(path, c.searchPath)...)
		if resolved := resolve(path); nodeScript().MatchString(resolved) { // as npm link leaves it
			c.addScript(resolved)
		}
		c.addEditable(filepath.Dir(filepath.Dir(path)))
		return
	}
	// A path that the server may have changed is still followed to an interpreter, because that holds none of the user's data.
	for _, other := range []string{path, filepath.Join(filepath.Dir(path), "python"), c.find("node")} {
		if resolved := resolve(other); interpreterName().MatchString(filepath.Base(resolved)) && !c.isServers(resolved) {
			c.add(confine.Needs(resolved, c.searchPath)...)
		}
	}
}

func (c *code) find(program string) string {
	folders := filepath.SplitList(c.searchPath)
	if filepath.Base(program) != program {
		program = inFull(program, c.dir)
		folders, program = []string{filepath.Dir(program)}, filepath.Base(program)
	}
	for _, folder := range folders {
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(folder) {
			return path
		}
	}
	return ""
}

// addEditable adds the code that a virtual environment has only a pointer to.
func (c *code) addEditable(environment string) {
	if !store.Exists(filepath.Join(environment, "pyvenv.cfg")) {
		return
	}
	versions, _ := os.ReadDir(filepath.Join(environment, "lib"))
	for _, version := range versions {
		folder := filepath.Join(environment, "lib", version.Name(), "site-packages")
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); filepath.Ext(path) == ".pth" && !c.isServers(path) {
				text, _ := os.ReadFile(path)
				for line := range strings.Lines(string(text)) {
					if line = strings.TrimSpace(line); filepath.IsAbs(line) {
						c.addPythonModules(filepath.Clean(line))
					}
				}
			}
		}
	}
}

func (c *code) addScript(path string) {
	if c.add(path); !store.Exists(path) || isSteerable(path, c.writable) {
		return
	}
	switch path = resolve(path); {
	case filepath.Ext(path) == ".py":
		c.addPythonModules(filepath.Dir(path))
	case nodeScript().MatchString(path):
		c.addNodePackage(path)
	}
}

// addNodePackage adds the node_modules above a file, and of its package the folders of code and the scripts at the top.
func (c *code) addNodePackage(file string) {
	home, _ := os.UserHomeDir()
	root, below := "", file
	for folder := filepath.Dir(file); ; below, folder = folder, filepath.Dir(folder) {
		c.add(filepath.Join(folder, "node_modules"))
		if root == "" && store.Exists(filepath.Join(folder, "package.json")) && !store.IsSame(folder, home) {
			if root = folder; below != file {
				c.addFolder(below)
			}
		}
		if folder == filepath.Dir(folder) {
			break
		}
	}
	c.addEntries(root, func(name string) bool {
		return name == "package.json" || name == "tsconfig.json" || nodeScript().MatchString(name) ||
			slices.Contains([]string{"dist", "build", "lib", "src", "out"}, name)
	})
}

// addPythonModules adds what Python can import from a folder.
func (c *code) addPythonModules(folder string) {
	c.addEntries(folder, func(name string) bool {
		return filepath.Ext(name) == ".py" || store.Exists(filepath.Join(folder, name, "__init__.py"))
	})
}

// addEntries adds the code in a folder.
// It skips hidden files, the user's home, and links, which a repository could point at the user's files.
func (c *code) addEntries(folder string, isCode func(name string) bool) {
	if home, _ := os.UserHomeDir(); folder == "" || store.IsSame(folder, home) {
		return
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case isHidden(entry) || !isCode(entry.Name()):
		case entry.IsDir():
			c.addFolder(path)
		case entry.Type().IsRegular():
			c.add(path)
		}
	}
}

// addFolder takes a folder of code whole, unless a file of variables lies at its top.
func (c *code) addFolder(folder string) {
	if entries, _ := os.ReadDir(folder); slices.ContainsFunc(entries, isHidden) {
		c.addEntries(folder, func(string) bool { return true })
	} else {
		c.add(folder)
	}
}

func isHidden(entry os.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), ".env")
}

// addCertificates lets the server trust the authorities that the user does.
func (c *code) addCertificates(env launch.Environment) {
	for _, name := range certs.Variables {
		for _, path := range certs.Paths(name, env[name]) {
			if filepath.IsAbs(path) {
				c.add(path)
			}
		}
	}
}
