package main_test

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	pulledPack = ".mcp-checkup/packs/acme.tar.gz"
	packLock   = "mcp-checkup.lock"
	packSecret = "registry-pass-7391"
	// The hash is the bcrypt of packSecret.
	packHtpasswd = "ci:$2y$05$abcdefghijklmnopqrstuuKWcGiojYwHiOt25VRdbeUPOAXFoOUfe\n"
	packRule     = "package acme\n\ndeny contains \"acme forbids this\" if count(input.servers) > 0\n"
)

// packDesk is a folder in which one user runs several commands.
type packDesk struct {
	t   *testing.T
	dir string
	env []string
}

func newPackDesk(t *testing.T, env ...string) *packDesk { return &packDesk{t, t.TempDir(), env} }

func (d *packDesk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *packDesk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *packDesk) write(name, content string) {
	d.t.Helper()
	d.must(errors.Join(os.MkdirAll(filepath.Dir(d.path(name)), 0o700), os.WriteFile(d.path(name), []byte(content), 0o700)))
}

func (d *packDesk) read(name string) string {
	d.t.Helper()
	content, err := os.ReadFile(d.path(name))
	d.must(err)
	return string(content)
}

// run expects an exit code and a text in the output, and never a credential.
func (d *packDesk) run(code int, want string, args ...string) string {
	d.t.Helper()
	cmd := command(d.t, append(args, "--log-level=trace")...)
	cmd.Dir, cmd.Env = d.dir, append(cmd.Env, d.env...)
	output, err := cmd.CombinedOutput()
	lock, _ := os.ReadFile(d.path(packLock))
	if exitCodeOf(err) != code || !bytes.Contains(output, []byte(want)) || bytes.Contains(slices.Concat(output, lock), []byte(packSecret)) {
		d.t.Fatalf("%v: want exit code %d, %q and no credential; got %v\n%s\n%s", args, code, want, err, output, lock)
	}
	return string(output)
}

func (d *packDesk) pull(code int, want string, args ...string) {
	d.t.Helper()
	d.run(code, want, append([]string{"policy", "pull"}, args...)...)
}

func (d *packDesk) holds(name, want string) {
	d.t.Helper()
	if got := d.read(name); got != want {
		d.t.Fatalf("%s has the digest %s; want %s", name, packSum(got), packSum(want))
	}
}

func (d *packDesk) isEmpty() {
	d.t.Helper()
	if entries, err := os.ReadDir(d.dir); err != nil || len(entries) > 0 {
		d.t.Fatalf("a refused pull left %v (%v)", entries, err)
	}
}

func (d *packDesk) git(args ...string) string {
	needProgram(d.t, "git")
	d.t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = d.dir, []string{"PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	if err != nil {
		d.t.Fatalf("git %v: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (d *packDesk) commit() string {
	d.t.Helper()
	d.git("init", "-q", "-b", "main")
	d.git("add", "-A")
	d.git("commit", "-qm", "change")
	return d.git("rev-parse", "HEAD")
}

func packSum(content string) string { return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(content))) }

// newPackAuthor has the sources in acme, a signed 1.tar.gz, an unsigned 2.tar.gz, and key.pub.
func newPackAuthor(t *testing.T) *packDesk {
	t.Parallel()
	author := newPackDesk(t)
	author.write("acme/rule.rego", packRule)
	author.run(0, "", "policy", "keygen", "key")
	author.run(0, "", "policy", "build", "acme", "--version", "1", "-o", "1.tar.gz", "--signing-key", "key.key")
	author.run(0, "", "policy", "build", "acme", "--version", "2", "-o", "2.tar.gz")
	return author
}

// startPackRegistry runs a real registry, which keeps its files in the desk's folder "storage".
func startPackRegistry(d *packDesk, moreConfig string) (host string) {
	d.t.Helper()
	if _, err := exec.LookPath("docker-registry"); err != nil {
		if os.Getenv("MCP_CHECKUP_TEST_TOOLS") != "" {
			d.t.Fatal(err)
		}
		d.t.Skip("install docker-registry")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	d.must(err)
	host = listener.Addr().String()
	listener.Close()
	d.write("registry.yml", fmt.Sprintf("version: 0.1\nstorage: {filesystem: {rootdirectory: %q}}\nhttp: {addr: %q}\n%s", d.path("storage"),
		host, moreConfig))
	server := exec.CommandContext(d.t.Context(), "docker-registry", "serve", d.path("registry.yml"))
	server.Env = []string{}
	d.must(server.Start())
	d.t.Cleanup(func() { _ = server.Wait() })
	for range 600 {
		if connection, err := net.Dial("tcp", host); err == nil {
			connection.Close()
			return host
		}
		time.Sleep(50 * time.Millisecond)
	}
	d.t.Fatal("docker-registry did not start")
	return ""
}

// startPackSite serves HTTPS, and returns the variables that make us and git trust it.
func startPackSite(d *packDesk, handler http.HandlerFunc) (host string, env []string) {
	server := httptest.NewTLSServer(handler)
	d.t.Cleanup(server.Close)
	d.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	return server.Listener.Addr().String(), []string{"SSL_CERT_FILE=" + d.path("ca.pem"), "GIT_SSL_CAINFO=" + d.path("ca.pem")}
}

func TestPullRoundTripThroughARegistry(t *testing.T) {
	author := newPackAuthor(t)
	repository := startPackRegistry(author, "") + "/team/acme"
	first, second, key := author.read("1.tar.gz"), author.read("2.tar.gz"), "--verification-key="+author.path("key.pub")
	author.run(4, "not a built pack", "policy", "push", "key.pub", repository+":stable")
	pushed := author.run(0, packSum(first), "policy", "push", "1.tar.gz", "oci://"+repository+":stable")
	manifest := regexp.MustCompile(`sha256:\w+`).FindString(pushed)
	stored := func(digest string) string {
		return filepath.Join("storage/docker/registry/v2/blobs/sha256", digest[7:9], digest[7:], "data")
	}
	if document := author.read(stored(manifest)); strings.Contains(document, "created") ||
		!strings.Contains(document, "application/vnd.oci.image.layer.v1.tar+gzip") {
		t.Fatalf("want OPA's layer type and no time: %s", document)
	}
	author.write("renamed.tgz", first)
	author.run(0, manifest, "policy", "push", "renamed.tgz", repository+":again")

	user := newPackDesk(t)
	user.pull(4, "check the repository and the tag", repository+":absent")
	user.pull(0, "signature verified", repository+":stable", key)
	user.holds(pulledPack, first)
	user.write("tools.json", `[{"name": "search", "description": "Searches."}]`)
	user.run(2, "acme forbids this", "scan", "--tools-json", "tools.json", "--policy", pulledPack, "--fail-on-severity", "high")

	// The tag moves, and the lock holds until --update.
	author.run(0, "", "policy", "push", "2.tar.gz", repository+":stable")
	lock := user.read(packLock)
	user.pull(0, manifest, "oci://"+repository+":stable")
	user.write(pulledPack, "damaged")
	user.pull(0, manifest)
	user.pull(4, "not signed", "--update", key)
	user.holds(pulledPack, first)
	user.holds(packLock, lock)
	user.pull(0, packSum(second), "--update")
	user.holds(pulledPack, second)

	user.pull(4, "pass --update to replace it", repository+"@"+manifest)
	user.pull(0, manifest, repository+"@"+manifest, "--update")
	user.holds(pulledPack, first)
	if strings.Contains(user.read(packLock), ":stable") {
		t.Fatal("the replaced source is still locked")
	}

	for _, digest := range []string{packSum(first), manifest} {
		altered := []byte(author.read(stored(digest)))
		altered[bytes.LastIndexFunc(altered, func(r rune) bool { return r >= 'a' && r <= 'y' })]++
		author.write(stored(digest), string(altered))
		victim := newPackDesk(t)
		victim.pull(4, "digest", repository+"@"+manifest)
		victim.isEmpty()
	}
}

func TestPullFromHTTPS(t *testing.T) {
	author := newPackAuthor(t)
	first, second := author.read("1.tar.gz"), author.read("2.tar.gz")
	files := http.FileServer(http.Dir(author.dir))
	plain := httptest.NewServer(files)
	defer plain.Close()
	host, env := startPackSite(author, func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		switch {
		case r.URL.Path == "/downgrade":
			http.Redirect(w, r, plain.URL+"/1.tar.gz?sig="+packSecret, http.StatusFound)
		case r.URL.Path == "/huge":
			_, _ = io.CopyN(w, rand.Reader, 65<<20)
		case r.URL.Path == "/slow":
			<-r.Context().Done()
		case password != packSecret || r.FormValue("sig") != packSecret:
			w.WriteHeader(http.StatusForbidden)
		default:
			w.Header().Set("Content-Encoding", "gzip")
			http.ServeFile(w, r, author.path("served"))
		}
	})
	address := func(path string) string { return "https://ci:" + packSecret + "@" + host + path + "?sig=" + packSecret }
	author.write("served", first)
	newPackDesk(t).pull(4, "certificate", address("/acme"))
	user := newPackDesk(t, env...)
	user.pull(4, "from HTTPS to plain HTTP", address("/downgrade"))
	user.pull(4, "limit of 64 MiB", address("/huge"))
	user.pull(4, "raise --timeout", address("/slow"), "--timeout", "200ms")
	user.pull(4, "outside the folder", address("/acme"), "-o", "../acme.tar.gz")
	user.pull(4, "not signed", plain.URL+"/2.tar.gz", "--verification-key", author.path("key.pub"))
	user.pull(4, "records no pack")
	user.isEmpty()

	user.pull(0, "https://"+host+"/acme\n", address("/acme"))
	user.pull(0, packSum(first))
	author.write("served", second)
	user.pull(4, packSum(second)+", but "+packLock+" records "+packSum(first), address("/acme"))
	user.holds(pulledPack, first)
	user.pull(0, "", address("/acme"), "--update")
	user.holds(pulledPack, second)

	// Another source has a pack of the same name.
	user.pull(4, "it holds the pack from https://"+host, plain.URL+"/1.tar.gz", "--update")
	user.holds(pulledPack, second)
	user.pull(0, "", plain.URL+"/1.tar.gz", "-o", "vendor/old.tar.gz")
	user.must(errors.Join(os.Remove(user.path(pulledPack)), os.RemoveAll(user.path("vendor"))))
	user.pull(4, "name it with its login or query")
	user.holds("vendor/old.tar.gz", first)

	// A cloned repository makes the locked folder a link to somewhere else.
	if runtime.GOOS != "windows" { // where only some users may make links
		outside := newPackDesk(t)
		user.must(errors.Join(os.RemoveAll(user.path("vendor")), os.Symlink(outside.dir, user.path("vendor"))))
		user.pull(4, "a link leads it there")
		outside.isEmpty()
	}

	author.run(0, "", "policy", "build", "acme", "--name", "../../up", "-o", "3.tar.gz")
	user.write("sub/.mcp-checkup/packs/acme.tar.gz", "the user's own")
	user.pull(4, "does not record it", plain.URL+"/1.tar.gz", "--lock", "sub/my.lock")
	user.pull(0, "", plain.URL+"/3.tar.gz", "--lock", "sub/my.lock")
	user.holds("sub/.mcp-checkup/packs/_._.._up.tar.gz", author.read("3.tar.gz"))
}
