package main

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
)

// A static binary needs no libc, so one wheel serves glibc and musl. Go 1.26 needs macOS 12.
var platforms = map[string][]string{
	"linux/amd64":   {"manylinux2014_x86_64", "manylinux_2_17_x86_64", "musllinux_1_1_x86_64"},
	"linux/arm64":   {"manylinux2014_aarch64", "manylinux_2_17_aarch64", "musllinux_1_1_aarch64"},
	"darwin/amd64":  {"macosx_12_0_x86_64"},
	"darwin/arm64":  {"macosx_12_0_arm64"},
	"windows/amd64": {"win_amd64"},
	"windows/arm64": {"win_arm64"},
}

var (
	releaseVersion = regexp.MustCompile(`^((?:[2-9]|[1-9]\d+)\.\d+\.\d+)(?:-(alpha|beta|rc|dev)\.(\d+))?$`)
	pep440Stages   = map[string]string{"alpha": "a", "beta": "b", "rc": "rc", "dev": ".dev"}
)

//go:embed launcher.py
var launcher []byte

// The Python program had the extra "precise", so requirements that name it must still resolve.
const metadata = `Metadata-Version: 2.4
Name: mcp-checkup
Version: %s
Summary: Measure what MCP servers cost in tokens, and find what is wrong with them
Project-URL: Repository, https://github.com/mcp-checkup/mcp-checkup
License-Expression: Apache-2.0
License-File: LICENSE
Classifier: Environment :: Console
Classifier: Programming Language :: Go
Requires-Python: >=3.8
Provides-Extra: precise
Description-Content-Type: text/markdown

%s`

type wheel struct {
	version, program string
	platforms        []string
}

func newWheel(version, target string) (wheel, error) {
	parts := releaseVersion.FindStringSubmatch(version)
	if parts == nil {
		return wheel{}, fmt.Errorf("the version %q does not suit a wheel; "+
			"use 2.0.0 or above, with -alpha.N, -beta.N, -rc.N or -dev.N if any", version)
	}
	w := wheel{parts[1] + pep440Stages[parts[2]] + parts[3], "mcp-checkup", platforms[target]}
	if w.platforms == nil {
		return wheel{}, fmt.Errorf("the target %q has no platform tag; add one in cmd/tools/wheel", target)
	}
	if strings.HasPrefix(target, "windows/") {
		w.program += ".exe"
	}
	return w, nil
}

func (w wheel) fileName() string {
	return fmt.Sprintf("mcp_checkup-%s-py3-none-%s.whl", w.version, strings.Join(w.platforms, "."))
}

func (w wheel) files(binary, readme, license []byte) []file {
	stem := "mcp_checkup-" + w.version
	description := []byte("Wheel-Version: 1.0\nGenerator: mcp-checkup\nRoot-Is-Purelib: false\n")
	for _, platform := range w.platforms {
		description = fmt.Appendf(description, "Tag: py3-none-%s\n", platform)
	}
	files := []file{
		{"mcp_checkup/__init__.py", 0o644, nil},
		{"mcp_checkup/__main__.py", 0o644, launcher},
		// As a script the binary itself lands on PATH, so no Python stands between a client and the proxy.
		{stem + ".data/scripts/" + w.program, 0o755, binary},
		{stem + ".dist-info/licenses/LICENSE", 0o644, license},
		{stem + ".dist-info/METADATA", 0o644, fmt.Appendf(nil, metadata, w.version, readme)},
		{stem + ".dist-info/WHEEL", 0o644, description},
	}
	var record []byte
	for _, file := range files {
		sum := sha256.Sum256(file.data)
		record = fmt.Appendf(record, "%s,sha256=%s,%d\n", file.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(file.data))
	}
	name := stem + ".dist-info/RECORD"
	return append(files, file{name, 0o644, fmt.Appendf(record, "%s,,\n", name)})
}
