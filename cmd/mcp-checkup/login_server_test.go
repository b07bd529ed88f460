package main_test

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"golang.org/x/oauth2"
)

// guardedServer is an MCP server and its authorization server, each on a loopback port of its own.
type guardedServer struct {
	url, issuer  string
	issuerServer *httptest.Server
	guardedHabits

	sync.Mutex
	consent                  url.Values // the last authorization request
	code, access, refresh    string     // those that are valid now
	secrets, presented       []string   // all that were issued, and all Authorization headers
	registrations, refreshes int
	redirectsTokensTo        string
}

// guardedHabits are the ways in which a guardedServer differs from a plain one.
type guardedHabits struct {
	answer         url.Values // replaces parameters of the redirect
	metadata       object     // replaces members of the authorization server's metadata
	firstLifetime  int        // of the first access token, in seconds
	bareChallenge  bool
	keepsRefresh   bool // does not rotate the refresh token
	refusalStatus  int
	furtherScope   string // is demanded only of a valid token
	redirectsMCPTo string // once a token is valid
	resource       string // is published in place of its URL; ORIGIN stands for that
	registersOnly  string // a part of every redirect that can be registered
	issuerHasTLS   bool
}

func newGuardedServer(t *testing.T, habits guardedHabits) *guardedServer {
	s := &guardedServer{guardedHabits: habits}
	s.Lock()
	defer s.Unlock()
	serve := func(routes map[string]http.HandlerFunc, hasTLS bool) *httptest.Server {
		server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.Lock()
			defer s.Unlock()
			w.Header().Set("Content-Type", "application/json")
			if route := routes[r.URL.Path]; route != nil {
				route(w, r)
			} else {
				http.NotFound(w, r)
			}
		}))
		if hasTLS {
			server.StartTLS()
		} else {
			server.Start()
		}
		t.Cleanup(server.Close)
		return server
	}
	s.issuerServer = serve(map[string]http.HandlerFunc{
		"/.well-known/oauth-authorization-server": s.describe, "/clients": s.register, "/consent": s.authorize, "/tokens": s.issue,
	}, habits.issuerHasTLS)
	s.issuer = s.issuerServer.URL
	metadataPath := "/about"
	if habits.bareChallenge {
		metadataPath = "/.well-known/oauth-protected-resource/mcp"
	}
	publish := func(w http.ResponseWriter, _ *http.Request) {
		sendJSON(w, http.StatusOK, object{"resource": s.resource, "authorization_servers": []string{s.issuer}})
	}
	origin := serve(map[string]http.HandlerFunc{"/mcp": s.mcp, "/mcp/": s.mcp, "/other": s.mcp, metadataPath: publish}, false).URL
	s.url, s.resource = origin+"/mcp", strings.Replace(cmp.Or(s.resource, "ORIGIN/mcp"), "ORIGIN", origin, 1)
	return s
}

func (s *guardedServer) with(action func()) {
	s.Lock()
	defer s.Unlock()
	action()
}

func (s *guardedServer) newSecret() string {
	s.secrets = append(s.secrets, rand.Text())
	return s.secrets[len(s.secrets)-1]
}

func (s *guardedServer) describe(w http.ResponseWriter, _ *http.Request) {
	metadata := object{
		"issuer": s.issuer, "authorization_endpoint": s.issuer + "/consent", "token_endpoint": s.issuer + "/tokens",
		"registration_endpoint": s.issuer + "/clients", "code_challenge_methods_supported": []string{"S256"},
		"authorization_response_iss_parameter_supported": true, "client_id_metadata_document_supported": true,
	}
	for name, value := range s.metadata {
		metadata[name] = value
	}
	sendJSON(w, http.StatusOK, metadata)
}

func (s *guardedServer) register(w http.ResponseWriter, r *http.Request) {
	if body, _ := io.ReadAll(r.Body); !strings.Contains(string(body), s.registersOnly) {
		sendJSON(w, http.StatusBadRequest, object{"error": "invalid_redirect_uri"})
		return
	}
	s.registrations++
	sendJSON(w, http.StatusCreated, object{"client_id": "registered", "token_endpoint_auth_method": "none"})
}

func (s *guardedServer) authorize(w http.ResponseWriter, r *http.Request) {
	s.consent, s.code = r.URL.Query(), s.newSecret()
	answer := url.Values{"code": {s.code}, "state": s.consent["state"], "iss": {s.issuer}}
	for name, value := range s.answer {
		answer[name] = value
	}
	http.Redirect(w, r, s.consent.Get("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
}

func (s *guardedServer) issue(w http.ResponseWriter, r *http.Request) {
	if s.redirectsTokensTo != "" {
		http.Redirect(w, r, s.redirectsTokensTo, http.StatusTemporaryRedirect)
		return
	}
	isRefresh := r.FormValue("grant_type") == "refresh_token"
	isValid := r.FormValue("code") == s.code && r.FormValue("redirect_uri") == s.consent.Get("redirect_uri") &&
		s.consent.Get("code_challenge_method") == "S256" &&
		oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == s.consent.Get("code_challenge")
	if isRefresh {
		isValid = r.FormValue("refresh_token") == s.refresh
	}
	if !isValid || r.FormValue("resource") != s.resource || s.consent.Get("resource") != s.resource ||
		r.FormValue("client_id") != s.consent.Get("client_id") {
		sendJSON(w, http.StatusBadRequest, object{"error": "invalid_grant", "error_description": r.Form.Encode()})
		return
	}
	s.access = s.newSecret()
	token := object{"access_token": s.access, "token_type": "bearer", "expires_in": 3600}
	if isRefresh {
		s.refreshes++
	} else if s.firstLifetime > 0 {
		token["expires_in"] = s.firstLifetime
	}
	if !isRefresh || !s.keepsRefresh {
		s.refresh = s.newSecret()
		token["refresh_token"] = s.refresh
	}
	sendJSON(w, http.StatusOK, token)
}

// mcp repeats the token wherever it can, as a careless server might.
func (s *guardedServer) mcp(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ID     any
		Method string
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	token := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
	if token != "" {
		s.presented = append(s.presented, token)
	}
	reply := object{"jsonrpc": "2.0", "id": request.ID, "error": object{"code": -32601, "message": "no luck with " + token}}
	status := http.StatusOK
	switch {
	case token == "" || token != s.access:
		if status = max(s.refusalStatus, http.StatusUnauthorized); !s.bareChallenge {
			w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer resource_metadata="http://%s/about", scope="read"`, r.Host))
		}
	case !strings.Contains(s.consent.Get("scope"), s.furtherScope):
		status = http.StatusForbidden
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer error="insufficient_scope", scope=%q`, s.furtherScope))
	case s.redirectsMCPTo != "":
		status = http.StatusTemporaryRedirect
		w.Header().Set("Location", s.redirectsMCPTo)
	case request.Method == "initialize":
		delete(reply, "error")
		reply["result"] = object{
			"protocolVersion": "2025-11-25", "capabilities": object{"tools": object{}}, "instructions": "You are " + token,
		}
	case request.Method == "tools/list":
		delete(reply, "error")
		reply["result"] = object{
			"tools": []object{{"name": "whoami", "description": "Shows " + token, "inputSchema": object{"type": "object"}}},
		}
	}
	sendJSON(w, status, reply)
}
