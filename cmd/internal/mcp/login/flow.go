package login

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/certs"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// Flow is one login to one server.
type Flow struct {
	Address string
	// Challenges are the WWW-Authenticate headers with which the server refused us.
	Challenges []string
	// ClientID is empty for dynamic registration.
	ClientID, ClientSecret string
	// Scopes replace those that the server asks for.
	Scopes []string
	// Port is that of the redirect, or 0 for a free one.
	Port int
	// Redirect, if set, is the only address to try.
	Redirect *url.URL
	// ConfiguredRedirect is the address that the server's entry names, if any. Port and Redirect take precedence.
	ConfiguredRedirect string
	// Show takes the user to the page that asks for consent, whose address is HTTPS or on loopback.
	Show func(page string)
	// Masker learns the flow's secrets, which an error may repeat.
	Masker *mask.Masker
}

// Run gets a grant and stores it.
func (f *Flow) Run(ctx context.Context) error {
	grant, err := f.authorize(ctx)
	if err != nil {
		return err
	}
	return whileLocked(ctx, f.Address, grant.write)
}

func (f *Flow) authorize(ctx context.Context) (*Grant, error) {
	server, err := serverURL(f.Address)
	if err != nil {
		return nil, err
	}
	resource, metadata, err := findResource(ctx, server, f.Challenges)
	if err != nil {
		return nil, err
	}
	challenges := f.Challenges
	if metadata != "" {
		challenges = slices.Concat([]string{fmt.Sprintf("Bearer resource_metadata=%q", metadata)}, challenges)
	}
	var refused, busy error
	for _, address := range f.redirects() {
		callback, err := listen(ctx, address)
		if err != nil {
			busy = cmp.Or(busy, err)
			continue
		}
		grant, err := f.authorizeAt(ctx, callback, resource, challenges)
		// A refused registration comes before the browser opens, so the user sees nothing of the next try.
		if err == nil || !strings.HasPrefix(err.Error(), registrationFailed) {
			return grant, err
		}
		refused = cmp.Or(refused, err)
	}
	return nil, cmp.Or(refused, busy)
}

func (f *Flow) authorizeAt(ctx context.Context, callback *callback, resource *url.URL, challenges []string) (*Grant, error) {
	defer callback.close()
	var grant Grant
	config := &auth.AuthorizationCodeHandlerConfig{
		RedirectURL: callback.address.String(), ScopeFilter: f.scopes, RequestRefreshToken: true, AcceptUnadvertisedIss: true,
		AuthorizationCodeFetcher: func(ctx context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			page, err := url.Parse(args.URL)
			if err != nil || !isSecure(page) {
				return nil, advice{errors.New("its authorization endpoint is neither HTTPS nor on loopback; tell the server's owner")}
			}
			grant.Resource = page.Query().Get("resource")
			f.Show(args.URL)
			return callback.await(ctx, page.Query().Get("state"), f.Masker)
		},
		// This hook is the only place where the SDK shows the client that it registered.
		NewTokenSource: func(_ context.Context, client *oauth2.Config, token *oauth2.Token) (oauth2.TokenSource, error) {
			grant.ClientID, grant.ClientSecret = client.ClientID, client.ClientSecret
			grant.TokenURL, grant.AuthStyle = client.Endpoint.TokenURL, client.Endpoint.AuthStyle
			return oauth2.StaticTokenSource(token), grant.take(token)
		},
	}
	f.identify(config)
	handler, err := auth.NewAuthorizationCodeHandler(config)
	if err != nil {
		return nil, err
	}
	// Always a 401: the SDK passes over a 403 unless it blames the scope.
	refusal := &http.Response{StatusCode: http.StatusUnauthorized, Header: http.Header{"Www-Authenticate": challenges}, Body: http.NoBody}
	if err := handler.Authorize(ctx, &http.Request{URL: resource}, refusal); err != nil {
		return nil, explain(ctx, err)
	}
	return &grant, nil
}

// identify says who the client is. The URL of a metadata document is sent like any other id.
func (f *Flow) identify(config *auth.AuthorizationCodeHandlerConfig) {
	if f.ClientID == "" {
		config.DynamicClientRegistrationConfig = &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "mcp-checkup", RedirectURIs: []string{config.RedirectURL}, TokenEndpointAuthMethod: "none",
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}}
		return
	}
	config.PreregisteredClient = &oauthex.ClientCredentials{ClientID: f.ClientID}
	if f.ClientSecret != "" {
		teach(f.Masker, f.ClientSecret)
		config.PreregisteredClient.ClientSecretAuth = &oauthex.ClientSecretAuth{ClientSecret: f.ClientSecret}
	} else if strings.HasPrefix(f.ClientID, "https://") {
		config.ClientIDMetadataDocumentConfig = &auth.ClientIDMetadataDocumentConfig{URL: f.ClientID}
	}
}

// scopes adds those of every challenge. The SDK reads the first, and a later one may name what the last token lacked.
func (f *Flow) scopes(discovered []string) []string {
	if len(f.Scopes) > 0 {
		return f.Scopes
	}
	challenges, _ := oauthex.ParseWWWAuthenticate(f.Challenges)
	for _, challenge := range challenges {
		for scope := range strings.FieldsSeq(challenge.Params["scope"]) {
			if challenge.Scheme == "bearer" && !slices.Contains(discovered, scope) {
				discovered = append(discovered, scope)
			}
		}
	}
	return discovered
}

// advice is an error that names its cure.
type advice struct{ error }

const registrationFailed = "failed to register client"

// explain adds a cure to the SDK's errors, which have no types to tell them by.
func explain(ctx context.Context, err error) error {
	_, hasCure := errors.AsType[advice](err)
	switch text := err.Error(); {
	case hasCure:
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case strings.Contains(text, certs.Refusal):
		return certs.Explain(err)
	case strings.HasPrefix(text, "no configured client registration"), strings.HasPrefix(text, registrationFailed):
		return fmt.Errorf("%w; "+
			"register a client with the authorization server and pass --client-id, or give the server a token in its headers", err)
	case strings.HasPrefix(text, "token exchange failed"):
		return fmt.Errorf("%w; try again, and check the client's id and secret if you gave them", withoutBody(err))
	}
	return fmt.Errorf("%w; check the server's URL, or tell its owner", err)
}
