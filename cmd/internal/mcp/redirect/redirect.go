// Package redirect holds the rule for every HTTP client that follows a redirect.
package redirect

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
)

const maxHops = 10

// Check is an [http.Client]'s CheckRedirect. A client that sets credentials in headers must also drop those.
func Check(next *http.Request, earlier []*http.Request) error {
	// The referrer would hand a key in the path or query to the next host.
	next.Header.Del("Referer")
	switch {
	case len(earlier) >= maxHops:
		return fmt.Errorf("it redirects more than %d times", maxHops)
	case earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("it redirects from HTTPS to plain HTTP")
	}
	return nil
}

// IsLoopback reports whether a host, given without its port, is this machine. Only such a host may be reached over plain HTTP.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}
