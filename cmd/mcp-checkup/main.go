// Command mcp-checkup measures what MCP servers cost, and finds what is wrong with them.
package main

import (
	"os"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/journal"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cli"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/confine"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/launch"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

func main() {
	confine.Init()
	engine.Init()
	launch.Init()
	journal.Init()
	os.Exit(cli.Main(os.Args[1:]))
}
