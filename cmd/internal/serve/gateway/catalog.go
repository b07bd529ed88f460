package gateway

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// catalog is all that the servers offer at one time, under the names that clients see.
type catalog struct {
	tools     []*tool // those that are permitted
	byName    map[string]*tool
	prompts   map[string]owned
	resources map[string]*server
	templates []owned
	// lists holds each list as it is served, by its key in a result.
	lists        map[string]sdk.RawJSON
	instructions string
	// starting names the servers whose first start has neither succeeded nor failed.
	starting []string
	up       int
	changed  chan struct{} // closed when there is a newer catalog
}

type tool struct {
	*offeredTool
	server    *server
	shownName string
	shown     sdk.RawJSON
	rule      gatewayfile.Rule
}

// owned is a prompt's own name, or a template, and its server.
type owned struct {
	server *server
	name   string
}

func (g *Gateway) publish() {
	g.publishing.Lock()
	earlier, next := g.catalog.Load(), g.merge()
	if g.router != nil {
		g.route(next)
	}
	g.catalog.Store(next)
	close(earlier.changed)
	g.publishing.Unlock()
	for _, key := range []string{"tools", "prompts", "resources"} {
		if !bytes.Equal(earlier.lists[key], next.lists[key]) || key == "resources" && !bytes.Equal(earlier.lists[keyTemplates], next.lists[keyTemplates]) {
			g.eachSession(func(s *session) { s.notify("notifications/"+key+"/list_changed", "") })
		}
	}
}

const keyTemplates = "resourceTemplates"

func (g *Gateway) merge() *catalog {
	c := &catalog{byName: map[string]*tool{}, prompts: map[string]owned{}, resources: map[string]*server{}, changed: make(chan struct{})}
	var tools, prompts []owned
	var definitions []sdk.RawJSON // of the prompts
	var offered []*offeredTool
	lists := map[string][]sdk.RawJSON{"tools": {}, "prompts": {}, "resources": {}, keyTemplates: {}}
	for _, s := range g.servers {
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
		if c.up++; s.withholds("") {
			continue
		}
		if o.instructions != "" {
			c.instructions += fmt.Sprintf("# %s\n\n%s\n\n", s.Name, o.instructions)
		}
		for _, t := range o.tools {
			if !s.withholds(t.name) {
				tools, offered = append(tools, owned{s, t.name}), append(offered, t)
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
			c.templates, lists[keyTemplates] = append(c.templates, owned{s, jsonio.ObjectOf(template).Text("uriTemplate")}), append(lists[keyTemplates], template)
		}
	}
	var reserved []string
	if g.router != nil {
		reserved = []string{nameFind, nameCall}
	}
	for i, name := range uniqueNames(tools, reserved) {
		t := &tool{offeredTool: offered[i], server: tools[i].server, shownName: name, shown: renamed(offered[i].served, offered[i].name, name)}
		// A rule on a tool's own name must hold whether or not another server has that name too.
		t.rule = g.File.Security.RuleFor(name, t.name, gatewayfile.Qualified(t.server.Name, t.name))
		if c.byName[name] = t; t.rule.Action != gatewayfile.Deny {
			c.tools, lists["tools"] = append(c.tools, t), append(lists["tools"], t.shown)
		}
	}
	for i, name := range uniqueNames(prompts, nil) {
		c.prompts[name], lists["prompts"] = prompts[i], append(lists["prompts"], renamed(definitions[i], prompts[i].name, name))
	}
	c.lists = map[string]sdk.RawJSON{}
	for key, entries := range lists {
		c.lists[key] = jsonio.Encode(entries)
	}
	return c
}

// uniqueNames qualifies every holder of a shared name, so that none can take calls that were meant for another.
func uniqueNames(entries []owned, reserved []string) []string {
	holders := map[string]int{}
	for _, name := range reserved {
		holders[name]++
	}
	for _, entry := range entries {
		holders[entry.name]++
	}
	// A server could also name its tool as another's is about to be qualified.
	for _, entry := range entries {
		if qualified := gatewayfile.Qualified(entry.server.Name, entry.name); holders[entry.name] > 1 && holders[qualified] > 0 {
			holders[qualified]++
		}
	}
	names, taken := make([]string, len(entries)), map[string]bool{}
	for i, entry := range entries {
		if names[i] = entry.name; holders[entry.name] > 1 {
			names[i] = gatewayfile.Qualified(entry.server.Name, entry.name)
		}
		names[i] = fmt.Sprintf("%.*s", longestName, names[i])
		for n, wanted := 2, names[i]; taken[names[i]]; n++ {
			suffix := fmt.Sprint("_", n)
			names[i] = fmt.Sprintf("%.*s%s", longestName-len(suffix), wanted, suffix)
		}
		taken[names[i]] = true
	}
	return names
}

func renamed(definition sdk.RawJSON, name, shownName string) sdk.RawJSON {
	if name == shownName {
		return definition
	}
	object := jsonio.ObjectOf(definition)
	object["name"] = jsonio.Encode(shownName)
	return jsonio.Encode(object)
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

// lookUpLimit is for how long after the gateway's start a request waits for servers that are starting, when no other can serve it.
const lookUpLimit = 30 * time.Second

func (g *Gateway) lookUp(ctx context.Context, has func(*catalog) bool) *catalog {
	return g.await(ctx, g.started.Add(max(lookUpLimit, g.File.Spine.StartupWait.Duration())), has)
}

// settle gives the servers a moment to start, since some clients never ask for a list again.
func (g *Gateway) settle(ctx context.Context) {
	g.await(ctx, g.started.Add(g.File.Spine.StartupWait.Duration()), never)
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
	for _, s := range g.servers {
		s.whileUp(func(c *conn) {
			if c.offers("resources") {
				owners = append(owners, c.server)
			}
		})
	}
	return owners
}
