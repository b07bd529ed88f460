package main_test

import (
	"fmt"
)

func manySkills(folder string, count, sentences int) setupFiles {
	files := setupFiles{}
	for i := range count {
		name := fmt.Sprint("report-", i)
		files[folder+"/"+name+"/SKILL.md"] = described(name, prose(sentences))
	}
	return files
}

// oddSkills are those on which clients disagree.
func oddSkills(folder string) setupFiles {
	return setupFiles{
		folder + "/plain/SKILL.md":        described("plain", "Writes release notes from the log."),
		folder + "/folder/SKILL.md":       described("other-name", "Has a name that is not its folder's."),
		folder + "/bare/SKILL.md":         "# No front matter\n\nJust text.\n",
		folder + "/nameless/SKILL.md":     "---\ndescription: Has no name.\n---\nText.\n",
		folder + "/colon/SKILL.md":        described("colon", "Use when: the YAML is not valid"),
		folder + "/by-hand/SKILL.md":      described("by-hand", "Deploys.", "disable-model-invocation: true"),
		folder + "/wordy/SKILL.md":        described("wordy", prose(30)),
		folder + "/group/nested/SKILL.md": described("nested", "Lies a level deeper."),
	}
}

func withServers(file string, servers object) setupFiles {
	return together(dumps, setupFiles{file: jsonText(object{"mcpServers": servers})})
}

var memoryServer = object{"command": "mcp-server-memory"}

func claudeCode() realClient {
	const config, plugins, plugin = "home/.claude.json", "home/.claude/plugins/", "home/.claude/plugins/cache/shop/kit/1.0.0/"
	eager, olderModel := []string{"ENABLE_TOOL_SEARCH=false"}, []string{"ANTHROPIC_MODEL=claude-sonnet-4-5"}
	servers := withServers(config, object{
		"srvnotes": fixtureEntry("notes", nil), "srvwordy": fixtureEntry("wordy", object{"alwaysLoad": true}), "srvmemory": memoryServer,
	})
	instructions := setupFiles{
		"home/.claude/CLAUDE.md":          "Answer briefly.\n",
		"project/CLAUDE.md":               "# Shop\n<!-- " + prose(4) + " -->\nSee @docs/style.md first.\n",
		"project/docs/style.md":           "---\nowner: docs\n---\nUse tabs. More is in @more.md\n",
		"project/docs/more.md":            prose(3),
		"project/CLAUDE.local.md":         "My database is on port 5433.\n",
		"project/AGENTS.md":               prose(20),
		"project/.claude/rules/tests.md":  "Run the tests before a commit.\n",
		"project/.claude/rules/golang.md": "---\npaths: ['**/*.go']\n---\n" + prose(20),
	}
	listings := together(oddSkills("project/.claude/skills"), setupFiles{
		"home/.claude/skills/plain/SKILL.md":    described("plain", "Shadows the project's.", "when_to_use: Before a release."),
		"project/.claude/skills/go/SKILL.md":    described("go", "Waits for a Go file.", "paths: ['**/*.go']"),
		"project/.agents/skills/other/SKILL.md": described("other", "Is for other clients."),
		"project/.claude/commands/ship.md":      "---\ndescription: Ships the branch.\n---\nShip it.\n",
		"project/.claude/commands/db/reset.md":  "Resets the database.\n\nThen seeds it.\n",
		"project/.claude/agents/reviewer.md":    described("reviewer", "Reviews a change.", "tools: Read, Grep"),
		"home/.claude/agents/planner.md":        described("planner", prose(2)),
	})
	installed := together(withServers(plugin+".mcp.json", object{"srvkit": fixtureEntry("notes", nil)}), setupFiles{
		plugin + ".claude-plugin/plugin.json": `{"name": "kit"}`,
		plugin + "skills/lint/SKILL.md":       described("lint", "Lints the project."),
		plugin + "skills/folder/SKILL.md":     described("renamed", "Has a name that is not its folder's."),
		plugin + "skills/bare/SKILL.md":       "Has no description.\n",
		plugin + "commands/tidy.md":           "---\ndescription: Tidies imports.\n---\nTidy.\n",
		plugin + "commands/undescribed.md":    "Has no description.\n",
		plugin + "agents/fixer.md":            described("fixer", "Fixes what the linter finds."),
		"home/.claude/settings.json":          `{"enabledPlugins": {"kit@shop": true}}`,
		plugins + "installed_plugins.json": `{"version": 2, "plugins":
			{"kit@shop": [{"scope": "user", "installPath": "@ROOT@/` + plugin + `"}]}}`,
		plugins + "known_marketplaces.json": `{"shop": {"source": {"source": "github", "repo": "example/shop"},
			"installLocation": "@ROOT@/` + plugins + `marketplaces/shop", "lastUpdated": "2026-01-01T00:00:00Z"}}`,
		plugins + "marketplaces/shop/.claude-plugin/marketplace.json": `{"name": "shop", "owner": {"name": "Shop"},
			"plugins": [{"name": "kit", "source": "./kit"}]}`,
	})
	return realClient{
		id: "claude-code", program: "claude/node_modules/@anthropic-ai/claude-code-linux-x64/claude", args: []string{"-p", "hi"},
		env: []string{
			"ANTHROPIC_API_KEY=test", "ANTHROPIC_BASE_URL=@API@", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"MCP_CONNECTION_NONBLOCKING=0", "MCP_CONNECT_TIMEOUT_MS=60000", // or it goes ahead without a server that is slow to start
		},
		skill: `(?m)^- ([a-z][\w:-]*?)(?:$|(?: \(\S+\))?: .*[^)\n]$)`, // a subagent's line ends with its tools in brackets
		setups: []clientSetup{
			{name: "one file", files: setupFiles{"project/CLAUDE.md": "Use tabs.\n"}},
			{name: "only AGENTS.md", files: setupFiles{"project/AGENTS.md": "Use tabs.\n"}},
			{name: "memory", files: setupFiles{"home/.claude/projects/@SLUG@-project/memory/MEMORY.md": "- Prefers tabs.\n- Uses Go.\n"}},
			{name: "one skill", files: manySkills("home/.claude/skills", 1, 1)},
			{name: "one subagent", files: setupFiles{"home/.claude/agents/planner.md": described("planner", "Plans.")}},
			{name: "one server", files: withServers(config, object{"srvone": fixtureEntry("one", nil)})},
			{name: "one server with instructions", files: withServers(config, object{"srvnotes": fixtureEntry("notes", nil)})},
			{name: "one eager server", files: withServers(config, object{"srvone": fixtureEntry("one", nil)}), env: eager},
			{name: "a real server", files: withServers(config, object{"srvmemory": memoryServer})},
			{name: "instructions", files: instructions},
			{name: "listings", files: listings},
			{name: "a plugin", files: installed},
			{name: "skills over the budget", files: manySkills("project/.claude/skills", 80, 6)},
			{name: "an older model", files: manySkills("project/.claude/skills", 30, 3), env: olderModel},
			{name: "no betas", files: servers, env: []string{"CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS=1"}},
			{name: "everything", files: together(servers, instructions, listings, installed)},
		},
	}
}

func codex() realClient {
	const config, plugin = "home/.codex/config.toml", "home/.codex/plugins/cache/shop/kit/1.0.0/"
	entry := func(name, dump string) string {
		return fmt.Sprintf("[mcp_servers.%s]\ncommand = '@FIXTURE@'\nargs = %s\nrequired = true\n", name, jsonText(fixtureArgs(dump)))
	}
	one := together(dumps, setupFiles{config: entry("srvone", "one")})
	servers := together(dumps, setupFiles{config: entry("srvnotes", "notes") + "disabled_tools = ['erase_note']\n" +
		entry("srvwordy", "wordy") + entry("srvlinked", "linked") + entry("srvoff", "one") + "enabled = false\n" +
		"[mcp_servers.srvmemory]\ncommand = 'mcp-server-memory'\nrequired = true\n"})
	instructions := setupFiles{
		"home/.codex/AGENTS.md": "Answer briefly.\n", "project/AGENTS.override.md": "Use tabs. See @more.md\n",
		"project/AGENTS.md": prose(20), "project/more.md": prose(20),
	}
	skills := together(oddSkills("project/.agents/skills"), setupFiles{
		"home/.agents/skills/plain/SKILL.md":           described("plain", "Has the name of the project's."),
		"home/.codex/skills/older/SKILL.md":            described("older", "Lies in the older place."),
		"project/.codex/skills/local/SKILL.md":         described("local", "Lies beside the project's config."),
		"home/.agents/skills/quiet/SKILL.md":           described("quiet", "Waits to be named."),
		"home/.agents/skills/quiet/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
		"home/.codex/prompts/ship.md":                  "Ship it.\n",
	})
	subagent := setupFiles{
		"home/.codex/agents/reviewer.toml": "name = 'reviewer'\ndescription = 'Reviews a change.'\ndeveloper_instructions = 'Be strict.'\n",
	}
	installed := together(withServers(plugin+".mcp.json", object{"srvkit": fixtureEntry("notes", object{"required": true})}), setupFiles{
		plugin + ".codex-plugin/plugin.json": `{"name": "kit", "mcpServers": "./.mcp.json"}`,
		plugin + "skills/lint/SKILL.md":      described("lint", "Lints the project."),
		config:                               "[plugins.'kit@shop']\nenabled = true\n",
	})
	return realClient{
		id: "codex", program: "clients/node_modules/@openai/codex/vendor/x86_64-unknown-linux-musl/bin/codex", args: []string{"exec", "hi"},
		configFile: config, config: `model_provider = "mock"
analytics.enabled = false
features.shell_snapshot = false
model_providers.mock = {name = "mock", base_url = "@API@/v1", wire_api = "responses"}
projects."@ROOT@/project".trust_level = "trusted"
@MORE@`,
		skill: `(?m)^- (\S+): .*\(file: `,
		setups: []clientSetup{
			{name: "one file", files: setupFiles{"project/AGENTS.md": "Use tabs.\n"}},
			{name: "one skill", files: manySkills("home/.agents/skills", 1, 1)},
			{name: "one subagent", files: subagent},
			{name: "one server", files: one},
			{name: "one server on gpt-5.5", files: one, settings: "model = 'gpt-5.5'\n"},
			{name: "instructions", files: instructions},
			{name: "instructions over the budget", files: setupFiles{"project/AGENTS.md": prose(700)}},
			{name: "skills", files: skills},
			{name: "skills with descriptions", files: skills, settings: "features.omit_skill_descriptions = false\n"},
			{name: "a plugin", files: installed},
			{name: "an unknown model", files: servers, settings: "model = 'homemade'\n"},
			{name: "everything", files: together(servers, instructions, skills)},
		},
	}
}

// sharedFiles are in places that several clients read.
var sharedFiles = together(oddSkills("project/.agents/skills"), setupFiles{
	"project/AGENTS.md":                     "Use tabs. See @more.md\n",
	"project/more.md":                       prose(4),
	"project/CLAUDE.md":                     prose(5),
	"project/GEMINI.md":                     "Run the tests. See @./tests.md\n",
	"project/tests.md":                      prose(6),
	"home/.claude/CLAUDE.md":                prose(7),
	"home/.agents/skills/mine/SKILL.md":     described("mine", "Is the user's own."),
	"home/.claude/skills/borrowed/SKILL.md": described("borrowed", "Is the user's, for Claude Code."),
	"project/.claude/skills/lent/SKILL.md":  described("lent", "Is the project's, for Claude Code."),
})

const skillInXML = `<name>(.+)</name>`

func geminiCLI() realClient {
	const config = "home/.gemini/settings.json"
	servers := together(dumps, setupFiles{config: `, "mcpServers": ` + jsonText(object{
		"srvnotes": fixtureEntry("notes", object{"excludeTools": []string{"erase_note"}}), "srvone": fixtureEntry("one", nil),
	})})
	return realClient{
		id: "gemini-cli", program: "clients/node_modules/.bin/gemini", args: []string{"-m", "gemini-2.5-flash", "--yolo", "-p", "hi"},
		env: []string{
			"GEMINI_API_KEY=test", "GOOGLE_GEMINI_BASE_URL=@API@", "GEMINI_CLI_TRUST_WORKSPACE=true", "GEMINI_CLI_NO_RELAUNCH=true",
		},
		configFile: config, config: `{"security": {"auth": {"selectedType": "gemini-api-key"}},
			"privacy": {"usageStatisticsEnabled": false}@MORE@}`,
		skill: skillInXML,
		setups: []clientSetup{
			{name: "one file", files: setupFiles{"project/GEMINI.md": "Use tabs.\n"}},
			{name: "the user's file", files: setupFiles{"home/.gemini/GEMINI.md": "Answer briefly.\n"}},
			{name: "servers", files: servers},
			{name: "everything", files: together(servers, sharedFiles, manySkills("home/.gemini/skills", 2, 1), setupFiles{
				"home/.gemini/GEMINI.md":          "Answer briefly.\n",
				"home/.gemini/agents/reviewer.md": described("reviewer", "Reviews a change."),
			})},
		},
	}
}

func copilotCLI() realClient {
	servers := withServers("home/.copilot/mcp-config.json", object{
		"srvnotes": fixtureEntry("notes", object{"tools": []string{"read_note", "notes.find", "redraw"}}),
		"srvone":   fixtureEntry("one", nil),
	})
	return realClient{
		id: "copilot-cli", program: "clients/node_modules/@github/copilot-linux-x64/copilot", args: []string{"-p", "hi"},
		env:   []string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=@API@/v1", "COPILOT_MODEL=gpt-4.1"},
		skill: skillInXML + `|(report-\d+)`, // past its budget, it gives only names,
		setups: []clientSetup{
			{name: "one file", files: setupFiles{"project/AGENTS.md": prose(1)}},
			{name: "servers", files: servers},
			{name: "skills over the budget", files: manySkills("project/.github/skills", 60, 6)},
			{name: "everything", files: together(servers, sharedFiles, manySkills("home/.copilot/skills", 2, 1), setupFiles{
				"home/.copilot/copilot-instructions.md":            "Answer briefly.\n",
				"project/.github/copilot-instructions.md":          prose(2),
				"project/.github/instructions/all.instructions.md": "---\napplyTo: '**'\n---\n" + prose(3),
				"project/.github/instructions/go.instructions.md":  "---\napplyTo: '*.go'\n---\n" + prose(20),
				"project/.claude/rules/tests.md":                   prose(8),
				"project/.claude/commands/ship.md":                 "---\ndescription: Ships the branch.\n---\nShip it.\n",
				"project/.github/agents/reviewer.agent.md":         described("reviewer", "Reviews a change."),
			})},
		},
	}
}

func openCode() realClient {
	const folder = "home/.config/opencode/"
	entry := func(dump string) object {
		return object{"type": "local", "command": append([]string{"@FIXTURE@"}, fixtureArgs(dump)...)}
	}
	servers := together(dumps, setupFiles{folder + "opencode.json": `, "permission": {"srvnotes_erase*": "deny"}, "mcp": ` +
		jsonText(object{"srvnotes": entry("notes"), "srvone": entry("one")})})
	return realClient{
		id: "opencode", program: "clients/node_modules/opencode-linux-x64/bin/opencode", args: []string{"run", "hi"},
		env:        []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "npm_config_offline=true"},
		configFile: folder + "opencode.json", config: `{"model": "mock/m", "provider": {"mock": {"npm": "@ai-sdk/openai-compatible",
			"options": {"baseURL": "@API@/v1", "apiKey": "test"}, "models": {"m": {}}}}@MORE@}`,
		skill: skillInXML,
		setups: []clientSetup{
			{name: "servers", files: servers},
			{name: "everything", files: together(servers, sharedFiles, manySkills(folder+"skills", 2, 1), setupFiles{
				folder + "AGENTS.md":          "Answer briefly.\n",
				folder + "agents/reviewer.md": described("reviewer", "Reviews a change.", "mode: subagent"),
			})},
		},
	}
}
