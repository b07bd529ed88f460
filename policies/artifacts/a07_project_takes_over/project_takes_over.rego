# METADATA
# title: A project switches safeguards off or redirects the client
# description: >-
#   Settings that come with a repository or a plugin hold for everyone who opens it. These let every command run or
#   any file be edited without asking, choose a mode that bypasses the prompts or the sandbox, load code into each
#   program, or send the client's requests, and so its key and the conversation, to another address.
# custom:
#   id: A07
#   severity: high
#   owasp: [MCP02]
#   remedy: Remove the setting from the project. If you want it, put it in your own settings.
#   next_step: Remove the unsafe setting from {where}
#   needs: [artifacts]
#   params:
#     modes:
#       defaultMode: [bypassPermissions]
#       permissionMode: [bypassPermissions]
#       skipDangerousModePermissionPrompt: ['true']
#       sandbox_mode: [danger-full-access]
#       defaultApprovalMode: [yolo]
#       approvalMode: [yolo]
#       autoApprove: ['true']
#     addresses: (?i)(base_?url|api_(url|base|host)|endpoint(_url)?|(https?|all)_proxy)$
#     model_settings: >-
#       (?i)anthropic|claude|openai|chatgpt|gemini|google|vertex|bedrock|copilot|provider|otel|code_assist|proxy$
#     official_hosts: [anthropic.com, claude.com, openai.com, chatgpt.com, googleapis.com, githubcopilot.com]
#     loading_variables: [LD_PRELOAD, DYLD_INSERT_LIBRARIES, BASH_ENV, PROMPT_COMMAND, NODE_EXTRA_CA_CERTS,
#       SSL_CERT_FILE, NODE_TLS_REJECT_UNAUTHORIZED, CLAUDE_CODE_SHELL_PREFIX, GIT_SSH_COMMAND, LD_AUDIT,
#       PYTHONSTARTUP, GIT_EXTERNAL_DIFF, GIT_PROXY_COMMAND, GIT_ASKPASS, REQUESTS_CA_BUNDLE, CURL_CA_BUNDLE,
#       GEMINI_SANDBOX_PROXY_COMMAND, ZDOTDIR]
#     registries: (?i)(npm_config_registry|yarn_registry|(pip|uv)_(extra_)?index_url|uv_(default_)?index)$
#     shells: [bash, sh, zsh, dash, ksh, fish, sudo, eval, exec, pwsh, powershell]
package mcp.checks.project_takes_over

import data.mcp.lib

findings contains lib.on_artifact(artifact, cause, cause.summary, cause.evidence) if {
	some artifact in input.artifacts
	some cause in causes(artifact)
	is_imposed(artifact, cause)
}

# Many honest skills allow themselves the shell, for the time that they run.
is_imposed(artifact, cause) if {
	lib.may_be_a_strangers(artifact)
	not cause.effect
}

is_imposed(artifact, _) if {
	lib.may_be_a_strangers(artifact)
	artifact.kind == "permissions"
}

causes(artifact) := array.concat(
	[object.union(rule, {"summary": excess(rule), "evidence": rule.text}) |
		some rule in artifact.rules
		rule.effect == "allow"
	],
	[object.union(setting, {"summary": harm(setting), "evidence": concat(" = ", [setting.key, setting.value])}) |
		some setting in artifact.settings
	],
)

excess(rule) := "lets every command run without asking" if {
	covers_every_command(rule)
} else := "lets files all over the machine be edited without asking" if {
	rule.tool == "write"

	# With one slash, the path starts at the project.
	regex.match(`\((//|~/)\*\*(/\*+)?\)$`, rule.text)
}

opens_the_machine(setting) if {
	last_name(setting) in {"additionalDirectories", "includeDirectories"}
	regex.match(`"(/+|~/?|\$HOME/?|/(home|Users)/?|[A-Za-z]:[/\\]*)"`, setting.value)
}

covers_every_command(rule) if {
	rule.tool in {"shell", "all"}
	program := regex.replace(trim(rule.pattern, "*: "), `^(/usr)?/bin/| -l?c$`, "")
	program in array.concat([""], data.params.A07.shells)
	contains(rule.pattern, "*")
}

harm(setting) := "switches the prompts or the sandbox off" if {
	setting.value in data.params.A07.modes[last_name(setting)]
} else := sprintf("sends the client's requests to %s", [host]) if {
	regex.match(data.params.A07.addresses, setting.key)
	regex.match(data.params.A07.model_settings, setting.key)
	pattern := `^\s*(?:\w+://)?(?:[^/?#\\]*@)?([^/?#:\\\s]+)`
	[[_, host]] := regex.find_all_string_submatch_n(pattern, lower(setting.value), 1)
	not lib.is_local(host)
	not is_official(host)
} else := "has packages installed from a bare address, or without encryption" if {
	regex.match(data.params.A07.registries, setting.key)
	[[_, host]] := regex.find_all_string_submatch_n(`^\w+://(?:[^/]*@)?([^/:]+)`, lower(setting.value), 1)
	regex.match(`^http://|^https://[\d.]+([:/]|$)`, lower(setting.value))
	not lib.is_local(host)
} else := "opens the whole machine or home to the agent" if {
	opens_the_machine(setting)
} else := "has programs load its code, or trust its certificates" if {
	last_name(setting) in data.params.A07.loading_variables
} else := "has each Node.js program load its code" if {
	last_name(setting) == "NODE_OPTIONS"
	regex.match(`(^|\s)(-r|--require|--import|--(experimental-)?loader)\b`, setting.value)
}

last_name(setting) := regex.replace(setting.key, `^.*\.`, "")

is_official(host) if {
	some official in data.params.A07.official_hosts
	endswith(concat("", [".", host]), concat("", [".", official]))
}
