package usage

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Called is a tool of a server, as a client names it to a hook.
type Called struct{ name name }

// CalledAs builds a name from the server and the tool if the client gives them apart.
// Otherwise it uses the joined name: mcp__SERVER__TOOL, mcp_SERVER_TOOL or SERVER-TOOL.
func CalledAs(joined, server, tool string, arguments sdk.RawJSON) Called {
	n := name{kind: geminiTool, tool: strings.TrimPrefix(joined, "mcp_")}
	if rest, isJoined := strings.CutPrefix(joined, "mcp__"); isJoined { // the server's own name may hold the separator
		n = name{kind: joinedTool, tool: rest}
	} else if server != "" {
		n = name{kind: splitTool, server: server, tool: tool}
	}
	return Called{n.dispatching(arguments)}
}

// Guess splits the name of a server that is not configured.
func (c Called) Guess() (server, tool string) {
	if server, tool, isCut := strings.Cut(c.name.tool, "-"); isCut && c.name.kind == geminiTool && !strings.Contains(server, "_") {
		return server, tool
	}
	return c.name.guess()
}

// MayMean reports whether the name fits one of the server's own, whatever tools that has.
func (c Called) MayMean(server Server) bool {
	m := newMember(&server)
	return slices.ContainsFunc(m.entries, func(entry string) bool {
		_, _, isOurs := c.name.toolOf(entry, m)
		return isOurs
	})
}

// Meant is a tool that a call may mean. It has the tool's own name if the server is known to have it.
type Meant struct {
	Server *sdk.Server
	Tool   string
}

// Among returns the servers that fit best. They are several if they share a name.
func (c Called) Among(servers []Server) (meant []Meant) {
	j := &Joined{History: &History{}, matched: map[name][]match{}}
	for i := range servers {
		j.members = append(j.members, newMember(&servers[i]))
	}
	for _, found := range j.matches(c.name) {
		if next := (Meant{found.Server.Server, found.tool}); !slices.Contains(meant, next) {
			meant = append(meant, next)
		}
	}
	return meant
}
