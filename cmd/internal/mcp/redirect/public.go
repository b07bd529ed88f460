package redirect

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"time"
)

var errPrivate = errors.New("it leads to this machine or a private network; if you mean that, name the URL itself")

// IsPublic reports whether a host, given without its port, looks public. It does no lookup, so a name that passes may still lead anywhere.
func IsPublic(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return isPublicAddress(address)
	}
	labels := strings.Split(strings.TrimSuffix(strings.ToLower(host), "."), ".")
	last := labels[len(labels)-1]
	// Some resolvers read 0x7f.1 as an address.
	return len(labels) > 1 && last != "" && (last[0] < '0' || last[0] > '9') &&
		!slices.Contains([]string{"localhost", "localdomain", "local", "internal", "intranet", "lan", "home", "corp", "arpa"}, last)
}

func isPublicAddress(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if bytes := address.As16(); netip.MustParsePrefix("64:ff9b::/96").Contains(address) {
		address = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	special := []string{"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "198.18.0.0/15", "240.0.0.0/4", "::/96", "64:ff9b:1::/48",
		"2002::/16", "fec0::/10"}
	return address.IsGlobalUnicast() && !address.IsPrivate() &&
		!slices.ContainsFunc(special, func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(address) })
}

// OnlyPublic returns a transport that reaches no private address, whatever a name resolves to.
func OnlyPublic(transport *http.Transport) http.RoundTripper {
	direct := transport.Clone()
	direct.Proxy = nil
	direct.DialContext = (&net.Dialer{Timeout: 30 * time.Second, Control: func(_, address string, _ syscall.RawConn) error {
		if parsed, err := netip.ParseAddrPort(address); err != nil || !isPublicAddress(parsed.Addr()) {
			return errPrivate
		}
		return nil
	}}).DialContext
	return publicTransport{proxied: transport, direct: direct}
}

type publicTransport struct{ proxied, direct *http.Transport }

func (t publicTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	host := request.URL.Hostname()
	if !IsPublic(host) {
		return nil, errPrivate
	}
	if t.proxied.Proxy == nil {
		return t.direct.RoundTrip(request)
	}
	if proxy, err := t.proxied.Proxy(request); proxy == nil && err == nil {
		return t.direct.RoundTrip(request)
	}
	// The user's proxy may well be private, and resolves the name itself. Behind one, there may be no resolver here.
	addresses, _ := net.DefaultResolver.LookupNetIP(request.Context(), "ip", host)
	if slices.ContainsFunc(addresses, func(address netip.Addr) bool { return !isPublicAddress(address) }) {
		return nil, errPrivate
	}
	return t.proxied.RoundTrip(request)
}

// CloseIdleConnections is what an [http.Client] looks for.
func (t publicTransport) CloseIdleConnections() {
	t.proxied.CloseIdleConnections()
	t.direct.CloseIdleConnections()
}
