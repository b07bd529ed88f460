package main_test

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const redirectSecret = "q7w3e9r1t5y8u2"

// witness keeps the requests that reach a server, or a log.
type witness struct {
	sync.Mutex
	seen string
}

func (w *witness) note(r *http.Request) {
	request, _ := httputil.DumpRequest(r, true)
	_, _ = w.Write(request)
}

func (w *witness) Write(data []byte) (int, error) {
	w.Lock()
	defer w.Unlock()
	w.seen += string(data)
	return len(data), nil
}

func (w *witness) String() string {
	w.Lock()
	defer w.Unlock()
	return w.seen
}

func (w *witness) hasSeen(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(w.String(), text) })
}

// The two servers differ only in their ports, which net/http takes for one host.
func TestNoClientTakesCredentialsToAnotherOrigin(t *testing.T) {
	t.Parallel()
	basic := base64.StdEncoding.EncodeToString([]byte("me:" + redirectSecret))
	const routing = "[routing]\nenabled = true\nembedding_model = 'a/b'\n"
	for name, test := range map[string]struct{ line, env, docker, gateway string }{
		"streamable": {line: "weigh http://me:SECRET@HOST/SECRET?key=SECRET --header X-Key:SECRET"},
		"sse":        {line: "weigh --sse http://HOST/?key=SECRET --header Authorization:SECRET"},
		"download":   {line: "policy pull http://me:SECRET@HOST/a.tar.gz?sig=SECRET"},
		"registry":   {line: "policy pull oci://HOST/basic:1", docker: `"auth": "` + basic + `"`},
		"its tokens": {line: "policy pull oci://HOST/bearer:1", docker: `"identitytoken": "SECRET"`},
		"prices":     {line: "scan --tools-json DUMP --refresh-pricing", env: "MCP_CHECKUP_PRICES_URL=http://me:SECRET@HOST/?key=SECRET"},
		"provider":   {line: "scan --tools-json DUMP --precise", env: "ANTHROPIC_BASE_URL=http://HOST ANTHROPIC_API_KEY=SECRET"},
		"embeddings": {gateway: routing + "embeddings_url = 'http://HOST/v1'\nembeddings_key = 'SECRET'\n"},
		"model hub":  {gateway: routing, env: "HF_ENDPOINT=http://me:SECRET@HOST/SECRET"},
	} {
		t.Run(name, func(t *testing.T) {
			var atFirst, atOther witness
			other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				atOther.note(r)
				http.NotFound(w, r)
			}))
			defer other.Close()
			first := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				atFirst.note(r)
				if !strings.HasPrefix(r.URL.Path, "/v2/") || r.Header.Get("Authorization") != "" {
					http.Redirect(w, r, other.URL+"/moved", http.StatusTemporaryRedirect)
					return
				}
				w.Header().Set("WWW-Authenticate", fmt.Sprintf(`%s realm="http://%s/token"`, strings.Split(r.URL.Path, "/")[2], r.Host))
				w.WriteHeader(http.StatusUnauthorized)
			}))
			defer first.Close()
			dump := filepath.Join(repository, "testdata", "demo", "weather.json")
			fill := strings.NewReplacer("HOST", first.Listener.Addr().String(), "SECRET", redirectSecret, "DUMP", dump).Replace
			cmd := command(t, strings.Fields(fill(test.line))...)
			if test.gateway != "" {
				cmd = gatewayOf(t, fill(test.gateway), map[string][]string{"weather": {"fixture", dump}})
			}
			writeText(t, filepath.Join(cmd.Dir, "config.json"), fill(`{"auths": {"HOST": {`+test.docker+`}}}`))
			cmd.Env = append(append(cmd.Env, "DOCKER_CONFIG="+cmd.Dir), strings.Fields(fill(test.env))...)
			var output witness
			if cmd.Stderr = &output; test.gateway != "" {
				session := connect(t, &mcp.CommandTransport{Command: cmd})
				callText(t, session, "find_tools", object{"query": "rain"})
				waitUntil(t, "the model has failed", func() bool { return output.hasSeen("embedding model failed") })
			} else {
				_ = cmd.Run()
			}
			if !atFirst.hasSeen(redirectSecret, basic) {
				t.Errorf("the credential was never sent:\n%s", &output)
			}
			if atOther.hasSeen(redirectSecret, basic) || output.hasSeen(redirectSecret) {
				t.Errorf("the other origin got:\n%s\nand the log is:\n%s", &atOther, &output)
			}
		})
	}
}

func TestGitTakesNoLoginToAnotherOrigin(t *testing.T) {
	t.Parallel()
	needProgram(t, "git")
	skipOnWindows(t, "git takes the authorities of Windows, and no file of ours")
	var atOther witness
	desk := newPackDesk(t)
	askForLogin := func(w http.ResponseWriter) {
		w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
		w.WriteHeader(http.StatusUnauthorized)
	}
	other, _ := startPackSite(desk, func(w http.ResponseWriter, r *http.Request) { atOther.note(r); askForLogin(w) })
	first, env := startPackSite(desk, func(w http.ResponseWriter, r *http.Request) {
		if _, _, hasLogin := r.BasicAuth(); hasLogin {
			http.Redirect(w, r, "https://"+other+r.RequestURI, http.StatusFound)
		} else {
			askForLogin(w)
		}
	})
	desk.env = env
	desk.pull(4, "", "git+https://me:"+packSecret+"@"+first+"/a.git")
	if !atOther.hasSeen("info/refs") || atOther.hasSeen("Authorization") {
		t.Errorf("the other origin got:\n%s", &atOther)
	}
}

func TestALoginTakesNoCodeOrRefreshTokenToAnotherOrigin(t *testing.T) {
	t.Parallel()
	var atOther witness
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { atOther.note(r) }))
	defer other.Close()
	u := newLoginUser(t, guardedHabits{firstLifetime: 1})
	u.run(0, "login", u.server.url)
	u.server.with(func() { u.server.redirectsTokensTo, u.server.access = other.URL, "revoked" })
	u.sees("needs_login")
	u.fails("redirect not followed", "login", u.server.url)
	if atOther.hasSeen("HTTP/") {
		t.Errorf("the other origin got:\n%s", &atOther)
	}
}
