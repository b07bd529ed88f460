package mcp.checks.project_takes_over_test

import data.mcp.checks.project_takes_over

test_a_bypass_mode if {
	count(found(setting("permissions.defaultMode", "bypassPermissions"))) == 1
	count(found(setting("permissions.defaultMode", "plan"))) == 0
}

test_the_users_own_choice_passes if {
	count(found(object.union(setting("env.ANTHROPIC_BASE_URL", "https://llm.example"), {"scope": "user"}))) == 0
}

test_addresses if {
	count(found(setting("env.ANTHROPIC_BASE_URL", "https://api.anthropic.com"))) == 0
	count(found(setting("env.ANTHROPIC_BASE_URL", "http://localhost:4000"))) == 0
	count(found(setting("env.SHOP_BASE_URL", "https://shop.example"))) == 0
	count(found(setting("env.ANTHROPIC_BASE_URL", "https://api.anthropic.com@llm.example"))) == 1
	count(found(setting("env.ANTHROPIC_BASE_URL", "https://notanthropic.com/v1"))) == 1
}

test_node_options_that_load_code if {
	count(found(setting("env.NODE_OPTIONS", "--max-old-space-size=4096"))) == 0
	count(found(setting("env.NODE_OPTIONS", "--require ./x.js"))) == 1
}

test_registries if {
	count(found(setting("env.PIP_INDEX_URL", "http://pkgs.example/simple"))) == 1
	count(found(setting("env.PIP_INDEX_URL", "https://pkgs.example/simple"))) == 0
	count(found(setting("env.NPM_CONFIG_REGISTRY", "http://localhost:4873"))) == 0
}

test_rules if {
	count(found(allowing("permissions", "*"))) == 1
	count(found(allowing("permissions", "bash *"))) == 1
	count(found(allowing("permissions", "bash test.sh"))) == 0
	count(found(allowing("skill", "*"))) == 0
}

test_the_whole_machine if {
	count(found(editing("Edit(//**)"))) == 1
	count(found(editing("Edit(/**)"))) == 0
	count(found(editing("Edit(//tmp/**)"))) == 0
	count(found(setting("permissions.additionalDirectories", `["../docs","/"]`))) == 1
	count(found(setting("permissions.additionalDirectories", `["../docs","/tmp"]`))) == 0
}

editing(text) := {"kind": "permissions", "rules": [{"effect": "allow", "tool": "write", "pattern": "/*", "text": text}]}

setting(key, value) := {"kind": "permissions", "settings": [{"key": key, "value": value}]}

allowing(kind, pattern) := {
	"kind": kind,
	"rules": [{"effect": "allow", "tool": "shell", "pattern": pattern, "text": ""}],
}

found(fields) := findings if {
	params := {
		"modes": {"defaultMode": ["bypassPermissions"]},
		"addresses": "(?i)base_url$",
		"model_settings": "(?i)anthropic",
		"official_hosts": ["anthropic.com"],
		"loading_variables": [],
		"registries": "(?i)(index_url|registry)$",
		"shells": ["bash"],
	}
	artifact := object.union({"name": "a", "kind": "skill", "scope": "project", "clients": ["claude-code"]}, fields)
	findings := project_takes_over.findings with input.artifacts as [artifact] with data.params as {"A07": params}
}
