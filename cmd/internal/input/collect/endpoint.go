package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
)

const maxHelperOutput = 1 << 20

// EnvironmentOf returns the variables with which a server is started.
func EnvironmentOf(configured discover.Launch, inheritEnv bool) launch.Environment {
	env := launch.BaseEnvironment()
	if inheritEnv || configured.InheritEnv {
		env = launch.InheritedEnvironment()
	} else if configured.StartsContainer() {
		env = launch.ContainerEnvironment()
	}
	for name, value := range configured.Ambient {
		env.Set(name, value)
	}
	for name, value := range configured.Env {
		if value == nil {
			env.Unset(name)
		} else {
			env.Set(name, *value)
		}
	}
	return env
}

func endpointOf(ctx context.Context, configured discover.Launch, inheritEnv bool, masker *mask.Masker) (wire.Endpoint, error) {
	command := launch.Command{Program: configured.Command, Args: configured.Args, Env: EnvironmentOf(configured, inheritEnv),
		Dir: configured.Dir}
	if configured.Command+configured.URL == "" {
		return wire.Endpoint{}, errors.New("it has neither a command nor a URL")
	}
	if configured.Sandbox != nil {
		return wire.Endpoint{}, nil // only its confinement makes its command
	}
	if configured.URL == "" {
		return wire.Endpoint{Command: &command}, nil
	}
	endpoint := wire.Endpoint{URL: configured.URL, Headers: map[string]string{}, SSE: configured.SSE, OnlyPublic: configured.OnlyPublic}
	maps.Copy(endpoint.Headers, configured.Headers)
	if configured.HeadersHelper != "" {
		command.Program, command.Args = launch.ShellCommand(configured.HeadersHelper)
		headers, err := runHeadersHelper(ctx, command)
		if err != nil {
			return endpoint, fmt.Errorf("its headersHelper failed: %w", err)
		}
		for name, value := range headers {
			masker.Learn(name, value)
			endpoint.Headers[name] = value
		}
	}
	return endpoint, nil
}

func runHeadersHelper(ctx context.Context, command launch.Command) (map[string]string, error) {
	process, err := launch.Start(command)
	if err != nil {
		return nil, err
	}
	defer process.Stop()
	defer context.AfterFunc(ctx, process.Stop)()
	var headers map[string]string
	if json.UnmarshalDecode(jsontext.NewDecoder(io.LimitReader(process.Stdout, maxHelperOutput), jsonio.Lenient), &headers) == nil {
		return headers, nil
	}
	return nil, cmp.Or(context.Cause(ctx), errors.New("it must print a JSON object of header names and values"))
}
