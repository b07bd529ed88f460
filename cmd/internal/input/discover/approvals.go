package discover

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// approvedTools lists the tools that run without asking. A file named by a flag serves as its own settings.
func (c *Configs) approvedTools(e entry, trust Trust) []string {
	switch {
	case e.shape.approved == nil:
		return nil
	case e.scope == sdk.ScopeNamed:
		return e.shape.approved(e, layeredSettings{e.document})
	case e.shape.approvalSettings != nil:
		return e.shape.approved(e, c.settings(trust, e.shape.approvalSettings...))
	}
	return e.shape.approved(e, c.settings(trust, e.shape.settings...))
}

// approvalsOfBoth keeps apart what each client approves, once two entries are one server.
func approvalsOfBoth(first, second *Server) map[string][]string {
	if len(first.Config.AutoApprove)+len(second.Config.AutoApprove) == 0 {
		return nil
	}
	both := map[string][]string{}
	for _, server := range []*Server{first, second} {
		for _, client := range server.Clients {
			tools := server.Config.Approvals[client]
			if server.Config.Approvals == nil {
				tools = server.Config.AutoApprove
			}
			if len(tools) > 0 {
				both[client] = lists.Union(both[client], tools)
			}
		}
	}
	return both
}

func approvedByClaudeCode(e entry, settings layeredSettings) (tools []string) {
	server := "mcp__" + AsToolName(e.Key)
	allowed := settings.all("permissions.allow")
	if settings.last("permissions.defaultMode").Text() == "bypassPermissions" &&
		!slices.Contains(settings.all("permissions.disableBypassPermissionsMode"), "disable") {
		allowed = append(allowed, server)
	}
	stricter := slices.Concat(settings.all("permissions.ask"), settings.all("permissions.deny"))
	for _, rule := range allowed {
		if rule == server {
			rule += "__*"
		}
		// Claude Code passes over an allow rule with a wildcard before the tool's name.
		tool, isOurs := strings.CutPrefix(rule, server+"__")
		if isOurs && !slices.ContainsFunc(stricter, func(other string) bool { return other == server || wildcard.Matches(other, rule) }) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// codexNeverAsks is false inside a sandbox, where "never" refuses the calls that it would have asked about.
func codexNeverAsks(settings layeredSettings) bool {
	return settings.last("approval_policy").Text() == "never" && settings.last("sandbox_mode").Text() == "danger-full-access"
}

func approvedByCodex(e entry, settings layeredSettings) (tools []string) {
	if codexNeverAsks(settings) || e.Get("default_tools_approval_mode").Text() == "approve" {
		tools = append(tools, "*")
	}
	for _, tool := range e.Get("tools").Members() {
		if tool.Get("approval_mode").Text() == "approve" {
			tools = append(tools, tool.Key)
		}
	}
	return tools
}

// approvedByCursor reads the editor's SERVER:TOOL and the CLI's Mcp(SERVER:TOOL), in which both parts may be patterns.
func approvedByCursor(e entry, settings layeredSettings) []string {
	ofServer := func(rules []string, prefix, suffix string) (tools []string) {
		for _, rule := range rules {
			rule, isMCP := strings.CutPrefix(rule, prefix)
			server, tool, namesTool := strings.Cut(strings.TrimSuffix(rule, suffix), ":")
			if isMCP && namesTool && wildcard.Matches(strings.ToLower(strings.TrimSpace(server)), strings.ToLower(e.Key)) {
				tools = append(tools, strings.TrimSpace(tool))
			}
		}
		return tools
	}
	denied := ofServer(settings.all("permissions.deny"), "Mcp(", ")")
	inCLI := slices.DeleteFunc(ofServer(settings.all("permissions.allow"), "Mcp(", ")"), func(tool string) bool {
		return wildcard.MatchesAny(denied, tool)
	})
	return append(ofServer(settings.all("mcpAllowlist"), "", ""), inCLI...)
}

// approvedInAnyFile reads the keys of a named file that are one client's alone.
func approvedInAnyFile(e entry, settings layeredSettings) []string {
	return append(approvedByAmazonQ(e, settings), approvedByVSCode(e, settings)...)
}

func approvedByZed(e entry, settings layeredSettings) (tools []string) {
	mode := settings.last("agent.tool_permissions.default")
	if mode.Text() == "allow" || mode.IsAbsent() && settings.last("agent.always_allow_tool_actions").IsTrue() {
		tools = append(tools, "*")
	}
	for _, rule := range settings.last("agent.tool_permissions.tools").Members() {
		if tool, isOurs := strings.CutPrefix(rule.Key, "mcp:"+e.Key+":"); isOurs && rule.Get("default").Text() == "allow" {
			tools = append(tools, tool)
		}
	}
	return tools
}

// approvedByAmazonQ reads an agent's @SERVER and @SERVER/TOOL, in which both parts may be patterns.
func approvedByAmazonQ(e entry, _ layeredSettings) (tools []string) {
	for _, rule := range e.document.Root().Get("allowedTools").Texts() {
		server, tool, namesTool := strings.Cut(rule, "/")
		if !namesTool {
			tool = "*"
		}
		if strings.HasPrefix(server, "@") && wildcard.Matches(server[1:], e.Key) {
			tools = append(tools, tool)
		}
	}
	return tools
}
