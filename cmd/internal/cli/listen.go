package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"os"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/clientside"
)

const tokenVariable = "MCP_CHECKUP_TOKEN"

// listenFlag chooses between stdio and HTTP.
type listenFlag struct{ address, token string }

func (l *listenFlag) add(command *cobra.Command) {
	command.Flags().StringVar(&l.address, "listen", "", "serve Streamable HTTP at `[HOST:]PORT`, not stdio; beyond loopback, set "+tokenVariable)
	group(command, "Serving")
}

// takeToken keeps the token from the servers, which inherit the environment.
func (l *listenFlag) takeToken() {
	l.token = os.Getenv(tokenVariable)
	_ = os.Unsetenv(tokenVariable)
}

func (l *listenFlag) serve(ctx context.Context, console *console, open clientside.Opener) error {
	if l.address == "" {
		return clientside.Stdio(ctx, os.Stdin, os.Stdout, open)
	}
	host, port, err := net.SplitHostPort(l.address)
	if err != nil {
		host, port = "", l.address
	}
	if host = cmp.Or(host, "127.0.0.1"); !clientside.IsLoopback(host) && l.token == "" {
		return fmt.Errorf("other machines could reach %s; set %s to a long random token, or listen on loopback", host, tokenVariable)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return fmt.Errorf("--listen: %w; name a free port", err)
	}
	console.notice("listening on http://%s/mcp", listener.Addr())
	return clientside.HTTP(ctx, listener, l.token, open)
}
