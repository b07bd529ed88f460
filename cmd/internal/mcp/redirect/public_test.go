package redirect

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestWhichHostsArePublic(t *testing.T) {
	for want, hosts := range map[bool]string{
		true: "example.com EXAMPLE.com. 8.8.8.8 2606:4700::1",
		false: "localhost a.localhost. printer db.internal 127.0.0.1 0.0.0.0 10.1.2.3 169.254.1.1 100.64.0.1 ::1 ::ffff:127.0.0.1 " +
			"fd00::1 " +
			"fe80::1%eth0 64:ff9b::a00:1 0x7f.1 2130706433",
	} {
		for host := range strings.FieldsSeq(hosts) {
			if IsPublic(host) != want {
				t.Errorf("%s: want %v", host, want)
			}
		}
	}
}

func TestNoPrivateAddressIsReached(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("it was reached") }))
	defer server.Close()
	transport := OnlyPublic(&http.Transport{}).(publicTransport)
	// The second is asked as it would be for a public name that resolves to this address.
	for _, carrier := range []http.RoundTripper{transport, transport.direct} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
		if response, err := carrier.RoundTrip(request); err == nil {
			_ = response.Body.Close()
		} else if !errors.Is(err, errPrivate) {
			t.Error(err)
		}
	}
}
