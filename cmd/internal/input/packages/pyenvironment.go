package packages

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
)

// pyEnvironment is a virtual environment. It is completed only after all is installed, so that no tool ever starts its Python.
type pyEnvironment struct {
	python            pyInterpreter
	folder, bin, site string
}

func newPyEnvironment(python pyInterpreter, folder string) pyEnvironment {
	site := filepath.Join(folder, "lib", filepath.Base(python.Library), "site-packages")
	return pyEnvironment{python, folder, filepath.Join(folder, "bin"), site}
}

// finish makes the environment whole. The package's own scripts win over those of a dependency with the same name.
func (e pyEnvironment) finish(own map[string]string) error {
	if err := errors.Join(os.MkdirAll(e.site, 0o755), os.MkdirAll(e.bin, 0o755)); err != nil {
		return err
	}
	const shebang = "#!/usr/bin/env python\n"
	site, scripts := pyFiles(e.site), map[string]string{}
	var faults []error
	for _, name := range lists.Filter(site.list("bin", ""), site.has) {
		to := filepath.Join(e.bin, path.Base(name))
		faults = append(faults, os.Rename(filepath.Join(e.site, name), to), os.Chmod(to, 0o755))
		first, rest, _ := strings.Cut(pyFiles(e.bin).text(path.Base(name)), "\n")
		if strings.HasPrefix(first, "#!") && strings.Contains(first, "python") {
			faults = append(faults, os.WriteFile(to, []byte(shebang+rest), 0o755))
		}
	}
	for _, info := range site.list(".", ".dist-info") {
		maps.Copy(scripts, parsePyScripts(site.text(info+"/entry_points.txt")))
		// This file records where a wheel came from, and that address may hold a token.
		faults = append(faults, os.RemoveAll(filepath.Join(e.site, info, "direct_url.json")))
	}
	maps.Copy(scripts, own)
	for name, object := range scripts {
		parts := pyObjectForm().FindStringSubmatch(object)
		first, _, _ := strings.Cut(parts[2], ".")
		text := fmt.Sprintf("%simport sys\nfrom %s import %s\nif __name__ == '__main__':\n    sys.exit(%s())\n",
			shebang, parts[1], first, parts[2])
		faults = append(faults, os.WriteFile(filepath.Join(e.bin, name), []byte(text), 0o755))
	}
	if runtime.GOOS != "windows" { // which has no sandbox, and lets few users make links
		for _, name := range []string{"python", "python3", filepath.Base(e.python.Library)} {
			faults = append(faults, os.RemoveAll(filepath.Join(e.bin, name)), os.Symlink(e.python.Program, filepath.Join(e.bin, name)))
		}
	}
	settings := fmt.Sprintf("home = %s\ninclude-system-site-packages = false\nversion = %s\n",
		filepath.Dir(e.python.Program), e.python.Version)
	return cmp.Or(append(faults, os.WriteFile(filepath.Join(e.folder, "pyvenv.cfg"), []byte(settings), 0o644))...)
}

// step runs the environment's Python.
func (e pyEnvironment) step(name string, args ...string) Step {
	return Step{
		Name: name, Program: filepath.Join(e.bin, "python"), Args: args, Dir: e.folder,
		Env: map[string]string{"PATH": e.bin, "VIRTUAL_ENV": e.folder, "PYTHONUNBUFFERED": "1"},
	}
}

// start picks the server among the scripts, or else among the modules in a folder of the package's files.
func (e pyEnvironment) start(target Target, name string, scripts map[string]string, files pyFiles, below string) (_ Step, whyNot string) {
	var modules []string
	for _, folder := range files.list(below, "") {
		if files.has(folder+"/__main__.py") && pyScriptName().MatchString(path.Base(folder)) {
			modules = append(modules, path.Base(folder))
		}
	}
	programs := slices.Sorted(maps.Keys(scripts))
	for _, file := range lists.Filter(files.list("bin", ""), files.has) {
		if files.installed(name).name != "" && scripts[path.Base(file)] == "" && !strings.HasSuffix(file, ".exe") {
			programs = append(programs, path.Base(file))
		}
	}
	isModule := len(programs) == 0 || slices.Contains(modules, target.Program) && !slices.Contains(programs, target.Program)
	if isModule {
		programs = modules
	}
	usual := name
	at := slices.IndexFunc(programs, func(program string) bool { return pyName(program) == name })
	if at >= 0 && !slices.Contains(programs, name) {
		usual = programs[at]
	}
	program, args, whyNot := chooseProgram(target, programs, usual)
	switch {
	case whyNot != "":
		return Step{}, whyNot
	case isModule:
		return e.step(program, append([]string{"-m", program}, args...)...), ""
	case scripts[program] != "":
		return e.step(program, append([]string{filepath.Join(e.bin, program)}, args...)...), ""
	}
	step := e.step(program, args...) // a file that the wheel brings, which may be no Python
	step.Program = filepath.Join(e.bin, program)
	return step, ""
}
