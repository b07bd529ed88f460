package main_test

import (
	"encoding/pem"
	"net"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestLoginSendsThePublishedResource(t *testing.T) {
	t.Parallel()
	for _, published := range []string{"ORIGIN/mcp/", "ORIGIN/", "ORIGIN"} {
		for _, bare := range []bool{false, true} {
			u := newLoginUser(t, guardedHabits{resource: published, bareChallenge: bare, firstLifetime: 1})
			u.run(0, "login", u.server.url)
			u.sees(sdk.StatusOK)
			u.wantRefreshes(1)
		}
	}
	u := newLoginUser(t, guardedHabits{bareChallenge: true})
	u.run(0, "login", u.server.url+"/")
}

func TestLoginRefusesAnotherResource(t *testing.T) {
	t.Parallel()
	for _, published := range []string{"ORIGIN/other", "ORIGIN/mc", "ORIGIN/mcp/admin", "ORIGIN/mcp?tenant=2", "http://127.0.0.1:1/mcp"} {
		u := newLoginUser(t, guardedHabits{resource: published})
		u.fails("is for another resource", "login", u.server.url)
		u.server.with(func() {
			if u.server.registrations > 0 || u.server.consent != nil {
				t.Errorf("%s: the authorization server was asked", published)
			}
		})
	}
}

func TestLoginFindsARedirectThatTheProviderTakes(t *testing.T) {
	t.Parallel()
	listen := func() (net.Listener, int) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		return listener, listener.Addr().(*net.TCPAddr).Port
	}
	taken, busy := listen()
	defer taken.Close()
	spare, number := listen()
	spare.Close()
	port := strconv.Itoa(number)
	own := "http://localhost:" + port + "/oauth/done"
	for _, c := range []struct {
		oauth object
		flags []string
		want  string
	}{
		{nil, nil, `http://localhost:\d+/callback`},
		{nil, []string{"--port", port}, "http://localhost:" + port + "/callback"},
		{nil, []string{"--client-id=mine", "--redirect-uri", own}, own},
		{object{"redirectUri": own}, []string{"--client-id=mine"}, own},
		{object{"callbackPort": number}, nil, "http://localhost:" + port + "/callback"},
		{object{"callbackPort": busy}, nil, `http://localhost:\d+/callback`},
		{object{"redirectUri": "cursor://app/callback"}, nil, `http://localhost:\d+/callback`},
		{object{"redirectUri": own}, []string{"--client-id=mine", "--port", port}, "http://127.0.0.1:" + port + "/callback"},
	} {
		u := newLoginUser(t, guardedHabits{registersOnly: "http://localhost:"})
		config := filepath.Join(u.dir, "config.json")
		writeJSON(t, config, object{"mcpServers": object{"crm": object{"type": "http", "url": u.server.url, "oauth": c.oauth}}})
		u.run(0, append([]string{"login", "crm", "--config", config}, c.flags...)...)
		u.server.with(func() {
			if got := u.server.consent.Get("redirect_uri"); !regexp.MustCompile("^" + c.want + "$").MatchString(got) {
				t.Errorf("%v %v: the redirect is %s, want %s", c.oauth, c.flags, got, c.want)
			}
		})
	}
	u := newLoginUser(t, guardedHabits{})
	u.fails("on loopback", "login", u.server.url, "--redirect-uri", "http://0.0.0.0:8976/callback")
	u.fails("leave out --port", "login", u.server.url, "--redirect-uri", own, "--port", port)
}

func TestLoginTrustsAPrivateAuthority(t *testing.T) {
	t.Parallel()
	u := newLoginUser(t, guardedHabits{issuerHasTLS: true, firstLifetime: 1})
	u.fails("set NODE_EXTRA_CA_CERTS", "login", u.server.url)
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: u.server.issuerServer.Certificate().Raw})
	trusted := "NODE_EXTRA_CA_CERTS=" + writeText(t, filepath.Join(u.dir, "ca.pem"), string(authority))
	u.env = []string{noBrowser, trusted}
	u.run(0, "login", u.server.url)
	u.env = nil
	if got := u.sees(sdk.StatusNeedsLogin).Error; !strings.Contains(got, "set NODE_EXTRA_CA_CERTS") {
		t.Errorf("the error is %q", got)
	}
	u.env = []string{trusted}
	u.sees(sdk.StatusOK)
	u.wantRefreshes(1)
}
