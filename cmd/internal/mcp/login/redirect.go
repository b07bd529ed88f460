package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
)

// ParseRedirect takes an address at which this machine can wait for the browser.
func ParseRedirect(text string) (*url.URL, error) {
	address, err := url.Parse(text)
	if err != nil || address.Scheme != "http" || !redirect.IsLoopback(address.Hostname()) || address.User != nil || address.Fragment != "" {
		return nil, errors.New("give an http:// address on loopback, such as http://localhost:8976/callback")
	}
	return address, nil
}

// redirects returns the addresses to try, in order. RFC 8252 prefers 127.0.0.1, but some providers take only localhost.
func (f *Flow) redirects() (addresses []*url.URL) {
	if f.Redirect != nil {
		return []*url.URL{f.Redirect}
	}
	// An entry may name an address that only its own client can take, such as cursor://.
	if configured, err := ParseRedirect(f.ConfiguredRedirect); err == nil && f.Port == 0 {
		if addresses = append(addresses, configured); f.ClientID != "" {
			return addresses // a registered client has no other
		}
	}
	for _, host := range []string{"127.0.0.1", "localhost"} {
		addresses = append(addresses, &url.URL{Scheme: "http", Host: net.JoinHostPort(host, strconv.Itoa(f.Port)), Path: "/callback"})
	}
	return addresses
}

// bind listens wherever a browser may look for the address, and returns that with its port.
func bind(ctx context.Context, address url.URL) (listeners []net.Listener, bound *url.URL, err error) {
	listen := func(host, port string) (net.Listener, error) {
		return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, port))
	}
	hosts := []string{address.Hostname()}
	if strings.EqualFold(hosts[0], "localhost") {
		hosts = []string{"127.0.0.1"}
		// Where IPv6 works, both are needed: a program with the same port on the other one would get the code.
		if probe, err := listen("::1", "0"); err == nil {
			hosts, _ = append(hosts, "::1"), probe.Close()
		}
	}
	port := cmp.Or(address.Port(), "0")
	for _, host := range hosts {
		listener, err := listen(host, port)
		if err != nil {
			for _, open := range listeners {
				_ = open.Close()
			}
			return nil, nil, fmt.Errorf("cannot wait for the browser: %w; close the program that has the port, or pass another --port", err)
		}
		listeners, port = append(listeners, listener), strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	address.Host = net.JoinHostPort(address.Hostname(), port)
	return listeners, &address, nil
}
