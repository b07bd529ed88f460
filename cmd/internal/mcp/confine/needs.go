package confine

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
)

// Needs returns what a program must read in order to run: itself, its interpreter, and the code of their installations, such as
// nvm's, pyenv's or a venv and its base. searchPath is the PATH that it will get. The user's home and ~/.local are never among them.
// The program's links and first line decide the result, so it must not be one that a stranger could have changed.
func Needs(program, searchPath string) []string {
	n := needs{searchPath: searchPath}
	if home, err := os.UserHomeDir(); err == nil {
		resolved, _ := filepath.EvalSymlinks(home)
		n.private = []string{filepath.Join(home, ".local"), filepath.Join(resolved, ".local")}
	}
	n.program(program)
	slices.Sort(n.paths)
	return slices.Compact(n.paths)
}

type needs struct {
	searchPath string
	private    []string
	followed   []string
	paths      []string
}

func (n *needs) program(path string) {
	if filepath.Base(path) == path {
		path = n.find(path)
	}
	if _, err := exec.LookPath(path); err != nil || !filepath.IsAbs(path) || slices.Contains(n.followed, path) {
		return
	}
	n.followed = append(n.followed, path)
	folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
	n.add(path)
	n.venv(filepath.Dir(folder))
	if target, err := os.Readlink(path); err == nil {
		if !filepath.IsAbs(target) {
			target = filepath.Join(folder, target)
		}
		n.program(target)
		return
	}
	n.installation(filepath.Join(folder, filepath.Base(path)))
	for _, interpreter := range interpreters(path) {
		n.program(interpreter)
	}
}

func (n *needs) find(name string) string {
	for _, folder := range filepath.SplitList(n.searchPath) {
		if path, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(folder) {
			return path
		}
	}
	return ""
}

func (n *needs) venv(prefix string) {
	settings, err := os.ReadFile(filepath.Join(prefix, "pyvenv.cfg"))
	if err != nil {
		return
	}
	n.addBelow(prefix, "pyvenv.cfg", "bin", "lib", "lib64")
	for line := range strings.Lines(string(settings)) {
		if name, value, _ := strings.Cut(line, "="); strings.TrimSpace(name) == "home" {
			n.program(filepath.Join(strings.TrimSpace(value), "python3"))
		}
	}
}

// installation adds the folders of code around a file. It leaves out etc and var, where logins and data are kept.
func (n *needs) installation(file string) {
	folder := filepath.Dir(file)
	prefix := filepath.Dir(folder)
	if before, _, found := strings.Cut(file, "/Cellar/"); found {
		n.addBelow(before, "Cellar", "opt", "lib", "etc/openssl@3/cert.pem", "etc/openssl@3/openssl.cnf", "etc/ca-certificates")
	}
	switch before, _, inModules := strings.Cut(file, "/node_modules/"); {
	case inModules:
		n.addBelow(before, "node_modules")
	case filepath.Base(folder) == "shims" && store.Exists(filepath.Join(prefix, "versions")):
		n.addBelow(prefix, "shims", "bin", "libexec", "versions", "version", "pyenv.d", "plugins")
	case filepath.Base(folder) != "bin":
	case n.isPrivate(prefix):
		if strings.HasPrefix(filepath.Base(file), "python3.") {
			n.addBelow(prefix, "lib/"+filepath.Base(file))
		}
	case store.Exists(filepath.Join(prefix, "lib")):
		n.addBelow(prefix, "bin", "lib", "lib64", "libexec", "include", "ssl/cacert.pem", "ssl/cert.pem")
	}
}

func (n *needs) isPrivate(path string) bool {
	return slices.ContainsFunc(n.private, func(private string) bool { return within(private, path) })
}

func (n *needs) addBelow(prefix string, names ...string) {
	for _, name := range names {
		n.add(filepath.Join(prefix, name))
	}
}

func (n *needs) add(path string) {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && !n.isPrivate(resolved) {
		n.paths = append(n.paths, path, resolved)
	}
}

// interpreters returns the programs that a script's first line names.
func interpreters(script string) []string {
	file, err := os.Open(script)
	if err != nil {
		return nil
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, 256)).ReadString('\n')
	line, isScript := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	if !isScript || len(words) == 0 {
		return nil
	}
	if filepath.Base(words[0]) == "env" {
		for _, word := range words[1:] {
			if !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
				return []string{words[0], word}
			}
		}
	}
	return words[:1]
}
