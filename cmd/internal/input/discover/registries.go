package discover

import (
	"os"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// UsersRegistries returns the hosts in which the user's own npm, uv and pip would look for a package.
func UsersRegistries(ecosystem, name string) (hosts []string) {
	home, _ := os.UserHomeDir()
	for _, runner := range map[string][]Launch{
		sdk.EcosystemNPM:  {{Command: "npx", Args: []string{name}}},
		sdk.EcosystemPyPI: {{Command: "uvx", Args: []string{name}}, {Command: "pipx", Args: []string{"run", name}}},
	}[ecosystem] {
		entry := named(name, Launch{}).reachEntry(runner, home)
		entry.Ambient = reach.Inherited(os.Environ())
		hosts = lists.Union(hosts, reach.Of(entry).Registries)
	}
	return hosts
}
