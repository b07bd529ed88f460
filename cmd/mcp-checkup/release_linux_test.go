package main_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// The commit's date is fixed, and with it the snapshot's version.
const (
	snapshotVersion = "2.0.0-dev.1700000000"
	commitDate      = "GIT_COMMITTER_DATE=1700000000 +0000"
)

func TestEveryWayOfInstallingRunsAScan(t *testing.T) {
	t.Parallel()
	realTools(t)
	source := commitWorkingTree(t)
	dist := buildSnapshot(t, source)
	archive, deb, wheel := artifact(t, dist, "*.tar.gz"), artifact(t, dist, "*.deb"), artifact(t, dist, "wheels/*.whl")
	artifact(t, dist, "*.rpm")

	t.Run("archive", func(t *testing.T) {
		folder := t.TempDir()
		if files := strings.Fields(runIn(t, folder, "tar", "-xvzf", archive)); !slices.Equal(files,
			[]string{"LICENSE", "README.md", "mcp-checkup"}) {
			t.Errorf("it holds %v", files)
		}
		assertInstalled(t, snapshotVersion, folder+"/mcp-checkup")
	})
	t.Run("deb", func(t *testing.T) {
		folder := t.TempDir()
		runIn(t, folder, "dpkg-deb", "-x", deb, ".")
		assertInstalled(t, snapshotVersion, folder+"/usr/bin/mcp-checkup")
	})
	t.Run("wheel", func(t *testing.T) {
		// This checks every hash in RECORD.
		runIn(t, t.TempDir(), "wheel", "unpack", wheel)
		python, _ := exec.LookPath("python")
		uvx, _ := exec.LookPath("uvx")
		assertInstalled(t, snapshotVersion, uvx, "--python", python, "--from", wheel, "mcp-checkup")
		assertInstalled(t, snapshotVersion, uvx, "--python", python, "--from", wheel, "python", "-m", "mcp_checkup")
	})
	t.Run("action", func(t *testing.T) {
		architecture := map[string]string{"amd64": "X64", "arm64": "ARM64"}[runtime.GOARCH]
		runner := newRunner(t, serveAssets(t, http.FileServer(http.Dir(dist)), snapshotVersion), "RUNNER_ARCH="+architecture)
		if result := runner.run(0, map[string]string{"version": snapshotVersion,
			"args": "--tools-json 'my tools.json'"}); result.outputs["total-tokens"] != "220" {
			t.Errorf("the outputs are %v", result.outputs)
		}
	})
	release, _, _ := strings.Cut(strings.Fields(mustRun(t, source, "--version"))[1], "+")
	t.Run("clone", func(t *testing.T) {
		clone, bin := t.TempDir(), t.TempDir()
		runIn(t, clone, "git", "clone", "--quiet", "file://"+source, ".")
		runIn(t, clone, "env", "GOBIN="+bin, "go", "install", "-buildvcs=true", "./cmd/mcp-checkup")
		commit := runIn(t, clone, "git", "rev-parse", "HEAD")[:12]
		if err := os.RemoveAll(clone); err != nil {
			t.Fatal(err)
		}
		assertInstalled(t, release+"+"+commit, bin+"/mcp-checkup")
	})
	t.Run("git URL", func(t *testing.T) {
		commit := runIn(t, source, "git", "rev-parse", "HEAD")[:12]
		assertInstalled(t, release+"+"+commit, installFromGit(t, source))
	})
}

// installFromGit runs the published command without a network. Git finds the module's address in a local repository,
// and the other modules come from this machine's cache.
func installFromGit(t *testing.T, source string) (program string) {
	t.Helper()
	const module = "github.com/mcp-checkup/mcp-checkup"
	folder, cache := t.TempDir(), strings.TrimSpace(runIn(t, source, "go", "env", "GOMODCACHE"))
	line := append(withoutNetwork(t), "env", "GOBIN="+folder, "GOMODCACHE="+folder+"/modules", "GOSUMDB=off", "GOTOOLCHAIN=local",
		"GOPROXY=file://"+cache+"/cache/download", "GONOPROXY="+module, "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+source+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
		"go", "install", "-modcacherw", module+"/cmd/mcp-checkup@latest")
	runIn(t, folder, line[0], line[1:]...)
	if err := os.RemoveAll(folder + "/modules"); err != nil {
		t.Fatal(err)
	}
	return folder + "/mcp-checkup"
}

// commitWorkingTree returns a new repository with the files as they are now, committed or not.
func commitWorkingTree(t *testing.T) string {
	t.Helper()
	source := t.TempDir()
	for name := range strings.FieldsFuncSeq(runIn(t, repository, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"),
		func(r rune) bool {
			return r == 0
		}) {
		if _, err := os.Stat(filepath.Join(repository, name)); !errors.Is(err, fs.ErrNotExist) {
			copyFile(t, filepath.Join(repository, name), filepath.Join(source, name))
		}
	}
	runIn(t, source, "git", "init", "--quiet")
	runIn(t, source, "git", "remote", "add", "origin", "https://github.com/mcp-checkup/mcp-checkup")
	runIn(t, source, "git", "add", ".")
	runIn(t, source, "env", commitDate, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet",
		"--no-gpg-sign", "-m", "Test")
	return source
}

// buildSnapshot runs the real configuration for one target, which GoReleaser's free edition has no flag for.
func buildSnapshot(t *testing.T, source string) (dist string) {
	t.Helper()
	var config object
	if err := yaml.Unmarshal([]byte(readText(t, source+"/.goreleaser.yaml")), &config); err != nil {
		t.Fatal(err)
	}
	build := config["builds"].([]any)[0].(object)
	build["goos"], build["goarch"] = []string{runtime.GOOS}, []string{runtime.GOARCH}
	narrowed := filepath.Join(t.TempDir(), "goreleaser.yaml")
	data, err := yaml.Marshal(config)
	if err = errors.Join(err, os.WriteFile(narrowed, data, 0o600)); err != nil {
		t.Fatal(err)
	}
	runIn(t, source, "goreleaser", "release", "--snapshot", "--config", narrowed)
	return source + "/dist"
}

// artifact returns the one file that matches, which checksums.txt must cover.
func artifact(t *testing.T, dist, pattern string) string {
	t.Helper()
	matches, _ := filepath.Glob(filepath.Join(dist, pattern))
	if len(matches) != 1 {
		t.Fatalf("%s matches %v", pattern, matches)
	}
	line := fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(readText(t, matches[0]))), filepath.Base(matches[0]))
	if !strings.Contains(readText(t, dist+"/checksums.txt"), line) {
		t.Errorf("checksums.txt lacks %s", line)
	}
	return matches[0]
}

// assertInstalled scans a live server with a policy: away from the checkout, with an empty home, and with no network.
func assertInstalled(t *testing.T, version string, program ...string) {
	t.Helper()
	folder := t.TempDir()
	copyFile(t, binaries+"/fixture", folder+"/server")
	copyFile(t, repository+"/testdata/demo/files.json", folder+"/files.json")
	copyFile(t, repository+"/testdata/demo/policy/undeclared_delete.rego", folder+"/policy/check.rego")
	writeJSON(t, folder+"/mcp.json", object{"mcpServers": object{"files": object{"command": "./server", "args": []string{"files.json"}}}})
	program = append(withoutNetwork(t), program...)
	run := func(wantCode int, args ...string) string {
		cmd := exec.Command(program[0], slices.Concat(program[1:], args)...)
		var stderr strings.Builder
		cmd.Dir, cmd.Env, cmd.Stderr = folder, []string{"HOME=" + t.TempDir(), "PATH=/usr/bin:/bin"}, &stderr
		stdout, err := cmd.Output()
		if exitCodeOf(err) != wantCode {
			t.Fatalf("%v: %v, want exit code %d\n%s", cmd, err, wantCode, &stderr)
		}
		return string(stdout)
	}
	if got := run(0, "--version"); got != "mcp-checkup "+version+"\n" {
		t.Errorf("it says %q, want the version %s", got, version)
	}
	report := run(2, "scan", "--json", "--config", "mcp.json", "--policy", "policy", "--fail-on-severity", "high")
	if gjson.Get(report, "totals.anthropic").Int() != 220 || gjson.Get(report, `findings.#(check=="ACME01").tool`).Str != "delete_file" {
		t.Errorf("want 220 tokens, and ACME01 on delete_file:\n%s", report)
	}
}

func withoutNetwork(t *testing.T) []string {
	t.Helper()
	for _, flags := range []string{"-n", "-rn"} {
		if exec.Command("unshare", flags, "true").Run() == nil {
			return []string{"unshare", flags}
		}
	}
	t.Log("unshare is not permitted, so the network stays reachable")
	return nil
}
