package collect

import (
	"context"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/confined"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
)

func confinementOf(server *discover.Server, options Options) (*confined.Server, error) {
	return confined.New(server, EnvironmentOf(server.Launch, true), options.Keeps, func(warning string) {
		masker := server.NewMasker(false)
		options.Log.Warn(human.Clip(masker.Log(warning), longestReason), "server", masker.Text(server.Name))
	})
}

func confinedCommand(ctx context.Context, server *discover.Server, options Options) (*launch.Command, error) {
	confinement, err := confinementOf(server, options)
	if err != nil {
		return nil, err
	}
	return confinement.Command(ctx)
}
