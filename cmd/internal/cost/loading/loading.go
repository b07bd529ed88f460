// Package loading works out what each client sends on every turn, and what only on demand.
package loading

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Server is a server of the inventory, with what the inventory leaves out.
type Server struct {
	sdk.Server
	Uses    []discover.Use
	Surface *engine.Surface
	// NamedUses are those of the files that a flag names.
	NamedUses []discover.Use
}

// Client is what one client loads.
type Client struct {
	ID string `json:"client"`
	// Servers are in the figures, and Unmeasured are not.
	Servers    []string `json:"servers"`
	Unmeasured []string `json:"unmeasured"`
	// Load is nil if none of its servers was measured.
	*Load
	// Artifacts has an entry for each kind that it loads.
	Artifacts []Artifacts `json:"artifacts"`
	// TotalEveryTurn is all that the setup adds to each of its requests: servers, artifacts, and its own wrapping of both.
	TotalEveryTurn int `json:"total_every_turn"`
}

// Load splits a client's tools three ways.
type Load struct {
	// EveryTurn's tokens are those of the client's own form, and include NameTokens and InstructionTokens.
	EveryTurn Share `json:"every_turn"`
	OnDemand  Share `json:"on_demand"`
	Filtered  Share `json:"filtered"`
	// NameTokens is what the names of the deferred tools, or of their servers, cost.
	NameTokens        int `json:"name_tokens"`
	InstructionTokens int `json:"instruction_tokens"`
	// Rule says why the tools are deferred or not.
	Rule string `json:"rule"`
	// Assumed is true if the figures rest on something that the client's vendor does not confirm.
	Assumed bool `json:"assumed"`
}

// Share counts tools and their tokens. Those that are not sent are counted in Anthropic's format.
type Share struct {
	Tools  int `json:"tools"`
	Tokens int `json:"tokens"`
}

func (s *Share) add(tool sdk.Tool) {
	s.Tools++
	s.Tokens += tool.Tokens.Anthropic
}

// ByClient returns the clients that have a server or an artifact, in the order of discovery.
func ByClient(servers []Server, artifacts []sdk.Artifact, preferences func(client string) discover.Preferences) []Client {
	var clients []Client
	for _, id := range discover.ClientIDs() {
		if client := Of(id, servers, artifacts, preferences); len(client.Servers)+len(client.Unmeasured)+len(client.Artifacts) > 0 {
			clients = append(clients, client)
		}
	}
	return clients
}

// Of returns what one client loads. It goes by the marks of [Server.MarkFiltered], and needs the preferences only for artifacts.
func Of(id string, servers []Server, artifacts []sdk.Artifact, preferences func(client string) discover.Preferences) Client {
	client := Client{ID: id, Servers: []string{}, Unmeasured: []string{}, Artifacts: []Artifacts{}}
	var measured []*usedServer
	for _, server := range servers {
		switch i := slices.IndexFunc(server.Uses, func(use discover.Use) bool { return use.Client == id }); {
		case i < 0 || server.Uses[i].Subagent != "":
		case server.Status == sdk.StatusOK:
			server.Server = cost.Served(server.Server)
			client.Servers = append(client.Servers, server.Name)
			measured = append(measured, &usedServer{Server: server, use: server.Uses[i]})
		default:
			client.Unmeasured = append(client.Unmeasured, server.Name)
		}
	}
	if len(measured) > 0 {
		client.Load = habits[id].load(measured)
		client.TotalEveryTurn = client.EveryTurn.Tokens
	}
	if used := usedBy(id, artifacts); len(used) > 0 {
		client.Artifacts = habits[id].weigh(preferences(id).Loading, used)
	}
	for _, weight := range client.Artifacts {
		client.TotalEveryTurn += weight.EveryTurn
	}
	return client
}

type usedServer struct {
	Server
	use discover.Use
	// sent holds the tools that are sent in full with every turn.
	sent, deferred []sdk.Tool
}

func (h habit) load(servers []*usedServer) *Load {
	load, now := &Load{}, situation{settings: servers[0].use.Loading, rules: servers[0].use.Rules}
	for _, server := range servers {
		exempt := server.toolsWithMeta(h.exemptingMeta)
		for _, tool := range server.Tools {
			switch {
			case slices.Contains(tool.FilteredBy, server.use.Client):
				load.Filtered.add(tool)
			case server.use.AlwaysLoad || exempt[tool.Name] && !server.use.AlwaysDefer:
				server.sent = append(server.sent, tool)
			default:
				server.deferred = append(server.deferred, tool)
				now.deferrable.add(tool)
			}
		}
		now.offered += len(server.sent) + len(server.deferred)
	}
	decision := verdict{rule: "sends every tool", assumed: true}
	if h.decide != nil {
		decision = h.decide(now)
	}
	if load.Rule, load.Assumed = decision.rule, decision.assumed; decision.defers {
		load.OnDemand = now.deferrable
	}
	for _, server := range servers {
		if !decision.defers {
			server.sent, server.deferred = append(server.sent, server.deferred...), nil
		}
		load.EveryTurn.Tools += len(server.sent)
	}
	send := h.sendServers
	if send == nil {
		send = plainServers
	}
	sent := send(request{now.settings, servers, decision.defers, h.nameOf})
	load.NameTokens, load.InstructionTokens = sent.names, sent.instructions
	load.EveryTurn.Tokens = sent.tools + sent.names + sent.instructions
	return load
}

// MarkFiltered records, in the inventory's own tools, which clients hide each tool and which ask before calling it.
func (s Server) MarkFiltered() {
	for i := range s.Tools {
		tool := &s.Tools[i]
		isServed := s.ServedTokens == nil || tool.ServedTokens != nil
		mark := func(client string, uses ...discover.Use) {
			isOffered, isAsked := false, true
			for _, use := range uses {
				name := habits[use.Client].nameOf(use.Name, tool.Name)
				if offers(use, tool.Name, name) {
					isOffered, isAsked = true, isAsked && use.AsksBefore(name)
				}
			}
			switch habit := habits[client]; {
			case !isServed || !isOffered:
				tool.FilteredBy = append(tool.FilteredBy, client)
			case habit.drops != nil && habit.drops(*tool, habit.nameOf(uses[0].Name, tool.Name)):
				tool.FilteredBy, tool.DroppedBy = append(tool.FilteredBy, client), append(tool.DroppedBy, client)
			case isAsked:
				tool.AskedBy = append(tool.AskedBy, client)
			}
		}
		for _, use := range s.Uses {
			mark(use.Client, use)
		}
		if len(s.NamedUses) > 0 {
			mark("command-line", s.NamedUses...)
		}
	}
}

func offers(use discover.Use, tool, nameInClient string) bool {
	if use.Only != nil && !slices.Contains(use.Only, tool) || slices.Contains(use.Except, tool) || slices.Contains(use.Except, "*") {
		return false
	}
	return allows(use.Rules, nameInClient)
}

func allows(rules []discover.ToolRule, nameInClient string) bool {
	for _, rule := range slices.Backward(rules) {
		if rule.Matches(nameInClient) {
			return rule.Offered
		}
	}
	return true
}

// toolsWithMeta returns the tools whose _meta has this key set to true.
func (s Server) toolsWithMeta(key string) map[string]bool {
	if key == "" {
		return nil
	}
	found := map[string]bool{}
	for _, raw := range s.Surface.Tools {
		var tool struct {
			Name string         `json:"name"`
			Meta map[string]any `json:"_meta"`
		}
		if jsonio.Decode(raw, &tool) == nil && tool.Meta[key] == true {
			found[tool.Name] = true
		}
	}
	return found
}
