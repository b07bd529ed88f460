//go:build unix

package main_test

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages/registrytest"
)

// docsWorld stands in for all that the commands of the docs reach.
// Its proxy leads the hosts that they name to loopback, and refuses others.
type docsWorld struct {
	// files is the folder of which each page gets a copy.
	files string
	env   []string
	// runsPackages is true if this machine has npm and a sandbox.
	runsPackages bool
}

var docsHosts = []string{"example.com", "ghcr.io", "api.osv.dev"}

// docsLaunchers all start the fixture.
var docsLaunchers = []string{"npx", "uvx", "node", "python", "python3", "mcp-server-filesystem"}

func newDocsWorld(t *testing.T) *docsWorld {
	w := &docsWorld{}
	w.files, _ = filepath.EvalSymlinks(t.TempDir())
	archive, err := txtar.ParseFile(filepath.Join(repository, "testdata/docs/files.txtar"))
	if err == nil {
		err = txtar.Write(archive, w.files)
	}
	if err != nil {
		t.Fatal(err)
	}
	writeText(t, w.files+"/project/docs/gallery/servers.json", readText(t, filepath.Join(repository, "docs/gallery/servers.json")))
	launchers, tools := t.TempDir(), w.files+"/project/tools.json"
	for _, name := range docsLaunchers {
		script := fmt.Sprintf("#!/bin/sh\nexec '%s/fixture' '%s'\n", binaries, tools)
		if err := os.Chmod(writeText(t, filepath.Join(launchers, name), script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	w.env = slices.Concat(newProvider(t).env(), w.startSites(t, tools), []string{
		"PATH=" + launchers + ":" + binaries + ":" + os.Getenv("PATH"), "BROWSER=true", "NO_COLOR=1", "GIT_CONFIG_NOSYSTEM=1",
		"REGISTRY=ghcr.io", "T=a-token",
	})
	w.publishPackage(t)
	shell := w.shellIn(t, w.files)
	shell.run(string(archive.Comment))
	shell.run("mcp-checkup policy push acme.tar.gz oci://ghcr.io/acme/mcp-policy:1.2.0")
	if w.commitRepository(t); t.Failed() {
		t.FailNow()
	}
	return w
}

// startSites returns the variables that send every request to the proxy.
func (w *docsWorld) startSites(t *testing.T, tools string) []string {
	sites := http.NewServeMux()
	sites.Handle("example.com/mcp", startDocsServer(t, tools))
	sites.HandleFunc("example.com/a.tar.gz", func(reply http.ResponseWriter, request *http.Request) {
		http.ServeFile(reply, request, w.files+"/project/team.tar.gz")
	})
	sites.HandleFunc("example.com/", w.serveGit)
	sites.Handle("ghcr.io/v2/", &memoryRegistry{})
	sites.HandleFunc("api.osv.dev/v1/querybatch", func(reply http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		sendJSON(reply, http.StatusOK, object{"results": slices.Repeat([]object{{}}, int(gjson.GetBytes(body, "queries.#").Int()))})
	})
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	form := &x509.Certificate{DNSNames: docsHosts, NotAfter: time.Now().Add(24 * time.Hour), IsCA: true, BasicConstraintsValid: true}
	form.Subject.CommonName = "the docs"
	certificate, err := x509.CreateCertificate(rand.Reader, form, form, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewUnstartedServer(sites)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	server.StartTLS()
	t.Cleanup(server.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(reply http.ResponseWriter, request *http.Request) {
		if !slices.Contains(docsHosts, strings.TrimSuffix(request.Host, ":443")) || request.Method != http.MethodConnect {
			t.Errorf("a command asked for %s, which has no stand-in", request.Host)
			http.Error(reply, "no stand-in", http.StatusForbidden)
			return
		}
		inner, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			return
		}
		outer, _, _ := http.NewResponseController(reply).Hijack()
		defer outer.Close()
		_, _ = io.WriteString(outer, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			_, _ = io.Copy(inner, outer)
			inner.Close()
		}()
		_, _ = io.Copy(outer, inner)
	}))
	t.Cleanup(proxy.Close)
	trusted := writeText(t, t.TempDir()+"/ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))
	return []string{
		"https_proxy=" + proxy.URL, "http_proxy=" + proxy.URL, "no_proxy=127.0.0.1",
		"SSL_CERT_FILE=" + trusted, "GIT_SSL_CAINFO=" + trusted,
	}
}

func startDocsServer(t *testing.T, tools string) http.Handler {
	server := exec.CommandContext(t.Context(), filepath.Join(binaries, "fixture"), "-listen", "json", tools)
	output, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	line, _ := bufio.NewReader(output).ReadString('\n')
	address, err := url.Parse(strings.TrimSuffix(line, "/mcp\n"))
	if err != nil {
		t.Fatal(err)
	}
	return httputil.NewSingleHostReverseProxy(address)
}

// memoryRegistry is as much of an OCI registry as push and pull need.
type memoryRegistry struct{ stored sync.Map }

func (m *memoryRegistry) ServeHTTP(reply http.ResponseWriter, request *http.Request) {
	type content struct{ kind, text string }
	folder, name := filepath.Split(request.URL.Path)
	switch found, isStored := m.stored.Load(request.URL.Path); {
	case request.Method == http.MethodPost:
		reply.Header().Set("Location", strings.TrimSuffix(folder, "uploads/"))
		reply.WriteHeader(http.StatusAccepted)
	case request.Method == http.MethodPut:
		body, _ := io.ReadAll(request.Body)
		for _, name := range []string{name, packSum(string(body))} {
			m.stored.Store(folder+name, content{request.Header.Get("Content-Type"), string(body)})
		}
		reply.WriteHeader(http.StatusCreated)
	case isStored:
		reply.Header().Set("Content-Type", found.(content).kind)
		reply.Header().Set("Docker-Content-Digest", packSum(found.(content).text))
		http.ServeContent(reply, request, "", time.Time{}, strings.NewReader(found.(content).text))
	default:
		http.NotFound(reply, request)
	}
}

var gitService = regexp.MustCompile(`/(info/refs|git-upload-pack)$`)

// serveGit has one repository at every path. It holds a pack in the folder mcp.
func (w *docsWorld) serveGit(reply http.ResponseWriter, request *http.Request) {
	git, _ := exec.LookPath("git")
	request.URL.Path = "/.git" + gitService.FindString(request.URL.Path)
	env := []string{"GIT_PROJECT_ROOT=" + w.files + "/repository", "GIT_HTTP_EXPORT_ALL=1"}
	(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: env}).ServeHTTP(reply, request)
}

func (w *docsWorld) commitRepository(t *testing.T) {
	folder := w.files + "/repository"
	if err := os.CopyFS(folder+"/mcp", os.DirFS(w.files+"/project/policy")); err != nil {
		t.Fatal(err)
	}
	commit := exec.Command("sh", "-ec", "git init -q; git add .; git -c user.name=a -c user.email=a@a.test commit -qm a; git tag v1.2.0")
	commit.Dir, commit.Env = folder, w.env
	if output, err := commit.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

func (w *docsWorld) publishPackage(t *testing.T) {
	if _, err := exec.LookPath("npm"); err != nil {
		return
	}
	server := registrytest.Server("some-server", "")
	server.Version = "1.2.3"
	w.env = append(w.env, registrytest.NewNPM(t, server).Env...)
	w.runsPackages = command(t, "serve", "--sandbox", "--wrap", "fixture").Run() == nil
}
