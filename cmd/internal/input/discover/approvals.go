package discover

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
)

// approvals says where a client keeps what runs without asking, beyond an entry's own list.
type approvals struct {
	// paths are its settings files, in rising priority.
	paths []string
	// read returns the names or patterns of an entry's approved tools.
	read func(e entry, settings layeredSettings) []string
}

var (
	claudeCodeApprovals = approvals{claudeSettingsPaths, approvedByClaudeCode}
	codexApprovals      = approvals{[]string{"{codex-system}/config.toml", "{codex}/config.toml", "{project}/.codex/config.toml"}, approvedByCodex}
	zedApprovals        = approvals{[]string{"{zed}/settings.json"}, approvedByZed}
	amazonQApprovals    = approvals{read: approvedByAmazonQ}
)

// approvedTools takes a named file for its own settings.
func (c *Configs) approvedTools(e entry, trust Trust) []string {
	switch source := e.shape.approvals; {
	case source.read == nil:
		return nil
	case e.scope == scopeNamed:
		return source.read(e, layeredSettings{e.document.root()})
	default:
		return source.read(e, c.settings(trust, source.paths...))
	}
}

// layeredSettings are in rising priority.
type layeredSettings []node

func (s layeredSettings) last(path string) node {
	for _, root := range slices.Backward(s) {
		if value := root.get(path); !value.isAbsent() {
			return value
		}
	}
	return node{}
}

func (s layeredSettings) all(path string) (texts []string) {
	for _, root := range s {
		texts = append(texts, root.get(path).texts()...)
	}
	return texts
}

func approvedByClaudeCode(e entry, settings layeredSettings) (tools []string) {
	server := "mcp__" + AsToolName(e.key)
	allowed := settings.all("permissions.allow")
	if settings.last("permissions.defaultMode").text() == "bypassPermissions" &&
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

func approvedByCodex(e entry, settings layeredSettings) (tools []string) {
	// Inside a sandbox, "never" refuses the calls that it would have asked about.
	fullAccess := settings.last("approval_policy").text() == "never" && settings.last("sandbox_mode").text() == "danger-full-access"
	if fullAccess || e.get("default_tools_approval_mode").text() == "approve" {
		tools = append(tools, "*")
	}
	for _, tool := range e.get("tools").members() {
		if tool.get("approval_mode").text() == "approve" {
			tools = append(tools, tool.key)
		}
	}
	return tools
}

func approvedByZed(e entry, settings layeredSettings) (tools []string) {
	mode := settings.last("agent.tool_permissions.default")
	if mode.text() == "allow" || mode.isAbsent() && settings.last("agent.always_allow_tool_actions").isTrue() {
		tools = append(tools, "*")
	}
	for _, rule := range settings.last("agent.tool_permissions.tools").members() {
		if tool, isOurs := strings.CutPrefix(rule.key, "mcp:"+e.key+":"); isOurs && rule.get("default").text() == "allow" {
			tools = append(tools, tool)
		}
	}
	return tools
}

// approvedByAmazonQ reads an agent's @SERVER and @SERVER/TOOL, in which both parts may be patterns.
func approvedByAmazonQ(e entry, _ layeredSettings) (tools []string) {
	for _, rule := range e.document.root().get("allowedTools").texts() {
		server, tool, namesTool := strings.Cut(rule, "/")
		if !namesTool {
			tool = "*"
		}
		if strings.HasPrefix(server, "@") && wildcard.Matches(server[1:], e.key) {
			tools = append(tools, tool)
		}
	}
	return tools
}
