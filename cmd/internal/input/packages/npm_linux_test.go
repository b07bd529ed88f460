package packages

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages/registrytest"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

type (
	object = map[string]any
	files  = map[string]string
)

const registryLogin = "hunter2-of-the-registry"

// useRegistry gives the user a login, and settings that would spoil an install.
func useRegistry(t *testing.T, packages ...registrytest.Package) *registrytest.NPM {
	registry := registrytest.NewNPM(t, packages...)
	for _, variable := range registry.Env {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	t.Setenv("npm_config_registry", strings.Replace(registry.URL, "//", "//me:"+registryLogin+"@", 1)+"/")
	settings := "ignore-scripts=false\npackage-lock=false\ndry-run=true\nomit=optional\nbin-links=false"
	t.Setenv("npm_config_userconfig", written(t, "npmrc", settings))
	return registry
}

func mustFetch(t *testing.T, text string) (fetched *Fetched) {
	t.Helper()
	target, _, err := ParseTarget(text)
	into := t.TempDir()
	if err == nil {
		fetched, err = Fetch(t.Context(), target, into)
	}
	if err != nil {
		t.Fatal(err)
	}
	_ = filepath.WalkDir(into, func(path string, entry fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); entry.Type().IsRegular() && strings.Contains(string(data), registryLogin) ||
			strings.HasSuffix(path, "-work") || entry.Name() == ".git" || entry.Name() == ".package-lock.json" {
			t.Errorf("%s is left for the sandbox to read", path)
		}
		return nil
	})
	return fetched
}

// runSteps is only for the packages that these tests write.
func runSteps(t *testing.T, steps ...Step) string {
	t.Helper()
	var printed []string
	for _, step := range steps {
		command := exec.Command(step.Program, step.Args...)
		command.Dir = step.Dir
		for name, value := range step.Env {
			command.Env = append(command.Env, name+"="+value)
		}
		command.Env = append(command.Env, "PATH="+step.Env["PATH"]+":/bin")
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v: %s", step.Name, err, output)
		}
		printed = append(printed, strings.Fields(string(output))...)
	}
	return strings.Join(printed, " ")
}

func unknownParts(release sdk.Release) (parts string) {
	for _, unknown := range release.Unknown {
		parts += unknown.Part + ";"
	}
	return parts
}

func TestFetchAndDescribeNPM(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "ran")
	says := "echo $npm_lifecycle_event:$npm_package_name; : >" + mark
	registry := useRegistry(t,
		registrytest.Package{Name: "a", Manifest: object{"dependencies": files{"z": "^1"}},
			Metadata: object{"scripts": files{"postinstall": says}}},
		registrytest.Package{Name: "z", Manifest: object{"scripts": files{"postinstall": says}}},
		registrytest.Package{Name: "z", Version: "1.1.0"},
		registrytest.Package{Name: "liar", Manifest: object{"name": "honest", "version": "9.0.0"}},
		registrytest.Package{Name: "elsewhere", Manifest: object{"os": []string{"aix"}}})
	digest := registry.Publish(registrytest.Package{
		Name: "@t/server", Published: time.Now().Add(-73 * time.Hour), HasProvenance: true,
		Manifest: object{
			"bin": files{"tool": "tool.js", "t-mcp": "main.js"}, "scripts": files{"preinstall": says, "prepare": "exit 1"},
			"dependencies": files{"a": "1", "alias": "npm:liar@1"}, "optionalDependencies": files{"elsewhere": "1"},
		},
		Metadata: object{"scripts": files{}, "deprecated": "Use another.", "time": files{"1.0.0": "2001-01-01T00:00:00Z"}},
		Files: files{"tool.js": "", "main.js": "#!/usr/bin/env node\nconsole.log(require('z/package.json').version, process.argv[2])",
			"npm-shrinkwrap.json": `{"packages": {"node_modules/z": {"version": "1.0.0", ` +
				`"resolved": "https://other.test/z/-/z-1.0.0.tgz"}}}`},
	})
	fetched := mustFetch(t, "npm:@t/server@^1 --stdio")
	described, err := Describe(t.Context(), sdk.Package{Ecosystem: "npm", Name: "@t/server"})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range []sdk.Release{fetched.Release, described} {
		if r.PURL != "pkg:npm/%40t/server@1.0.0" || r.Digest != digest || r.AgeDays == nil || *r.AgeDays != 3 ||
			r.Deprecated != "Use another." ||
			r.Provenance != sdk.ProvenancePresent ||
			!slices.Equal(r.InstallScripts, []sdk.InstallScript{{Kind: "preinstall", Command: says}}) ||
			listed(r) != "npm:a@1.0.0! npm:liar@1.0.0! npm:z@1.0.0" || len(r.Dependencies[2].InstallScripts) != 1 || len(r.Unknown) != 0 {
			t.Errorf("got %+v", r)
		}
	}
	if isFile(mark) {
		t.Fatal("a script has run")
	}
	steps := slices.Concat(fetched.Prepare, []Step{fetched.Start})
	if got := runSteps(t, steps...); got != "preinstall:@t/server postinstall:z postinstall:a 1.0.0 --stdio" {
		t.Errorf("its steps print %q", got)
	}
}

// repository commits files, and returns its folder and the commit. A content that starts with "->" makes a link.
func repository(t *testing.T, content files) (folder, commit string) {
	if !hasTool("git") {
		t.Skip("git is not installed")
	}
	folder = t.TempDir()
	for name, text := range content {
		path := filepath.Join(folder, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if to, isLink := strings.CutPrefix(text, "->"); isLink && err == nil {
			err = os.Symlink(to, path)
		} else if err == nil {
			err = os.WriteFile(path, []byte(text), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder, runSteps(t, Step{Program: "/bin/sh", Dir: folder, Env: files{"PATH": os.Getenv("PATH")}, Args: []string{"-c",
		"git init -q --template= -b main && git add -A && " +
			"git -c user.name=t -c user.email=t@t.test commit -qm first && git rev-parse HEAD"}})
}

func TestNPMFetchesOnlyFromItsRegistry(t *testing.T) {
	mark := filepath.Join(t.TempDir(), "ran")
	folder, commit := repository(t, files{"package.json": `{"name": "x", "version": "1.0.0", "scripts": {"prepare": ": >` + mark + `"}}`})
	other := registrytest.NewNPM(t, registrytest.Package{Name: "x"})
	archive, git := other.URL+"/x/-/x-1.0.0.tgz", "git+file://"+folder+"#"+commit
	useRegistry(t,
		registrytest.Package{Name: "native", Files: files{"binding.gyp": "{}"},
			Manifest: object{"peerDependencies": files{"by-peer": git}}},
		registrytest.Package{Name: "wrapped", Files: files{"npm-shrinkwrap.json": `{"lockfileVersion": 1, "dependencies": {
			"by-lock": {"version": "` + git + `"},
				"hidden": {"version": "1.0.0", "resolved": "` + other.URL + `/hidden/-/hidden-1.0.0.tgz"}}}`}},
		registrytest.Package{Name: "server", IsMirrored: true, Manifest: object{"bin": "a.js", "bundleDependencies": []string{"inside"},
			"dependencies": files{"native": "1", "wrapped": "1", "inside": git, "by-git": git,
				"by-url": archive, "by-folder": "file:" + folder}},
			Files: files{"a.js": "",
				"node_modules/inside/package.json": `{"name": "inside", "version": "2.0.0", ` +
					`"dependencies": {"by-bundle": "` + git + `"}}`}})
	fetched := mustFetch(t, "npm:server")
	want := "url:127.0.0.1/x/-/x-1.0.0.tgz@! url:by-bundle@ url:by-folder@! url:by-git@! url:by-lock@ url:by-peer@ " +
		"npm:hidden@1.0.0 npm:inside@2.0.0! npm:native@1.0.0! npm:wrapped@1.0.0!"
	if r := fetched.Release; listed(r) != want || r.Dependencies[8].InstallScripts[0].Kind != "binding.gyp" ||
		unknownParts(r) != "published;provenance;dependencies;install_scripts;" || !strings.Contains(fetched.CannotStart, "no registry") {
		t.Errorf("got %s, %+v: %s", listed(r), r.Unknown, fetched.CannotStart)
	}
	if r, err := Describe(t.Context(), sdk.Package{Ecosystem: "npm", Name: "server"}); err != nil ||
		!strings.Contains(listed(r), "by-peer") {
		t.Errorf("got %+v, %v", r, err)
	}
	if isFile(mark) || len(other.Requests()) > 0 {
		t.Errorf("a script has run, or the other host was asked for %v", other.Requests())
	}
}

func TestWhatCannotBeFetchedIsExplained(t *testing.T) {
	useRegistry(t, registrytest.Package{Name: "a"}, registrytest.Package{Name: "escapes", Files: files{"../../out": ""}})
	want := func(text, why string) {
		t.Helper()
		target, _, _ := ParseTarget(text)
		if _, err := Fetch(t.Context(), target, t.TempDir()); err == nil || !strings.Contains(err.Error(), why) ||
			strings.Contains(err.Error(), registryLogin) {
			t.Errorf("%s: want %q; got %v", text, why, err)
		}
	}
	want("npm:absent", "no such package")
	want("npm:a@2", "no such version")
	want("npm:escapes", "outside its folder")
	asked := sdk.Package{Ecosystem: "npm", Name: "a", Registry: "other.test", RegistrySetBy: sdk.SetByFolder}
	if _, err := Describe(t.Context(), asked); err == nil || !strings.Contains(err.Error(), "other.test") {
		t.Errorf("a package of another registry: %v", err)
	}
	wrapper := written(t, "npm", "#!/bin/sh\n")
	t.Setenv("PATH", filepath.Dir(wrapper))
	want("npm:a", "npm is not on PATH")
	want("git+file:///a", "git is not on PATH")
	_ = os.Chmod(wrapper, 0o700)
	want("npm:a", "cannot be kept from running")
}

func TestFetchGit(t *testing.T) {
	other := registrytest.NewNPM(t)
	useRegistry(t, registrytest.Package{Name: "a"}, registrytest.Package{Name: "a", Version: "1.1.0"}, registrytest.Package{
		Name: "compile", Manifest: object{"bin": "c.js"},
		Files: files{"c.js": "#!/usr/bin/env node\nrequire('fs').copyFileSync('src.js', 'out.js')"}})
	folder, commit := repository(t, files{
		"js/package.json": `{"name": "s", "bin": "out.js", "scripts": {"build": "compile"}, "dependencies": {"a": "^1"},
			"devDependencies": {"compile": "1"}, "packageManager": "npm@0.0.1"}`,
		"js/package-lock.json": `{"packages": {"node_modules/a": {"version": "1.0.0", "resolved": "` + other.URL + `/a/-/a-1.0.0.tgz"}}}`,
		"js/.npmrc":            "registry=" + other.URL, "js/src.js": "->../shared.js", "shared.js": "console.log('$Id$', process.argv[2])",
		".gitattributes": "*.js ident export-ignore", "go/go.mod": "module a", "go/package.json": "{}",
		"js/out": "->" + written(t, "secret", ""), "js/top": "->..", "js/above": "->top/..",
	})
	fetched := mustFetch(t, "git+file://"+folder+"#main&subdirectory=js --stdio")
	if r := fetched.Release; r.Version != commit || r.Digest != "git:"+commit || listed(r) != "npm:a@1.0.0! npm:compile@1.0.0!" ||
		len(other.Requests()) > 0 {
		t.Errorf("got %+v, and requests for %v", r, other.Requests())
	}
	for _, name := range []string{"out", "above"} {
		if _, err := os.Lstat(filepath.Join(fetched.Source, name)); err == nil {
			t.Errorf("the link %s leads out", name)
		}
	}
	if got := runSteps(t, append(fetched.Prepare, fetched.Start)...); got != "$Id$ --stdio" {
		t.Errorf("its steps print %q", got)
	}
	if fetched = mustFetch(t, "git+file://"+folder+"@"+commit+"#subdirectory=go"); !strings.Contains(fetched.CannotStart, "written in Go") {
		t.Errorf("got %+v", fetched)
	}
	for fragment, why := range map[string]string{"#absent": "check the repository, the ref", "#subdirectory=absent": "no folder"} {
		target, _, _ := ParseTarget("git+file://" + folder + fragment)
		if _, err := Fetch(t.Context(), target, t.TempDir()); err == nil || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: %v", fragment, err)
		}
	}
}
