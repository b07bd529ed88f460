package gateway

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/collect"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/ondemand"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/toolsearch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Config is all that a reload replaces.
type Config struct {
	File *gatewayfile.File
	// Upstreams are those of the file's servers that may be started.
	Upstreams []*Upstream
	Guard     *guard.Guard
	// Digest and Packs name the policy in the audit.
	Digest string
	Packs  map[string]string

	servers []*server
	shelf   *ondemand.Shelf
	end     context.CancelFunc // of the shelf's work
	applied time.Time
	// warning makes sure that names in the file which match no tool are reported only once.
	warning sync.Once
}

// Upstream is how one server is reached, and its lists judged.
type Upstream struct {
	*collect.Upstream
	Configured *gatewayfile.Server
	Policy     *proxy.Policy
}

// Unchanged returns the upstream whose entry in the file is the same as this one, or nil. The config may be nil.
func (c *Config) Unchanged(server *gatewayfile.Server) *Upstream {
	for _, upstream := range cmp.Or(c, &Config{}).Upstreams {
		if reflect.DeepEqual(upstream.Configured.Resolved.Launch, server.Resolved.Launch) {
			was, is := *upstream.Configured, *server
			if was.Resolved = is.Resolved; reflect.DeepEqual(was, is) {
				return upstream
			}
		}
	}
	return nil
}

// Apply puts a config in force. A server whose table is unchanged runs on, and any other ends once its open calls are answered.
func (g *Gateway) Apply(next *Config) {
	g.publishing.Lock()
	earlier := g.config()
	leaving, endShelf := slices.Clone(earlier.servers), earlier.end
	for _, upstream := range next.Upstreams {
		if i := slices.IndexFunc(leaving, func(s *server) bool { return s.upstream == upstream }); i >= 0 {
			next.servers, leaving = append(next.servers, leaving[i]), slices.Delete(leaving, i, i+1)
			continue
		}
		s := newServer(g, upstream)
		next.servers = append(next.servers, s)
		if i := slices.IndexFunc(leaving, func(other *server) bool { return other.Name == s.Name }); i >= 0 {
			s.takePlaceOf(leaving[i])
		}
		defer g.running.Go(s.supervise)
	}
	routing := next.File.Routing
	search := toolsearch.Options{
		Model: routing.EmbeddingModel, EmbeddingsURL: routing.EmbeddingsURL, APIKey: routing.EmbeddingsKey, Log: g.Log,
	}
	life, end := context.WithCancel(g.life)
	next.shelf, next.end, next.applied = ondemand.NewShelf(life, onDemand(next.File), search), end, time.Now()
	if endShelf != nil {
		endShelf()
	}
	g.publishLocked(next)

	for _, s := range leaving {
		g.running.Go(s.retire)
	}
	if next.File.Minifier != earlier.File.Minifier {
		for _, s := range next.servers {
			s.whileUp((*conn).relist)
		}
	}
	for _, configured := range next.File.Servers {
		if reason := configured.Resolved.Reason; reason != "" {
			g.Log.Warn("a server is not served", "server", configured.Name, "why", reason)
			denied := sdk.Finding{Server: configured.Name, Check: checkup.DeniedBy(configured.Resolved), Summary: reason}
			g.NoteWithheld(checkup.Finding{Finding: denied})
		}
	}
}

func onDemand(file *gatewayfile.File) ondemand.Options {
	options := ondemand.Options{AlwaysInclude: file.Routing.AlwaysInclude, MaxTools: file.Routing.MaxTools}
	options.ResultTokens = file.Results.MaxTokens
	if file.Routing.Enabled {
		options.Mode = file.Routing.Mode
	}
	return options
}

// ShapeOf returns what a gateway with this file lists of a server. Its own tools count towards the first.
func ShapeOf(file *gatewayfile.File, server *gatewayfile.Server) trim.Shape {
	shape, options := trim.Shape{Level: levelOf(file)}, onDemand(file)
	shape.Hides = func(tool string) bool {
		return file.RuleOf(server.Name, tool).Action == gatewayfile.Deny
	}
	shape.Abridges = func(tool sdk.RawJSON) sdk.RawJSON {
		return options.Abridge(tool, file.NamesOf(server.Name, jsonio.ObjectOf(tool).Text("name"))...)
	}
	if slices.Index(file.Servers, server) == 0 {
		shape.Added = options.Tools()
	}
	return shape
}

func levelOf(file *gatewayfile.File) trim.Level {
	return trim.GatewayLevel(string(file.Minifier.Level))
}
