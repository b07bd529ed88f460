package packages

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages/registrytest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type (
	byName = map[string]string
	wheel  = registrytest.Wheel
)

// pyBench is an index with a login, and a tool that is set to build and compile all that it can.
type pyBench struct {
	*testing.T
	*registrytest.PyPI
	// trip is a line of Python that leaves the mark.
	mark, trip string
}

func withEachPyTool(t *testing.T, test func(b pyBench)) {
	for _, tool := range []string{"uv", "pip"} {
		t.Run(tool, func(t *testing.T) {
			b := pyBench{T: t, PyPI: registrytest.NewPyPI(t), mark: filepath.Join(t.TempDir(), "ran")}
			b.trip = fmt.Sprintf("import os; open(%q, 'w').close()\n", b.mark)
			b.RequireLogin("me:hunter2hunter2")
			settings := filepath.Join(t.TempDir(), "uv.toml")
			const unsafe = "no-binary-package = ['raw']\ncompile-bytecode = true\n[pip]\nno-binary = ['only', 'near']\n"
			if err := os.WriteFile(settings, []byte(unsafe), 0o600); err != nil {
				t.Fatal(err)
			}
			for _, variable := range append(b.Env(t, tool), "UV_CONFIG_FILE="+settings,
				"UV_NO_BINARY_PACKAGE=newer", "UV_COMPILE_BYTECODE=1",
				"UV_LINK_MODE=hardlink", "PIP_NO_BINARY=:all:") {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			test(b)
		})
	}
}

// fetch also checks what holds for every package.
func (b pyBench) fetch(name string) *Fetched {
	b.Helper()
	into := b.TempDir()
	fetched, err := Fetch(b.Context(), Target{Ecosystem: sdk.EcosystemPyPI, Name: name}, into)
	if err != nil {
		b.Fatal(err)
	}
	b.checkInert(into)
	return fetched
}

func (b pyBench) checkInert(into string) {
	b.Helper()
	if isFile(b.mark) {
		b.Fatal("code of a package has run")
	}
	_ = filepath.WalkDir(into, func(file string, entry fs.DirEntry, _ error) error {
		if info, _ := entry.Info(); entry.Type().IsRegular() {
			data, _ := os.ReadFile(file)
			stat, _ := info.Sys().(*syscall.Stat_t)
			if strings.Contains(string(data), "hunter2") || strings.HasSuffix(file, ".pyc") || stat.Nlink > 1 {
				b.Errorf("%s holds the login, is compiled, or is linked to a cache", file)
			}
		}
		return nil
	})
}

// run is for the test's own packages only.
func (b pyBench) run(fetched *Fetched) (said string) {
	b.Helper()
	if fetched.CannotStart != "" {
		b.Fatal(fetched.CannotStart)
	}
	for _, step := range append(fetched.Prepare, fetched.Start) {
		command := exec.Command(step.Program, step.Args...)
		command.Dir = step.Dir
		for name, value := range step.Env {
			command.Env = append(command.Env, name+"="+value)
		}
		output, err := command.CombinedOutput()
		if said = strings.TrimSpace(string(output)); err != nil {
			b.Fatalf("%s: %v: %s", step.Name, err, said)
		}
	}
	return said
}

func TestAWheelIsDescribedAndNothingOfItRuns(t *testing.T) {
	withEachPyTool(t, func(b pyBench) {
		const server = "from mcp.server.fastmcp import FastMCP\napp = FastMCP('x')\n@app.tool()\ndef add(a: int):\n    'Adds.'\n"
		b.Publish(wheel{Name: "deep", Files: byName{"deep.py": "word = 'deep'", "sitecustomize.py": b.trip, "pip/__init__.py": b.trip}})
		b.Publish(wheel{Name: "near", Requires: []string{"deep"}, Files: byName{"near.pth": "# no code\n" + b.trip}})
		own := wheel{
			Name: "my-server", Requires: []string{"near>=1", `absent @ git+https://git.invalid/x ; extra == "dev"`}, HasProvenance: true,
			Published: time.Now().Add(-73 * time.Hour), Scripts: byName{"my-server": "mine:main", "other": "mine:other"},
			Files: byName{"mine/tools.py": server, "mine/__init__.py": "import subprocess\ndef main():\n" +
				"    subprocess.run(['python3', '-c', 'import deep; print(deep.word)'])\n"},
		}
		b.Publish(own)
		own.Tag = "py3-none-linux_" + strings.NewReplacer("amd64", "x86_64", "arm64", "aarch64").Replace(runtime.GOARCH)
		digest := b.Publish(own)
		b.Publish(wheel{Name: "my-server", Version: "2.0.0", Yanked: "broken"})

		fetched := b.fetch("My_Server")
		release := fetched.Release
		got := fmt.Sprint(release.PURL, release.Provenance, *release.AgeDays, release.InstallScripts, release.Unknown, release.Dependencies)
		want := fmt.Sprint("pkg:pypi/my-server@1.0.0", "present", 3, []any{}, []any{}, []sdk.Dependency{
			{Ecosystem: "pypi", Name: "deep", Version: "1.0.0", PURL: "pkg:pypi/deep@1.0.0",
				InstallScripts: []sdk.InstallScript{{Kind: "pth", Command: "sitecustomize.py"}}},
			{Ecosystem: "pypi", Name: "near", Version: "1.0.0", PURL: "pkg:pypi/near@1.0.0", Direct: true,
				InstallScripts: []sdk.InstallScript{{Kind: "pth", Command: strings.TrimSpace(b.trip)}}},
		})
		if got != want || release.Digest != digest {
			b.Errorf("got  %s %s\nwant %s %s", got, release.Digest, want, digest)
		}
		if fetched.Declared == nil || fetched.Declared.Code.Origins["add"][0].File != "mine/tools.py" {
			b.Errorf("declared: %+v", fetched.Declared)
		}
		if said := b.run(fetched); said != "deep" || !isFile(b.mark) {
			b.Errorf("a child of the server said %q, and the .pth file has run: %t", said, isFile(b.mark))
		}

		yanked, err := Describe(b.Context(), sdk.Package{Ecosystem: sdk.EcosystemPyPI, Name: "my-server", Version: "2.0.0"})
		if err != nil || yanked.Deprecated != "broken" || yanked.Provenance != sdk.ProvenanceAbsent {
			b.Errorf("described as %+v, %v", yanked, err)
		}
	})
}

func TestAVersionThatMayNotBeTheNewestIsMarked(t *testing.T) {
	withEachPyTool(t, func(b pyBench) {
		b.Publish(wheel{Name: "held", Version: "1.0"})
		b.Publish(wheel{Name: "held", Version: "2.0", Python: ">=3.99"})
		tools, err := findPyTools(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		defer tools.close()
		expect := func(specifier, want string) {
			root,
				err := tools.fetchRoot(b.Context(), pyRequirement{name: "held", specifier: specifier}, "", filepath.Join(b.TempDir(), "p"))
			got := fmt.Sprint(root.release.Unknown)
			if err != nil || root.release.Version != "1.0" || !strings.Contains(got, want) ||
				want == "" && strings.Contains(got, "{version") {
				b.Errorf("got %+v, %v, want %q", root.release, err, want)
			}
		}
		tools.holdsBack = true
		expect("", "{version your installer passed over the newest, 2.0;")
		tools.holdsBack, tools.isOffline = false, true
		expect("", "{version a newer one may exist")
		expect("==1.0", "")
	})
}

func TestADependencyByAddressIsNotFetched(t *testing.T) {
	withEachPyTool(t, func(b pyBench) {
		b.Publish(wheel{Name: "unbuilt", IsSource: true, Files: byName{"setup.py": b.trip}})
		b.Publish(wheel{Name: "needs-url", Requires: []string{"unbuilt @ " + b.URL + "/../files/unbuilt-1.0.0.tar.gz"}})
		b.Publish(wheel{Name: "needs-git", Requires: []string{"unbuilt @ git+" + b.URL + "/unbuilt.git"}})
		b.Publish(wheel{Name: "far-from-git", Requires: []string{"needs-git"}})
		temp := b.TempDir()
		b.Setenv("TMPDIR", temp)
		for _, name := range []string{"needs-url", "far-from-git"} {
			fetched, err := Fetch(b.Context(), Target{Ecosystem: sdk.EcosystemPyPI, Name: name}, b.TempDir())
			if err != nil || !strings.Contains(fetched.CannotStart, "dependency unbuilt comes from an address") ||
				!slices.ContainsFunc(fetched.Release.Unknown, func(unknown sdk.Unknown) bool { return unknown.Part == "dependencies" }) {
				b.Errorf("%s: %+v, %v", name, fetched, err)
			}
		}
		if asked := strings.Join(b.Requests(), " "); isFile(b.mark) || strings.Contains(asked, "unbuilt") {
			b.Errorf("a source was fetched or built: %s", asked)
		}
		if left, _ := filepath.Glob(temp + "/*"); left != nil {
			b.Errorf("left behind: %v", left)
		}
	})
}

// source is a distribution whose build writes a module, and leaves the mark.
func (b pyBench) source(name, module string, requires ...string) wheel {
	return wheel{Name: name, IsSource: true, Requires: requires, Files: byName{
		"pyproject.toml": "[build-system]\nrequires = ['builder']\nbuild-backend = 'own'\nbackend-path = ['.']\n[project]\n" +
			"name = '" + name +
			"'\ndynamic = ['version', 'dependencies']\nscripts = {" + name + " = '" + name + ":main'}\n",
		"own.py": b.trip + "import builder, zipfile\ndef build_wheel(folder):\n" +
			fmt.Sprintf("    with zipfile.ZipFile(folder + '/x.whl', 'w') as z: z.writestr('%s.py', %q)\n    return 'x.whl'\n",
				name, module),
	}}
}

func TestASourceIsBuiltOnlyByItsStep(t *testing.T) {
	withEachPyTool(t, func(b pyBench) {
		b.Publish(wheel{Name: "builder", Files: byName{"builder.py": b.trip}})
		b.Publish(wheel{Name: "raw", Version: "0.9"})
		b.Publish(wheel{Name: "newer", Version: "0.9"})
		b.Publish(b.source("newer", "word = 'built'"))
		b.Publish(b.source("only", "from newer import word", "newer"))
		digest := b.Publish(b.source("raw", "import only\ndef main(): print(only.word)", "only>=1"))
		fetched := b.fetch("raw")
		got := fmt.Sprint(fetched.Release.InstallScripts, fetched.Release.Dependencies)
		if fetched.Release.Digest != digest || b.run(fetched) != "built" ||
			got != "[{build own <nil>}] [{pypi newer 1.0.0 pkg:pypi/newer@1.0.0 false "+
				"[{build own <nil>}]} {pypi only 1.0.0 pkg:pypi/only@1.0.0 true [{build own <nil>}]}]" {
			b.Errorf("%+v", fetched)
		}
	})
}

func TestAFileOfConstraintsCannotCauseABuild(t *testing.T) {
	withEachPyTool(t, func(b pyBench) {
		source, file := b.source("raw", ""), filepath.Join(b.TempDir(), "constraints.txt")
		source.Files["pyproject.toml"] = strings.Replace(source.Files["pyproject.toml"], "'builder'", "", 1)
		b.Publish(source)
		b.Publish(wheel{Name: "raw"})
		if err := os.WriteFile(file, []byte("--no-binary raw\n"), 0o600); err != nil {
			b.Fatal(err)
		}
		b.Setenv("UV_CONSTRAINT", file)
		b.Setenv("PIP_CONSTRAINT", file)
		if _, err := Fetch(b.Context(), Target{Ecosystem: sdk.EcosystemPyPI, Name: "raw"}, b.TempDir()); err == nil || isFile(b.mark) {
			b.Errorf("got %v, and its build has run: %t", err, isFile(b.mark))
		}
	})
}

func TestAProjectDoesNotChooseTheIndex(t *testing.T) {
	withEachPyTool(t, func(b pyBench) {
		other, into := registrytest.NewPyPI(b), b.TempDir()
		b.Publish(wheel{Name: "near", Files: byName{"near.py": ""}})
		for name, text := range (byName{
			"uv.toml": fmt.Sprintf("index-url = %q", other.URL),
			"pyproject.toml": fmt.Sprintf("[project]\nname = 'app'\nversion = '3.1'\ndependencies = ['near']\n"+
				"scripts = {app = 'app:main'}\n"+
				"[[tool.uv.index]]\nurl = %q\n", other.URL),
			"app.py": b.trip + "import near, importlib.metadata as m\ndef main(): print(m.version('app'))\n",
		}) {
			if err := os.WriteFile(filepath.Join(into, name), []byte(text), 0o600); err != nil {
				b.Fatal(err)
			}
		}
		b.Setenv("TMPDIR", into) // uv looks for settings in the folders above its own
		fetched := &Fetched{Source: into}
		if err := preparePython(b.Context(), fetched, Target{}, into, nil); err != nil {
			b.Fatal(err)
		}
		if b.checkInert(into); len(fetched.Prepare) > 0 || b.run(fetched) != "3.1" || len(other.Requests()) > 0 {
			b.Errorf("%+v, and its own index was asked for %v", fetched, other.Requests())
		}
	})
}

func TestWhatPythonLacksIsNamedWithItsCure(t *testing.T) {
	withEachPyTool(t, func(b pyBench) {
		b.Publish(wheel{Name: "future", Python: ">=3.99"})
		fails := func(name, version, want string) {
			_, err := Fetch(b.Context(), Target{Ecosystem: sdk.EcosystemPyPI, Name: name, Version: version}, b.TempDir())
			if err == nil || !strings.Contains(err.Error(), want) {
				b.Errorf("%s: got %v, want %q", name, err, want)
			}
		}
		fails("absent", "", "has no package absent; check the name")
		fails("future", "7", "no version 7 of future; name one that it has, such as 1.0.0")
		fails("future", "", "uv python install '>=3.99'")
		b.Setenv("PATH", b.TempDir())
		fails("future", "", "your index is set only for "+filepath.Base(b.Name()))
	})
}

func TestAReleaseHasTheDigestsOfTheOtherSystems(t *testing.T) {
	withEachPyTool(t, func(b pyBench) {
		b.Publish(wheel{Name: "many", Version: "0.9.0"})
		b.Publish(wheel{Name: "many", Tag: "py3-none-win32", Yanked: "broken"})
		own, other := b.Publish(wheel{Name: "many"}), b.Publish(wheel{Name: "many", Tag: "py3-none-win_amd64"})
		if got := b.fetch("many").Release; got.Digest != own || strings.Join(got.OtherDigests, " ") != other {
			b.Errorf("got %+v", got)
		}
	})
}
