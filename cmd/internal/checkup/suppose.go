package checkup

import (
	"context"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/loading"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Supposed is a setup as it would be after some changes. Its methods return a changed copy.
type Supposed struct {
	result    *Result
	servers   []loading.Server
	artifacts []sdk.Artifact
}

// Suppose starts from the setup as it was measured.
func (r *Result) Suppose() Supposed {
	servers := slices.Clone(r.loaded)
	for i := range servers {
		servers[i].Server = r.Inventory.Servers[i] // which has gained facts since
	}
	return Supposed{r, servers, r.here().Artifacts}
}

// Hiding returns the setup in which a client hides these tools of a server from the model.
func (s Supposed) Hiding(name, client string, tools []string) Supposed {
	return s.changing(name, func(server *loading.Server) {
		server.Tools = slices.Clone(server.Tools)
		for i, tool := range server.Tools {
			if slices.Contains(tools, tool.Name) {
				server.Tools[i].FilteredBy = slices.Concat(tool.FilteredBy, []string{client})
			}
		}
	})
}

// TurningOff returns the setup in which a client no longer loads a server.
func (s Supposed) TurningOff(name, client string) Supposed {
	return s.changing(name, func(server *loading.Server) {
		server.Clients = lists.Filter(server.Clients, func(other string) bool { return other != client })
		server.Uses = lists.Filter(server.Uses, func(use discover.Use) bool { return use.Client != client })
	})
}

func (s Supposed) changing(name string, change func(*loading.Server)) Supposed {
	s.servers = slices.Clone(s.servers)
	if i := slices.IndexFunc(s.servers, func(server loading.Server) bool { return server.Name == name }); i >= 0 {
		change(&s.servers[i])
	}
	return s
}

// Without returns the setup in which no client loads these artifacts.
func (s Supposed) Without(names []string) Supposed {
	s.artifacts = lists.Filter(s.artifacts, func(artifact sdk.Artifact) bool { return !slices.Contains(names, artifact.Name) })
	return s
}

// ServerTokens is what the servers add to each request of a client.
func (s Supposed) ServerTokens(client string) int {
	return loading.Of(client, s.servers, nil, nil).TotalEveryTurn
}

// ArtifactTokens is the same for the artifacts.
func (s Supposed) ArtifactTokens(client string) int {
	return loading.Of(client, nil, s.artifacts, s.result.preferences).TotalEveryTurn
}

// Cleared returns the findings on servers that would be gone. It is empty if a check fails, as nothing is known then.
func (s Supposed) Cleared(ctx context.Context) []Finding {
	isOfServer := func(finding Finding) bool { return finding.Server != "" && !finding.By.NeedsArtifacts() }
	findings, inventory := lists.Filter(s.result.Findings, isOfServer), *s.result.Inventory
	if len(findings) == 0 {
		return nil
	}
	inventory.Servers, inventory.Artifacts = nil, nil
	for _, server := range s.servers {
		if len(server.Clients) > 0 {
			inventory.Servers = append(inventory.Servers, server.Server)
		}
	}
	inventory.Servers = append(inventory.Servers, s.result.Inventory.Servers[len(s.servers):]...)
	checks, remaining := map[string]bool{}, map[string]bool{}
	for _, finding := range findings {
		checks[finding.Check] = true
	}
	supposed := Result{Policy: s.result.Policy, Inventory: &inventory}
	found, err := supposed.evaluateByProject(ctx, func(check engine.Check) bool { return checks[check.ID] })
	for _, finding := range found.Findings {
		remaining[finding.Fingerprint] = true
	}
	return lists.Filter(findings, func(finding Finding) bool { return err == nil && !remaining[finding.Fingerprint] })
}
