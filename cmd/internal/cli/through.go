package cli

import (
	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// seeThrough makes an entry that runs serve --wrap stand for the server behind it, and returns what the proxy serves of that.
func seeThrough(server *discover.Server) *proxy.Shape {
	if !server.RunsThisProgram() {
		return nil
	}
	inner, shape := parseServe(server.Launch.Args, func(name string) (string, bool) {
		if value := server.Launch.Env[name]; value != nil {
			return *value, true
		}
		return "", true // it is not set here, but may be for the client
	})
	if inner == nil {
		return nil
	}
	shown, _ := parseServe(server.Config.Args, func(string) (string, bool) { return "", true })
	if shown == nil || (shown.Launch.URL == "") != (inner.Launch.URL == "") { // a variable stands for the address
		shown = &discover.Server{Launch: discover.Launch{URL: server.Config.Args[len(server.Config.Args)-1]}}
	}
	server.Unwrap(inner.Launch, shown.Launch)
	return &shape
}

// parseServe returns nil for any other command line.
func parseServe(args []string, lookUp func(string) (string, bool)) (*discover.Server, proxy.Shape) {
	var serve serveCommand
	command := &cobra.Command{}
	serve.addFlags(command)
	command.Flags().String("log-level", "", "")
	if command.Flags().Parse(args) != nil || command.Flags().Arg(0) != "serve" || serve.listen.address+serve.gatewayFile != "" {
		return nil, proxy.Shape{}
	}
	inner, _ := serve.wrap.server(command.Flags().Args()[1:], command.ArgsLenAtDash() == 1, lookUp)
	return inner, serve.shape.shape()
}

// measureServed returns the server as a proxy of that shape would show it.
func measureServed(source engine.Source, shape proxy.Shape) sdk.Server {
	source.Surface = &engine.Surface{Tools: shape.Tools(source.Surface.Tools)}
	return engine.NewInventory([]engine.Source{source}, nil).Servers[0]
}

// noteServed adds to a server the weights of what is served of it, which are some of its tools in their order.
func noteServed(server *sdk.Server, served sdk.Server) {
	server.ServedTokens = served.Tokens
	rest := served.Tools
	for i, tool := range server.Tools {
		if len(rest) > 0 && rest[0].Name == tool.Name {
			server.Tools[i].ServedTokens, rest = &rest[0].Tokens, rest[1:]
		}
	}
}
