// Package login gets OAuth tokens for remote servers, keeps them, and renews them.
package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// expiryMargin keeps a token from expiring in the middle of a listing.
const expiryMargin = 10 * time.Second

// Grant is a server's token, with all that is needed to renew it.
type Grant struct {
	AccessToken  string    `json:"access_token"`
	RefreshToken string    `json:"refresh_token,omitempty"`
	Expiry       time.Time `json:"expiry,omitzero"`

	Resource     string           `json:"resource"`
	TokenURL     string           `json:"token_url"`
	ClientID     string           `json:"client_id"`
	ClientSecret string           `json:"client_secret,omitempty"`
	AuthStyle    oauth2.AuthStyle `json:"auth_style"`
}

// NeedsRenewal reports whether the access token is past its time, or near it and can be renewed.
func (g *Grant) NeedsRenewal() bool {
	left := time.Until(g.Expiry)
	return !g.Expiry.IsZero() && (left <= 0 || left < expiryMargin && g.RefreshToken != "")
}

// Teach makes a masker hide the grant's secrets.
func (g *Grant) Teach(masker *mask.Masker) {
	for _, secret := range []string{g.AccessToken, g.RefreshToken, g.ClientSecret} {
		teach(masker, secret)
	}
}

func teach(masker *mask.Masker, secret string) {
	if secret != "" {
		// Without the scheme, a token that begins with a slash could pass for a path.
		masker.Learn("token", "Bearer "+secret)
		masker.Learn("token", secret)
	}
}

func (g *Grant) take(token *oauth2.Token) error {
	if !strings.EqualFold(token.Type(), "Bearer") {
		return fmt.Errorf("the authorization server gave a token of type %q, and only Bearer is supported", token.Type())
	}
	g.AccessToken, g.RefreshToken, g.Expiry = token.AccessToken, token.RefreshToken, token.Expiry
	return nil
}

// Renew returns a stored grant in place of one whose token has expired or was refused.
func Renew(ctx context.Context, address string, stale *Grant) (grant *Grant, err error) {
	if stale.RefreshToken == "" {
		return nil, errors.New("the authorization server gave no refresh token")
	}
	// A rotated refresh token works once, and a second use may revoke the whole grant.
	err = whileLocked(ctx, address, func(path string) error {
		if grant, err = Load(address); grant == nil {
			return cmp.Or(err, errors.New("it was logged out meanwhile"))
		}
		if grant.AccessToken != stale.AccessToken {
			return nil
		}
		if err := grant.refresh(ctx); err != nil {
			return err
		}
		return grant.write(path)
	})
	return grant, err
}

func (g *Grant) refresh(ctx context.Context) error {
	// oauth2.Config cannot send the resource with a refresh, as MCP demands. This type takes any grant's parameters.
	request := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.AuthStyle,
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}, "resource": {g.Resource}},
	}
	client := &http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if first := earlier[0].URL; len(earlier) > 3 || next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	token, err := request.Token(context.WithValue(ctx, oauth2.HTTPClient, client))
	if err != nil {
		return certs.Explain(withoutBody(err))
	}
	return g.take(token)
}

// withoutBody drops the token endpoint's own text, which may hold a token that no masker knows.
func withoutBody(err error) error {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	switch {
	case !ok:
		return err
	case refusal.ErrorCode != "":
		return fmt.Errorf("the token endpoint answered %.60q", refusal.ErrorCode)
	}
	return fmt.Errorf("the token endpoint answered HTTP %d", refusal.Response.StatusCode)
}
