package packages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

var (
	pyLineEnd     = lazyregexp.New(`(?:^|\s)(?:#|--hash[= ]).*`)
	pySetupScript = lazyregexp.New(`["']([\w.-]+)\s*=\s*([\w.]+:[\w.]+)["']`)
)

// pyBuild builds the project in the working folder by PEP 517, and unpacks the wheel into the environment that will run it.
const pyBuild = `
import functools, importlib, os, sys, tempfile, zipfile
site, backend, *paths = sys.argv[1:]
sys.path[:1] = [os.path.abspath(path) for path in paths]
module, _, inner = backend.partition(":")
backend = functools.reduce(getattr, filter(None, inner.split(".")), importlib.import_module(module))
with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(os.path.join(folder, backend.build_wheel(folder))) as wheel:
    for file in wheel.infolist():
        parts = file.filename.split("/", 2)
        if len(parts) == 3 and parts[0].endswith(".data") and parts[1] in ("purelib", "platlib") and parts[2]:
            file.filename = parts[2]
        wheel.extract(file, site)
`

// pyProject is what can be read of a project without running it.
type pyProject struct {
	pyMetadata
	backend                    string
	backendPath, buildRequires []string
	// isBuilt is true if the project must be built, because putting its source on the path would not work.
	isBuilt bool
	// doubt says why its requirements are not all known.
	doubt string
}

type pyProjectFile struct {
	Build struct {
		Requires []string `toml:"requires"`
		Backend  string   `toml:"build-backend"`
		Path     []string `toml:"backend-path"`
	} `toml:"build-system"`
	Project struct {
		Name, Version         string
		Python                string `toml:"requires-python"`
		Dependencies, Dynamic []string
		Optional              map[string][]string `toml:"optional-dependencies"`
		Scripts               map[string]string
	}
	Tool struct {
		UV     struct{ Sources map[string]any }
		Poetry struct {
			Name, Version         string
			Dependencies, Scripts map[string]any
		}
	}
}

// readPyProject takes from a project no setting that would steer the user's tools.
func readPyProject(files pyFiles, extras string) (p pyProject) {
	var file pyProjectFile
	if toml.Unmarshal([]byte(files.text("pyproject.toml")), &file) != nil {
		p.doubt = "its pyproject.toml cannot be read; tell its publisher"
	}
	own, poetry, built := file.Project, file.Tool.Poetry, parsePyMetadata(files.text("PKG-INFO"))
	p.pyMetadata = pyMetadata{
		name: pyName(cmp.Or(own.Name, poetry.Name, built.name)), version: cmp.Or(own.Version, poetry.Version, built.version),
		python: cmp.Or(own.Python, built.python), requires: own.Dependencies, scripts: map[string]string{},
	}
	for _, extra := range slices.Sorted(maps.Keys(own.Optional)) {
		if slices.Contains(strings.Split(pyName(extras), ","), pyName(extra)) {
			p.requires = append(p.requires, own.Optional[extra]...)
		}
	}
	eggs := slices.Concat(files.list(".", ".egg-info"), files.list("src", ".egg-info"), []string{".egg-info"})
	switch isStatic := own.Name != "" && !slices.Contains(own.Dynamic, "dependencies"); {
	case own.Dependencies != nil:
	case len(poetry.Dependencies) > 0:
		p.requires = poetryRequirements(poetry.Dependencies)
	case built.requires != nil:
		p.requires = built.requires
	case files.has(eggs[0] + "/PKG-INFO"):
		always, _, _ := strings.Cut("\n"+files.text(eggs[0]+"/requires.txt"), "\n[")
		p.requires = pyRequirementLines(always)
	case files.has("requirements.txt"):
		p.requires = pyRequirementLines(files.text("requirements.txt"))
	case !isStatic && (own.Name != "" || files.has("setup.py") || files.has("setup.cfg")):
		p.doubt = cmp.Or(p.doubt, "only its build tells its dependencies; its publisher can list them in pyproject.toml")
	}
	for i, text := range p.requires {
		requirement, isValid := parsePyRequirement(text)
		if !isValid {
			p.doubt = cmp.Or(p.doubt, "one of its requirements is no package of an index, and was left out; its publisher can name one")
		}
		// What the project takes from elsewhere must not be replaced by a stranger's package of that name.
		for name, from := range file.Tool.UV.Sources {
			if table, _ := from.(map[string]any); pyName(name) == requirement.name && table != nil && table["index"] == nil {
				p.requires[i] = requirement.name + map[bool]string{true: " @ git+", false: " @ file:"}[table["git"] != nil]
			}
		}
	}

	for _, found := range pySetupScript().FindAllStringSubmatch(files.text("setup.py"), -1) {
		p.scripts[found[1]] = found[2]
	}
	for name, object := range poetry.Scripts {
		p.scripts[name], _ = object.(string)
	}
	maps.Copy(p.scripts, parsePyScripts(files.text(eggs[0]+"/entry_points.txt")))
	maps.Copy(p.scripts, own.Scripts)
	p.scripts = soundPyScripts(p.scripts)

	p.backend = cmp.Or(file.Build.Backend, "setuptools.build_meta:__legacy__")
	p.backendPath, p.buildRequires = file.Build.Path, file.Build.Requires
	if file.Build.Requires == nil {
		p.buildRequires = []string{"setuptools"}
	}
	p.isBuilt = files.has("setup.py") || files.has("hatch_build.py") || p.backendPath != nil || slices.Contains(own.Dynamic, "version")
	for _, object := range p.scripts {
		p.isBuilt = p.isBuilt || files.moduleFolder(object) == ""
	}
	return p
}

// moduleFolder returns the folder from which the module of a script can be imported, or "".
func (folder pyFiles) moduleFolder(object string) string {
	module := strings.ReplaceAll(pyObjectForm().FindStringSubmatch(object)[1], ".", "/")
	for _, below := range []string{"src", "."} {
		if folder.has(below+"/"+module+".py") || folder.has(below+"/"+module+"/__init__.py") {
			return below
		}
	}
	return ""
}

// pyRequirementLines reads a requirements.txt. It drops the options that choose an index, and the project itself.
func pyRequirementLines(text string) (lines []string) {
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		line = strings.TrimSpace(pyLineEnd().ReplaceAllString(line, ""))
		addsPackages := slices.ContainsFunc([]string{"-r", "-e", "--requirement", "--editable"},
			func(option string) bool { return strings.HasPrefix(line, option) })
		if line != "" && line != "." && line != "-e ." && (line[0] != '-' || addsPackages) {
			lines = append(lines, line)
		}
	}
	return lines
}

func poetryRequirements(table map[string]any) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		details, _ := table[name].(map[string]any)
		constraint, isPlain := table[name].(string)
		if !isPlain {
			constraint, _ = details["version"].(string)
		}
		if extras := pyTexts(details["extras"]); extras != nil {
			name += "[" + strings.Join(extras, ",") + "]"
		}
		switch {
		case name == "python" || details["optional"] == true:
		case details["git"] != nil:
			lines = append(lines, name+" @ git+")
		case details["path"] != nil || details["url"] != nil:
			lines = append(lines, name+" @ file:")
		case details["markers"] != nil:
			lines = append(lines, fmt.Sprint(name, poetrySpecifier(constraint), ";", details["markers"]))
		default:
			lines = append(lines, name+poetrySpecifier(constraint))
		}
	}
	return lines
}

// poetrySpecifier turns ^1.2 into >=1.2,==1.*.
func poetrySpecifier(constraint string) string {
	constraint = strings.TrimSpace(constraint)
	if constraint == "" || constraint == "*" {
		return ""
	}
	bare := strings.TrimLeft(constraint, "^~")
	version, isValid := parsePyVersion(bare)
	kept := min(2, len(version.release))
	switch {
	case constraint[0] >= '0' && constraint[0] <= '9':
		return "==" + constraint
	case !isValid:
		return constraint
	case constraint[0] == '^':
		kept = cmp.Or(slices.IndexFunc(version.release, func(number int) bool { return number != 0 })+1, len(version.release))
	}
	return ">=" + bare + ",==" + strings.ReplaceAll(strings.Trim(fmt.Sprint(version.first(kept)), "[]"), " ", ".") + ".*"
}

// preparePython completes a fetched repository or bundle whose Source is a Python project.
// Python is started with the arguments, or with none by the project's own script.
func preparePython(ctx context.Context, fetched *Fetched, target Target, into string, args []string) error {
	tools, err := findPyTools(ctx)
	if err != nil {
		fetched.CannotStart, fetched.Declared = err.Error(), cmp.Or(fetched.Declared, pyDeclared(fetched.Source, ""))
		addPyDependencies(&fetched.Release, nil, nil, nil, err.Error())
		return ctx.Err()
	}
	defer tools.close()
	project := readPyProject(pyFiles(fetched.Source), target.Extras)
	project.isBuilt = project.isBuilt && args == nil
	return tools.prepareProject(ctx, fetched, project, target, into, args)
}

func (t *pyTools) prepareProject(ctx context.Context, fetched *Fetched, project pyProject, target Target, into string,
	args []string,
) error {
	files, direct, release := pyFiles(fetched.Source), project.wanted(target.Extras), &fetched.Release
	if project.isBuilt {
		release.InstallScripts = append(release.InstallScripts, project.buildScripts()...)
	}
	if fetched.Declared == nil {
		fetched.Declared = pyDeclared(fetched.Source, project.name)
	}
	if err := t.usePython(ctx, project.python); err != nil {
		fetched.CannotStart = err.Error()
		addPyDependencies(release, nil, direct, nil, err.Error())
		return ctx.Err()
	}
	env := newPyEnvironment(t.python, filepath.Join(into, "env"))
	wheels, err := t.resolveWithSources(ctx, direct, into)
	if err == nil {
		err = t.fill(ctx, env, wheels, project.scripts)
	}
	if err != nil {
		fetched.CannotStart = explainPyFailure(err)
	}
	addPyDependencies(release, wheels, direct, pyFiles(env.site).startupCode(), cmp.Or(fetched.CannotStart, project.doubt))
	if err != nil {
		return ctx.Err()
	}

	below := map[bool]string{true: "src", false: "."}[files.list("src", "") != nil && !files.has("src/__init__.py")]
	if project.isBuilt {
		wheels = append(wheels, pyWheel{source: &pySource{project, fetched.Source}})
	} else if err := project.link(env, fetched.Source, below); err != nil {
		return err
	}
	if err := t.addBuilds(ctx, fetched, env, wheels); err != nil {
		fetched.CannotStart = err.Error()
		return ctx.Err()
	}
	fetched.Runtime = t.python.runtime()
	if args == nil && len(project.scripts) == 0 && target.Program == "" {
		for _, file := range []string{"server.py", "src/server.py", "mcp_server.py", "main.py"} {
			if args == nil && files.has(file) {
				args = append([]string{filepath.Join(fetched.Source, file)}, target.Args...)
			}
		}
	}
	if args != nil {
		fetched.Start = env.step("server", args...)
		fetched.Start.Dir = fetched.Source
	} else {
		fetched.Start, fetched.CannotStart = env.start(target, project.name, project.scripts, files, below)
	}
	return nil
}

// fill installs the wheels, and completes the environment.
func (t *pyTools) fill(ctx context.Context, env pyEnvironment, wheels []pyWheel, scripts map[string]string) error {
	if err := t.install(ctx, t.python, wheels, env.site); err != nil {
		return err
	}
	return env.finish(scripts)
}

func (p pyProject) knownVersion() string {
	if _, isValid := parsePyVersion(p.version); isValid {
		return strings.TrimSpace(p.version)
	}
	return "0"
}

// link puts the source on the path, with the metadata in which a server may look up its own version.
func (p pyProject) link(env pyEnvironment, folder, below string) error {
	err := os.WriteFile(filepath.Join(env.site, "_project.pth"), []byte(filepath.Join(folder, below)+"\n"+folder+"\n"), 0o644)
	if !pyScriptName().MatchString(p.name) {
		return err
	}
	info := filepath.Join(env.site, strings.ReplaceAll(p.name, "-", "_")+"-"+p.knownVersion()+".dist-info")
	text := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\n", p.name, p.knownVersion())
	return errors.Join(err, os.MkdirAll(info, 0o755), os.WriteFile(filepath.Join(info, "METADATA"), []byte(text), 0o644))
}
