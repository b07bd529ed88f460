package registrytest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
)

// Wheel is one version of a Python package.
type Wheel struct {
	// Version is "1.0.0" unless it is given, and Tag "py3-none-any".
	Name, Version, Tag string
	// Python is its Requires-Python, and Yanked the reason why it was yanked.
	Python, Yanked string
	Requires       []string
	// Scripts holds "module:function" by the program's name, and Files the text of each file by its path.
	Scripts, Files map[string]string
	// Published is a year ago unless it is given.
	Published     time.Time
	HasProvenance bool
	// IsSource makes it a source distribution, whose Files must say how it is built.
	IsSource bool
}

// PyPI is an index that speaks the JSON simple API.
type PyPI struct {
	// URL ends in /simple.
	URL string

	mutex    sync.Mutex
	login    string
	pages    map[string][]map[string]any
	files    map[string][]byte
	requests []string
}

// NewPyPI serves until the test ends.
func NewPyPI(t testing.TB, wheels ...Wheel) *PyPI {
	index := &PyPI{pages: map[string][]map[string]any{}, files: map[string][]byte{}}
	server := httptest.NewServer(http.HandlerFunc(index.serve))
	t.Cleanup(server.Close)
	index.URL = server.URL + "/simple"
	for _, wheel := range wheels {
		index.Publish(wheel)
	}
	return index
}

// RequireLogin takes USER:PASSWORD, and puts it into the URL.
func (p *PyPI) RequireLogin(login string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.login, p.URL = login, strings.Replace(p.URL, "//", "//"+login+"@", 1)
}

var hasPip = sync.OnceValue(func() bool {
	return exec.Command("python3", "-c", "import importlib.util as u; assert u.find_spec('pip')").Run() == nil
})

// Env returns the variables, as NAME=VALUE, that point only "uv" or only "pip" at the index, and both away from the user's settings.
// It skips the test where that tool is absent. With uv it has a PATH, as that may lie among the test tools.
func (p *PyPI) Env(t testing.TB, tool string) []string {
	t.Helper()
	if !hasPip() {
		t.Skip("python3 with pip is not installed")
	}
	folder := t.TempDir()
	env := []string{"UV_NO_CONFIG=1", "PIP_CONFIG_FILE=" + os.DevNull, "PIP_RETRIES=0", "no_proxy=127.0.0.1",
		"UV_CACHE_DIR=" + filepath.Join(folder, "uv"), "PIP_CACHE_DIR=" + filepath.Join(folder, "pip"), "UV_OFFLINE=0", "PIP_NO_INDEX=0"}
	for name := range strings.FieldsSeq("UV_INDEX UV_INDEX_URL UV_EXTRA_INDEX_URL UV_FIND_LINKS PIP_EXTRA_INDEX_URL PIP_FIND_LINKS") {
		if os.Getenv(name) != "" {
			env = append(env, name+"=")
		}
	}
	if tool == "pip" {
		return append(env, "PIP_INDEX_URL="+p.URL, "UV_DEFAULT_INDEX=")
	}
	uv, err := exec.LookPath(filepath.Join(os.Getenv("MCP_CHECKUP_TEST_TOOLS"), "python", "bin", "uv"))
	if err != nil {
		if uv, err = exec.LookPath("uv"); err != nil {
			t.Skip("uv is not installed")
		}
	}
	return append(env, "UV_DEFAULT_INDEX="+p.URL, "PIP_INDEX_URL=", "PATH="+os.Getenv("PATH")+string(os.PathListSeparator)+filepath.Dir(uv))
}

// Publish adds a file, and returns its digest as in a release.
func (p *PyPI) Publish(w Wheel) string {
	name, data := w.archive()
	hash := fmt.Sprintf("%x", sha256.Sum256(data))
	listed := map[string]any{
		"filename": name, "url": "../../files/" + name, "hashes": map[string]string{"sha256": hash}, "size": len(data), "provenance": nil,
		"upload-time": cmp.Or(w.Published, time.Now().AddDate(-1, 0, 0)).UTC().Format(time.RFC3339),
	}
	if w.Python != "" {
		listed["requires-python"] = w.Python
	}
	if w.Yanked != "" {
		listed["yanked"] = w.Yanked
	}
	if w.HasProvenance {
		listed["provenance"] = "https://index.test/" + name + ".provenance"
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.files[name], p.pages[w.Name] = data, append(p.pages[w.Name], listed)
	return "sha256:" + hash
}

// Requests returns the paths that were asked for.
func (p *PyPI) Requests() []string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.requests)
}

func (p *PyPI) serve(reply http.ResponseWriter, request *http.Request) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.requests = append(p.requests, request.URL.Path)
	name := path.Base(request.URL.Path)
	switch user, password, _ := request.BasicAuth(); {
	case p.login != "" && user+":"+password != p.login:
		reply.WriteHeader(http.StatusUnauthorized)
	case p.files[name] != nil:
		http.ServeContent(reply, request, name, time.Time{}, bytes.NewReader(p.files[name]))
	case p.pages[name] != nil:
		reply.Header().Set("Content-Type", "application/vnd.pypi.simple.v1+json")
		page := map[string]any{"meta": map[string]string{"api-version": "1.3"}, "name": name, "files": p.pages[name]}
		_, _ = reply.Write(jsonio.Encode(page))
	default:
		http.NotFound(reply, request)
	}
}

// archive writes to memory, which cannot fail.
func (w Wheel) archive() (name string, data []byte) {
	version, tag := cmp.Or(w.Version, "1.0.0"), cmp.Or(w.Tag, "py3-none-any")
	stem := strings.ReplaceAll(w.Name, "-", "_") + "-" + version
	metadata := fmt.Sprintf("Metadata-Version: 2.1\nName: %s\nVersion: %s\nRequires-Python: %s\n", w.Name, version, cmp.Or(w.Python, ">=3"))
	for _, requirement := range w.Requires {
		metadata += "Requires-Dist: " + requirement + "\n"
	}
	files := map[string]string{}
	maps.Copy(files, w.Files)
	var buffer bytes.Buffer
	if w.IsSource {
		files["PKG-INFO"] = metadata
		zipped := gzip.NewWriter(&buffer)
		archive := tar.NewWriter(zipped)
		for _, file := range slices.Sorted(maps.Keys(files)) {
			_ = archive.WriteHeader(&tar.Header{Name: stem + "/" + file, Mode: 0o644, Size: int64(len(files[file]))})
			_, _ = archive.Write([]byte(files[file]))
		}
		_, _ = archive.Close(), zipped.Close()
		return stem + ".tar.gz", buffer.Bytes()
	}
	info := stem + ".dist-info/"
	files[info+"METADATA"], files[info+"WHEEL"] = metadata, "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: "+tag+"\n"
	files[info+"entry_points.txt"] = "[console_scripts]\n"
	for _, script := range slices.Sorted(maps.Keys(w.Scripts)) {
		files[info+"entry_points.txt"] += script + " = " + w.Scripts[script] + "\n"
	}
	files[info+"RECORD"] = strings.Join(slices.Sorted(maps.Keys(files)), ",,\n") + ",,\n" + info + "RECORD,,\n"
	archive := zip.NewWriter(&buffer)
	for _, file := range slices.Sorted(maps.Keys(files)) {
		entry, _ := archive.Create(file)
		_, _ = entry.Write([]byte(files[file]))
	}
	_ = archive.Close()
	return stem + "-" + tag + ".whl", buffer.Bytes()
}
