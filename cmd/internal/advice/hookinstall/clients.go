package hookinstall

// client declares where one client keeps its hooks, and how it spells them. A path starts with the name of one of discovery's folders.
type client struct {
	id string
	// homes are the places of which one exists where the client is in use.
	homes []string
	// projectFile is below the project's root.
	userFile, projectFile string
	// managedFile is where device management puts the managed form, on Linux, macOS and Windows.
	managedFile [3]string
	// projectRoot starts a path in a project's hook. It is "" where hooks run in the root.
	projectRoot string
	// isVersioned is true if the file needs "version".
	isVersioned bool
	handler     func(command) handler

	// switches are the settings that keep the hook from running. held are the settings by which the managed form overrides them.
	switches, held []setting
	// whenInstalled and whenManaged say what is left to do.
	whenInstalled, whenManaged string
}

// setting is a value at a dotted path of keys, in any of some files.
type setting struct {
	keys, value string
	files       []string
}

// handler has the keys of all clients.
type handler struct {
	Name       string `json:"name,omitempty"`
	Type       string `json:"type,omitempty"`
	Command    string `json:"command,omitempty"`
	Shell      string `json:"shell,omitempty"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	// More has the members that the event needs.
	More map[string]any `json:",embed"`
}

var (
	claudeManaged  = []string{"{claude-managed}/managed-settings.json"}
	claudeSettings = append([]string{"{claude}/settings.json", "{project}/.claude/settings.json", "{project}/.claude/settings.local.json"},
		claudeManaged...)
	codexManaged    = []string{"{codex-system}/requirements.toml"}
	codexSettings   = append([]string{"{codex}/config.toml", "{project}/.codex/config.toml", "{codex-system}/config.toml"}, codexManaged...)
	geminiSettings  = []string{"{gemini}/settings.json", "{project}/.gemini/settings.json", "{gemini-system}/settings.json"}
	copilotSettings = []string{
		"{copilot}/settings.json", "{copilot}/config.json", "{project}/.github/copilot/settings.json",
		"{project}/.github/copilot/settings.local.json",
	}
)

var clients = []client{
	{
		id: "claude-code", homes: []string{"{claude}", "{claude-state}/.claude.json"},
		userFile: "{claude}/settings.json", projectFile: ".claude/settings.json", projectRoot: "${CLAUDE_PROJECT_DIR}/",
		managedFile: [3]string{
			"/etc/claude-code/managed-settings.d/mcp-checkup-hook.json",
			"/Library/Application Support/ClaudeCode/managed-settings.d/mcp-checkup-hook.json",
			`C:\Program Files\ClaudeCode\managed-settings.d\mcp-checkup-hook.json`,
		},
		// A list of "args" would need no quotes, but other clients run these hooks too, and would drop it.
		handler: func(c command) handler {
			h := handler{Type: "command", Command: c.line()}
			if c.isForWindows && !c.isPlain() {
				h.Shell = "powershell"
			}
			return h
		},
		switches: []setting{{"disableAllHooks", "true", claudeSettings}, {"allowManagedHooksOnly", "true", claudeManaged}},
		whenManaged: `A user's "disableAllHooks" does not reach a managed hook. ` +
			`"allowManagedHooksOnly": true in that file turns all other hooks off.`,
	},
	{
		id: "codex", homes: []string{"{codex}"},
		userFile: "{codex}/hooks.json", projectFile: ".codex/hooks.json", projectRoot: gitRoot,
		managedFile: [3]string{
			"/etc/codex/requirements.toml", "/etc/codex/requirements.toml", `%ProgramData%\OpenAI\Codex\requirements.toml`,
		},
		handler: func(c command) handler {
			return handler{Type: "command", Command: c.line()}
		},
		switches: []setting{
			{"features.hooks", "false", codexSettings}, {"features.codex_hooks", "false", codexSettings},
			{"allow_managed_hooks_only", "true", codexManaged},
		},
		held:          []setting{{keys: "features.hooks", value: "true"}},
		whenInstalled: "Codex skips a hook until you trust it, and again after each change to it: start codex, and review it under /hooks.",
		whenManaged: "hooks = true under [features] keeps users from turning hooks off, and a managed hook needs no trust. " +
			"allow_managed_hooks_only = true at the top of that file turns all other hooks off.",
	},
	{
		id: "cursor", homes: []string{"{home}/.cursor"},
		userFile: "{home}/.cursor/hooks.json", projectFile: ".cursor/hooks.json", isVersioned: true,
		managedFile: [3]string{
			"/etc/cursor/hooks.json", "/Library/Application Support/Cursor/hooks.json", `C:\ProgramData\Cursor\hooks.json`,
		},
		handler: func(c command) handler {
			return handler{Command: c.line()}
		},
		whenManaged: "Cursor documents no setting that turns a hook in that file off.",
	},
	{
		id: "gemini-cli", homes: []string{"{gemini}"},
		userFile: "{gemini}/settings.json", projectFile: ".gemini/settings.json",
		managedFile: [3]string{
			"/etc/gemini-cli/settings.json", "/Library/Application Support/GeminiCli/settings.json",
			`C:\ProgramData\gemini-cli\settings.json`,
		},
		handler: func(c command) handler {
			return handler{Name: ownName, Type: "command", Command: c.line()}
		},
		switches: []setting{
			{"hooksConfig.enabled", "false", geminiSettings}, {"hooksConfig.disabled", `"` + ownName + `"`, geminiSettings},
		},
		held:          []setting{{keys: "hooksConfig.enabled", value: "true"}},
		whenInstalled: "Gemini CLI runs hooks only in a folder that you trust.",
		whenManaged: `"hooksConfig": {"enabled": true} keeps users from turning all hooks off. They can still list this one under ` +
			`"hooksConfig.disabled", or point GEMINI_CLI_SYSTEM_SETTINGS_PATH at another file.`,
	},
	{
		id: "copilot-cli", homes: []string{"{copilot}"},
		userFile: "{copilot}/hooks/" + ownName + ".json", projectFile: ".github/hooks/" + ownName + ".json", isVersioned: true,
		managedFile: [3]string{
			"/etc/github-copilot/policy.d/mcp-checkup.json", "/etc/github-copilot/policy.d/mcp-checkup.json",
			`C:\ProgramData\GitHub\Copilot\policy.d\mcp-checkup.json`,
		},
		handler: func(c command) handler {
			h := handler{Type: "command"}
			if !c.isForWindows {
				h.Bash = c.line()
			}
			if c.isForWindows || c.isShared {
				h.PowerShell = c.line()
			}
			return h
		},
		switches: []setting{{"disableAllHooks", "true", copilotSettings}},
		whenManaged: `A user's "disableAllHooks" does not reach a hook in that folder. ` +
			`The file must belong to root, and only root may write it.`,
	},
}
