package distribute

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/packlock"
)

func TestOthersWordsLoseTheirCredentials(t *testing.T) {
	s, _ := packlock.ParseSource("https://me:hunter2@web.test/a?sig=s3cr3t-value&raw=1")
	got := source(s).withoutCredentials(`Get "https://u:p@cdn.test/1?X-Signature=abc": hunter2 and s3cr3t-value are wrong`)
	if want := `Get "https://cdn.test/1": [masked] and [masked] are wrong`; got != want {
		t.Errorf("got %s; want %s", got, want)
	}
}

type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) { return nil, errors.ErrUnsupported }

func TestPlainHTTPPassesOnlyToLoopback(t *testing.T) {
	for address, want := range map[string]bool{
		"https://web.test/": true, "http://127.0.0.1/": true, "http://localhost:1/": true,
		"http://web.test/": false, "http://localhost.web.test/": false,
	} {
		_, err := plainGuard{offline{}}.RoundTrip(httptest.NewRequest(http.MethodGet, address, nil)) //nolint:bodyclose // there is no response
		if passed := errors.Is(err, errors.ErrUnsupported); passed != want {
			t.Errorf("%s: %v", address, err)
		}
	}
}
