package discover

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// clients are in the order in which their names win for a server that several of them configure.
var clients = []client{
	{
		id:        "claude-code",
		variables: shellVariables | emptyIsSet, environment: claudeCodeEnvironment, ambient: claudeCodeAmbient,
		locations: []location{
			{path: "{claude-managed}/managed-mcp.json", scope: sdk.ScopeManaged, exclusive: true},
			{path: "{claude-state}/.claude.json", scope: sdk.ScopeLocal, keys: []string{"projects.{project}.mcpServers"}},
			{path: "{project}/.mcp.json", scope: sdk.ScopeProject},
			{path: "{above}/.mcp.json", scope: sdk.ScopeProject},
			{path: "{claude-state}/.claude.json", scope: sdk.ScopeUser},
			{path: "{project}/.claude/agents/**/*.md", scope: sdk.ScopeProject, standalone: true, add: addSubagent},
			{path: "{claude}/agents/**/*.md", scope: sdk.ScopeUser, standalone: true, add: addSubagent},
		},
		settings: claudeSettingsPaths, approved: approvedByClaudeCode, preferences: claudeCodePreferences,
		plugins: claudeCodePlugins, switches: claudeCodeSwitches, refineUse: claudeCodeUse, asks: askedByClaudeCode,
		means: means{
			ruleFormat: "mcp__%s__%s", hide: hideInClaudeCode, turnOff: turnOffInClaudeCode, askFirst: askInClaudeCode, inTerminal: true,
		},
	},
	{
		id: "claude-desktop",
		locations: []location{
			{
				path:  "{local-app}/Packages/Claude_*/LocalCache/Roaming/Claude/Claude Extensions/*/manifest.json",
				scope: sdk.ScopeUser, add: addInstalledExtension,
			},
			// The Microsoft Store build reads this one, and may leave a stale copy of the next.
			{
				path:  "{local-app}/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json",
				scope: sdk.ScopeUser, exclusive: true,
			},
			{path: "{app}/Claude/claude_desktop_config.json", scope: sdk.ScopeUser},
			{path: "{app}/Claude/Claude Extensions/*/manifest.json", scope: sdk.ScopeUser, add: addInstalledExtension},
		},
		means: means{turnOff: turnOffInClaudeDesktop, byHand: "turn it off under Connectors in the menu of a chat"},
	},
	{
		id:        "cursor",
		variables: envVariables | editorVariables, honoursDisabled: true, splitsCommand: true, plugins: cursorPlugins,
		locations: []location{
			{path: "{project}/.cursor/mcp.json", scope: sdk.ScopeProject},
			{path: "{home}/.cursor/mcp.json", scope: sdk.ScopeUser},
		},
		approved: approvedByCursor,
		approvalSettings: []string{
			"{home}/.cursor/permissions.json", "{home}/.cursor/cli-config.json",
			"{project}/.cursor/permissions.json", "{project}/.cursor/cli.json",
		},
		means: means{turnOff: setDisabled, askFirst: askInCursor},
	},
	{
		id:        "vscode",
		variables: envVariables | editorVariables | inputVariables,
		locations: slices.Concat([]location{
			{path: "{project}/.vscode/mcp.json", scope: sdk.ScopeProject, keys: []string{"servers"}},
			{path: "{project}/.vscode/settings.json", scope: sdk.ScopeProject, keys: vscodeSettingsKeys},
			{path: "{project}/*.code-workspace", scope: sdk.ScopeProject, keys: []string{"settings.mcp.servers", "mcp.servers"}},
			{path: "{project}/.devcontainer/devcontainer.json", scope: sdk.ScopeProject, keys: devcontainerKeys},
			{path: "{project}/.devcontainer.json", scope: sdk.ScopeProject, keys: devcontainerKeys},
		}, inVSCode(
			location{path: "mcp.json", keys: []string{"servers"}},
			location{path: "settings.json", keys: vscodeSettingsKeys},
			location{path: "profiles/*/mcp.json", keys: []string{"servers"}},
		), vscodeBorrowed),
		approved: approvedByVSCode, approvalSettings: vscodeUserSettings,
		settings: []string{"{app}/Code/User/settings.json"},
		means:    means{askFirst: askInVSCode, byHand: `run "MCP: List Servers", pick it and disable it`},
	},
	{
		id:        "windsurf",
		variables: envVariables | fileVariables, honoursDisabled: true, filters: filters{except: "disabledTools"},
		locations: []location{
			{path: "{home}/.codeium/windsurf/mcp_config.json", scope: sdk.ScopeUser},
			{path: "{home}/.codeium/mcp_config.json", scope: sdk.ScopeUser},
			{path: "{dot-config}/devin/mcp_config.json", scope: sdk.ScopeUser},
		},
		means: means{turnOff: setDisabled},
	},
	{
		id:   "codex",
		read: readCodex, honoursDisabled: true, mergesEntries: true, filters: filters{only: "enabled_tools", except: "disabled_tools"},
		locations: []location{
			{path: "{codex-managed}/managed_config.toml", scope: sdk.ScopeManaged, keys: []string{"mcp_servers"}},
			{path: "{project}/.codex/config.toml", scope: sdk.ScopeProject, keys: []string{"mcp_servers"}},
			{path: "{codex}/config.toml", scope: sdk.ScopeUser, keys: []string{"mcp_servers"}},
			{path: "{codex-system}/config.toml", scope: sdk.ScopeManaged, keys: []string{"mcp_servers"}},
		},
		settings: codexSettingsPaths, plugins: codexPlugins, approved: approvedByCodex, asks: askedByCodex, preferences: codexPreferences,
		means: means{turnOff: clearEnabled, askFirst: askInCodex, inTerminal: true},
	},
	{
		id:        "gemini-cli",
		variables: shellVariables | bareVariables | percentVariables, read: readGemini, mergesUserFiles: true,
		environment: geminiEnvironment,
		locations: []location{
			{path: "{gemini-system}/settings.json", scope: sdk.ScopeManaged},
			{path: "{project}/.gemini/settings.json", scope: sdk.ScopeProject},
			{path: "{gemini}/settings.json", scope: sdk.ScopeUser},
		},
		plugins: geminiExtensions, switches: geminiSwitches, filters: filters{only: "includeTools", except: "excludeTools"},
		means: means{turnOff: turnOffInGemini, inTerminal: true},
	},
	{
		id:   "zed",
		read: readZed, elsewhere: zedElsewhere, honoursDisabled: true, settings: []string{"{zed}/settings.json"},
		approved: approvedByZed, asks: askedByZed,
		locations: []location{
			{path: "{project}/.zed/settings.json", scope: sdk.ScopeProject, keys: []string{"context_servers"}},
			{path: "{zed}/settings.json", scope: sdk.ScopeUser, keys: []string{"context_servers"}},
		},
		means: means{turnOff: clearEnabled, askFirst: askInZed},
	},
	{
		id:        "cline",
		variables: envVariables, honoursDisabled: true, nestsTransport: true,
		locations: append([]location{{path: "{cline-file}", scope: sdk.ScopeUser}},
			inVSCode(location{path: "globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json", add: addOlderClineFile})...),
		means: means{turnOff: setDisabled},
	},
	{
		id:        "roo",
		variables: envVariables | editorVariables, honoursDisabled: true, filters: filters{except: "disabledTools"},
		locations: append([]location{{path: "{project}/.roo/mcp.json", scope: sdk.ScopeProject}},
			inVSCode(location{path: "globalStorage/rooveterinaryinc.roo-cline/settings/mcp_settings.json"})...),
		means: means{turnOff: setDisabled},
	},
	{
		id:        "continue",
		variables: secretVariables, read: readContinue, elsewhere: continueElsewhere, takesList: true, mergesUserFiles: true,
		locations: []location{
			{path: "{project}/.continue/mcpServers/*.y*ml", scope: sdk.ScopeProject},
			{path: "{project}/.continue/mcpServers/*.json", scope: sdk.ScopeProject},
			{path: "{home}/.continue/config.yaml", scope: sdk.ScopeUser},
			{path: "{home}/.continue/mcpServers/*.y*ml", scope: sdk.ScopeUser},
			{path: "{home}/.continue/mcpServers/*.json", scope: sdk.ScopeUser},
		},
	},
	{
		id:        "opencode",
		variables: braceVariables | fileVariables, read: readOpenCode, isEntry: isOpenCodeEntry,
		elsewhere: openCodeElsewhere, honoursDisabled: true,
		locations: openCodeLocations, mergesUserFiles: true, mergesEntries: true, nearestFirst: true,
		settings: risingPaths(openCodeLocations), preferences: openCodePreferences, refineUse: openCodeUse, asks: askedByOpenCode,
		means: means{ruleFormat: "%s_%s", hide: hideInOpenCode, turnOff: turnOffInOpenCode, inTerminal: true},
	},
	{
		id:        "goose",
		variables: entryVariables | bareVariables,
		read:      readGoose, isEntry: isGooseEntry, honoursDisabled: true, filters: filters{only: "available_tools", emptyIsAll: true},
		locations: []location{{path: "{goose}/config.yaml", scope: sdk.ScopeUser, keys: []string{"extensions"}}},
		means:     means{turnOff: clearEnabled},
	},
	{
		id:        "kiro",
		variables: shellVariables, honoursDisabled: true, filters: filters{except: "disabledTools"},
		locations: []location{
			{path: "{project}/.kiro/settings/mcp.json", scope: sdk.ScopeProject},
			{path: "{home}/.kiro/settings/mcp.json", scope: sdk.ScopeUser, keys: []string{"mcpServers", "powers.mcpServers"}},
		},
		settings:    []string{"{home}/.kiro/settings/cli.json"},
		preferences: loadingKeys("toolSearch.enabled", "toolSearch.minPct", "toolSearch.minTokens"),
		means:       means{turnOff: setDisabled},
	},
	{
		id:        "amazon-q",
		variables: envVariables, honoursDisabled: true, refineUse: amazonQUse, approved: approvedByAmazonQ,
		locations: []location{
			{path: "{project}/.amazonq/mcp.json", scope: sdk.ScopeProject},
			{path: "{project}/.amazonq/cli-agents/*.json", scope: sdk.ScopeProject, standalone: true},
			{path: "{home}/.aws/amazonq/mcp.json", scope: sdk.ScopeUser},
			{path: "{home}/.aws/amazonq/cli-agents/*.json", scope: sdk.ScopeUser, standalone: true},
			{path: "{home}/.aws/amazonq/agents/default.json", scope: sdk.ScopeUser, standalone: true},
		},
		means: means{hide: hideInAmazonQ, turnOff: setDisabled, askFirst: askInAmazonQ},
	},
	{
		id:        "copilot-cli",
		variables: shellVariables | bareVariables | nameVariables | emptyIsSet, nearestFirst: true, filters: filters{only: "tools"},
		locations: []location{
			{path: "{project}/.mcp.json", scope: sdk.ScopeProject, add: addWrappedOrBare, borrowedBy: []string{"{copilot}"}},
			{path: "{project}/.github/mcp.json", scope: sdk.ScopeProject, add: addWrappedOrBare},
			{path: "{copilot}/mcp-config.json", scope: sdk.ScopeUser},
		},
		plugins: copilotPlugins, switches: copilotSwitches,
		settings: []string{"{copilot}/settings.json"}, preferences: copilotPreferences, refineUse: copilotUse,
		means: means{turnOff: turnOffInCopilot, inTerminal: true},
	},
	{
		id:              "antigravity",
		honoursDisabled: true, filters: filters{except: "disabledTools"},
		locations: []location{
			{path: "{project}/.agents/mcp_config.json", scope: sdk.ScopeProject},
			{path: "{home}/.gemini/config/mcp_config.json", scope: sdk.ScopeUser},
			{path: "{home}/.gemini/antigravity/mcp_config.json", scope: sdk.ScopeUser},
			{path: "{home}/.gemini/antigravity-cli/mcp_config.json", scope: sdk.ScopeUser},
		},
		means: means{turnOff: setDisabled},
	},
	{
		id:        "amp",
		variables: shellVariables, nearestFirst: true,
		locations: []location{
			{path: "{amp-managed}/managed-settings.json", scope: sdk.ScopeManaged, keys: ampKeys},
			{path: "{project}/.amp/settings.json", scope: sdk.ScopeProject, keys: ampKeys},
			{path: "{project}/.amp/settings.jsonc", scope: sdk.ScopeProject, keys: ampKeys},
			{path: "{xdg}/amp/settings.json", scope: sdk.ScopeUser, keys: ampKeys},
			{path: "{xdg}/amp/settings.jsonc", scope: sdk.ScopeUser, keys: ampKeys},
		},
		means: means{inTerminal: true},
	},
	{
		id:        "factory",
		variables: shellVariables, honoursDisabled: true,
		locations: []location{
			// Which of the two wins is not known, so both are scanned.
			{path: "{project}/.factory/mcp.json", scope: sdk.ScopeProject, standalone: true},
			{path: "{home}/.factory/mcp.json", scope: sdk.ScopeUser},
		},
		means: means{turnOff: setDisabled, inTerminal: true},
	},
	{id: "lm-studio", locations: []location{{path: "{home}/.lmstudio/mcp.json", scope: sdk.ScopeUser}}},
	{
		id:        "trae",
		variables: editorVariables, honoursDisabled: true,
		locations: []location{
			{path: "{project}/.trae/mcp.json", scope: sdk.ScopeProject, standalone: true},
			{path: "{app}/Trae/User/mcp.json", scope: sdk.ScopeUser},
			{path: "{app}/Trae CN/User/mcp.json", scope: sdk.ScopeUser},
		},
		means: means{turnOff: setDisabled},
	},
}

// namedClient reads a file that was given with --config, whichever client it is for.
var namedClient = client{
	id:        "command-line",
	variables: shellVariables | envVariables | editorVariables | inputVariables, honoursDisabled: true, splitsCommand: true,
	// These keys clash with no other client's.
	read: readGemini, nestsTransport: true, approved: approvedInAnyFile,
	means: means{askFirst: askInAnyFile},
}

var (
	vscodeSettingsKeys = []string{"mcp.servers"}
	ampKeys            = []string{"amp.mcpServers"}
	devcontainerKeys   = []string{"customizations.vscode.mcp.servers"}

	openCodeKeys      = []string{"mcp.servers", "mcp"}
	openCodeLocations = []location{
		{path: "{opencode-managed}/opencode.jsonc", scope: sdk.ScopeManaged, keys: openCodeKeys},
		{path: "{opencode-managed}/opencode.json", scope: sdk.ScopeManaged, keys: openCodeKeys},
		{path: openCodeContent, scope: sdk.ScopeUser, keys: openCodeKeys},
		{path: "{opencode-folder}/opencode.jsonc", scope: sdk.ScopeUser, keys: openCodeKeys},
		{path: "{opencode-folder}/opencode.json", scope: sdk.ScopeUser, keys: openCodeKeys},
		{path: "{home}/.opencode/opencode.jsonc", scope: sdk.ScopeUser, keys: openCodeKeys},
		{path: "{home}/.opencode/opencode.json", scope: sdk.ScopeUser, keys: openCodeKeys},
		{path: "{project}/.opencode/opencode.jsonc", scope: sdk.ScopeProject, keys: openCodeKeys},
		{path: "{project}/.opencode/opencode.json", scope: sdk.ScopeProject, keys: openCodeKeys},
		{path: "{project}/opencode.jsonc", scope: sdk.ScopeProject, keys: openCodeKeys},
		{path: "{project}/opencode.json", scope: sdk.ScopeProject, keys: openCodeKeys},
		{path: "{opencode-file}", scope: sdk.ScopeUser, keys: openCodeKeys},
		{path: "{xdg}/opencode/opencode.jsonc", scope: sdk.ScopeUser, keys: openCodeKeys},
		{path: "{xdg}/opencode/opencode.json", scope: sdk.ScopeUser, keys: openCodeKeys},
		{path: "{xdg}/opencode/config.json", scope: sdk.ScopeUser, keys: openCodeKeys},
	}
)

func risingPaths(locations []location) (paths []string) {
	for _, location := range slices.Backward(locations) {
		paths = append(paths, location.path)
	}
	return paths
}
