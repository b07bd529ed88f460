package packages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

// guardedPip runs pip so that it cannot build. --only-binary is not enough: pip still fetches and builds a dependency that a wheel
// names by its address. Every build and clone is a child process, so the audit hook holds whatever pip's settings and insides are.
const guardedPip = `
import importlib.machinery, importlib.util, os, runpy, sys

def audit(event, args):
    if event == "subprocess.Popen":
        words = args[1].split(" get ") if isinstance(args[1], str) else args[1]
        if os.path.basename(os.fsdecode(words[0]).strip('"')).lower() not in ("keyring", "keyring.exe"):
            raise PermissionError("pip may start no program here")
    elif event in ("os.system", "os.exec", "os.spawn"):
        raise PermissionError("pip may start no program here")

spec = importlib.machinery.PathFinder.find_spec("pip", [sys.argv.pop(1)])
sys.modules["pip"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["pip"])
sys.addaudithook(audit)

import pip._internal.cli.main
import pip._internal.commands.download
from pip._internal.req.req_install import InstallRequirement
create = InstallRequirement.__init__

def refuse_addresses(self, *args, **named):
    create(self, *args, **named)
    if self.req is not None and self.req.url:
        sys.stderr.write("ERROR: URL dependency: %s\n" % self.req.name)
        sys.stderr.flush()
        os._exit(1)

InstallRequirement.__init__ = refuse_addresses
runpy.run_module("pip", run_name="__main__", alter_sys=True)
`

// keptPipSettings say where packages come from and which are allowed. Others, such as no-binary or requirement, would change the job.
const keptPipSettings = "index-url pypi-url extra-index-url find-links no-index trusted-host cert client-cert proxy timeout " +
	"default-timeout retries keyring-provider cache-dir no-cache-dir use-feature pre uploaded-prior-to constraint"

// pipSettings holds the value of each option.
type pipSettings map[string]string

// parsePipSettings reads the output of "pip config list".
func parsePipSettings(listed string) pipSettings {
	settings := pipSettings{}
	unescape := strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\'`, "'")
	for _, section := range []string{"global.", "download.", "install.", ":env:."} {
		for line := range strings.Lines(listed) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
			if key, isInSection := strings.CutPrefix(key, section); isInSection && len(value) > 2 {
				settings.set(key, unescape.Replace(value[1:len(value)-1]))
			}
		}
	}
	return settings
}

func (s pipSettings) set(key, value string) {
	if key = strings.ToLower(strings.ReplaceAll(key, "_", "-")); value != "" && slices.Contains(strings.Fields(keptPipSettings), key) {
		s[strings.Replace(key, "pypi-url", "index-url", 1)] = value
	}
}

// storedPipSettings reads them where there is no pip to ask, to learn whether the user has an index that uv does not know.
func storedPipSettings() pipSettings {
	settings := pipSettings{}
	home, _ := os.UserHomeDir()
	config, _ := os.UserConfigDir()
	files := []string{"/etc/pip.conf", "/etc/xdg/pip/pip.conf", home + "/.pip/pip.conf", home + "/.config/pip/pip.conf",
		config + "/pip/pip.conf"}
	if runtime.GOOS == "windows" {
		files = []string{os.Getenv("ProgramData") + "/pip/pip.ini", home + "/pip/pip.ini", config + "/pip/pip.ini"}
	}
	if os.Getenv("PIP_CONFIG_FILE") == os.DevNull {
		files = nil
	}
	for _, file := range append(files, os.Getenv("PIP_CONFIG_FILE")) {
		data, _ := os.ReadFile(file)
		for line := range strings.Lines(strings.NewReplacer("\n ", " ", "\n\t", " ").Replace(string(data))) {
			if at := strings.IndexAny(line, "=:"); at > 0 {
				settings.set(strings.TrimSpace(line[:at]), strings.TrimSpace(line[at+1:]))
			}
		}
	}
	for _, variable := range os.Environ() {
		if variable, isPips := strings.CutPrefix(variable, "PIP_"); isPips {
			key, value, _ := strings.Cut(variable, "=")
			settings.set(key, value)
		}
	}
	return settings
}

func isPyTrue(value string) bool {
	return slices.Contains([]string{"1", "y", "yes", "t", "true", "on"}, strings.ToLower(value))
}

func (s pipSettings) indexes() pyIndexes {
	x := pyIndexes{cert: s["cert"], proxy: s["proxy"], holdsBack: s["pre"]+s["uploaded-prior-to"]+s["constraint"] != ""}
	for address := range strings.FieldsSeq(s["find-links"]) {
		x.list = append(x.list, pyIndex{address: address, isFlat: true})
	}
	hasNone := isPyTrue(s["no-index"])
	for address := range strings.FieldsSeq(s["extra-index-url"]) {
		if !hasNone {
			x.list = append(x.list, pyIndex{address: address})
		}
	}
	x.finish(s["index-url"], hasNone)
	return x
}

// pipTool only downloads. The wheels are unpacked here, as old releases of pip write wherever the name of an entry point says.
type pipTool struct {
	pyDesk
	// home is the folder that pip is installed in.
	home     string
	settings pipSettings
}

func (p pipTool) resolve(ctx context.Context, python pyInterpreter, wanted []pyRequirement, withDependencies bool) ([]pyWheel, error) {
	folder, list, err := p.request(wanted)
	if err != nil {
		return nil, err
	}
	env := launch.InheritedEnvironment()
	maps.DeleteFunc(env, func(name, _ string) bool { return strings.HasPrefix(strings.ToUpper(name), "PIP_") })
	env["PIP_CONFIG_FILE"] = os.DevNull
	for key, value := range p.settings {
		env["PIP_"+strings.ToUpper(strings.ReplaceAll(key, "-", "_"))] = value
	}
	args := []string{"-E", "-c", guardedPip, p.home, "download", "--quiet", "--no-input", "--disable-pip-version-check", "--no-color",
		"--only-binary=:all:", "--dest", folder, "--requirement", list}
	if !withDependencies {
		args = append(args, "--no-deps")
	}
	if _, err := p.run(ctx, env, python.Launcher, args...); err != nil {
		if failed, isFailure := errors.AsType[*toolError](err); isFailure {
			failed.program = "pip"
		}
		return nil, err
	}
	var wheels []pyWheel
	for _, file := range pyFiles(folder).list(".", ".whl") {
		wheel := pyWheel{file: file, path: filepath.Join(folder, file)}
		wheel.name, wheel.version = pyFileParts(file)
		if wheel.digest, err = digestOf(wheel.path, "sha256"); err != nil {
			return nil, err
		}
		wheels = append(wheels, wheel)
	}
	return wheels, nil
}

func (p pipTool) install(ctx context.Context, _ pyInterpreter, wheels []pyWheel, site string) error {
	if err := os.MkdirAll(site, 0o755); err != nil {
		return err
	}
	for _, wheel := range wheels {
		unpacked, err := os.MkdirTemp(filepath.Dir(site), "wheel")
		if err == nil {
			err = unzipPython(ctx, wheel.path, unpacked)
		}
		if err == nil {
			err = spreadWheel(unpacked, site)
		}
		if err = cmp.Or(err, os.RemoveAll(unpacked)); err != nil {
			return fmt.Errorf("%s cannot be installed: %w", wheel.file, err)
		}
	}
	return nil
}

func unzipPython(ctx context.Context, archive, into string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return unzip(ctx, file, info.Size(), into)
}

// spreadWheel moves the files of an unpacked wheel to where an installer puts them with --target.
func spreadWheel(unpacked, site string) error {
	return fs.WalkDir(os.DirFS(unpacked), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		to := name
		if parts := strings.SplitN(name, "/", 3); len(parts) == 3 && strings.HasSuffix(parts[0], ".data") {
			to = map[string]string{"scripts": "bin/", "headers": "include/"}[parts[1]] + parts[2]
		}
		if err := os.MkdirAll(filepath.Dir(filepath.Join(site, to)), 0o755); err != nil {
			return err
		}
		return os.Rename(filepath.Join(unpacked, name), filepath.Join(site, to))
	})
}
