//go:build unix

package main_test

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPullAndPushUseDockersLogins(t *testing.T) {
	author := newPackAuthor(t)
	author.write("htpasswd", packHtpasswd)
	host := startPackRegistry(author, fmt.Sprintf("auth: {htpasswd: {realm: test, path: %q}}\n", author.path("htpasswd")))
	push := []string{"policy", "push", "1.tar.gz", host + "/acme:1"}
	author.run(4, "docker login "+host, push...)
	author.env = []string{"DOCKER_CONFIG=" + author.dir}
	login := func(text string) {
		writeJSON(t, author.path("config.json"), object{
			"auths": object{host: object{"auth": base64.StdEncoding.EncodeToString([]byte(text))}},
		})
	}
	login("ci:wrong")
	author.run(4, "denies access", push...)
	login(packSecret)
	author.run(4, "config.json", push...)
	login("ci:" + packSecret)
	author.run(0, "manifest", push...)

	writeJSON(t, author.path("config.json"), object{"credHelpers": object{host: "test"}})
	user := newPackDesk(t, "DOCKER_CONFIG="+author.dir, "PATH="+author.dir)
	user.pull(4, "docker-credential-test is not on PATH", host+"/acme:1")
	author.write("docker-credential-test", "#!/bin/sh\nread host\necho '{\"Username\": \"ci\", \"Secret\": \""+packSecret+"\"}'\n")
	user.pull(0, "", host+"/acme:1")
	user.holds(pulledPack, author.read("1.tar.gz"))
}

func TestPullFromGit(t *testing.T) {
	author := newPackAuthor(t)
	repository, key := "git+file://"+author.dir, "--verification-key="+author.path("key.pub")
	author.write("common/data.json", `{"limit": 1}`)
	author.must(os.Symlink("../common", author.path("acme/linked")))
	first := author.commit()
	author.git("tag", "-am", "release", "v1")
	author.run(0, "", "policy", "build", "acme", "-o", "local.tar.gz")

	user := newPackDesk(t, "GIT_OBJECT_DIRECTORY="+author.path("absent"))
	user.pull(4, "no signature to verify", repository+"//acme", key)
	user.pull(4, "no file or folder absent", repository+"//absent")
	user.pull(4, "git failed", repository+"#absent")
	user.isEmpty()
	user.pull(0, first, repository+"//1.tar.gz#v1", key, "-o", "signed.tar.gz")
	user.holds("signed.tar.gz", author.read("1.tar.gz"))
	user.pull(0, first, repository+"//acme#main")
	user.holds(pulledPack, author.read("local.tar.gz"))

	author.write("common/data.json", `{"limit": 2}`)
	second := author.commit()
	// The first protocol refuses a commit that no ref points at.
	author.git("tag", "-d", "v1")
	for _, protocol := range []string{"2", "0"} {
		user.env = []string{"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=protocol.version", "GIT_CONFIG_VALUE_0=" + protocol}
		user.must(os.Remove(user.path(pulledPack)))
		user.pull(0, first)
		user.holds(pulledPack, author.read("local.tar.gz"))
	}
	user.pull(0, second, repository+"//acme#main", "--update")
	user.env = nil
	// A lock file cannot pass one commit off as another.
	user.write(packLock, strings.Replace(user.read(packLock), "#main", "#"+first, 1))
	user.pull(4, packSum(author.read("local.tar.gz"))+", but", repository+"//acme#"+first)

	outside := newPackDesk(t)
	outside.write("data.json", `{"private": true}`)
	author.must(os.Symlink(outside.path("data.json"), author.path("acme/data.json")))
	author.write("broken/rule.rego", "package broken\n\ndeny contains if {")
	author.commit()
	user.pull(4, "acme/data.json is a link that leads out", repository+"//acme")
	user.pull(4, " broken/rule.rego:", repository+"//broken")
	author.git("update-index", "--add", "--cacheinfo", "160000,"+first+",common/module")
	author.git("commit", "-qm", "add a submodule")
	user.pull(4, "common/module is a submodule", repository+"//common")
}

func TestPullFromGitOverHTTPSAndSSH(t *testing.T) {
	t.Parallel()
	author := newPackDesk(t)
	author.write("rule.rego", packRule)
	author.write(".manifest", `{"metadata": {"name": "acme"}}`)
	commit := author.commit()
	backend := &cgi.Handler{
		Path: filepath.Join(author.git("--exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + author.dir, "GIT_HTTP_EXPORT_ALL=1"},
	}
	plain := httptest.NewServer(backend)
	defer plain.Close()
	host, env := startPackSite(author, func(w http.ResponseWriter, r *http.Request) {
		switch _, password, _ := r.BasicAuth(); {
		case strings.HasPrefix(r.URL.Path, "/downgrade"):
			http.Redirect(w, r, plain.URL+"/.git/info/refs?"+r.URL.RawQuery, http.StatusFound)
		case strings.HasPrefix(r.URL.Path, "/slow"):
			<-r.Context().Done()
		case password != packSecret:
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			w.WriteHeader(http.StatusUnauthorized)
		default:
			backend.ServeHTTP(w, r)
		}
	})
	user := newPackDesk(t, env...)
	user.pull(4, "git failed", "git+https://"+packSecret+"@"+host+"/.git")
	user.pull(4, "git failed", "git+https://"+host+"/downgrade")
	user.pull(4, "raise --timeout", "git+https://"+host+"/slow", "--timeout", "500ms")
	user.pull(0, commit, "git+https://ci:"+packSecret+"@"+host+"/.git")

	// This ssh runs the remote command here.
	author.write("ssh", "#!/bin/sh\nfor last; do :; done\nexec sh -c \"$last\"\n")
	overSSH := newPackDesk(t, "GIT_SSH="+author.path("ssh"))
	overSSH.pull(0, "git+ssh://git@localhost/", "git+ssh://git@localhost"+author.dir+"#"+commit)
	overSSH.holds(pulledPack, user.read(pulledPack))
}

func TestPullFromGitIsBounded(t *testing.T) {
	t.Parallel()
	author, user := newPackDesk(t), newPackDesk(t)
	content := make([]byte, 65<<20)
	author.write("zeros/data.json", string(content))
	author.commit()
	user.pull(4, "its files pass the limit of 64 MiB", "git+file://"+author.dir+"//zeros")
	_, _ = rand.Read(content)
	author.write("noise", string(content))
	author.git("config", "core.compression", "0")
	author.commit()
	user.pull(4, "it passes the limit of 64 MiB", "git+file://"+author.dir+"//zeros")
	user.isEmpty()
}
