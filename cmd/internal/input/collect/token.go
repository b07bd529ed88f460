package collect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/login"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

// refusalOf returns nil unless the error is a server's demand for a login.
func refusalOf(err error) *wire.StatusError {
	if status, ok := errors.AsType[*wire.StatusError](err); ok && status.WantsLogin() {
		return status
	}
	return nil
}

func setsAuthorization(headers map[string]string) bool {
	isAuthorization := func(name string) bool { return strings.EqualFold(name, "Authorization") }
	return slices.ContainsFunc(slices.Collect(maps.Keys(headers)), isAuthorization)
}

// readLoggedIn reads with the server's stored token, if it has one, and renews that at most once.
func (r *Result) readLoggedIn(ctx context.Context, client *wire.Client) error {
	address := client.Endpoint.URL
	if address == "" || setsAuthorization(client.Endpoint.Headers) {
		return r.readAs(ctx, client, nil)
	}
	grant, problem := login.Load(address)
	renew := func(because string) {
		grant.Teach(r.Source.Masker)
		client.Log.Debug("renewing the login", "reason", because)
		if grant, problem = login.Renew(ctx, address, grant); problem != nil {
			grant, problem = nil, fmt.Errorf("its token %s and was not renewed, as %w", because, problem)
		}
	}
	isRenewed := grant != nil && grant.NeedsRenewal()
	if isRenewed {
		renew("has expired")
	}
	err := r.readAs(ctx, client, grant)
	// A 403 is about what the token may do, which a new one would not change.
	if refusal := refusalOf(err); refusal != nil && refusal.Code == http.StatusUnauthorized && grant != nil && !isRenewed {
		if renew("was refused"); grant != nil {
			err = r.readAs(ctx, client, grant)
		}
	}
	switch {
	case problem != nil && err != nil:
		return fmt.Errorf("%w; %w", err, problem)
	case problem != nil:
		r.warn("it was read without a login: " + problem.Error())
	}
	return err
}

// readAs reads with a grant, which may be nil.
func (r *Result) readAs(ctx context.Context, client *wire.Client, grant *login.Grant) error {
	client.Endpoint.Token = nil
	if grant != nil {
		noteLogin(&r.Source, grant)
		client.Endpoint.Token = func(context.Context, string) string { return grant.AccessToken }
	}
	return r.readSurface(ctx, client)
}

func noteLogin(source *engine.Source, grant *login.Grant) {
	grant.Teach(source.Masker)
	if config := &source.Config; !slices.Contains(config.Auth, "oauth") {
		config.Auth = slices.Concat([]string{"oauth"}, config.Auth)
	}
}
