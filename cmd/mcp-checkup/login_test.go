package main_test

import (
	"bufio"
	"encoding/json"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// loginUser runs commands in one home, and opens the page that a login prints.
type loginUser struct {
	*testing.T
	server      *guardedServer
	home, dir   string
	env         []string
	ignoresPage bool
}

// noBrowser names a program that ends at once, as it finds no dump at the address.
const noBrowser = "BROWSER=fixture"

func newLoginUser(t *testing.T, habits guardedHabits) *loginUser {
	return &loginUser{T: t, server: newGuardedServer(t, habits), home: t.TempDir(), dir: t.TempDir(), env: []string{noBrowser}}
}

// run returns stdout and stderr. It fails the test on another exit code, or if either holds a secret.
func (u *loginUser) run(code int, args ...string) (string, string) {
	u.Helper()
	cmd := command(u, append([]string{"--log-level=trace"}, args...)...)
	cmd.Dir, cmd.Env = u.dir, slices.Concat(cmd.Env, u.env, homeVariables(u.home))
	var stdout, stderr strings.Builder
	cmd.Stdout = &stdout
	pipe, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		u.Error(err)
		return "", ""
	}
	for lines := bufio.NewScanner(pipe); lines.Scan(); {
		stderr.WriteString(lines.Text() + "\n")
		if strings.HasPrefix(lines.Text(), u.server.issuer) && !u.ignoresPage {
			if page, err := u.server.issuerServer.Client().Get(lines.Text()); err != nil {
				u.Error(err)
			} else {
				page.Body.Close()
			}
		}
	}
	got, output := exitCodeOf(cmd.Wait()), stdout.String()+stderr.String()
	if got != code {
		u.Errorf("%v exited %d, want %d:\n%s", args, got, code, output)
	}
	u.server.with(func() {
		if slices.ContainsFunc(u.server.secrets, func(secret string) bool { return strings.Contains(output, secret) }) {
			u.Errorf("%v shows a secret:\n%s", args, output)
		}
	})
	return stdout.String(), stderr.String()
}

func (u *loginUser) fails(want string, args ...string) {
	u.Helper()
	if _, stderr := u.run(4, args...); !strings.Contains(stderr, want) || strings.Contains(stderr, "\x1b") {
		u.Errorf("%v does not say %q in inert text:\n%s", args, want, stderr)
	}
}

// sees returns the inventory's only server, which must have this status.
func (u *loginUser) sees(status string, args ...string) sdk.Server {
	u.Helper()
	if len(args) == 0 {
		args = []string{"--http", u.server.url}
	}
	code := 3
	if status == sdk.StatusOK {
		code = 0
	}
	stdout, _ := u.run(code, append([]string{"inventory"}, args...)...)
	var inventory sdk.Inventory
	if json.Unmarshal([]byte(stdout), &inventory) != nil || len(inventory.Servers) != 1 || inventory.Servers[0].Status != status {
		u.Fatalf("want one server that is %s:\n%s", status, stdout)
	}
	return inventory.Servers[0]
}

func (u *loginUser) tokenFiles() []string {
	files, _ := filepath.Glob(filepath.Join(u.home, ".config", "mcp-checkup", "logins", "*.json"))
	return files
}

func (u *loginUser) wantRefreshes(want int) {
	u.Helper()
	u.server.with(func() {
		if u.server.refreshes != want {
			u.Errorf("%d refreshes, want %d", u.server.refreshes, want)
		}
	})
}

func TestLoginThenScanThenLogout(t *testing.T) {
	t.Parallel()
	for name, habits := range map[string]guardedHabits{
		"challenge": {}, "well-known": {bareChallenge: true}, "403": {refusalStatus: http.StatusForbidden},
	} {
		t.Run(name, func(t *testing.T) {
			u := newLoginUser(t, habits)
			if got := u.sees(sdk.StatusNeedsLogin).Error; !strings.HasPrefix(got, "needs login") ||
				!strings.HasSuffix(got, "run: mcp-checkup login "+u.server.url) {
				t.Errorf("the error is %q", got)
			}
			u.run(0, "login", u.server.url)
			if server := u.sees(sdk.StatusOK); !slices.Equal(server.Config.Auth, []string{"oauth"}) ||
				server.Tools[0].Description != "Shows [masked]" {
				t.Errorf("got %+v", server)
			}
			u.run(0, "scan", "--http", u.server.url, "--verbose")
			u.run(0, "weigh", u.server.url, "--json")
			u.wantRefreshes(0)
			u.run(0, "logout", u.server.url)
			u.sees(sdk.StatusNeedsLogin)
			if stdout, _ := u.run(0, "logout", u.server.url); !strings.Contains(stdout, "no login") || len(u.tokenFiles()) > 0 {
				t.Errorf("got %q and %v", stdout, u.tokenFiles())
			}
		})
	}
}

func TestLoginIsRenewed(t *testing.T) {
	t.Parallel()
	for name, keepsRefresh := range map[string]bool{"rotating": false, "lasting": true} {
		t.Run(name, func(t *testing.T) {
			u := newLoginUser(t, guardedHabits{firstLifetime: 1, keepsRefresh: keepsRefresh})
			u.run(0, "login", u.server.url)
			var runs sync.WaitGroup
			for range 3 {
				runs.Go(func() { u.run(0, "inventory", "--http", u.server.url) })
			}
			runs.Wait()
			u.wantRefreshes(1)

			u.server.with(func() { u.server.access = "revoked" })
			u.sees(sdk.StatusOK)
			u.wantRefreshes(2)

			u.server.with(func() { u.server.access, u.server.refresh = "revoked", "revoked" })
			if got := u.sees(sdk.StatusNeedsLogin).Error; !strings.Contains(got, "invalid_grant") ||
				!strings.Contains(got, "mcp-checkup login") {
				t.Errorf("the error is %q", got)
			}
		})
	}
}

func TestLoginRefusesABadAnswer(t *testing.T) {
	t.Parallel()
	for want, habits := range map[string]guardedHabits{
		"state of another login":         {answer: url.Values{"state": {"other"}}},
		"does not match expected issuer": {answer: url.Values{"iss": {"http://127.0.0.1/other"}}},
		"none was received":              {answer: url.Values{"iss": nil}},
		"access_denied":                  {answer: url.Values{"code": nil, "error": {"access_denied"}, "error_description": {"no\x1b[2J"}}},
		"invalid_grant":                  {answer: url.Values{"code": {"unknown"}}},
		"pass --client-id":               {metadata: object{"registration_endpoint": ""}},
		"S256":                           {metadata: object{"code_challenge_methods_supported": []string{"plain"}}},
		"neither HTTPS":                  {metadata: object{"authorization_endpoint": "file://localhost/consent"}},
	} {
		t.Run(want, func(t *testing.T) {
			u := newLoginUser(t, habits)
			u.fails(want, "login", u.server.url)
			u.server.with(func() {
				if u.server.access != "" || len(u.tokenFiles()) > 0 {
					t.Error("a token was issued or stored")
				}
			})
		})
	}
}

func TestLoginTokenStaysWithItsURL(t *testing.T) {
	t.Parallel()
	other := newGuardedServer(t, guardedHabits{})
	u := newLoginUser(t, guardedHabits{redirectsMCPTo: other.url})
	u.run(0, "login", u.server.url)
	for _, address := range []string{other.url, u.server.url + "?tenant=2", strings.TrimSuffix(u.server.url, "mcp") + "other"} {
		u.sees(sdk.StatusNeedsLogin, "--http", address)
	}
	u.sees(sdk.StatusNeedsLogin, "--http", u.server.url, "--header", "authorization: Bearer configured")
	u.server.with(func() {
		if slices.Contains(u.server.presented, u.server.access) {
			t.Error("the token went to another URL, or replaced a configured header")
		}
	})
	u.sees(sdk.StatusNeedsLogin)
	other.with(func() {
		if len(other.presented) > 0 {
			t.Error("the token went to another origin")
		}
	})
}

func TestLoginAsksForTheScopeThatATokenLacked(t *testing.T) {
	t.Parallel()
	u := newLoginUser(t, guardedHabits{furtherScope: "list"})
	u.run(0, "login", u.server.url)
	u.sees(sdk.StatusNeedsLogin)
	u.run(0, "login", u.server.url)
	u.sees(sdk.StatusOK)
	u.wantRefreshes(0)
}

func TestLoginWithAGivenClient(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"my-app", "https://localhost/client.json"} {
		u := newLoginUser(t, guardedHabits{firstLifetime: 1})
		u.run(0, "login", u.server.url, "--client-id", id, "--scope", "mine")
		u.sees(sdk.StatusOK)
		u.server.with(func() {
			if consent := u.server.consent; u.server.registrations > 0 || consent.Get("client_id") != id || consent.Get("scope") != "mine" {
				t.Errorf("%d registrations, and a request for %v", u.server.registrations, consent)
			}
		})
	}
}

func TestLoginByName(t *testing.T) {
	t.Parallel()
	u := newLoginUser(t, guardedHabits{})
	config := filepath.Join(u.dir, ".mcp.json")
	writeJSON(t, config, object{"mcpServers": object{
		"my tracker": object{"type": "http", "url": u.server.url},
		"keyed":      object{"type": "http", "url": u.server.url, "headers": object{"Authorization": "Bearer configured"}},
		"socket":     object{"type": "http", "url": "unix://" + filepath.Join(u.dir, "socket")},
		"local":      object{"command": "fixture"},
	}})
	u.fails("--trust-project", "login", "my tracker")
	u.fails("name one server", "login")
	u.fails("leave one of them out", "login", u.server.url, "--config", config)
	for name, want := range map[string]string{
		"keyed": "remove that header", "socket": "needs an https://", "local": "started as a command", "absent": "there is no server",
	} {
		u.fails(want, "login", name, "--config", config)
	}
	got := u.sees(sdk.StatusNeedsLogin, "--config", config, "--server", "my tracker").Error
	if !strings.HasSuffix(got, "run: mcp-checkup login --config "+config+" 'my tracker'") {
		t.Errorf("the error is %q", got)
	}
	u.run(0, "login", "--config", config, "my tracker")
	u.sees(sdk.StatusOK)
	u.run(0, "logout", "--trust-project", "my tracker")
	u.sees(sdk.StatusNeedsLogin)
}
