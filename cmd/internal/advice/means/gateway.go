package means

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/jsonio"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/store"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/guard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/discover"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/gatewayfile"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// nameInGateway returns the server's name in the gateway's file, before it was made unique.
func nameInGateway(server *discover.Server) string { return server.Config.Names[0] }

// inGateway returns a change to the gateway's file, unless its entry is one that may not be edited.
func (m *Means) inGateway(server *discover.Server, edits ...discover.Edit) ([]Change, error) {
	change := Change{File: server.Config.File, Edits: edits}
	if slices.ContainsFunc(server.Origins, discover.Origin.IsOthers) {
		return nil, fmt.Errorf("the gateway of %s comes from your organization or a plugin; ask its owner to change %s",
			server.Name, change.File)
	}
	if server.Config.Scope == sdk.ScopeProject {
		folders := m.setup.ProjectFolders()
		if change.Within = folders[len(folders)-1]; !store.IsInside(change.File, change.Within) {
			return nil, fmt.Errorf("the project names a gateway's file outside itself; edit %s by hand", change.File)
		}
	}
	return []Change{change}, nil
}

func sharedGateway(server *discover.Server, how string) error {
	if len(server.Clients) == 1 {
		return nil
	}
	return fmt.Errorf("several clients share the gateway of %s; %s in %s if none of them needs it", server.Name, how, server.Config.File)
}

func (m *Means) turnOffInGateway(server *discover.Server) ([]Change, error) {
	if err := sharedGateway(server, "set enabled = false"); err != nil {
		return nil, err
	}
	return m.inGateway(server, discover.Edit{Path: []string{"servers", nameInGateway(server), "enabled"}, Set: jsontext.Value("false")})
}

// siblingTools returns the tools of the other servers behind the same gateway.
func (m *Means) siblingTools(server *discover.Server) (tools []string) {
	for _, other := range m.setup.Servers {
		if other != server && other.Gateway != "" && other.Config.File == server.Config.File {
			tools = append(tools, m.toolsOf(other)...)
		}
	}
	return tools
}

// hideBehindGateway edits the gateway's file if no other client runs it. Otherwise it takes the client's list of hidden tools.
func (m *Means) hideBehindGateway(server *discover.Server, origins []discover.Origin, hidden []string) ([]Change, error) {
	file, err := guard.ReadFile(server.Config.File, server.LookUp)
	if err != nil {
		return nil, err
	}
	name, siblings := nameInGateway(server), m.siblingTools(server)
	refusal := sharedGateway(server, "deny the tool under [[security.tools]]")
	var rules []jsontext.Value
	for _, tool := range hidden {
		if earlier := file.RuleOf(name, tool).Pattern; earlier != "" && refusal == nil {
			refusal = fmt.Errorf("the rule %q in %s would come first; deny %.60q above it", earlier, server.Config.File, tool)
		}
		rules = append(rules, jsontext.Value(jsonio.Encode(struct {
			Pattern string `json:"pattern"`
			Action  string `json:"action"`
		}{wildcard.Quote(gatewayfile.Qualified(name, tool)), gatewayfile.Deny})))
	}
	if refusal == nil {
		return m.inGateway(server, discover.Edit{Path: []string{"security", "tools"}, Add: rules})
	}
	// A client's rule must use the name under which the gateway lists the tool.
	// A list of the tools to keep would have to name all tools of the gateway.
	isRenamed := func(tool string) bool { return file.Alias(name, tool) != tool || slices.Contains(siblings, tool) }
	if file.Routing.Enabled || slices.ContainsFunc(hidden, isRenamed) || !origins[0].ListsHidden() {
		return nil, refusal
	}
	kept := slices.DeleteFunc(append(m.toolsOf(server), siblings...), func(tool string) bool { return slices.Contains(hidden, tool) })
	return gather(origins, func(o discover.Origin) ([]discover.FileEdit, error) { return m.hideBySetting(server, o, hidden, kept) })
}

// asServed returns the names by which a client knows the tools.
func (m *Means) asServed(server *discover.Server, reading, others []string) (servedReading, servedOthers []string, err error) {
	file, err := guard.ReadFile(server.Config.File, server.LookUp)
	if err != nil {
		return nil, nil, err
	}
	name, siblings := nameInGateway(server), m.siblingTools(server)
	for _, tool := range reading {
		if tool = file.Alias(name, tool); slices.Contains(siblings, tool) {
			tool = gatewayfile.Qualified(name, tool)
		}
		servedReading = append(servedReading, tool)
	}
	for _, tool := range others {
		servedOthers = append(servedOthers, file.NamesOf(name, tool)...)
	}
	return servedReading, servedOthers, nil
}
