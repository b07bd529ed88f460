package collect

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/login"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// Challenges returns the WWW-Authenticate headers with which a remote server demands a login.
// The masker knows the server's secrets, and is also returned with an error, which may repeat them.
func Challenges(ctx context.Context, server *discover.Server, options Options) ([]string, *mask.Masker, error) {
	masker := server.NewMasker(options.InheritEnv)
	endpoint, err := endpointOf(ctx, server.Launch, options.InheritEnv, masker)
	if err != nil {
		return nil, masker, err
	}
	if setsAuthorization(endpoint.Headers) {
		return nil, masker, errors.New("its config sets an Authorization header, which is sent " +
			"in place of a login's token; remove that header first")
	}
	client := newClient(masker.Text(server.Name), timeoutFor(server, options), options)
	client.Endpoint = endpoint
	defer client.Close()
	result := Result{Source: engine.Source{Masker: masker}}
	result.watchCookies(client)
	defer result.cookies.teach(masker)
	err = result.readAs(ctx, client, nil)
	refusal := refusalOf(err)
	switch {
	case err == nil:
		return nil, masker, errors.New("it lists its tools without a login; scan it as it is")
	case refusal == nil:
		return nil, masker, fmt.Errorf("it did not ask for a login: %w", err)
	}
	challenges := refusal.Challenges
	// A server may name a further scope only to a token that lacks it.
	if grant, _ := login.Load(endpoint.URL); grant != nil {
		if refusal := refusalOf(result.readLoggedIn(ctx, client)); refusal != nil && refusal.Code == http.StatusForbidden {
			challenges = append(challenges, refusal.Challenges...)
		}
	}
	return challenges, masker, nil
}
