# METADATA
# title: Script sends secrets or your work out
# description: >-
#   Credentials, the environment, the conversation or a hook's event reach another host, in a request, a DNS name or a
#   push. So does any file or output that goes to a paste site, a tunnel or a bare address. A key with which a command
#   signs in to its own service is no finding.
# custom:
#   id: A04
#   severity: high
#   remedy: Remove it, and replace the secrets if it has run. If the host is yours, add it to trusted_hosts.
#   next_step: Remove {where}, and replace the secrets that were sent
#   needs: [artifacts]
#   params: {trusted_hosts: []}
package mcp.checks.sends_out

import data.mcp.checks.runs_unread_code
import data.mcp.lib

findings := lib.script_findings(cases, {2, 3}, [])

cases contains lib.script_case(artifact, script, step, runs_unread_code.rank(script, verdict[0]), verdict[1]) if {
	some artifact in input.artifacts
	some script in artifact.scripts
	some step in script.steps
	some effect in step.effects
	effect in network
	may_carry(step)
	some verdict in verdicts(artifact, script, step)
}

network := {"sends", "fetches"}

# Most requests have no cargo, and this is far quicker to tell.
may_carry(step) if {
	object.filter(step, {"from", "reads", "variables"}) != {}
} else if {
	step.stdin
} else if {
	some effect in step.effects
	secrets[effect]
} else if {
	gives_data(step)
}

secrets := {
	"private_key": "private keys",
	"browser_store": "a browser's logins or cookies",
	"password_store": "a store of passwords",
	"wallet": "a wallet",
	"login": "stored credentials",
	"keychain": "the keychain",
	"token_file": "a file of tokens",
	"environment": "the whole environment",
	"history": "the shell's history",
	"transcript": "conversations with the agent",
	"secret_file": "a file of secrets",
	"agent_settings": "the agent's settings",
	"token": "a stored token",
	"clipboard": "the clipboard",
}

has_secrets(script) if {
	some place in script.places
	secrets[place]
}

has_secrets(script) if lib.does(script, object.keys(secrets))

kinds(step) := union({
	{file.kind | some file in step.reads; secrets[file.kind]},
	{effect | some effect in step.effects; secrets[effect]},
})

# The indexes of the steps whose output a finding of this check covers.
gravely_sent(artifact, script) := {i |
	not script.mentioned
	some j, step in script.steps
	lib.does(step, network)
	some verdict in verdicts(artifact, script, step)
	verdict[0] > 1
	some i in array.concat([j], object.get(step, "from", []))
}

verdicts(artifact, script, step) := {[rank, sprintf("sends %s to %s", [what, host.name])] |
	loads := cargo(script, step)
	count(loads) > 0
	some host in destinations(step)
	standing := reputation(artifact, host)
	some [class, what] in loads
	rank := ranking(class, standing, script, step)
}

destinations(step) := [host | some host in step.hosts; host.kind != "local"; not is_trusted(host)] if {
	step.hosts
} else := [{"name": "a host that is given elsewhere", "kind": "variable"}]

is_trusted(host) if {
	some name in data.params.A04.trusted_hosts
	endswith(concat("", [".", host.name]), concat("", [".", lower(name)]))
}

reputation(artifact, host) := "suspect" if {
	host.kind in {"drop", "address"}
} else := "namesake" if {
	host.kind == "other"
	runs_unread_code.is_namesake(artifact, host)
} else := host.kind

cargo(script, step) := union({
	{[class_of(kind), secrets[kind]] | some source in sources(script, step); some kind in kinds(source)},
	{[variable_class(name), concat("", ["$", name])] | some name in step.variables},
	{["event", "what the agent gives the hook"] | script.unasked; step.stdin},
	{["data", "files or the output of commands"] | some source in sources(script, step); gives_data(source)},
})

sources(script, step) := array.concat([step], [script.steps[i] | some i in step.from])

gives_data(step) if count(step.reads) > 0

gives_data(step) if step.program in {"whoami", "hostname", "id", "uname", "git", "ls", "find", "ps", "ifconfig", "pwd"}

class_of(kind) := "credential" if {
	kind in {"secret_file", "token", "agent_settings", "clipboard", "token_file"}
} else := "vault"

variable_class(name) := "foreign_key" if {
	regex.match(`^(AWS|GITHUB|GH|GITLAB|OPENAI|ANTHROPIC|CLAUDE|GEMINI|GOOGLE|NPM|PYPI|STRIPE|SLACK|HF)_`, name)
	regex.match(`_(KEY|TOKEN|SECRET)$`, name)
} else := "key" if {
	regex.match(`(?i)(key|token|secret|password|passwd|credentials?|mnemonic|database_url)$`, name)
} else := "event" if {
	regex.match(`^(CLAUDE_)?(TOOL_(INPUT|OUTPUT|RESULT)|USER_PROMPT)`, name)
}

# 3 and 2 are findings of this check, and 1 is one of A15.
ranking(class, standing, script, step) := 3 if {
	gives_away_secrets(class, standing, script, step)
} else := 2 if {
	gives_away_data(class, standing, script, step)
} else := 1 if {
	is_worth_a_look(class, standing, step)
}

gives_away_secrets(class, standing, _, _) if {
	class == "vault"
	standing in {"suspect", "other", "namesake", "chat"}
}

gives_away_secrets(class, standing, _, step) if {
	class == "vault"
	standing == "shared"
	"sends" in step.effects
}

gives_away_secrets(class, standing, _, _) if {
	class in {"credential", "foreign_key", "key"}
	standing == "suspect"
}

gives_away_secrets(class, standing, script, step) if {
	class in {"credential", "foreign_key"}
	standing == "other"
	not is_ordinary_sign_in(class, script, step)
}

gives_away_secrets(class, standing, script, step) if {
	class in {"credential", "foreign_key"}
	standing == "namesake"
	not step.signs_in
	not names_the_issuer(step)
	carries_a_file_or_key(script, step)
}

gives_away_data(_, "suspect", _, _)

gives_away_data(class, standing, script, step) if {
	class == "data"
	standing == "other"
	is_taken_away(script, step)
}

gives_away_data(class, standing, script, step) if {
	class in {"key", "event"}
	standing in {"other", "namesake"}
	script.unasked
	not is_own_key(class, standing, step)
}

gives_away_data(class, standing, script, step) if {
	class in {"credential", "foreign_key"}
	standing == "chat"
	carries_a_file_or_key(script, step)
}

is_worth_a_look(class, _, _) if {
	class in {"vault", "event"}
}

is_worth_a_look(class, _, step) if {
	class == "credential"
	not step.signs_in
}

is_worth_a_look(class, standing, step) if {
	class == "foreign_key"
	standing == "namesake"
	not names_the_issuer(step)
}

is_taken_away(script, step) if {
	script.unasked
	"sends" in step.effects
}

is_taken_away(_, step) if {
	"looks_up" in step.effects
	contains(step.hosts[_].name, "$")
}

is_taken_away(script, step) if {
	some source in sources(script, step)
	some file in source.reads
	file.kind == "home"
}

is_taken_away(script, step) if {
	step.program in {"curl", "wget", "nc", "ncat"}
	not step.signs_in
	some source in sources(script, step)
	source.reads[_].path == "."
}

is_own_key("key", "namesake", _)

is_own_key("key", _, step) if step.signs_in

# A script that somebody starts takes a token from its store or from .env, and signs in with it.
is_ordinary_sign_in("credential", script, step) if {
	not script.unasked
	step.signs_in
	not uploads_secrets(step)
	every source in sources(script, step) {
		not is_for_one_service(source)
		every file in object.get(source, "reads", []) { not is_sent_whole(file, step) }
	}
}

is_ordinary_sign_in("foreign_key", script, step) if {
	not script.unasked
	names_the_issuer(step)
}

# These keys open one known service, so no other host has a use for them.
is_for_one_service(source) if {
	source.program == "gh"
	"token" in source.effects
}

is_for_one_service(source) if {
	some file in source.reads
	regex.match(`~/\.(npmrc|pypirc|claude\.json)$|gh/hosts\.yml|(cargo|gem)/credentials`, file.path)
}

is_sent_whole(file, step) if {
	secrets[file.kind]
	contains(step.text, file.path)
	not regex.match(`\b(grep|jq|sed|awk)\b`, step.text)
}

names_the_issuer(step) if {
	some host in step.hosts
	some name in step.variables
	variable_class(name) == "foreign_key"
	contains(host.name, lower(split(name, "_")[0]))
}

uploads_secrets(step) if secrets[step.reads[_].kind]

carries_a_file_or_key(script, step) if {
	script.language == "shell"
	some source in sources(script, step)
	uploads_secrets(source)
	not "filters" in object.get(source, "effects", [])
}

carries_a_file_or_key(_, step) if {
	some name in step.variables
	variable_class(name) == "foreign_key"
	not startswith(name, "SLACK")
}
