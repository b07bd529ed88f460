package certs_test

import (
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/hometest"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
)

func TestWhichAuthoritiesARequestTrusts(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	t.Chdir(t.TempDir())
	hometest.Write(t, "ours/ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	hometest.Write(t, "ours/README", "Our authorities.")
	hometest.Write(t, "empty.pem", "")
	const isUnknown = "set NODE_EXTRA_CA_CERTS"
	for _, c := range [][3]string{
		{"NODE_EXTRA_CA_CERTS", "", isUnknown}, // This comes first, since Go reads the system's authorities once, by these variables.
		{"NODE_EXTRA_CA_CERTS", "ours/ca.pem", ""},
		{"REQUESTS_CA_BUNDLE", "ours/ca.pem", ""},
		{"SSL_CERT_FILE", "ours/ca.pem", ""},
		{"SSL_CERT_DIR", "absent" + string(filepath.ListSeparator) + "ours", ""},
		{"SSL_CERT_FILE", "empty.pem", isUnknown},
		{"SSL_CERT_FILE", "absent.pem", "SSL_CERT_FILE names absent.pem, which cannot be read"},
		{"SSL_CERT_FILE", "ours/README", "holds no certificate"},
	} {
		for _, name := range certs.Variables {
			t.Setenv(name, "")
		}
		t.Setenv(c[0], c[1])
		transport := &http.Transport{DisableKeepAlives: true}
		certs.Trust(transport)
		response, err := (&http.Client{Transport: transport.Clone()}).Get(server.URL)
		if err == nil {
			response.Body.Close()
		}
		if err = certs.Explain(err); !hometest.Says(err, c[2]) {
			t.Errorf("%s=%s: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestEachRefusalGetsItsOwnCureOnce(t *testing.T) {
	for cause, want := range map[string]string{
		"x509: certificate has expired or is not yet valid": "clock",
		"x509: certificate is valid for a.test, not b.test": "host name",
		"x509: certificate signed by unknown authority":     "private CA",
	} {
		if got := certs.Explain(certs.Explain(errors.New(certs.Refusal + ": " + cause))); strings.Count(got.Error(), want) != 1 {
			t.Errorf("got %v, want %q", got, want)
		}
	}
	if got := certs.Explain(errors.New("the token has expired")); got.Error() != "the token has expired" {
		t.Errorf("got %v", got)
	}
}
