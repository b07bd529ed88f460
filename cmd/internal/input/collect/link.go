package collect

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/confined"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/login"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

// Upstream is a server that a proxy stays connected to, with the environment, login and masking of a scan.
type Upstream struct {
	server   *discover.Server
	endpoint wire.Endpoint
	options  Options
	cookies  cookieValues
	confined *confined.Server // nil without a sandbox

	mutex  sync.Mutex
	masker *mask.Masker // learns each renewed token
	grant  *login.Grant
}

// NewUpstream starts nothing yet.
func NewUpstream(ctx context.Context, server *discover.Server, options Options) (*Upstream, error) {
	u := &Upstream{server: server, options: options, masker: server.NewMasker(options.InheritEnv)}
	var err error
	if u.endpoint, err = endpointOf(ctx, server.Launch, options.InheritEnv, u.masker); err != nil {
		return nil, err
	}
	if server.Launch.Sandbox != nil {
		if u.confined, err = confinementOf(server, options); err != nil {
			return nil, errors.New(u.Explain(err))
		}
		u.confined.AdmitBy(options.AdmitRelease)
	}
	u.endpoint.OnCookie = u.cookies.note
	if u.endpoint.URL != "" && !setsAuthorization(u.endpoint.Headers) {
		u.endpoint.Token = u.token
		u.loadGrant()
	}
	return u, nil
}

// LinkOptions pass each line that the server writes outside the protocol to show, masked.
// The package of a confined server is fetched first.
func (u *Upstream) LinkOptions(ctx context.Context, show func(line string)) (_ wire.LinkOptions, err error) {
	endpoint := u.endpoint
	if u.confined != nil {
		if endpoint.Command, err = u.confined.Command(ctx); err != nil {
			return wire.LinkOptions{}, err
		}
		go u.confined.Refresh(ctx)
	}
	if endpoint.Command != nil {
		endpoint.Command = new(*endpoint.Command)
		endpoint.Command.Stderr = func(stderr io.Reader) {
			eachLogLine(stderr, func(line string) { show(u.Mask(colourCode().ReplaceAllString(line, ""))) })
		}
	}
	return wire.LinkOptions{
		Endpoint: endpoint, Identity: wire.Identity{Name: "mcp-checkup", Version: u.options.Version}, Log: u.Log(), Explain: u.Explain,
		OnNoise: func(text []byte) {
			show("not MCP, so kept from stdout: " + human.Clip(u.Mask(string(text)), longestLine))
		},
	}, nil
}

// Log names the server in each line.
func (u *Upstream) Log() hclog.Logger { return u.options.Log.With("server", u.Mask(u.server.Name)) }

// Mask hides the server's secrets in a text.
func (u *Upstream) Mask(text string) string {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return u.cookies.hide(u.masker.Log(text))
}

// Explain describes a failure to reach the server, with its cure.
func (u *Upstream) Explain(err error) string {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return u.masker.Text(u.server.Name) + ": " + u.cookies.hide(explain(err, u.server, u.endpoint, u.masker))
}

// Source returns the server as a scan that found this surface would.
func (u *Upstream) Source(surface *engine.Surface) engine.Source {
	source := sourceOf(u.server, u.server.NewMasker(u.options.InheritEnv))
	source.Surface = surface
	u.cookies.teach(source.Masker)
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.grant != nil {
		noteLogin(&source, u.grant)
	}
	return source
}

// token also finds a login that was made while the proxy ran.
func (u *Upstream) token(ctx context.Context, refused string) string {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.grant == nil {
		u.loadGrant()
	}
	if u.grant != nil && (u.grant.NeedsRenewal() || refused == u.grant.AccessToken) {
		renewed, err := login.Renew(ctx, u.endpoint.URL, u.grant)
		if err != nil && !errors.Is(err, context.Canceled) {
			u.options.Log.Warn("the login was not renewed", "error", u.masker.Log(err.Error()))
			u.loadGrant()
		} else if err == nil {
			u.grant = renewed
			renewed.Teach(u.masker)
		}
	}
	if u.grant == nil {
		return ""
	}
	return u.grant.AccessToken
}

func (u *Upstream) loadGrant() {
	if u.grant, _ = login.Load(u.endpoint.URL); u.grant != nil { // an unreadable one shows as a demand for a login
		u.grant.Teach(u.masker)
	}
}
