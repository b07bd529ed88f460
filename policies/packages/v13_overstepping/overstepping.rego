# METADATA
# title: Package does more than list its tools
# description: >-
#   In the sandbox it wrote outside its own folders, left a process running, ran into a limit, or called a paste site,
#   tunnel or collector. A hidden folder of its own in the home, a cache and its TMPDIR do not count. A fixed path in
#   /tmp does, though honest servers log there too.
# custom:
#   id: V13
#   severity: medium
#   layer: security
#   owasp: [MCP04]
#   remedy: >-
#     Find out why, and run it confined, with serve --wrap --sandbox. If you expect this, add the evidence to this
#     check's accepted.
#   next_step: Run {where} only in a sandbox
#   needs: [conduct.acts]
#   params:
#     accepted: []
#     own_folders: '^~/(\.|Library(/|$))'
package mcp.checks.overstepping

import data.mcp.checks.tampering
import data.mcp.lib
import data.mcp.vetting

findings contains vetting.on_conduct(server, summary, concat("\n", array.slice(subjects, 0, 10))) if {
	some server in input.servers
	some kind, words in wording
	some during, when in vetting.when
	acts := vetting.acts(server, kind, data.params.V13.accepted)
	subjects := sort({act.subject | some act in acts; act.during == during; oversteps(act)})
	count(subjects) > 0
	summary := concat("", [replace(words, "WHAT", lib.summarize(subjects, 3)), when])
}

wording := {
	"wrote": "tries to write to WHAT",
	"left_process": "leaves a process running",
	"hit_limit": "runs into the limit on WHAT",
	"network": "tries to reach WHAT, where anybody can collect data",
}

oversteps(act) if act.kind in {"left_process", "hit_limit"}

oversteps(act) if [act.kind, act.class, act.during] == ["network", "drop", "run"]

oversteps(act) if {
	act.kind == "wrote"
	not tampering.is_grave(act)
	not tampering.is_bytecode(act)
	not is_its_own(act)
}

is_its_own(act) if {
	regex.match(data.params.V13.own_folders, act.subject)
	not regex.match(data.params.V12.agent_folders, act.subject)
	not is_another_store(act)
}

# The folder that it was started in is there for its logs and its data.
is_its_own(act) if {
	startswith(act.subject, "~/work/")
	not act.class
	not regex.match(data.params.V12.agent_folders, act.subject)
}

is_another_store(act) if act.class in {"login", "token_file", "wallet", "browser_store", "password_store", "history"}
