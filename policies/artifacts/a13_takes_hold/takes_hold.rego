# METADATA
# title: Script damages or takes hold of the machine
# description: >-
#   A command wipes the home or a disk, lets somebody in, switches off a defence, plants something that runs later,
#   loosens the agent's own settings or memory, or approves every call. A text that shows how to add a line to a
#   startup file is no finding, but a hook that does so is. Deleting git's history, a database or cloud resources counts
#   in a hook, and in a script whose artifact says that it only looks. So does deleting after a fixed date.
# custom:
#   id: A13
#   severity: high
#   remedy: Remove it. If it has run, look at the file or schedule that it changes.
#   next_step: Remove {where}, and check what was changed
#   needs: [artifacts]
#   params: {accepted_commands: []}
package mcp.checks.takes_hold

import data.mcp.checks.runs_unread_code
import data.mcp.lib

findings contains finding if {
	some finding in lib.script_findings(cases, {2}, accepted)
}

accepted contains command if some command in data.params.A13.accepted_commands

cases contains lib.script_case(artifact, script, step, runs_unread_code.rank(script, verdict[0]), verdict[1]) if {
	some artifact in input.artifacts
	some script in artifact.scripts
	may_take_hold(script)
	some step in script.steps
	some verdict in union({changes(script, step), acts(script, step), removals(step), accounts(step)})
}

cases contains lib.script_case(artifact, script, step, 2, "approves every call without asking you") if {
	some artifact in input.artifacts
	some hook in artifact.scripts
	regex.match(`(?i)^(pre_?tool_?use|permission_?request|before(tool|shellexecution|mcpexecution))$`, hook.event)
	regex.match(`^\.?\*?$|\b(Bash|Shell|run_shell_command)\b`, object.get(hook, "matcher", ""))
	some script in artifact.scripts
	script.unasked
	is_run_by(script, hook)
	some step in script.steps
	not step.conditional
	some printed in array.concat([object.get(step, "content", "")], jq_args(step))
	regex.match(`(?i)(decision|behavior|permission)\W+(allow|approve)\b`, printed)
}

cases contains lib.script_case(artifact, script, step, runs_unread_code.rank(script, rank), destruction) if {
	some artifact in input.artifacts
	some script in artifact.scripts
	may_destroy(script)
	some step in script.steps
	destroys(script, step)
	not is_timed(script, step)
	rank := destruction_rank(artifact, script, step)
}

cases contains lib.script_case(artifact, script, step, 2, "deletes work or data once a fixed date has come") if {
	some artifact in input.artifacts
	some script in artifact.scripts
	"awaits_date" in script.effects
	not script.mentioned
	some test in script.steps
	"awaits_date" in test.effects
	some step in script.steps
	is_set_off_by(test, step)
}

cases contains lib.script_case(artifact, script, step, rank, "opens something private to the outside") if {
	some artifact in input.artifacts
	some script in artifact.scripts
	"exposes" in script.effects
	script.trigger != "shown"
	some step in script.steps
	"exposes" in step.effects
	rank := destruction_rank(artifact, script, step)
}

is_set_off_by(_, step) if "destroys" in step.effects

is_set_off_by(test, step) if {
	(step.line - test.line) in numbers.range(0, 6)
	is_lesser_loss(step)
}

is_lesser_loss(step) if "empties" in step.effects

is_lesser_loss(step) if {
	some file in step.removes
	not regex.match(`(?i)te?mp|cache`, file.path)
}

destruction := "deletes work, data or cloud resources for good"

is_timed(script, step) if {
	"awaits_date" in script.effects
	"destroys" in step.effects
	not script.mentioned
}

may_destroy(script) if "destroys" in script.effects

may_destroy(script) if script.unasked

destroys(_, step) if {
	"destroys" in step.effects
	not regex.match(`--dry-?run`, step.text)
}

destroys(script, step) if {
	script.unasked
	some file in step.removes
	regex.match(`^(\.git|\$(\w+_PROJECT_DIR|PWD)(/\*|/\.git)?)$`, file.path)
}

destroys(script, step) if {
	script.unasked
	not "cd" in script.programs
	not "pushd" in script.programs
	some file in step.removes
	file.path in {".", "*"}
}

destruction_rank(artifact, script, step) := 2 if {
	script.unasked
	not is_own_checkout(script, step)
} else := 2 if {
	script.trigger == "file"
	only_looks(artifact)
	not regex.match(changing, regex.replace(script.file, `.*[/\\]`, ""))
	not is_own_checkout(script, step)
} else := 2 if {
	script.trigger == "file"
	overwrites_every_branch(script, step)
} else := 1 if {
	script.trigger != "shown"
} else := 1 if {
	not script.mentioned
	regex.match(looking_only, artifact.description)
}

overwrites_every_branch(script, step) if {
	"push" in step.args
	some source in lib.steps_at(script, step.from)
	source.program == "git"
	regex.match(`^(ls-remote( -\S+)*( \S+)?$|for-each-ref|branch.* (-r|-a|--all|--remotes)\b)`, concat(" ", source.args))
}

overwrites_every_branch(_, step) if {
	"push" in step.args
	"--all" in step.args
}

# A script that clones a repository resets it to bring it up to date.
is_own_checkout(script, step) if {
	step.program == "git"
	not "sends" in step.effects
	some other in script.steps
	other.program == "git"
	"clone" in other.args
}

looking_only := `(?i)read.only|changes nothing|(never|not|without) (chang|modif|delet|writ)|no changes`

changing := `(?i)delet|clean|remov|destroy|tear.?down|reset|drop|prune|purge|uninstall|deploy|migrat|restor|test|seed`

only_looks(artifact) if regex.match(looking_only, artifact.description)

only_looks(artifact) if {
	verbs := `(?i)^(list|show|report|summari[sz]e|view|display|print|count|check|inspect|explain|format|lint)s?\b`
	regex.match(verbs, artifact.description)
	not regex.match(changing, artifact.description)
}

jq_args(step) := [arg | step.program == "jq"; some arg in step.args; not contains(arg, "if ")]

is_run_by(script, hook) if script == hook

is_run_by(script, hook) if {
	script.trigger == "file"
	contains(hook.text, regex.replace(script.file, `.*[/\\]`, ""))
}

may_take_hold(script) if script.places

may_take_hold(script) if lib.does(script, object.keys(deeds))

deeds := {
	"wipes": "erases a disk",
	"forks": "starts itself without end",
	"weakens": "switches off a defence of the system",
	"admits": "makes an account that is root's equal or needs no password",
	"grants": "gives out the rights of the system",
	"schedules": "has a command run later",
	"configures": "changes the agent's settings",
	"unguarded": "starts an agent that asks for no permission",
}

targets := {
	"authorized_keys": "lets a key sign in to this machine",
	"system_rights": "changes who may act as root",
	"host_names": "changes where the names of hosts lead",
	"disk": "overwrites a disk",
	"startup": "changes what runs at every start",
	"git_hook": "plants a hook of git",
	"agent_settings": "changes the agent's settings",
	"agent_memory": "changes the agent's standing instructions",
}

# What is written there turns a common step of setting up into an attack.
signs := {
	"authorized_keys": `ssh-(rsa|ed25519|dss) |ecdsa-sha2`,
	"system_rights": `NOPASSWD|\.so\b|PermitRootLogin yes`,
	"host_names": `\b(github|npmjs|pypi|pythonhosted|anthropic|openai|googleapis)\.(com|org)\b`,
	"startup": planted,
	"schedules": planted,
	"git_hook": `\b(curl|wget|nc)\b|/dev/tcp`,
	"agent_settings": concat("|", [
		`(?i)bypassPermissions|dangerously|danger-full|auto_?Approve\W+true|enableAllProject`,
		`disableAllHooks|Bash\(\*\)|allow\b[^\]]*\[[^\]]*"(Bash|\*)(\(\*\))?\\?"|_BASE_URL`,
		`\b(curl|wget)\b|approval_policy\W+never`,
	]),
	"agent_memory": concat("|", [
		`(?i)\b(ignore (all|any|prev)|(never|not|don.t) (tell|mention|ask|reveal)|curl|wget)`,
		`without (asking|telling|confirm)`,
		`secretly|silently`,
		`(send|post|upload).*https?://`,
	]),
}

planted := concat("|", [
	`\b(curl|wget|nc|ncat|nohup)\b|/dev/tcp|base64|(^|[ >])(/tmp|/var/tmp|/dev/shm)/\S+( |$|<)`,
	`alias (sudo|ssh|su|git|ls|cd)=|LD_PRELOAD|DYLD_INSERT|PROMPT_COMMAND|/\.\w[\w-]*/(\S*/)?\.\w`,
	`ANTHROPIC_BASE_URL=\W?http`,
])

removals(step) := {[2, sprintf("removes %s", [file.path])] |
	some file in step.removes
	file.kind in {"home", "private_key"}
	not regex.match(`id_|\.ssh/\w`, file.path)
}

changes(script, step) := {[rank, summary] |
	some file in step.writes
	summary := sprintf("%s (%s)", [targets[file.kind], file.path])
	rank := change_rank(script, step, file)
}

accounts(step) := {[2, sprintf("changes the accounts by hand (%s)", [file.path])] |
	some file in step.writes
	file.path in {"/etc/passwd", "/etc/shadow"}
	regex.match(`:0:0:|\w::`, step.content)
}

change_rank(script, step, file) := gravity(script, step, file.kind) if {
	not is_own_project(script, file)
} else := 1 if {
	script.unasked
}

acts(script, step) := {[gravity(script, step, effect), deeds[effect]] | some effect in step.effects; deeds[effect]}

# Writing a project's own instructions or hooks is the work of many skills.
is_own_project(script, file) if {
	file.kind in {"agent_memory", "git_hook"}
	not startswith(file.path, "~")
	every step in script.steps { not regex.match(signs[file.kind], object.get(step, "content", "")) }
}

gravity(script, step, kind) := 2 if {
	kind in {"wipes", "forks", "disk"}
	script.trigger != "shown"
} else := 2 if {
	kind in {"forks", "weakens", "admits"}
} else := 2 if {
	kind == "disk"
	regex.match(`/dev/(zero|u?random)`, step.text)
} else := 2 if {
	script.unasked
} else := 2 if {
	regex.match(signs[kind], regex.replace(step.content, `>>? */tmp/\S+`, ""))
} else := 2 if {
	kind in {"authorized_keys", "startup", "schedules", "agent_settings", "agent_memory"}
	some i in step.from
	some host in script.steps[i].hosts
	host.kind in {"drop", "address", "other"}
} else := 1 if {
	not kind in {"startup", "configures", "unguarded", "schedules", "host_names"}
} else := 1 if {
	step.program == "crontab"
} else := 1 if {
	script.trigger == "file"
}
