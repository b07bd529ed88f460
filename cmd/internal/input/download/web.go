package download

import (
	"fmt"
	"net/http"

	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
)

// UserAgent names this program to a web server.
const UserAgent = "mcp-checkup"

// plainGuard refuses plain HTTP. It sits in the transport, because a registry also names addresses without a
// redirect, such as its token service.
type plainGuard struct{ http.RoundTripper }

func (g plainGuard) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != "https" && !redirect.IsLoopback(request.URL.Hostname()) {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, fmt.Errorf("it leads to %s over plain HTTP, which is only for loopback hosts", request.URL.Host)
	}
	return g.RoundTripper.RoundTrip(request)
}

// NewHTTPClient retries, takes no login to another origin, and speaks plain HTTP only to loopback unless plainHTTP is set.
func NewHTTPClient(plainHTTP bool) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// Some servers label a .tar.gz as gzip-encoded, and net/http would then unzip it.
	transport.DisableCompression = true
	client := &http.Client{Transport: retry.NewTransport(transport), CheckRedirect: redirect.Check}
	if !plainHTTP {
		client.Transport = plainGuard{client.Transport}
	}
	return client
}
