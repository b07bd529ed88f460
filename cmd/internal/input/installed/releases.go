package installed

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/osv"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	atOnce          = 6
	describeTimeout = 3 * time.Minute
)

// Releases describes each version that the servers' packages may run as, and each once. What cannot be found out is noted in it.
func Releases(ctx context.Context, servers []*discover.Server, machine discover.Machine,
	variablesOf func(*discover.Server) map[string]string,
) map[*discover.Server][]sdk.Release {
	wanted, described := map[*discover.Server][]sdk.Package{}, map[sdk.Package]*sdk.Release{}
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, server := range servers {
		wanted[server] = candidates(server, machine, variablesOf(server))
		for _, asked := range wanted[server] {
			if described[asked] == nil {
				release := &sdk.Release{}
				described[asked] = release
				group.Go(func() error { *release = describe(ctx, asked); return nil })
			}
		}
	}
	_ = group.Wait() // none fails
	releases := map[*discover.Server][]sdk.Release{}
	for server, all := range wanted {
		for _, asked := range all {
			release := *described[asked]
			if !slices.ContainsFunc(releases[server], func(other sdk.Release) bool { return other.PURL == release.PURL }) {
				releases[server] = append(releases[server], release)
			}
		}
	}
	return releases
}

// candidates adds the installed versions to what an entry asks for, as a runner may keep those or take a newer one.
func candidates(server *discover.Server, machine discover.Machine, variables map[string]string) (all []sdk.Package) {
	request, _ := server.Request()
	for _, asked := range server.Config.Packages {
		all = append(all, asked)
		if asked.Name != reach.Named(asked.Ecosystem, request.Name, "").Name || exactVersion(asked) != "" || server.Untrusted {
			continue
		}
		for _, version := range Versions(server, machine, variables) {
			if held := reach.Named(asked.Ecosystem, asked.Name, version); exactVersion(held) != "" && osv.Fits(asked, version) {
				held.Registry, held.RegistrySetBy = asked.Registry, asked.RegistrySetBy
				all = append(all, held)
			}
		}
	}
	return all
}

// exactVersion goes by the package URL, which has no range or tag of a registry.
func exactVersion(p sdk.Package) string {
	if path, _, _ := strings.Cut(p.PURL, "?"); !strings.Contains(path, "@") {
		return ""
	}
	if p.Ecosystem == sdk.EcosystemNPM {
		return strings.TrimPrefix(p.Version, "v")
	}
	return p.Version
}

// describe keeps the name and an exact version where it fails, since a registry removes what is found to be malware.
func describe(ctx context.Context, asked sdk.Package) sdk.Release {
	ctx, cancel := context.WithTimeout(ctx, describeTimeout)
	defer cancel()
	var release sdk.Release
	err := checkIsPlain(asked)
	if err == nil {
		release, err = packages.Describe(ctx, asked)
	}
	if err == nil {
		return release
	}
	release = sdk.Release{Ecosystem: asked.Ecosystem, Name: asked.Name, Version: exactVersion(asked), PURL: asked.PURL}
	for _, part := range []string{"version", "digest", "published", "provenance", "install_scripts", "dependencies"} {
		if part != "version" || release.Version == "" {
			release.Unknown = append(release.Unknown, sdk.Unknown{Part: part, Why: err.Error()})
		}
	}
	return release
}

// checkIsPlain lets an entry give the user's npm or pip a name and a version, and nothing else.
func checkIsPlain(asked sdk.Package) error {
	spec := asked.Name
	switch {
	case asked.Ecosystem != sdk.EcosystemNPM && asked.Ecosystem != sdk.EcosystemPyPI:
		return errors.New("only a config's packages of npm and PyPI are looked up")
	case asked.RegistrySetBy == sdk.SetByEntry || asked.RegistrySetBy == sdk.SetByFolder:
		return errors.New("its entry or folder chooses the registry, and only that of your own settings is asked")
	case asked.Version == "":
	case asked.Ecosystem == sdk.EcosystemPyPI && strings.ContainsAny(asked.Version, "<>="):
		spec += strings.ReplaceAll(asked.Version, " ", "")
	default:
		spec += "@" + asked.Version
	}
	if _, _, err := packages.ParseTarget(asked.Ecosystem + ":" + launch.Join([]string{spec})); err != nil {
		return errors.New("its name or version is not one that a registry takes")
	}
	return nil
}

// Registries returns the hosts that a package of this server may have come from, by its entry or by the user's own settings.
func Registries(server *discover.Server) func(ecosystem, name string) []string {
	known := map[[2]string][]string{}
	return func(ecosystem, name string) []string {
		// Only a scope of npm can have a registry of its own.
		example := "any"
		if scope, _, isScoped := strings.Cut(name, "/"); isScoped {
			example = scope + "/any"
		}
		key := [2]string{ecosystem, example}
		if _, isKnown := known[key]; !isKnown {
			known[key] = discover.UsersRegistries(ecosystem, example)
			for _, asked := range server.Config.Packages {
				if asked.Ecosystem == ecosystem && (ecosystem == sdk.EcosystemNPM || ecosystem == sdk.EcosystemPyPI) {
					known[key] = lists.Union(known[key], server.Config.Registries)
				}
			}
		}
		return known[key]
	}
}
