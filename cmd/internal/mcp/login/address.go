package login

import (
	"errors"
	"net/url"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/redirect"
)

// CheckAddress says why the server at an address cannot have a login, if it cannot.
func CheckAddress(address string) error {
	_, err := serverURL(address)
	return err
}

// serverURL gives one form to the spellings of an address. The query stays, since it may select a tenant.
func serverURL(address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	if err != nil || !isSecure(parsed) {
		return nil, errors.New("a login needs an https:// address, or http:// on loopback; " +
			"correct its URL, or give it a token in its headers")
	}
	parsed.Host, parsed.User, parsed.Fragment = strings.ToLower(parsed.Host), nil, ""
	return parsed, nil
}

func isSecure(address *url.URL) bool {
	return address.Scheme == "https" && address.Host != "" || address.Scheme == "http" && redirect.IsLoopback(address.Hostname())
}
