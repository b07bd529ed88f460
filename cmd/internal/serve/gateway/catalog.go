package gateway

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/ondemand"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// catalog is all that the servers offer at one time, under the names that clients see.
type catalog struct {
	*Config
	tools     []*tool // those that are permitted
	byName    map[string]*tool
	prompts   map[string]owned
	resources map[string]*server
	templates []owned
	// lists holds each list as it is served, by its key in a result.
	lists        map[string]sdk.RawJSON
	instructions string
	extensions   jsonio.Object
	// starting names the servers whose first start has neither succeeded nor failed.
	starting []string
	up       int
	changed  chan struct{} // closed when there is a newer catalog
}

type tool struct {
	*offeredTool
	server    *server
	shownName string
	// names are all that a pattern in the gateway's file may match for this tool.
	names []string
	// shown is its definition under the name that clients see. listed is what tools/list holds of it, and may be nil.
	shown, listed sdk.RawJSON
	rule          gatewayfile.Rule
}

// owned is a prompt's own name, or a template, and its server.
type owned struct {
	server *server
	name   string
}

func (g *Gateway) publish() {
	g.publishing.Lock()
	g.publishLocked(g.config())
}

// publishLocked releases the lock before it tells the clients, who may be slow to read.
func (g *Gateway) publishLocked(config *Config) {
	earlier, next := g.catalog.Load(), g.merge(config)
	g.catalog.Store(next)
	g.cache.clear(0)
	close(earlier.changed)
	g.publishing.Unlock()

	g.warnOfUnmatched(next)
	differs := func(key string) bool { return !bytes.Equal(earlier.lists[key], next.lists[key]) }
	for _, key := range []string{"tools", "prompts", "resources"} {
		if differs(key) || key == "resources" && differs(keyTemplates) {
			g.eachSession(func(s *session) { s.notify("notifications/"+key+"/list_changed", "") })
		}
	}
}

const keyTemplates = "resourceTemplates"

func (g *Gateway) merge(config *Config) *catalog {
	c := &catalog{
		Config: config, byName: map[string]*tool{}, prompts: map[string]owned{}, resources: map[string]*server{},
		extensions: jsonio.Object{}, changed: make(chan struct{}),
	}
	var tools, prompts []owned
	var definitions []sdk.RawJSON // of the prompts
	var offered []*offeredTool
	lists := map[string][]sdk.RawJSON{"prompts": {}, "resources": {}, keyTemplates: {}}
	for _, s := range c.servers {
		s.mutex.Lock()
		hasSettled := s.hasSettled
		s.mutex.Unlock()
		o := s.offer.Load()
		if !hasSettled {
			c.starting = append(c.starting, s.Name)
		}
		if !hasSettled || o == nil {
			continue
		}
		// Another server's lists may have changed the verdict since the offer was read.
		if c.up++; s.withholds("") != "" {
			continue
		}
		if maps.Copy(c.extensions, o.extensions); o.instructions != "" {
			c.instructions += fmt.Sprintf("# %s\n\n%s\n\n", s.Name, o.instructions)
		}
		for _, t := range o.tools {
			if s.withholds(t.name) == "" {
				tools, offered = append(tools, owned{s, c.File.Alias(s.Name, t.name)}), append(offered, t)
			}
		}
		for _, prompt := range o.prompts {
			prompts, definitions = append(prompts, owned{s, jsonio.ObjectOf(prompt).Text("name")}), append(definitions, prompt)
		}
		for _, resource := range o.resources {
			if uri := jsonio.ObjectOf(resource).Text("uri"); c.resources[uri] == nil {
				c.resources[uri], lists["resources"] = s, append(lists["resources"], resource)
			} else if first := c.resources[uri]; first != s && !s.isShadowed.Swap(true) {
				g.Log.Warn("two servers list the same resource, which is read from the first", "first", first.Name, "second", s.Name)
			}
		}
		for _, template := range o.templates {
			c.templates = append(c.templates, owned{s, jsonio.ObjectOf(template).Text("uriTemplate")})
			lists[keyTemplates] = append(lists[keyTemplates], template)
		}
	}
	lists["tools"] = c.addTools(tools, offered)
	for i, name := range uniqueNames(prompts, nil) {
		c.prompts[name], lists["prompts"] = prompts[i], append(lists["prompts"], prompts[i].shownAs(name, definitions[i]))
	}
	c.lists = map[string]sdk.RawJSON{}
	for key, entries := range lists {
		c.lists[key] = jsonio.Encode(entries)
	}
	return c
}

// addTools takes each tool with the name that it should have, and returns the list.
func (c *catalog) addTools(wanted []owned, offered []*offeredTool) (listed []sdk.RawJSON) {
	var shelved []ondemand.Tool
	holders := map[string][]*tool{}
	for i, name := range uniqueNames(wanted, c.shelf.Names()) {
		t := &tool{offeredTool: offered[i], server: wanted[i].server, shownName: name, shown: wanted[i].shownAs(name, offered[i].served)}
		t.names = append(c.File.NamesOf(t.server.Name, t.name), name)
		if t.rule, c.byName[name] = c.File.RuleOf(t.server.Name, t.name, name), t; t.rule.Action != gatewayfile.Deny {
			c.tools, shelved = append(c.tools, t), append(shelved, ondemand.Tool{Name: name, Original: t.original, Served: t.shown})
			if t.listed = c.shelf.Abridge(t.shown, t.names...); t.listed != nil {
				listed = append(listed, t.listed)
			}
		}
		holders[t.name] = append(holders[t.name], t)
	}
	// A tool that has an alias, or whose name was shortened, still answers to the name that it would have had.
	for name, tools := range holders {
		for _, t := range tools {
			if len(tools) > 1 {
				name = gatewayfile.Qualified(t.server.Name, t.name)
			}
			if c.byName[name] == nil {
				c.byName[name] = t
			}
		}
	}
	c.shelf.Stock(shelved)
	return append(listed, c.shelf.Tools()...)
}

// await returns the first catalog that is good enough or in which no server is starting, or else the one at the deadline.
func (g *Gateway) await(ctx context.Context, deadline time.Time, isEnough func(*catalog) bool) *catalog {
	for {
		c := g.catalog.Load()
		if len(c.starting) == 0 || isEnough(c) {
			return c
		}
		select {
		case <-c.changed:
		case <-time.After(time.Until(deadline)):
			return g.catalog.Load()
		case <-ctx.Done():
			return c
		}
	}
}

func never(*catalog) bool { return false }

// lookUpLimit is for how long after a config is applied a request waits for servers that are starting, when no other can serve it.
const lookUpLimit = 30 * time.Second

func (g *Gateway) lookUp(ctx context.Context, has func(*catalog) bool) *catalog {
	config := g.config()
	return g.await(ctx, config.applied.Add(max(lookUpLimit, config.File.Spine.StartupWait.Duration())), has)
}

// settle gives the servers a moment to start, since some clients never ask for a list again.
func (g *Gateway) settle(ctx context.Context) {
	config := g.config()
	g.await(ctx, config.applied.Add(config.File.Spine.StartupWait.Duration()), never)
	g.lookUp(ctx, func(c *catalog) bool { return c.up > 0 })
}

func (c *catalog) stillStarting() string {
	if len(c.starting) == 0 {
		return ""
	}
	return "; still starting: " + strings.Join(c.starting, ", ")
}

// claimantsOf returns the server that lists a resource, or else those whose templates it starts like.
func (c *catalog) claimantsOf(uri string) (claimants []*server) {
	if listed := c.resources[uri]; listed != nil {
		return []*server{listed}
	}
	for _, template := range c.templates {
		if prefix, _, _ := strings.Cut(template.name, "{"); strings.HasPrefix(uri, prefix) && !slices.Contains(claimants, template.server) {
			claimants = append(claimants, template.server)
		}
	}
	return claimants
}

// ownersOf returns the servers that claim a resource, or else all that have any.
func (g *Gateway) ownersOf(ctx context.Context, uri string) []*server {
	owners := g.lookUp(ctx, func(c *catalog) bool { return c.claimantsOf(uri) != nil }).claimantsOf(uri)
	if owners != nil {
		return owners
	}
	for _, s := range g.config().servers {
		s.whileUp(func(c *conn) {
			if c.offers("resources") {
				owners = append(owners, c.server)
			}
		})
	}
	return owners
}
