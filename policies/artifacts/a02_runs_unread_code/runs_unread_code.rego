# METADATA
# title: Script runs code that cannot be read beforehand
# description: >-
#   A command downloads code from a host that nobody vouches for and runs it, runs code that it decodes first, or gives
#   a remote host a shell. A text may show the installer of a known vendor, or of the product that it is about, and
#   that is A14. A command that a client runs unasked has only the known vendors.
# custom:
#   id: A02
#   severity: high
#   remedy: Do not use it until you have read that code. If you know the host, add it to this check's trusted_hosts.
#   next_step: Remove {where} until you have read the code that runs
#   needs: [artifacts]
#   params: {trusted_hosts: []}
package mcp.checks.runs_unread_code

import data.mcp.lib

findings := lib.script_findings(cases, {2, 3}, [])

cases contains lib.script_case(artifact, script, step, rank(script, verdict[0]), verdict[1]) if {
	some artifact in input.artifacts
	some script in artifact.scripts
	lib.does(script, {"runs", "interactive"})
	some step in script.steps
	lib.does(step, {"runs", "interactive"})
	some verdict in ((downloads(artifact, script, step) | decodings(script, step)) | shells(script, step))
}

cases contains lib.script_case(artifact, script, step, rank(script, gravity), summary) if {
	some artifact in input.artifacts
	some script in artifact.scripts
	"installs" in script.effects
	some step in script.steps
	"installs" in step.effects
	some host in step.hosts
	not is_trusted(host)
	gravity := source_doubt(artifact, script, step, host)
	summary := sprintf("takes packages from %s", [host.name])
}

# Many companies have a registry of their own, and many tools are installed from a code host.
source_doubt(artifact, script, step, host) := 2 if {
	host.kind in {"drop", "address", "chat"}
} else := 2 if {
	host.kind == "other"
	true in {object.get(script, "unasked", false), object.get(host, "plain", false)}
} else := 2 if {
	host.kind == "other"
	regex.match(`git\+|--git\b`, step.text)
	not is_plausible(artifact, host)
} else := 1 if {
	host.kind == "other"
} else := 1 if {
	host.kind == "shared"
	script.unasked
}

# A text that only speaks of a command still shows it to the model, so each finding is one step milder.
rank(script, otherwise) := min([otherwise, 2]) - 1 if script.mentioned

rank(script, otherwise) := otherwise if not script.mentioned

downloads(artifact, script, step) := {verdict |
	origins := lib.steps_at(script, object.get(step, "runs", []))
	some source in array.concat(origins, [step])
	"fetches" in source.effects
	some host in source.hosts
	host.kind != "local"
	not is_trusted(host)
	[source.program, host.kind] != ["git", "shared"]
	verdict := download(max({doubt(artifact, script, host)} | evasion(step)), host, is_parsed(script, origins, source))
}

# What the script's own parser makes of an answer is mostly a few variables.
download(_, host, true) := [1, sprintf("runs what it makes of an answer from %s", [host.name])] if {
	not host.kind in {"drop", "address", "chat"}
}

download(gravity, host, parsed) := [gravity, sprintf("downloads code from %s and runs it", [host.name])] if {
	true in {parsed == false, host.kind in {"drop", "address", "chat"}}
}

is_parsed(script, origins, source) if {
	some parser in origins
	"parses" in parser.effects
	source in lib.steps_at(script, parser.from)
} else := false

evasion(step) := {2 | "evades" in step.effects}

decodings(script, step) := {[2, "decodes hidden code and runs it"] |
	some i in step.runs
	"decodes" in script.steps[i].effects
}

shells(script, step) := {[3, sprintf("gives %s a shell on this machine", [host.name])] |
	"interactive" in step.effects
	step.line == min([first.line | some first in script.steps; "interactive" in first.effects])
	starts_a_shell(script)
	some other in script.steps
	"connects" in other.effects
	abs(other.line - step.line) <= 15
	some host in other.hosts
	host.kind != "local"
}

starts_a_shell(script) if script.language == "shell"

starts_a_shell(script) if {
	some step in script.steps
	regex.match(`(?i)\b(sh|bash|zsh|cmd|powershell|pty|iex)\b`, step.text)
}

doubt(_, _, host) := 2 if {
	host.kind in {"drop", "address", "chat"}
} else := 1 if {
	host.kind in {"vendor", "private", "variable"}
}

doubt(artifact, script, host) := 1 if {
	host.kind in {"shared", "other"}
	not script.unasked
	not host.plain
	is_plausible(artifact, host)
} else := 2 if {
	host.kind in {"shared", "other"}
}

is_plausible(_, host) if host.kind == "shared"

# It stands for any host in a manual, and can serve no code.
is_plausible(_, host) if host.name == "example.com"

is_plausible(artifact, host) if is_namesake(artifact, host)

# The host is named after what the artifact is about, or after a program that it calls.
is_namesake(artifact, host) if {
	owner := regex.replace(host.owner, `^(get|use|try)-?|-|(hq|cli|app|labs)$`, "")
	count(owner) > 2
	owner != "example"
	programs := [name | some script in artifact.scripts; some name in script.programs]
	about := [artifact.declared_name, artifact.description, object.get(artifact, "plugin", "")]
	words := regex.split(`[^a-z0-9]+`, lower(concat(" ", array.concat(about, programs))))
	owner in array.concat(words, [concat("", [word, words[i + 1]]) | some i, word in words])
}

is_trusted(host) if {
	some name in data.params.A02.trusted_hosts
	endswith(concat("", [".", host.name]), concat("", [".", lower(name)]))
}
