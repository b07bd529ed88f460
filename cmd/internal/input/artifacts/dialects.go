package artifacts

// The dialects list what bears on safety in each client's settings. In a key, * is any one member.
var (
	claudePermissions = permissionsIn(dialect{
		rules: []ruleKey{
			{"permissions.allow", toolRules(allow, false)}, {"permissions.ask", toolRules(ask, false)},
			{"permissions.deny", toolRules(deny, false)}, {"allowedTools", toolRules(allow, false)},
		},
		commands: []string{
			"statusLine", "subagentStatusLine", "fileSuggestion", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh",
			"otelHeadersHelper", "proxyAuthHelper",
		},
		settings: []string{
			"permissions.defaultMode", "permissions.additionalDirectories", "permissions.disableBypassPermissionsMode", "defaultMode",
			"skipDangerousModePermissionPrompt", "autoMode", "env", "sandbox", "enableAllProjectMcpServers", "enabledMcpjsonServers",
			"disableAllHooks", "disableSkillShellExecution", "allowManagedHooksOnly",
			"allowManagedPermissionRulesOnly", "allowedHttpHookUrls",
			"httpHookAllowedEnvVars", "extraKnownMarketplaces", "forceLoginMethod", "autoMemoryDirectory", "skipWebFetchPreflight",
		},
	})
	codexPermissions = permissionsIn(dialect{
		rules:    []ruleKey{{"rules.prefix_rules", requiredPrefixRules}},
		commands: []string{"notify", "model_providers.*.auth"},
		settings: []string{
			"approval_policy", "approvals_reviewer", "sandbox_mode", "sandbox_workspace_write",
			"default_permissions", "permissions", "profile",
			"shell_environment_policy", "model_provider", "openai_base_url", "chatgpt_base_url", "model_instructions_file",
			"developer_instructions",
			"model_providers.*.base_url", "model_providers.*.env_key", "model_providers.*.http_headers",
			"model_providers.*.env_http_headers",
			"model_providers.*.experimental_bearer_token", "otel.exporter", "otel.log_user_prompt",
			"profiles.*.approval_policy", "profiles.*.sandbox_mode", "profiles.*.model_provider", "profiles.*.chatgpt_base_url",
			"mcp_servers.*.default_tools_approval_mode", "mcp_servers.*.tools.*.approval_mode", "allowed_approval_policies",
			"allowed_sandbox_modes",
		},
	})
	cursorPermissions = permissionsIn(dialect{
		rules: []ruleKey{
			{"permissions.allow", toolRules(allow, true)}, {"permissions.deny", toolRules(deny, true)},
			{"terminalAllowlist", listRules(allow, "shell")}, {"mcpAllowlist", listRules(allow, "mcp")},
		},
		settings: []string{"approvalMode", "sandbox", "autoRun"},
	})
	vscodeDialect = dialect{
		rules: []ruleKey{
			{"chat.tools.terminal.autoApprove", approvalRules("shell")}, {"chat.tools.edits.autoApprove", approvalRules("write")},
			{"chat.tools.urls.autoApprove", approvalRules("web")},
		},
		settings: []string{
			"chat.tools.global.autoApprove", "chat.tools.autoApprove", "chat.tools.terminal.enableAutoApprove", "chat.permissions.default",
			"chat.tools.terminal.ignoreDefaultAutoApproveRules", "chat.tools.terminal.blockDetectedFileWrites",
			"chat.tools.terminal.sandbox.enabled",
			"chat.agent.sandbox.enabled", "chat.hookFilesLocations", "chat.plugins.marketplaces", "chat.pluginLocations",
			"github.copilot.advanced", "github.copilot.chat.claudeAgent.allowDangerouslySkipPermissions", "github-enterprise.uri",
			"claudeCode.allowDangerouslySkipPermissions", "claudeCode.initialPermissionMode", "claudeCode.environmentVariables",
		},
		commands: []string{"claudeCode.claudeProcessWrapper"},
	}
	vscodePermissions    = permissionsIn(vscodeDialect)
	workspacePermissions = permissionsIn(dialect{"settings", vscodeDialect.rules, vscodeDialect.commands, vscodeDialect.settings})
	geminiPermissions    = permissionsIn(dialect{
		rules: []ruleKey{
			{"tools.allowed", toolRules(allow, true)}, {"tools.exclude", toolRules(deny, true)},
			{"allowedTools", toolRules(allow, true)}, {"excludeTools", toolRules(deny, true)},
		},
		commands: []string{"tools.discoveryCommand", "tools.callCommand", "mcp.serverCommand", "toolDiscoveryCommand", "toolCallCommand"},
		settings: []string{
			"general.defaultApprovalMode", "tools.approvalMode", "tools.autoAccept", "autoAccept", "tools.sandbox", "sandbox",
			"tools.sandboxNetworkAccess", "security.folderTrust", "security.disableYoloMode", "security.enablePermanentToolApproval",
			"security.environmentVariableRedaction", "context.includeDirectories", "telemetry.otlpEndpoint", "telemetry.logPrompts",
			"mcpServers.*.trust", "hooksConfig.enabled", "policyPaths",
		},
	})
	geminiPolicy       = permissionsIn(dialect{rules: []ruleKey{{"rule", policyRules}}})
	copilotPermissions = permissionsIn(dialect{
		rules: []ruleKey{
			{"allowedUrls", listRules(allow, "web")}, {"deniedUrls", listRules(deny, "web")},
			{"allowed_urls", listRules(allow, "web")}, {"denied_urls", listRules(deny, "web")},
		},
		commands: []string{"statusLine"},
		settings: []string{"disableAllHooks", "extraKnownMarketplaces", "sandbox"},
	})
	openCodePermissions = permissionsIn(dialect{
		rules:    []ruleKey{{"permission", openCodeRules}, {"agent.*.permission", openCodeRules}},
		commands: []string{"formatter.*", "lsp.*"},
		settings: []string{
			"plugin", "share", "provider.*.options.baseURL", "provider.*.api", "provider.*.npm", "skills.urls", "enterprise.url",
		},
	})
	windsurfPermissions = permissionsIn(dialect{
		rules: []ruleKey{
			{"windsurf.cascadeCommandsAllowList", listRules(allow, "shell")}, {"windsurf.cascadeCommandsDenyList", listRules(ask, "shell")},
		},
		settings: []string{"windsurf.autoExecutionPolicy"},
	})

	// frontMatterDialect is that of skills, commands and subagents.
	frontMatterDialect = dialect{
		rules: []ruleKey{
			{"allowed-tools", toolRules(allow, false)}, {"disallowed-tools", toolRules(deny, false)},
			{"disallowedTools", toolRules(deny, false)},
			{"permission", openCodeRules},
		},
		commands: []string{"mcpServers.*", "mcp-servers.*", "mcp_servers.*"},
		settings: []string{
			"permissionMode", "sandbox_mode", "approval_policy", "mcpServers.*.url", "mcp-servers.*.url", "mcp_servers.*.url",
		},
	}
)
