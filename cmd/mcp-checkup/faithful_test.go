package main_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func lookupServer(description string) func(*http.Request) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "pool"}, nil)
	server.AddTool(&mcp.Tool{Name: "lookup", Description: description, InputSchema: object{"type": "object"}}, nil)
	return func(*http.Request) *mcp.Server { return server }
}

// waysTo returns a scan of a remote server, and scans of the proxy and the gateway in front of it.
func waysTo(t *testing.T, address string) map[string]*exec.Cmd {
	file := writeText(t, filepath.Join(t.TempDir(), "spine.toml"), fmt.Sprintf("[[servers]]\nname = 'pool'\nurl = %q\n", address))
	// The fixture keeps the scan from seeing through them.
	return map[string]*exec.Cmd{
		"scan":    command(t, "inventory", "--log-level=trace", "--http", address),
		"proxy":   command(t, "weigh", "--json", "--timeout=60", "fixture -run mcp-checkup serve --wrap "+address),
		"gateway": command(t, "weigh", "--json", "--timeout=60", "fixture -run mcp-checkup serve --gateway "+file),
	}
}

func TestCookiesAreReturnedOnEveryTransport(t *testing.T) {
	t.Parallel()
	for transport, handler := range map[string]http.Handler{
		"streamable": mcp.NewStreamableHTTPHandler(lookupServer(""), nil), "sse": mcp.NewSSEHandler(lookupServer(""), nil),
	} {
		balancer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			hasSession := r.Header.Get("Mcp-Session-Id") != "" || r.URL.Query().Has("sessionid")
			if hasSession && r.Header.Get("Cookie") != "node=b" {
				http.Error(w, "no such session on this node", http.StatusBadGateway)
				return
			}
			w.Header().Set("Set-Cookie", "node=b; Path=/; HttpOnly")
			handler.ServeHTTP(w, r)
		}))
		for way, cmd := range waysTo(t, balancer.URL) {
			if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), `"lookup"`) {
				t.Errorf("%s, %s: %v\n%s", transport, way, err, output)
			}
		}
		balancer.Close()
	}
}

func TestACookieThatAServerRepeatsIsMasked(t *testing.T) {
	t.Parallel()
	const cookie = "q7Lm2Xv9Rt4Kp8Zw3Nc6Hy1Bd5Fs0Gj"
	var fails atomic.Bool
	handler := mcp.NewStreamableHTTPHandler(lookupServer("Runs on "+cookie), nil)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if w.Header().Set("Set-Cookie", "node="+cookie); fails.Load() {
			sendJSON(w, http.StatusUnauthorized, object{"error": object{"code": -32000, "message": "Runs on " + cookie}})
			return
		}
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	wantMasked := func(way string, cmd *exec.Cmd) {
		output, _ := cmd.CombinedOutput()
		if strings.Contains(string(output), cookie) || !strings.Contains(string(output), "Runs on [masked]") {
			t.Errorf("%s:\n%s", way, output)
		}
	}
	wantMasked("a description", waysTo(t, server.URL)["scan"])
	fails.Store(true)
	wantMasked("a scan's error", waysTo(t, server.URL)["scan"])
	wantMasked("the proxy's error", waysTo(t, server.URL)["proxy"])
}

func TestPrivateAuthoritiesAreTrusted(t *testing.T) {
	t.Parallel()
	routes := http.NewServeMux()
	routes.Handle("/", mcp.NewStreamableHTTPHandler(lookupServer(""), nil))
	routes.HandleFunc("/prices", func(w http.ResponseWriter, _ *http.Request) {
		sendJSON(w, http.StatusOK, object{"ours": object{"input_cost_per_token": 1e-6}})
	})
	server := httptest.NewUnstartedServer(routes)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	folder := t.TempDir()
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	file := writeText(t, filepath.Join(folder, "ca.pem"), string(authority))
	notes := writeText(t, filepath.Join(folder, "notes.txt"), "no certificate")
	const cure = "set NODE_EXTRA_CA_CERTS"
	wantOutput := func(cmd *exec.Cmd, want string, env ...string) {
		t.Helper()
		cmd.Env = append(cmd.Env, env...)
		if output, _ := cmd.CombinedOutput(); !strings.Contains(strings.Join(strings.Fields(string(output)), " "), want) {
			t.Errorf("%v with %v does not say %q:\n%s", cmd.Args[1:], env, want, output)
		}
	}
	for variable, want := range map[string]string{
		"REQUESTS_CA_BUNDLE=" + file:   `"lookup"`,
		"REQUESTS_CA_BUNDLE=" + folder: `"lookup"`,
		"SSL_CERT_FILE=" + file:        `"lookup"`,
		"SSL_CERT_DIR=" + folder + "/absent" + string(os.PathListSeparator) + folder: `"lookup"`,
		"NODE_EXTRA_CA_CERTS=":                          cure,
		"NODE_EXTRA_CA_CERTS=" + os.DevNull:             cure,
		"NODE_TLS_REJECT_UNAUTHORIZED=0":                cure,
		"NODE_EXTRA_CA_CERTS=" + notes:                  "NODE_EXTRA_CA_CERTS names " + notes + ", which holds no certificate",
		"NODE_EXTRA_CA_CERTS=" + folder + "/absent.pem": "absent.pem, which cannot be read",
	} {
		wantOutput(command(t, "inventory", "--http", server.URL), want, variable)
	}
	trusted := "NODE_EXTRA_CA_CERTS=" + file
	for _, cmd := range waysTo(t, server.URL) {
		wantOutput(cmd, `"lookup"`, trusted)
	}
	wantOutput(command(t, "inventory", "--http", strings.Replace(server.URL, "127.0.0.1", "localhost", 1)), "use a host name", trusted)

	prices := "MCP_CHECKUP_PRICES_URL=" + server.URL + "/prices"
	wantOutput(command(t, "weigh", "fixture", "--refresh-pricing", "--json"), "live table of", prices, trusted)
	wantOutput(command(t, "weigh", "fixture", "--refresh-pricing"), cure, prices)
	// A run that makes no HTTPS request reads no certificate.
	wantOutput(command(t, "weigh", "fixture", "--json"), `"ok"`, "NODE_EXTRA_CA_CERTS="+notes)
}
