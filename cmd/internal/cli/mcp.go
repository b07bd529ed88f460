package cli

import (
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/preflight"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

func newMCP() *cobra.Command {
	var folders []string
	command := &cobra.Command{
		Use:     "mcp",
		Short:   "Offer scorecard to an assistant, as an MCP server",
		Long:    "Serve the five preflight tools on stdio. They read only below the roots, apply\nthe built-in rules, and start no command.",
		Example: "  claude mcp add preflight -- mcp-checkup mcp --root ~/projects",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if folders == nil {
				folders = []string{"."}
			}
			roots, err := preflight.NewRoots(folders)
			if err != nil {
				return err
			}
			server := &preflight.Server{
				Identity: wire.Identity{Name: "mcp-checkup", Version: version.String()}, Roots: roots,
				Checks: sync.OnceValues(func() (*engine.Engine, error) {
					return engine.Load(command.Context(), engine.Options{ForAuthors: true})
				}),
			}
			return clientside.Stdio(command.Context(), os.Stdin, os.Stdout, server.Open)
		},
	}
	command.Flags().StringArrayVar(&folders, "root", nil, "let the tools read below `DIR` (repeats; default this directory)")
	return command
}
