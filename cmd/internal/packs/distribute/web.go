package distribute

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
)

const userAgent = "mcp-checkup"

// plainGuard sits in the transport, because a registry also names addresses without a redirect, such as its token service.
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

func newHTTPClient(plainHTTP bool) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	// Some servers label a .tar.gz as gzip-encoded, and net/http would then unzip it.
	transport.DisableCompression = true
	client := &http.Client{Transport: retry.NewTransport(transport), CheckRedirect: redirect.Check}
	if !plainHTTP {
		client.Transport = plainGuard{client.Transport}
	}
	return client
}

func (s source) download(ctx context.Context) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.Address.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	response, err := newHTTPClient(false).Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot download it: %w; check the URL and the server", errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answers HTTP %d %s; check the URL, and name it with its login or query if it needs one, since the lock file keeps neither",
			response.StatusCode, http.StatusText(response.StatusCode))
	}
	if response.ContentLength > maxDownload {
		return nil, errTooLarge
	}
	archive, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the download broke off: %w; try again", err)
	case len(archive) > maxDownload:
		return nil, errTooLarge
	}
	return archive, nil
}
