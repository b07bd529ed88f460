package packlock

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine"
)

func TestSourcesAreNamedWithoutCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"registry.test/acme/policy":                        "oci://registry.test/acme/policy:latest",
		"oci://localhost:5000/acme:1.0":                    "oci://localhost:5000/acme:1.0",
		"https://me:hunter2@web.test/a.tar.gz?sig=hunter2": "https://web.test/a.tar.gz",
		"http://[::1]:8080/a.tar.gz":                       "http://[::1]:8080/a.tar.gz",
		"git+https://hunter2@git.test/r.git//a/b/#rel/1":   "git+https://git.test/r.git//a/b#rel/1",
		"git+ssh://git@git.test:22/r.git#main":             "git+ssh://git@git.test:22/r.git#main",
		"git+file:///srv/my rules//mcp":                    "git+file:///srv/my%20rules//mcp",
	} {
		for _, spelling := range []string{text, want} {
			if s, err := ParseSource(spelling); err != nil || s.Name != want {
				t.Errorf("%s: got %q, %v; want %q", spelling, s.Name, err, want)
			}
		}
	}
}

func TestBadSourcesAreRefusedWithoutQuotingCredentials(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "not the address of a pack",
		"./packs/acme":                           "not the address of a pack",
		"git+ext://host/hunter2":                 "not the address of a pack",
		"oci://me:hunter2@registry.test/acme:1":  "docker login",
		"https://me:hunter2/x@web.test/a.tar.gz": "URL is not valid",
		"http://web.test/a.tar.gz?sig=hunter2":   "only for loopback",
		"git+https://git.test/r?token=hunter2":   "no query",
		"git+ssh://me:hunter2@git.test/r":        "use a key",
		"git+ssh://-oProxyCommand=x/r":           "dash",
		"git+ssh://-oProxyCommand=x@git.test/r":  "dash",
		"git+file://relative/r":                  "names no repository",
		"git+file:///r#--upload-pack=x":          "ref is not valid",
		"git+file:///r#main:refs/heads/x":        "ref is not valid",
		"git+file:///r//../x":                    "without . and ..",
		"git+file:///r//a%0Ab":                   "without . and ..",
	} {
		if _, err := ParseSource(text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v; want %q", text, err, want)
		}
	}
}

func digestOf(archive []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(archive)) }

func writeLock(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), DefaultFile)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func lockWith(source, resolved, path string) string {
	return fmt.Sprintf(`{"version": 1, "packs": [{"source": %q, "resolved": %q, "digest": %q, "path": %q}]}`,
		source, resolved, digestOf(nil), path)
}

func TestAStrangersLockIsChecked(t *testing.T) {
	const web = "https://web.test/a.tar.gz"
	for text, want := range map[string]string{
		`[]`:                                  "not a lock file",
		`{"version": 2, "packs": {}}`:         "later release",
		lockWith(web, "", "../a.tar.gz"):      "not inside",
		lockWith(web, "", "/a.tar.gz"):        "not inside",
		lockWith(web, "", `..\a.tar.gz`):      "not inside",
		lockWith(web, "", ".Git/refs/a.tgz"):  "in .git",
		lockWith(web, "", "Makefile"):         "end it in .tar.gz",
		lockWith("git+file:///r", "--x", "a"): "full commit id",
		lockWith("oci://r.test/a", "v1", "a"): "manifest's digest",
	} {
		path := writeLock(t, text)
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v; want %q", text, err, want)
		}
	}
}

func TestCheck(t *testing.T) {
	path := writeLock(t, lockWith("https://web.test/a.tar.gz", "", "packs/a.tar.gz"))
	t.Chdir(filepath.Dir(path))
	locked, other := digestOf(nil), digestOf([]byte("other"))
	changed := []engine.Pack{{Path: "./packs/a.tar.gz", Digest: other}}
	if err := Check("absent.lock", changed); err != nil {
		t.Errorf("without a lock file: %v", err)
	}
	loaded := []engine.Pack{{Digest: other}, {Path: "b.tar.gz", Digest: other}, {Path: "packs/a.tar.gz", Digest: locked}}
	if err := Check(path, loaded); err != nil {
		t.Errorf("with the locked pack and unlocked ones: %v", err)
	}
	if err := Check(path, changed); err == nil || !strings.Contains(err.Error(), locked) || !strings.Contains(err.Error(), other) {
		t.Errorf("got %v; want both digests", err)
	}
}
