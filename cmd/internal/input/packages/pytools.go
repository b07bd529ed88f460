package packages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// pyWheel is a wheel that an installer has chosen. Its path is set if it lies on this machine.
type pyWheel struct {
	name, version, file, digest, published, path string
	// source is set if the wheel is only a stand-in for a source distribution.
	source *pySource
}

// pyInstaller is uv or pip. Neither method runs a package's code.
type pyInstaller interface {
	resolve(ctx context.Context, python pyInterpreter, wanted []pyRequirement, withDependencies bool) ([]pyWheel, error)
	install(ctx context.Context, python pyInterpreter, wheels []pyWheel, site string) error
}

// pyDesk is a folder for the tools' own files, which the sandbox never sees.
type pyDesk string

// run starts a tool in an empty folder. With no variables it gets the user's.
func (d pyDesk) run(ctx context.Context, env launch.Environment, program string, args ...string) (string, error) {
	if env = maps.Clone(env); env == nil {
		env = launch.InheritedEnvironment()
	}
	// A tool that is refused or interrupted does not remove its temporary files.
	for _, name := range []string{"TMPDIR", "TEMP", "TMP"} {
		env.Set(name, string(d))
	}
	said, err := runTool(ctx, launch.Command{Program: program, Args: args, Env: env, Dir: d.empty()})
	return string(said), err
}

// request returns a new folder, and a file that lists the requirements.
func (d pyDesk) request(wanted []pyRequirement) (folder, list string, err error) {
	var lines []string
	for _, requirement := range wanted {
		lines = append(lines, requirement.String())
	}
	return d.requestLines(lines)
}

func (d pyDesk) requestLines(lines []string) (folder, list string, err error) {
	if folder, err = os.MkdirTemp(string(d), "request"); err != nil {
		return "", "", err
	}
	if store.IsFolder(d.standIns()) {
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(d.standIns()), "/")}
		lines = append(lines, "--find-links "+address.String())
	}
	list = filepath.Join(folder, "requirements.txt")
	return folder, list, os.WriteFile(list, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
}

// pyInterpreter is an installation of Python.
type pyInterpreter struct {
	// Launcher may belong to a virtual environment. Program is the real file.
	Launcher string `json:"launcher"`
	Program  string `json:"program"`
	Prefix   string `json:"prefix"`
	Library  string `json:"library"`
	Version  string `json:"version"`
	// Pip is the folder that pip is installed in, if it is.
	Pip string `json:"pip"`
}

const pyProbe = `
import importlib.util, json, os, sys
real, pip = os.path.realpath, importlib.util.find_spec("pip")
print(json.dumps({
    "launcher": sys.executable, "program": real(getattr(sys, "_base_executable", sys.executable)), "prefix": real(sys.base_prefix),
    "library": real(os.path.dirname(os.__file__)), "version": "%d.%d.%d" % sys.version_info[:3],
    "pip": os.path.dirname(os.path.dirname(pip.origin)) if pip and pip.origin else "",
}))
`

// probe needs Python 3.8, which has audit hooks.
func (d pyDesk) probe(ctx context.Context, program string) (python pyInterpreter, works bool) {
	program, err := exec.LookPath(program)
	if err != nil {
		return python, false
	}
	said, err := d.run(ctx, nil, program, "-E", "-c", pyProbe)
	return python, err == nil && jsonio.Decode([]byte(said), &python) == nil && pyAllows(">=3.8", python.Version)
}

// runtime lists the folders of the installation that a server may read.
// It leaves out the rest of the prefix, which may hold a pip.conf with a login, or be the user's home.
func (p pyInterpreter) runtime() []string {
	paths, libraries := []string{p.Program, p.Library}, filepath.Dir(p.Library)
	patterns := []string{"lib", "lib64", "Python", "Python3", "Resources", "Frameworks", "DLLs", "*.dll"}
	home, _ := os.UserHomeDir()
	if store.IsSame(p.Prefix, home, filepath.Join(home, ".local")) {
		patterns = []string{filepath.Join(filepath.Base(libraries), "libpython*")}
	}
	for _, pattern := range patterns {
		found, _ := filepath.Glob(filepath.Join(p.Prefix, pattern))
		paths = append(paths, found...)
	}
	return paths
}

// pyTools are the user's installer with its indexes, and the Python that a package is fetched for.
type pyTools struct {
	pyDesk
	pyInstaller
	pyIndexes
	python pyInterpreter
	// uv may find a Python even where pip installs.
	uv uvTool
	// root is the package that was asked for, and sources holds the dependencies without a wheel, by the file that stands in.
	root    string
	sources map[string]*pySource
}

func (t *pyTools) close() { _ = os.RemoveAll(string(t.pyDesk)) }

func findPyTools(ctx context.Context) (*pyTools, error) {
	folder, err := os.MkdirTemp("", "mcp-checkup-python")
	if err != nil {
		return nil, err
	}
	t := &pyTools{pyDesk: pyDesk(folder), sources: map[string]*pySource{}}
	if err = os.Mkdir(t.empty(), 0o700); err == nil {
		err = t.choose(ctx)
	}
	if err != nil {
		t.close()
		return nil, cmp.Or(ctx.Err(), err)
	}
	return t, nil
}

func (d pyDesk) empty() string { return filepath.Join(string(d), "empty") }

// choose takes the tool for which the user has set an index, since neither reads the settings of the other.
func (t *pyTools) choose(ctx context.Context) error {
	settings, err := readUVSettings(uvSettingsFiles())
	if err != nil {
		return err
	}
	t.uv = uvTool{pyDesk: t.pyDesk, isThere: hasTool("uv"), settings: settings}
	noUV := t.uv.fault(ctx)

	pip := pipTool{pyDesk: t.pyDesk, settings: storedPipSettings()}
	var withPip pyInterpreter
	for _, name := range []string{"python3", "python", "py"} {
		if python, works := t.probe(ctx, name); works {
			if t.python = cmp.Or(t.python, python); python.Pip != "" {
				withPip, pip.home = python, python.Pip
				break
			}
		}
	}
	ofUV := settings.indexes()
	if pip.home != "" && (noUV != nil || ofUV.rank() < 2) {
		listed, err := t.run(ctx, nil, withPip.Launcher, "-E", "-m", "pip", "config", "list")
		if err != nil {
			return fmt.Errorf("the settings of pip cannot be read, so its index is not known; "+
				"run pip config list, and repair them: %w", err)
		}
		pip.settings = parsePipSettings(listed)
	}
	switch ofPip := pip.settings.indexes(); {
	case noUV == nil && ofUV.rank() >= ofPip.rank():
		if err := checkUVConstraints(); err != nil {
			return err
		}
		t.pyInstaller, t.pyIndexes = t.uv, ofUV
		if python, works := t.uv.find(ctx, ""); works {
			t.python = python
		}
		if t.python.Program == "" {
			return errors.New("no Python 3.8 or later is installed; run uv python install")
		}
	case ofUV.rank() > ofPip.rank():
		return fmt.Errorf("your index is set only for uv, but %w, or set PIP_INDEX_URL for pip", noUV)
	case pip.home != "":
		t.pyInstaller, t.pyIndexes, t.python = pip, ofPip, withPip
	case ofPip.rank() > 0:
		return errors.New("your index is set only for pip, but no python3 on PATH has pip; " +
			"run python3 -m ensurepip, or set UV_DEFAULT_INDEX for uv")
	default:
		return fmt.Errorf("a Python package is fetched with uv or pip, but no python3 on PATH has pip, and %w", noUV)
	}
	return nil
}

// fault says why uv cannot be used.
func (u uvTool) fault(ctx context.Context) error {
	if !u.isThere {
		return errors.New("uv is not on PATH; install it")
	}
	said, err := u.run(ctx, nil, "uv", "--version")
	if words := strings.Fields(said); err != nil || len(words) < 2 || !pyAllows(">="+oldestUV, words[1]) {
		return fmt.Errorf("uv is older than %s, and lets a package write outside its folder; update it", oldestUV)
	}
	return nil
}

func (u uvTool) find(ctx context.Context, specifier string) (python pyInterpreter, works bool) {
	if !u.isThere {
		return python, false
	}
	said, err := u.call(ctx, slices.Concat([]string{"python", "find", "--system", "--no-project"}, strings.Fields(specifier))...)
	if err != nil {
		return python, false
	}
	return u.probe(ctx, strings.TrimSpace(said))
}

// usePython changes to a Python that fits a package's Requires-Python, unless the present one does.
func (t *pyTools) usePython(ctx context.Context, specifier string) error {
	specifier = strings.Join(strings.Fields(specifier), "")
	isSound := !slices.ContainsFunc(strings.Split(specifier, ","), func(clause string) bool { return !pyClauseForm().MatchString(clause) })
	if !isSound || pyAllows(specifier, t.python.Version) {
		return nil
	}
	var programs []string
	if python, works := t.uv.find(ctx, specifier); works {
		programs = append(programs, python.Program)
	}
	for minor := 8; minor <= 20; minor++ {
		if version := fmt.Sprintf("3.%d", minor); pyAllows(specifier, version+".99") || pyAllows(specifier, version) {
			// The shims of pyenv start only the versions that are switched on.
			beside, _ := filepath.Glob(filepath.Join(filepath.Dir(t.python.Prefix), version+".*", "bin", "python3"))
			programs = slices.Concat(programs, []string{"python" + version}, beside)
		}
	}
	for _, program := range programs {
		if python, works := t.probe(ctx, program); works && pyAllows(specifier, python.Version) {
			t.python = python
			return nil
		}
	}
	return fmt.Errorf("it needs Python %s, and only %s was found; install one that fits, as with uv python install '%[1]s'",
		specifier, t.python.Version)
}
