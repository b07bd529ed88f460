//go:build unix

package main_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const linuxArchive = "mcp-checkup_2.0.0_linux_amd64.tar.gz"

// serveRelease publishes a script as release 2.0.0 on loopback, and returns the variable that points the Action there.
func serveRelease(t *testing.T, program string, spoil func(assets fstest.MapFS)) string {
	t.Helper()
	var tarred, zipped bytes.Buffer
	compressor := gzip.NewWriter(&tarred)
	tarWriter, zipWriter := tar.NewWriter(compressor), zip.NewWriter(&zipped)
	file := &fstest.MapFile{Data: []byte(program), Mode: 0o755}
	if err := errors.Join(
		tarWriter.AddFS(fstest.MapFS{"mcp-checkup": file}), tarWriter.Close(), compressor.Close(),
		zipWriter.AddFS(fstest.MapFS{"mcp-checkup.exe": file}), zipWriter.Close(),
	); err != nil {
		t.Fatal(err)
	}
	assets := fstest.MapFS{
		linuxArchive:                            {Data: tarred.Bytes()},
		"mcp-checkup_2.0.0_darwin_amd64.tar.gz": {Data: tarred.Bytes()},
		"mcp-checkup_2.0.0_windows_amd64.zip":   {Data: zipped.Bytes()},
	}
	var checksums []byte
	for name, asset := range assets {
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(asset.Data), name)
	}
	if assets["checksums.txt"] = (&fstest.MapFile{Data: checksums}); spoil != nil {
		spoil(assets)
	}
	return serveAssets(t, http.FileServerFS(assets), "2.0.0")
}

func serveAssets(t *testing.T, assets http.Handler, version string) string {
	routes := http.NewServeMux()
	for _, prefix := range []string{"/download/v" + version + "/", "/latest/download/"} {
		routes.Handle(prefix, http.StripPrefix(prefix, assets))
	}
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return "MCP_CHECKUP_RELEASES=" + server.URL
}

func TestTheActionRunsOnlyAReleaseThatMatchesItsChecksum(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		version, architecture string
		spoil                 func(fstest.MapFS)
		wantError             string
	}{
		{"v2.0.0", "X64", nil, ""},
		{"latest", "X64", nil, ""},
		{"2.0.0", "X64", func(assets fstest.MapFS) { assets[linuxArchive].Data[4]++ }, "does not match its checksum"}, // gzip's date
		{"2.0.0", "X64", func(assets fstest.MapFS) { delete(assets, "checksums.txt") }, "checksums.txt could not be downloaded"},
		{"2.0.0", "ARM64", nil, "no archive for linux_arm64"},
		{"2.0.0", "X86", nil, "no release is built for X86"},
		{"2.9.0", "X64", nil, "check that the release is published"},
		{"1.0.0", "X64", nil, "the Python program"},
		{"2.0.0/../../latest/download", "X64", nil, "names no release"},
	} {
		runner := newRunner(t, serveRelease(t, "#!/bin/sh\ntouch ran\n", test.spoil), "RUNNER_ARCH="+test.architecture)
		code := 0
		if test.wantError != "" {
			code = 4
		}
		result := runner.run(code, map[string]string{"version": test.version})
		if _, err := os.Stat(runner.workspace + "/ran"); (err == nil) != (code == 0) || !strings.Contains(result.log, test.wantError) {
			t.Errorf("%s: ran is %t, want the error %q\n%s", test.version, err == nil, test.wantError, result.log)
		}
	}
}
