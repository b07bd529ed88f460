// Package loading works out what each client sends on every turn, and what only on demand.
package loading

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Server is a server of the inventory, with what the inventory leaves out.
type Server struct {
	sdk.Server
	Uses    []discover.Use
	Surface *engine.Surface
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
	// EveryTurn's tokens include NameTokens and InstructionTokens.
	EveryTurn Share `json:"every_turn"`
	OnDemand  Share `json:"on_demand"`
	Filtered  Share `json:"filtered"`
	// NameTokens is what the names of the deferred tools cost.
	NameTokens        int `json:"name_tokens"`
	InstructionTokens int `json:"instruction_tokens"`
	// Rule says why the tools are deferred or not.
	Rule string `json:"rule"`
	// Assumed is true if the figures rest on something that the client's vendor does not confirm.
	Assumed bool `json:"assumed"`
}

// Share counts tools, and their tokens in Anthropic's format.
type Share struct {
	Tools  int `json:"tools"`
	Tokens int `json:"tokens"`
}

func (s *Share) add(tool sdk.Tool) {
	s.Tools++
	s.Tokens += tool.Tokens.Anthropic
}

// ByClient returns the clients that have a server or an artifact, in the order of discovery.
// It goes by the marks of [Server.MarkFiltered].
func ByClient(servers []Server, artifacts []sdk.Artifact) []Client {
	var clients []Client
	for _, id := range discover.ClientIDs() {
		client := Client{ID: id, Servers: []string{}, Unmeasured: []string{}, Artifacts: weigh(usedBy(id, artifacts))}
		var measured []usedServer
		for _, server := range servers {
			switch i := slices.IndexFunc(server.Uses, func(use discover.Use) bool { return use.Client == id }); {
			case i < 0 || server.Uses[i].Subagent != "":
			case server.Status == sdk.StatusOK:
				server.Server = cost.Served(server.Server)
				client.Servers, measured = append(client.Servers, server.Name), append(measured, usedServer{server, server.Uses[i]})
			default:
				client.Unmeasured = append(client.Unmeasured, server.Name)
			}
		}
		if len(measured) > 0 {
			client.Load = habits[id].load(measured)
			client.TotalEveryTurn = client.EveryTurn.Tokens
		}
		for _, weight := range client.Artifacts {
			client.TotalEveryTurn += weight.EveryTurn
		}
		if len(client.Servers)+len(client.Unmeasured)+len(client.Artifacts) > 0 {
			clients = append(clients, client)
		}
	}
	return clients
}

type usedServer struct {
	Server
	use discover.Use
}

func (h habit) load(servers []usedServer) *Load {
	load := &Load{}
	var deferrable Share
	for _, server := range servers {
		load.InstructionTokens += server.OtherTokens.Instructions
		exempt := server.toolsWithMeta(h.exemptingMeta)
		for _, tool := range server.Tools {
			switch {
			case slices.Contains(tool.FilteredBy, server.use.Client):
				load.Filtered.add(tool)
			case server.use.AlwaysLoad || exempt[tool.Name]:
				load.EveryTurn.add(tool)
			default:
				deferrable.add(tool)
				load.NameTokens += tokens.Count(h.nameOf(server.use.Name, tool.Name) + "\n")
			}
		}
	}
	decision := verdict{rule: "sends every tool", assumed: true}
	if h.decide != nil {
		decision = h.decide(situation{servers[0].use.Deferral, deferrable, deferrable.Tools + load.EveryTurn.Tools})
	}
	load.Rule, load.Assumed = decision.rule, decision.assumed
	if decision.defers {
		load.OnDemand = deferrable
	} else {
		load.EveryTurn = Share{load.EveryTurn.Tools + deferrable.Tools, load.EveryTurn.Tokens + deferrable.Tokens}
		load.NameTokens = 0
	}
	load.EveryTurn.Tokens += load.NameTokens + load.InstructionTokens
	return load
}

// MarkFiltered records, in the inventory's own tools, the clients that do not offer each.
func (s Server) MarkFiltered() {
	for i, tool := range s.Tools {
		for _, use := range s.Uses {
			habit, isServed := habits[use.Client], s.ServedTokens == nil || tool.ServedTokens != nil
			if !isServed || tool.AppOnly && habit.hidesAppOnly || !offers(use, tool.Name, habit.nameOf(use.Name, tool.Name)) {
				s.Tools[i].FilteredBy = append(s.Tools[i].FilteredBy, use.Client)
			}
		}
	}
}

func offers(use discover.Use, tool, nameInClient string) bool {
	if use.Only != nil && !slices.Contains(use.Only, tool) || slices.Contains(use.Except, tool) || slices.Contains(use.Except, "*") {
		return false
	}
	for _, rule := range slices.Backward(use.Rules) {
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
