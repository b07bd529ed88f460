package packages

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// zipped takes names and contents in turn. A name that ends in "@" is a link, and one that ends in "!" claims to be huge.
func zipped(files ...string) string {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for i := 0; i < len(files); i += 2 {
		header := &zip.FileHeader{Name: files[i]}
		create := writer.CreateHeader
		if strings.HasSuffix(header.Name, "@") {
			header.SetMode(fs.ModeSymlink)
		} else if strings.HasSuffix(header.Name, "!") {
			create, header.UncompressedSize64 = writer.CreateRaw, maxUnpacked/2+1
		}
		entry, _ := create(header)
		_, _ = entry.Write([]byte(files[i+1]))
	}
	_ = writer.Close()
	return archive.String()
}

func testBundle() string {
	return zipped("manifest.json", `{"manifest_version": "0.3", "name": "notes", "version": "1.2.0",
		"tools": [{"name": "add", "description": "Adds a note."}],
		"server": {"type": "binary", "mcp_config": {"command": "other",
			"platform_overrides": {"`+nodeOS()+`": {"command": "${__dirname}${/}run"}},
			"args": ["data/a.txt", "--level", "${user_config.unset}", "${user_config.roots}", "--size=${user_config.size}",
				"--file=${user_config.unset}"],
			"env": {"KEY": "Bearer ${user_config.key}", "MODE": "fast", "UNSET": "${user_config.unset}"}}},
		"user_config": {"key": {"type": "string", "sensitive": true}, "unset": {"type": "string"}, "size": {"type": "number", "default": 5},
			"roots": {"type": "directory", "multiple": true, "default": ["${HOME}/Desktop"]}}}`,
		"run", "", `data\a.txt`, "", "package.json", `{"dependencies": {"@a/b": "1"}}`,
		"node_modules/@a/b/package.json", `{"name": "@a/b", "version": "1.0.0"}`,
		"node_modules/@a/b/node_modules/c/package.json", `{"name": "c", "version": "2.0.0"}`, "lib/Py_Lib-3.0.dist-info/METADATA", "")
}

func TestFetchBundle(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(testBundle())) }))
	defer server.Close()
	got, err := Fetch(t.Context(), Target{Ecosystem: "mcpb", Name: server.URL + "/a.mcpb", Args: []string{"-v"}}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	wantArgs := []string{filepath.Join(got.Source, "data", "a.txt"), ".", "--size=5", "-v"}
	delete(got.Start.Env, "PATH")
	if got.Start.Program != filepath.Join(got.Source, "run") || !reflect.DeepEqual(got.Start.Args, wantArgs) ||
		!reflect.DeepEqual(got.Start.Env, map[string]string{"MODE": "fast"}) ||
		!reflect.DeepEqual(got.Variables, []Variable{{Name: "KEY"}}) {
		t.Errorf("it starts as %+v with %v: %s", got.Start, got.Variables, got.CannotStart)
	}
	if r := got.Release; r.PURL != "pkg:generic/notes@1.2.0" || r.Provenance != sdk.ProvenanceAbsent ||
		listed(r) != "npm:@a/b@1.0.0! npm:c@2.0.0 pypi:py-lib@3.0" {
		t.Errorf("got %+v", r)
	}
	if len(got.Declared.Surface.Tools) != 1 || got.Declared.Code.Origins["add"][0].File != "manifest.json" {
		t.Errorf("it declares %+v", got.Declared.Code)
	}
}

// listed marks a direct dependency with "!".
func listed(release sdk.Release) string {
	var all []string
	for _, d := range release.Dependencies {
		all = append(all, d.Ecosystem+":"+d.Name+"@"+d.Version+map[bool]string{true: "!"}[d.Direct])
	}
	return strings.Join(all, " ")
}

func TestASignatureIsFoundAndHidesNoOtherArchive(t *testing.T) {
	t.Parallel()
	for _, signature := range []string{"short", strings.Repeat("long", 20_000), zipped("manifest.json", "{}")} {
		block := signatureHeader + string(binary.LittleEndian.AppendUint32(nil, uint32(len(signature)))) + signature + signatureFooter
		plain := testBundle()
		counted := plain[:len(plain)-2] + string(binary.LittleEndian.AppendUint16(nil, uint16(len(block))))
		for _, archive := range []string{plain, counted} {
			got, err := Fetch(t.Context(), Target{Ecosystem: "mcpb", Name: written(t, "a.mcpb", archive+block)}, t.TempDir())
			if err != nil || got.Release.Provenance != sdk.ProvenancePresent || got.Release.Name != "notes" {
				t.Errorf("a signature of %d bytes: %+v, %v", len(signature), got, err)
			}
		}
	}
}

func TestBadBundlesAreRefused(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{zipped("../out", "x"), "outside its folder"},
		{zipped(`a\..\..\out`, "x"), "outside its folder"},
		{zipped("/out", "x"), "outside its folder"},
		{zipped("C:/out", "x"), "outside its folder"},
		{zipped("link@", ".."), "is a link"},
		{zipped("a/Index.js", "x", "A/index.js", "y"), "only by case"},
		{zipped("a!", "", "b!", ""), "limit of 1024 MiB"},
		{zipped("a/manifest.json", "{}"), "it is no bundle"},
		{testBundle()[:300], "not a whole zip"},
	} {
		above := t.TempDir()
		_, err := Fetch(t.Context(), Target{Ecosystem: "mcpb", Name: written(t, "a.mcpb", c[0])}, filepath.Join(above, "into"))
		if left, _ := os.ReadDir(above); err == nil || !strings.Contains(err.Error(), c[1]) || len(left) != 1 {
			t.Errorf("want %q; got %v, and %v", c[1], err, left)
		}
	}
	target := Target{Ecosystem: "mcpb", Name: written(t, "a.mcpb", testBundle()), Digest: "sha256:" + strings.Repeat("0", 64)}
	if _, err := Fetch(t.Context(), target, t.TempDir()); err == nil || !strings.Contains(err.Error(), "was announced as") {
		t.Errorf("a wrong hash: %v", err)
	}
	if _, err := (&unpacker{entries: maxEntries}).admit("a", 0); err == nil {
		t.Error("an entry beyond the limit is admitted")
	}
}

func TestABundleGetsTheSystemsShell(t *testing.T) {
	t.Parallel()
	bundle := filepath.Join(t.TempDir(), "a.mcpb")
	manifest := `{"name": "a", "version": "1", "server": {"mcp_config": {"command": "/home/me/project/bin/bash", "args": ["run"]}}}`
	if err := os.WriteFile(bundle, []byte(zipped("manifest.json", manifest)), 0o600); err != nil {
		t.Fatal(err)
	}
	if got, err := Fetch(t.Context(), Target{Ecosystem: "mcpb", Name: bundle}, t.TempDir()); err != nil || got.Start.Program != "bash" {
		t.Errorf("got %+v, %v", got, err)
	}
}
