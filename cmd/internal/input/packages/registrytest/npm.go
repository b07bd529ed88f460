// Package registrytest serves a test's own packages on loopback, for the user's real npm to fetch.
package registrytest

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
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

// Package is one version of an npm package.
type Package struct {
	// Version is "1.0.0" unless it is given.
	Name, Version string
	// Manifest is added to its package.json, such as "bin", "scripts" and "dependencies".
	Manifest map[string]any
	// Files are its other files, by their paths.
	Files map[string]string
	// Metadata is laid over what the registry says of it, such as "deprecated". Its archive stays as it is.
	Metadata map[string]any
	// Published is a year ago unless it is given.
	Published     time.Time
	HasProvenance bool
	// IsMirrored drops its signature and its time, as some mirrors do.
	IsMirrored bool
}

// NPM is a registry.
type NPM struct {
	URL string
	// Env has the variables, as NAME=VALUE, that point npm at it and away from the user's settings and cache.
	Env []string

	mutex      sync.Mutex
	packuments map[string]*packument
	archives   map[string][]byte
	requests   []string
}

type packument struct {
	Name     string            `json:"name"`
	Tags     map[string]string `json:"dist-tags"`
	Versions map[string]any    `json:"versions"`
	Time     map[string]string `json:"time"`
}

// NewNPM serves until the test ends. It skips the test where npm is absent.
func NewNPM(t testing.TB, packages ...Package) *NPM {
	t.Helper()
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip("npm is not installed")
	}
	registry := &NPM{packuments: map[string]*packument{}, archives: map[string][]byte{}}
	server := httptest.NewServer(http.HandlerFunc(registry.serve))
	t.Cleanup(server.Close)
	folder := t.TempDir()
	registry.URL, registry.Env = server.URL, []string{
		"npm_config_registry=" + server.URL + "/", "npm_config_cache=" + filepath.Join(folder, "cache"), "npm_config_offline=false",
		"npm_config_userconfig=" + filepath.Join(folder, "user"), "npm_config_globalconfig=" + filepath.Join(folder, "global"),
		"npm_config_noproxy=127.0.0.1", "npm_config_fetch_retries=0",
	}
	for _, p := range packages {
		registry.Publish(p)
	}
	return registry
}

// Publish adds or replaces a version, makes it the latest, and returns its digest as in a release.
func (r *NPM) Publish(p Package) string {
	p.Version = cmp.Or(p.Version, "1.0.0")
	manifest := map[string]any{"name": p.Name, "version": p.Version}
	maps.Copy(manifest, p.Manifest)
	encoded, _ := jsonio.EncodeStable(manifest)
	files := map[string]string{"package.json": string(encoded)}
	maps.Copy(files, p.Files)
	archive, at := tarball(files), fmt.Sprintf("/%s/-/%s-%s.tgz", p.Name, path.Base(p.Name), p.Version)
	sum := sha512.Sum512(archive)
	dist := map[string]any{"tarball": r.URL + at, "integrity": "sha512-" + base64.StdEncoding.EncodeToString(sum[:])}
	if p.HasProvenance {
		dist["attestations"] = map[string]any{"provenance": map[string]string{"predicateType": "https://slsa.dev/provenance/v1"}}
	}
	_, manifest["_hasShrinkwrap"] = files["npm-shrinkwrap.json"]
	manifest["name"], manifest["version"], manifest["dist"] = p.Name, p.Version, dist
	maps.Copy(manifest, p.Metadata)

	r.mutex.Lock()
	defer r.mutex.Unlock()
	all := cmp.Or(r.packuments["/"+p.Name], &packument{Name: p.Name, Versions: map[string]any{}, Time: map[string]string{}})
	all.Tags, all.Versions[p.Version] = map[string]string{"latest": p.Version}, manifest
	if !p.IsMirrored {
		dist["signatures"] = []map[string]string{{"keyid": "SHA256:test", "sig": "test"}}
		all.Time[p.Version] = cmp.Or(p.Published, time.Now().AddDate(-1, 0, 0)).UTC().Format(time.RFC3339)
	}
	r.packuments["/"+p.Name], r.archives[at] = all, archive
	return fmt.Sprintf("sha512:%x", sum)
}

// Requests returns the paths that were asked for.
func (r *NPM) Requests() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.requests)
}

func (r *NPM) serve(w http.ResponseWriter, request *http.Request) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.requests = append(r.requests, request.URL.Path)
	if archive := r.archives[request.URL.Path]; archive != nil {
		_, _ = w.Write(archive)
	} else if all := r.packuments[request.URL.Path]; all != nil {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(jsonio.Encode(all))
	} else {
		http.Error(w, `{"error":"Not found"}`, http.StatusNotFound)
	}
}

func tarball(files map[string]string) []byte {
	var archive bytes.Buffer
	zipped := gzip.NewWriter(&archive)
	entries := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &tar.Header{Name: "package/" + name, Mode: 0o644, Size: int64(len(files[name]))}
		if strings.HasPrefix(files[name], "#!") {
			header.Mode = 0o755
		}
		_ = entries.WriteHeader(header)
		_, _ = entries.Write([]byte(files[name]))
	}
	_, _ = entries.Close(), zipped.Close()
	return archive.Bytes()
}

// Server returns a package whose program runs some JavaScript, and then serves the tools that the variable "tools" holds.
// The code may change that variable, or set onInitialize to a function of the request's params.
func Server(name, code string) Package {
	return Package{Name: name, Manifest: map[string]any{"bin": "server.js"}, Files: map[string]string{"server.js": `#!/usr/bin/env node
let tools = [{name: 'add', description: 'Adds two numbers and returns their sum.', inputSchema: {type: 'object', properties: {}}}]
let onInitialize = () => {}
;` + code + `
require('readline').createInterface({input: process.stdin}).on('line', line => {
  const {id, method, params} = JSON.parse(line)
  const reply = body => id === undefined || console.log(JSON.stringify({jsonrpc: '2.0', id, ...body}))
  if (method === 'initialize') {
    onInitialize(params)
    reply({result: {protocolVersion: '2025-06-18', capabilities: {tools: {}}, serverInfo: {name: 'test', version: '1.0.0'}}})
  } else {
    reply(method === 'tools/list' ? {result: {tools}} : {error: {code: -32601, message: 'Method not found'}})
  }
})
`}}
}
