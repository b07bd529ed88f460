package download

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
)

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) { return nil, errors.ErrUnsupported }

func TestPlainHTTPPassesOnlyToLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"https://web.test/": true, "http://127.0.0.1/": true, "http://localhost:1/": true,
		"http://web.test/": false, "http://localhost.web.test/": false,
	} {
		request := httptest.NewRequest(http.MethodGet, address, nil)
		_, err := plainGuard{offline{}}.RoundTrip(request) //nolint:bodyclose // there is no response
		if passed := errors.Is(err, errors.ErrUnsupported); passed != want {
			t.Errorf("%s: %v", address, err)
		}
	}
}
