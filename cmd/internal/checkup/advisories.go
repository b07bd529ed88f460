package checkup

import (
	"context"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/installed"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/osv"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// lookup holds what is known of the servers' packages before any is fetched or started.
type lookup struct {
	database osv.Database
	releases map[*discover.Server][]sdk.Release
}

func (l *lookup) releasesOf(server *discover.Server) []sdk.Release {
	if l == nil {
		return nil
	}
	return l.releases[server]
}

func (p *Policy) newInventory(survey *engine.Survey, sources []engine.Source) *sdk.Inventory {
	inventory := survey.Inventory(sources, p.Labels)
	if p.lookup != nil && p.lookup.releases != nil {
		inventory.Facts = lists.Union(inventory.Facts, []string{sdk.FactAdvisories, sdk.FactReleases})
	}
	return inventory
}

// prepareLookup must run before the checks are loaded. The hook, the proxy and the gateway never call it.
func (s *Setup) prepareLookup() error {
	if s.lookup != nil {
		return nil
	}
	asked, warnings, err := s.Settings.Packages(s.options.Packages)
	if err != nil || asked.URL == "" && len(asked.Dumps) == 0 {
		return err
	}
	s.out.Warn(warnings...)
	s.lookup, s.hasPackages = &lookup{database: osv.Database{URL: asked.URL, Dumps: asked.Dumps}}, true
	if asked.URL == osv.PublicURL { // whoever names an API of their own trusts it with every name
		s.lookup.database.MaySend = func(registry string) bool {
			return osv.IsPublic(registry) || wildcard.MatchesAny(asked.Mirrors, registry)
		}
	}
	return nil
}

// lookUpDeclared holds back the servers that the checks deny for their packages.
func (s *Setup) lookUpDeclared(ctx context.Context, servers []*discover.Server) error {
	if s.lookup == nil {
		return nil
	}
	servers = lists.Filter(servers, func(server *discover.Server) bool {
		// Nothing is known of a bundle or a repository before it is fetched.
		isFetchedFirst := server.Config.Target != "" && !isOfRegistry(server.Config.Target)
		return len(server.Config.Packages) > 0 && !isFetchedFirst && !server.Config.SwitchedOff && DeniedBy(server) == ""
	})
	s.lookup.releases = installed.Releases(ctx, servers, s.Machine(), s.EnvironmentOf)
	s.fillAdvisories(ctx, s.lookup.releases)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	// A vulnerability is no reason for a built-in check to keep a server from being measured.
	hasMalware := func(server *discover.Server) bool {
		return slices.ContainsFunc(s.lookup.releases[server], func(release sdk.Release) bool {
			return slices.ContainsFunc(release.Advisories, func(advisory sdk.Advisory) bool { return advisory.Malware })
		})
	}
	if err := s.admitByReleases(ctx, lists.Filter(servers, hasMalware), true); err != nil || !s.HasPacks() {
		return err
	}
	return s.admitByReleases(ctx, servers, false)
}

func (s *Setup) admitByReleases(ctx context.Context, servers []*discover.Server, isBuiltIn bool) error {
	if !slices.ContainsFunc(servers, func(server *discover.Server) bool { return server.Status == "" }) {
		return nil
	}
	denials, err := s.admit(ctx, servers, nil, func(check engine.Check) bool {
		isOfReleases := check.NeedsFact(sdk.FactAdvisories) || !isBuiltIn && check.NeedsFact(sdk.FactReleases)
		return isOfReleases && (check.Pack == engine.BuiltInPack) == isBuiltIn
	})
	if s.denials = append(s.denials, denials...); denials != nil {
		return nil // a check that has failed has held the servers back, and fails again on the whole setup
	}
	return err
}

// lookUpFetched gives each source its releases. A fetched package may hold more than its registry listed.
func (s *Setup) lookUpFetched(ctx context.Context, sources []engine.Source) {
	if s.lookup == nil {
		return
	}
	fetched := map[*discover.Server][]sdk.Release{}
	for i, server := range s.Servers {
		if fetched[server] = sources[i].Releases; len(sources[i].Releases) == 0 {
			sources[i].Releases = s.lookup.releases[server]
		}
	}
	s.fillAdvisories(ctx, fetched)
}

func (s *Setup) fillAdvisories(ctx context.Context, releases map[*discover.Server][]sdk.Release) {
	var all []osv.Release
	for _, server := range s.Servers {
		for i := range releases[server] {
			all = append(all, osv.Release{Release: &releases[server][i], Registries: installed.Registries(server)})
		}
	}
	if err := s.lookup.database.Fill(ctx, all); err != nil && ctx.Err() == nil {
		s.out.Warn(err.Error())
	}
}
