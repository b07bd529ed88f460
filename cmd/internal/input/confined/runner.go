package confined

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/packages"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	runners = []string{"npx", "pnpx", "bunx", "npm exec", "npm x", "pnpm dlx", "yarn dlx", "bun x", "uvx", "uv tool run", "pipx run"}
	// idleFlags change nothing in what a runner starts.
	idleFlags = []string{
		"-y", "--yes", "-q", "--quiet", "-s", "--silent", "--loglevel", "--no-progress", "--no-fund", "--no-audit", "--no-update-notifier",
		"--prefer-offline", "--prefer-online", "--isolated", "--refresh",
	}
)

const installYourself = "install the package yourself, and name its program as the command"

// packageOf returns nil for a command that fetches nothing.
// A runner needs the network and a cache, so it is never run in the sandbox: we fetch the package in its place.
func packageOf(l discover.Launch, facts reach.Facts, inherited launch.Environment) (*cachedPackage, error) {
	call, _ := reach.CallOf(l.Command, l.Args)
	switch {
	case call.Launcher == "uv run":
		return nil, errors.New("uv run installs as it starts, which a sandbox forbids; run uv sync, and name the program in .venv/bin")
	case slices.Contains(runners, call.Launcher):
	case len(facts.Packages) > 0:
		return nil, errors.New("a sandbox can fetch a package only if the command itself is a runner such as npx or uvx; write it so, or " +
			installYourself)
	default:
		return nil, nil
	}
	namesProgram := false
	for _, flag := range call.Flags {
		if flag == "--package" || flag == "--from" || flag == "--spec" || flag == "-p" && !strings.HasPrefix(call.Launcher, "uv") {
			namesProgram = true
		} else if !slices.Contains(idleFlags, flag) {
			return nil, fmt.Errorf("a sandbox cannot follow the option %s of %s; leave it out, or %s", flag, call.Launcher, installYourself)
		}
	}
	if len(facts.Packages) != 1 || len(call.Operands) == 0 {
		return nil, fmt.Errorf("a sandbox can fetch one package, of a registry or a repository, for %s; %s", call.Launcher, installYourself)
	}
	asked := facts.Packages[0]
	if asked.RegistrySetBy == sdk.SetByFolder || choosesRegistry(inherited) {
		return nil, errors.New("a sandbox fetches from the user's own registry, and this entry or its folder names another; " +
			installYourself)
	}
	text := facts.Requests[0].Spec
	if asked.Ecosystem == sdk.EcosystemNPM || asked.Ecosystem == sdk.EcosystemPyPI {
		text = asked.Ecosystem + ":" + launch.Join([]string{text})
	}
	target, isPackage, err := packages.ParseTarget(text)
	if err != nil {
		return nil, err
	} else if !isPackage {
		return nil, errors.New("a sandbox cannot fetch a package from this kind of address; write it as git+URL, or " + installYourself)
	}
	if namesProgram {
		target.Program = call.Operands[0]
	}
	args := call.Operands[1:]
	if len(args) > 0 && args[0] == "--" && asked.Ecosystem == sdk.EcosystemNPM {
		args = args[1:]
	}
	return newCachedPackage(target, asked, args)
}

// steering returns the variables that choose a registry.
func steering(env launch.Environment) map[string]string {
	chosen := map[string]string{}
	for name, value := range env {
		lower := strings.ToLower(name)
		isTools := strings.HasPrefix(lower, "npm_config_") || strings.HasPrefix(lower, "uv_") || strings.HasPrefix(lower, "pip_")
		if isTools && (strings.HasSuffix(lower, "registry") || strings.Contains(lower, "index") || strings.HasSuffix(lower, "find_links")) {
			chosen[name] = value
		}
	}
	return chosen
}

// choosesRegistry is true if a fetch by this process would ask another registry than the entry does, and so might get another package.
func choosesRegistry(env launch.Environment) bool {
	for name, value := range steering(env) {
		if os.Getenv(name) != value {
			return true
		}
	}
	return false
}
