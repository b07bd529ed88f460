package packages

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// What is read from a stranger's package goes into a file of requirements, where pip takes each word with a dash for an option.
func FuzzARequirementStaysOneRequirement(f *testing.F) {
	for _, text := range []string{
		"Py_Lib[a, b] (>=1.0, <2) ; python_version >= '3.10' and extra == 'x'", "a @ https://a.test/a.whl", "a==1.*", "-e .", "a\n-r b",
		"a ; os_name == 'posix' --no-binary a", "a;-e .",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		requirement, isValid := parsePyRequirement(text)
		if !isValid {
			return
		}
		line := requirement.String()
		if strings.ContainsAny(line, "\r\n/\\:@#$") || strings.Contains(" "+line, " -") {
			t.Fatalf("%q is passed on as %q", text, line)
		}
		if again, isValid := parsePyRequirement(line); isValid && again.String() != line {
			t.Fatalf("%q reads back as %q", line, again)
		}
	})
}

func FuzzPythonVersionsAreInOneOrder(f *testing.F) {
	f.Add("1.0.dev1", "1.0a1", "1.0")
	f.Add("1.0-1", "v1.0.0.post1.dev2+local", "1!0.99999999999999999999rc")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		pyAllows(first, second)
		a, isA := parsePyVersion(first)
		b, isB := parsePyVersion(second)
		c, isC := parsePyVersion(third)
		if !isA || !isB || !isC {
			return
		}
		if a.compare(b) != -b.compare(a) || a.compare(b) <= 0 && b.compare(c) <= 0 && a.compare(c) > 0 {
			t.Fatal("the order contradicts itself")
		}
		if !pyAllows("=="+strings.TrimSpace(first), first) || pyAllows("!="+strings.TrimSpace(first), first) {
			t.Fatalf("%q is not itself", first)
		}
	})
}

func FuzzAnIndexLeadsOnlyToTheWebAndKeepsItsLogin(f *testing.F) {
	f.Add(`<a href="../a-1.0.tar.gz#sha256=ab" data-yanked><A HREF='//other.test/a.whl'><a href=file:///a.whl><a href=http://index.test/a>`)
	f.Add(`{"meta": {"api-version": "1.3"}, ` +
		`"files": [{"filename": "a-1-py3-none-any.whl", "url": "https://other.test/a", "yanked": true}]}`)
	base, _ := url.Parse("https://ann:hunter2@index.test/simple/a/")
	f.Fuzz(func(t *testing.T, page string) {
		files, err := parsePyJSONPage([]byte(page), base)
		if strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Fatal(err)
		}
		for _, file := range append(files, parsePyHTMLPage(page, base)...) {
			origin := file.address.Scheme + "://" + file.address.Host
			hasLogin := strings.Contains(file.address.String(), "hunter2") && !strings.Contains(page, "hunter2")
			if !strings.HasPrefix(origin, "http") || hasLogin && origin != "https://index.test" {
				t.Fatalf("it leads to %s", file.address)
			}
		}
	})
}

func FuzzTheFilesOfAPythonProjectGiveOnlyPlainNames(f *testing.F) {
	f.Add("Name: A_b\nVersion: 1\nRequires-Dist: b\n >=1\n\nbody")
	f.Add("[console_scripts]\na = a.b:main [x]\n../b = a:main\n")
	f.Add("[project]\nname = 'a'\ndependencies = ['b>=1']\nscripts = {a = 'a:main', '../b' = 'a:main'}")
	f.Add("[tool.poetry.dependencies]\nb = '^0.1'\nc = {version = '~1.2', markers = 'os_name == \"nt\"', extras = ['x']}")
	f.Add("[[packages]]\nname = 'a'\nversion = '1'\nwheels = [{url = 'https://a.test/a-1-py3-none-any.whl', hashes = {sha256 = 'ab'}}]")
	f.Add("global.index-url='https://a.test'\ninstall.no-binary=':all:'\nmachine a.test login b password c")
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"pyproject.toml", "PKG-INFO", "requirements.txt", "setup.py", "setup.cfg"} {
			hometest.Write(t, filepath.Join(folder, name), text)
		}
		for _, scripts := range []map[string]string{readPyProject(pyFiles(folder), "x").scripts, parsePyScripts(text)} {
			for name := range scripts {
				if strings.ContainsAny(name, `/\:`) || strings.HasPrefix(name, ".") {
					t.Fatalf("a script is called %q", name)
				}
			}
		}
		if settings := parsePipSettings(text); settings["no-binary"]+settings["requirement"] != "" {
			t.Fatalf("pip would get %q", settings)
		}
		if netrcLogin(text, "index.test") != nil && !strings.Contains(text, "index.test") {
			t.Fatal("the login of another host would be sent")
		}
		if strings.Contains(strings.ToLower(text), "path") || strings.Contains(strings.ToLower(text), "file") {
			return // A lock that names a local file has it hashed.
		}
		wheels, _ := parsePyLock(text)
		for _, wheel := range wheels {
			if line := strings.TrimSpace(wheel.version) + wheel.digest; len(strings.Fields(line)) != 1 {
				t.Fatalf("uv would be asked for %q", line)
			}
		}
	})
}

func FuzzAServerJSONOrAShrinkwrapNamesOnlyPackagesOfARegistry(f *testing.F) {
	f.Add(`{"name": "a", "packages": [{"registryType": "npm", "identifier": "@a/b", "version": "1.0.0",
		"packageArguments": [{"type": "named", "name": "root", "value": "{x}", "variables": {"x": {"format": "filepath"}}}],
		"environmentVariables": [{"name": "KEY", "isSecret": true}]}, {"registry_name": "pypi", "name": "b"},
		{"registryType": "mcpb", "identifier": "https://a.test/a.mcpb"}]}`)
	f.Add(`{"packages": {"node_modules/a": {"version": "1.0.0", "resolved": "https://a.test/a/-/a-1.0.0.tgz"}}}`)
	f.Add(`{"dependencies": {"a": {"version": "npm:b@1.0.0", "dependencies": {"c": {"version": "file:../c"}}}}}`)
	path := filepath.Join(f.TempDir(), "server.json")
	f.Fuzz(func(t *testing.T, text string) {
		entry, _ := ReadEntry(hometest.Write(t, path, text))
		for _, target := range entry.Targets {
			if target.Ecosystem == sdk.EcosystemBundle && strings.HasPrefix(target.Name, "https://") {
				continue
			}
			if !isPlainPackage(target.Name, target.Version) {
				t.Fatalf("it names %q", target)
			}
		}
		if lock := bytes.TrimSpace([]byte(text)); jsonio.IsValid(lock) {
			for _, module := range readLock(configfile.Node{Raw: lock}) {
				if module.foreign == "" && !isPlainPackage(module.name, module.version) {
					t.Fatalf("it locks %+v", module)
				}
			}
		}
	})
}

// isPlainPackage is false for what a tool would take for an option, a path or an address.
func isPlainPackage(name, version string) bool {
	isPath := strings.Contains(name, "/") && name[0] != '@'
	return name != "" && !isPath && !strings.ContainsAny(name[:1], "-.~") && !strings.ContainsAny(name+version, ":\\\n") &&
		!strings.Contains(version, "/")
}

func FuzzAnArchiveIsUnpackedOnlyInsideItsFolder(f *testing.F) {
	for _, name := range []string{"package/a.js", "../a", `..\a`, "/a", "C:a", "package/../../a", "package//../a", "a@"} {
		f.Add(name, "package/b/c", []byte{})
	}
	f.Add("a", "a/b", []byte(signatureHeader+"\x01\x00\x00\x00x"+signatureFooter))
	f.Fuzz(func(t *testing.T, first, second string, trailer []byte) {
		var tarred bytes.Buffer
		writer := tar.NewWriter(&tarred)
		for _, name := range []string{first, second} {
			_ = writer.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeReg}) // A name that tar cannot hold is left out.
		}
		_ = writer.Close()
		archives, outer := t.TempDir(), t.TempDir()
		into := filepath.Join(outer, "a", "into")
		asZip := zipped(fmt.Sprintf("%.200s", first), "", fmt.Sprintf("%.200s", second), "") + string(trailer)
		_, _ = unpackBundle(t.Context(), hometest.Write(t, filepath.Join(archives, "a.zip"), asZip), into)
		archive := hometest.Write(t, filepath.Join(archives, "a.tar"), tarred.String())
		_ = untar(t.Context(), archive, into, func(string) bool { return true })
		_ = filepath.WalkDir(outer, func(path string, entry fs.DirEntry, _ error) error {
			if !store.IsInside(path, into) && !store.IsInside(into, path) || entry.Type()&fs.ModeSymlink != 0 {
				t.Errorf("%s was written", path)
			}
			return nil
		})
	})
}
