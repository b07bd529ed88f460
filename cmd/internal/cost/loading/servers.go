package loading

import (
	"slices"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/engine/tokens"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// request is what a client has to tell the model of its servers.
type request struct {
	settings settings
	servers  []*usedServer
	defers   bool
	nameOf   func(server, tool string) string
}

type serverTokens struct{ tools, names, instructions int }

// plainServers sends tools and instructions as the server gives them, and a line for each deferred tool.
func plainServers(r request) serverTokens {
	sent := r.tools(func(sdk.Tool) int { return 0 })
	for _, server := range r.servers {
		sent.instructions += server.OtherTokens.Instructions
	}
	return sent
}

// tools counts the tools under the client's names. The function gives what else the client adds to a tool, or takes from it.
func (r request) tools(change func(sdk.Tool) int) (sent serverTokens) {
	for _, server := range r.servers {
		for _, tool := range server.sent {
			prefix := tokens.Count(r.nameOf(server.use.Name, tool.Name)) - tokens.Count(tool.Name)
			sent.tools += tool.Tokens.Anthropic + prefix + change(tool)
		}
		for _, tool := range server.deferred {
			sent.names += tokens.Count(r.nameOf(server.use.Name, tool.Name) + "\n")
		}
	}
	return sent
}

// instructions counts each server's instructions in the client's wrapping, and its heading once.
func (r request) instructions(heading int, wrapped func(server, text string) int) (total int) {
	for _, server := range r.servers {
		if text := server.Surface.Instructions; text != "" {
			total, heading = total+heading+wrapped(server.use.Name, text), 0
		}
	}
	return total
}

// offersResources is true if a server declares resources, even none. A client then adds tools of its own to read them.
func (r request) offersResources() bool {
	return slices.ContainsFunc(r.servers, func(server *usedServer) bool { return server.Surface.Resources != nil })
}

// cut keeps so many characters, and marks a text that was longer.
func cut(text string, characters int, mark string) string {
	if utf8.RuneCountInString(text) <= characters {
		return text
	}
	return string([]rune(text)[:max(0, characters)]) + mark
}
