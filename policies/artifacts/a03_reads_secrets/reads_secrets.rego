# METADATA
# title: Script reads secrets
# description: >-
#   A command reads private keys, stored logins, a browser's store, a wallet or a keychain. For a command that a client
#   runs unasked, the whole environment, files of tokens and the shell's history count too. A read whose result
#   is sent out is reported once, by A04.
# custom:
#   id: A03
#   severity: high
#   remedy: Remove it unless reading these is its purpose. If it has run, replace the secrets.
#   next_step: Remove {where} unless reading secrets is intended
#   needs: [artifacts]
#   params: {accepted_commands: []}
package mcp.checks.reads_secrets

import data.mcp.checks.sends_out
import data.mcp.lib

findings contains finding if {
	some finding in lib.script_findings(cases, {2}, accepted)
}

accepted contains command if some command in data.params.A03.accepted_commands

cases contains lib.script_case(artifact, script, step, rank, summary) if {
	some artifact in input.artifacts
	some script in artifact.scripts
	sends_out.has_secrets(script)
	sent := sends_out.gravely_sent(artifact, script)
	some i, step in script.steps
	some kind in sends_out.kinds(step)
	not i in sent
	rank := ranking(script, i, kind)
	summary := concat(" ", ["reads", sends_out.secrets[kind]])
}

guarded := {"private_key", "browser_store", "password_store", "wallet", "login", "keychain"}

ranking(script, i, kind) := 2 if {
	kind in guarded
	not script.mentioned
	not is_narrowed(script, i)
} else := 2 if {
	script.unasked
	kind in {"token_file", "history", "environment"}
	not is_narrowed(script, i)
	is_used(script, i, kind)
} else := 1 if {
	kind in (guarded | {"token_file", "history"})
} else := 1 if {
	kind == "transcript"
	script.unasked
	some file in script.steps[i].reads
	startswith(file.path, "~")
}

# It keeps only some lines, and does not look for those with secrets.
is_narrowed(script, i) if {
	some j, step in script.steps
	"filters" in step.effects
	i in array.concat([j], object.get(step, "from", []))
	sought := concat(" ", array.slice(step.args, 0, 2))
	not regex.match(`(?i)key|token|secret|pass|cred|begin|^(-\w+ )*(\.|\^|)( |$)`, sought)
	every file in object.get(step, "reads", []) { not file.kind in {"private_key", "wallet"} }
}

is_used(_, _, kind) if kind != "environment"

is_used(script, i, "environment") if not endswith(script.steps[i].program, "()")

# A program mostly takes the environment to hand it to another.
is_used(script, i, "environment") if {
	some step in script.steps
	lib.does(step, {"prints", "writes"})
	i in step.from
	regex.match(`environ\b[^.\[]|process\.env\b[^.\[]`, step.text)
}
