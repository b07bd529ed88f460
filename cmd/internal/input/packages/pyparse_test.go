package packages

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func expectPy(t *testing.T, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got  %s\nwant %s", text, want)
	}
}

func pyFolder(t *testing.T, files map[string]string) pyFiles {
	folder := t.TempDir()
	for name, text := range files {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700)
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return pyFiles(folder)
}

func TestPythonVersions(t *testing.T) {
	ordered := strings.Fields("0.9 1.0.dev1 1.0a1.dev2 1.0a1 1.0b2 1.0b2.post1 1.0rc1 1.0 1.0.post1.dev1 1.0-2 1.0.1 1.10 2025.1 1!0.1")
	for i := 1; i < len(ordered); i++ {
		if !pyAllows(">="+ordered[i-1], ordered[i]) || pyAllows(">="+ordered[i], ordered[i-1]) {
			t.Errorf("%s does not follow %s", ordered[i], ordered[i-1])
		}
	}
	for text, want := range map[string]bool{
		"==1.0 1.0.0+x": true, "==3.11.* 3.11.7": true, "!=3.11.* 3.11.7": false, "~=3.10 3.12.1": true, "~=3.10.2 3.11.0": false,
		">=3.10,<4 3.9.18": false, "<2 2.0rc1": false, ">1.0 1.0.post1": false, ">3.11 3.11.7": true, "soon 1": false, " 1": true,
	} {
		if specifier, version, _ := strings.Cut(text, " "); pyAllows(specifier, version) != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func TestOnlyRequirementsOfAnIndexReachATool(t *testing.T) {
	m := pyMetadata{requires: []string{
		"Foo_Bar[a, b] (>=1.0, <2)", `x; extra == 'dev'`, `y>1 ; os_name == "nt" and extra == "Cli"`, "-e .", "./local", "evil.tar.gz",
		"evil==1.zip", "git+https://git.test/x", "a --no-binary :all:", "a\n--index-url=https://index.test", "a;${TOKEN}",
	}}
	expectPy(t, m.wanted("cli"), `[foo-bar[a,b]>=1.0,<2 y>1 ; os_name == "nt" and python_version >= "3"]`)
	named, _ := parsePyRequirement(`x @ git+https://git.test/x ; os_name == "nt"`)
	expectPy(t, named.address, "git+https://git.test/x")
}

func TestPythonProjectsAreRead(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"a-b [x>1 y @ git+] map[run:a_b.cli:main] false false": {"src/a_b/cli.py": "", "pyproject.toml": "[project]\nname = 'A_b'\n" +
			"dependencies = ['x>1', 'y']\nscripts = {run = 'a_b.cli:main', '../up' = 'a:b', odd = 'os; " +
			"x'}\n[tool.uv.sources]\ny = {git = 'z'}"},
		"p [a>=1.2,==1.* b[x]>=0.3.1,==0.3.* c>=2.1.5,==2.1.* d] map[p:p:main] true false": {"pyproject.toml": "[tool.poetry]\n" +
			"name = 'p'\n" +
			"scripts = {p = 'p:main'}\ndependencies = {python = '^3.9', a = '^1.2', " +
			"b = {version = '^0.3.1', extras = ['x']}, c = '~2.1.5', d = '*'}"},
		" [a==1 -r more.txt] map[] false true": {
			"requirements.txt": "-i https://index.test\na==1 \\\n  --hash=sha256:00\n# b\n-e .\n-r more.txt\n",
		},
		" [] map[s:m:f] true true": {"setup.py": "setup(entry_points={'console_scripts': ['s = m:f']})"},
	} {
		p := readPyProject(pyFolder(t, files), "")
		expectPy(t, fmt.Sprintf("%s %v %v %t %t", p.name, p.requires, p.scripts, p.isBuilt, p.doubt != ""), want)
	}
}

func TestCodeThatRunsWithPythonIsFound(t *testing.T) {
	site := pyFolder(t, map[string]string{
		"a.pth":                  "\ufeffimport a\r\n# import b\n import c\nfolder\fimport\td",
		"a_b-1.dist-info/RECORD": "a.pth,,\n", "unowned.pth": "import e",
		"sitecustomize/__init__.py": "", "paths.pth": "../src\n",
	})
	expectPy(t, site.startupCode(),
		"map[:[{pth sitecustomize <nil>} {pth import e <nil>}] a-b:[{pth import a <nil>} {pth import\td <nil>}]]")
}

func TestThePythonServerIsPicked(t *testing.T) {
	files, env := pyFolder(t, map[string]string{"my_app/__main__.py": ""}), pyEnvironment{}
	for programs, want := range map[string]string{
		"": "[-m my_app]", "a": "[a]", "My_App mcp": "[My_App]", "a a-mcp": "[a-mcp]", "a b": "[]",
	} {
		scripts := map[string]string{}
		for program := range strings.FieldsSeq(programs) {
			scripts[program] = "m:f"
		}
		step, _ := env.start(Target{}, "my-app", scripts, files, ".")
		expectPy(t, step.Args, want)
	}
}

func TestAnIndexPageKeepsItsLoginAtHome(t *testing.T) {
	base, _ := url.Parse("https://me:secret@index.test/simple/a/")
	files := parsePyHTMLPage(`<meta name="pypi:repository-version" content="1.3">
		<a href="../../a-1.tar.gz#sha256=AB" data-requires-python=">=3.9,&lt;4" data-yanked>x</a> <a href="file:///etc/a-3.zip">x</a>
		<A data-provenance='p' href='https://files.test/a-2-py3-none-any.whl'>x</a>`, base)
	expectPy(t, len(files), "2")
	expectPy(t, []any{files[0].address.User, files[0].digest, files[0].python, files[0].yanked, files[0].provenance},
		"[me:secret sha256:ab >=3.9,<4 yanked absent]")
	expectPy(t, []any{files[1].address, files[1].provenance}, "[https://files.test/a-2-py3-none-any.whl present]")
	files, _ = parsePyJSONPage([]byte(`{"meta": {"api-version": "1.1"},
		"files": [{"filename": "a-1.zip", "url": "x", "yanked": false}]}`), base)
	expectPy(t, files[0].provenance+files[0].yanked, "")

	const netrc = "machine a.test login a password machine\nmachine b.test\n login b\n password c\ndefault login d password e"
	expectPy(t, []any{netrcLogin(netrc, "a.test"), netrcLogin(netrc, "b.test"), netrcLogin(netrc, "c.test") == nil}, "[a:machine b:c true]")
}

func TestAPrivateNameReachesNoOtherIndex(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		t.Errorf("asked for %s", request.URL)
	}))
	defer other.Close()
	for _, status := range []int{http.StatusOK, http.StatusUnauthorized, http.StatusFound} {
		private := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
			http.Redirect(reply, request, other.URL+request.URL.Path, status)
		}))
		_, err := pyIndexes{list: []pyIndex{{address: private.URL}, {address: other.URL}}, stopsAtFirst: true}.listings(t.Context(), "ours")
		if private.Close(); (err == nil) != (status == http.StatusOK) {
			t.Errorf("%d: %v", status, err)
		}
	}
}

func TestTheToolsSettingsAreRead(t *testing.T) {
	pip := parsePipSettings(":env:.index-url='https://env.test'\nglobal.index-url='https://file.test'\nglobal.no-binary=':all:'\n" +
		`install.extra-index-url='\nhttps://a.test\nhttps://b.test'` + "\n")
	expectPy(t, []any{len(pip), pip.indexes().list, pip.indexes().rank()},
		"[2 [{https://a.test false} {https://b.test false} {https://env.test false}] 2]")
	expectPy(t, pipSettings{"index-url": "https://pypi.org/simple/"}.indexes().rank(), "0")

	for name := range strings.FieldsSeq("UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_FIND_LINKS") {
		t.Setenv(name, "")
	}
	t.Setenv("UV_INDEX_OUR_OWN_USERNAME", "me")
	t.Setenv("UV_INDEX_OUR_OWN_PASSWORD", "secret")
	folder := string(pyFolder(t, map[string]string{
		"user":   "no-binary = true\nindex = [{name = 'our-own', url = 'https://a.test'}, {url = 'https://b.test', explicit = true}]",
		"system": "index = [{url = 'https://c.test', default = true}]\n[pip]\noutput-file = 'x'",
	}))
	uv, err := readUVSettings([]string{folder + "/user", folder + "/absent", folder + "/system"})
	expectPy(t, []any{len(uv), uv.indexes().list, err}, "[1 [{https://me:secret@a.test false} {https://c.test false}] <nil>]")
}

func TestTheMostParticularWheelIsTaken(t *testing.T) {
	wheels, err := parsePyLock(`packages = [{name = "A", version = "1", wheels = [
		{url = "https://x.test/a-1-cp37-abi3-linux.whl"}, {url = "https://x.test/a-1-py3-none-any.whl"},
		{url = "https://x.test/a-1-cp311-cp311-linux.whl", upload-time = 2026-01-02T03:04:05Z, hashes = {sha256 = "ab"}}]}]`)
	expectPy(t, []any{wheels, err}, "[[{a 1 a-1-cp311-cp311-linux.whl sha256:ab 2026-01-02T03:04:05Z  <nil>}] <nil>]")
}
