package wire

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
)

const maxErrorBody = 64 << 10

// StatusError is an HTTP reply that is not a success.
type StatusError struct {
	Code       int
	Challenges []string  // the WWW-Authenticate headers
	refusal    *rpcError // nil if the body held none
}

func (e *StatusError) Error() string {
	status := fmt.Sprintf("HTTP %d %s", e.Code, http.StatusText(e.Code))
	if e.refusal != nil {
		return status + ": " + e.refusal.Error()
	}
	return status
}

func (e *StatusError) Unwrap() error {
	if e.refusal == nil {
		return nil
	}
	return e.refusal
}

// WantsLogin reports whether a token, or a better one, would help. A bare 403 may come from a firewall.
func (e *StatusError) WantsLogin() bool {
	challenges, _ := oauthex.ParseWWWAuthenticate(e.Challenges)
	asksForBearer := slices.ContainsFunc(challenges, func(challenge oauthex.Challenge) bool { return challenge.Scheme == "bearer" })
	return e.Code == http.StatusUnauthorized || e.Code == http.StatusForbidden && asksForBearer
}

func hasStatus(err error, codes ...int) bool {
	status, ok := errors.AsType[*StatusError](err)
	return ok && slices.Contains(codes, status.Code)
}

// httpClient sends one server's requests, with its configured headers.
type httpClient struct {
	client     *http.Client
	address    *url.URL
	configured http.Header
	token      func(ctx context.Context, refused string) string
}

func newHTTPClient(endpoint Endpoint, identity Identity) (*httpClient, error) {
	parsed, err := url.Parse(endpoint.URL)
	if err != nil {
		return nil, errors.New("its URL is not valid; write it as https://host/path")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	if parsed.Scheme == "unix" {
		// VS Code's form: unix:///path/of/socket#/path/on/server
		socket := parsed.Path
		transport.Proxy = nil
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, "unix", socket)
		}
		parsed = &url.URL{Scheme: "http", Host: "localhost", Path: parsed.Fragment}
	}
	if parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return nil, errors.New("only http://, https:// and unix:// addresses can be reached; correct its URL, or scan a dump of it")
	}
	var carrier http.RoundTripper = transport
	if endpoint.OnlyPublic {
		carrier = redirect.OnlyPublic(transport)
	}
	c := &httpClient{address: parsed, configured: http.Header{}, token: endpoint.Token}
	c.configured.Set("User-Agent", identity.Name+"/"+identity.Version)
	for name, value := range endpoint.Headers {
		c.configured.Set(name, strings.TrimSpace(value))
	}
	c.client = &http.Client{Transport: newCookieTransport(carrier, c.isOwnOrigin, endpoint.OnCookie), CheckRedirect: c.checkRedirect}
	return c, nil
}

// checkRedirect keeps credentials from another origin. net/http would pass on every header that it does not know.
func (c *httpClient) checkRedirect(next *http.Request, earlier []*http.Request) error {
	if err := redirect.Check(next, earlier); err != nil {
		return err
	}
	if !c.isOwnOrigin(next.URL) {
		for name := range c.configured {
			next.Header.Del(name)
		}
		next.Header.Del("Authorization")
		next.Header.Del(SessionHeader)
	}
	return nil
}

func (c *httpClient) isOwnOrigin(other *url.URL) bool {
	port := func(address *url.URL) string {
		return cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme])
	}
	return other.Scheme == c.address.Scheme && strings.EqualFold(other.Hostname(), c.address.Hostname()) && port(other) == port(c.address)
}

// do returns a response only for a success. Its errors leave out the URL, which may hold a key.
func (c *httpClient) do(
	ctx context.Context, method string, address *url.URL, body []byte, headers map[string]string,
) (*http.Response, error) {
	if c.token == nil {
		return c.doAs(ctx, "", method, address, body, headers)
	}
	token := c.token(ctx, "")
	response, err := c.doAs(ctx, token, method, address, body, headers)
	if hasStatus(err, http.StatusUnauthorized) {
		if renewed := c.token(ctx, token); renewed != token && renewed != "" {
			return c.doAs(ctx, renewed, method, address, body, headers)
		}
	}
	return response, err
}

func (c *httpClient) doAs(
	ctx context.Context, token, method string, address *url.URL, body []byte, headers map[string]string,
) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	request.Header = c.configured.Clone()
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	for name, value := range headers {
		if value != "" || strings.HasPrefix(name, paramHeaderPrefix) {
			request.Header.Set(name, value)
		}
	}
	response, err := c.client.Do(request)
	if ctx.Err() != nil && err != nil {
		return nil, context.Cause(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach it: %w", certs.Explain(errors.Unwrap(err)))
	}
	if response.StatusCode/100 == 2 {
		return response, nil
	}
	defer response.Body.Close()
	failure := &StatusError{Code: response.StatusCode, Challenges: response.Header.Values("WWW-Authenticate")}
	var refusal Message
	if data, _ := io.ReadAll(io.LimitReader(response.Body, maxErrorBody)); jsonio.Decode(data, &refusal) == nil && isSet(refusal.Error) {
		failure.refusal = parseError(refusal.Error)
	}
	return nil, failure
}

func mediaType(response *http.Response) string {
	name, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	return name
}
