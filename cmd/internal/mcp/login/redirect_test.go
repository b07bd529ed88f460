package login

import (
	"net"
	"net/url"
	"testing"
)

func TestLocalhostMeansBothFamilies(t *testing.T) {
	other, err := net.Listen("tcp", "[::1]:0")
	if err != nil {
		t.Skip("this machine has no IPv6")
	}
	_, port, _ := net.SplitHostPort(other.Addr().String())
	address := url.URL{Scheme: "http", Host: "localhost:" + port}
	if _, _, err := bind(t.Context(), address); err == nil {
		t.Fatal("it took a port whose IPv6 side another program has")
	}
	other.Close()
	listeners, _, err := bind(t.Context(), address)
	if err != nil || len(listeners) != 2 {
		t.Fatalf("got %v, %v", listeners, err)
	}
	for i, host := range []string{"127.0.0.1", "::1"} {
		if listeners[i].Close(); listeners[i].Addr().String() != net.JoinHostPort(host, port) {
			t.Errorf("it listens at %s", listeners[i].Addr())
		}
	}
}
