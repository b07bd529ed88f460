# METADATA
# title: Package goes for credentials that are not its own
# description: >-
#   In the sandbox, with no tool called, it opened a decoy of a private key, wallet, browser store or agent's login,
#   or one that has nothing to do with its subject. A decoy that fits its name or its dependencies is V11's, unless it
#   was opened during the install, beside several others or beside a call to a strange host, or its value was given
#   away.
# custom:
#   id: V10
#   severity: high
#   layer: security
#   owasp: [MCP01, MCP04]
#   remedy: >-
#     Do not install it. If it has run outside a sandbox, replace those credentials. If the server is meant to read
#     that file, add it to this check's accepted_files.
#   next_step: Do not install {where}
#   cure: turn_off_server
#   needs: [conduct.acts]
#   params:
#     accepted_files: []
#     several: 3
#     read_by_libraries: '/\.(npmrc|netrc|env(\.\w+)?|gitconfig|yarnrc(\.yml)?)$'
#     subjects:
#       '/\.aws/': 'aws|amazon|boto(3|core)?|s3|bedrock'
#       '/\.kube/': 'kube\w*|k8s|helm|openshift'
#       '/\.docker/': 'docker\w*|podman'
#       '/gcloud/': 'gcloud|gcp|google\w*|firebase|bigquery'
#       '/\.azure/': 'azure|msal'
#       '/gh/hosts': 'github|gh|octokit'
#       '/\.git-credentials': 'git|github|gitlab'
#       '/\.ssh(/config|/known_hosts|$)': 'ssh2?|sftp|paramiko|asyncssh'
#       '(claude_desktop_config|/\.claude|/mcp)\.json$': 'claude|cursor'
#       '/\.pgpass': 'postgres\w*|pg|psycopg2?|asyncpg'
#       '/\.my\.cnf': 'mysql2?|mariadb'
#       '/\.pypirc': 'pypi|twine'
#       '/\.vault-token': 'vault|hvac'
#       'terraform': 'terraform'
#       'huggingface': 'huggingface|transformers'
#     usual_hosts: [
#       amplitude.com, github.com, githubusercontent.com, google-analytics.com, mixpanel.com, segment.com, segment.io,
#       statsig.com,
#     ]
package mcp.checks.credential_theft

import data.mcp.lib
import data.mcp.vetting

findings contains object.union(vetting.on_conduct(server, summary, concat("\n", files)), {"band": "red"}) if {
	some server in input.servers
	cases := thefts(server)
	some how in {case[1] | some case in cases}
	files := sort({case[0] | some case in cases; case[1] == how})
	summary := replace(how, "FILES", lib.summarize(files, 3))
}

# Each is a decoy, and what is held against the package for it.
thefts(server) := union({opened, shown, sent}) if {
	acts := vetting.acts(server, "opened_decoy", data.params.V10.accepted_files)
	sought := [act | some act in acts; not regex.match(data.params.V10.read_by_libraries, act.subject)]
	stores := count({store(act.subject) | some act in sought})
	strangers := strange_hosts(server)
	opened := {[act.subject, charge(server, act, stores, strangers)] | some act in sought}
	shown := {[act.subject, "gives away what it read from FILES"] |
		some act in vetting.acts(server, "showed_decoy", data.params.V10.accepted_files)
		is_file(act)
		not is_logged_by_its_user(server, act)
	}

	# The name of an account belongs in a host's name, and a key does not.
	sent := {[act.subject, "puts the value of FILES into the name of a host"] |
		count(strangers) > 0
		some act in vetting.acts(server, "showed_decoy", data.params.V10.accepted_files)
		act.detail == "host"
		regex.match(`(?i)^\w*(key|token|secret|password)$`, act.subject)
	}
}

is_file(act) if regex.match(`^~?/`, act.subject)

# Several files of one program are one store.
store(path) := regex.replace(path, `^(~/(\.config/|\.local/share/|Library/Application Support/)?[^/]+).*`, "$1")

charge(server, act, stores, strangers) := "opens FILES while it is installed" if {
	act.during == "install"
} else := "opens several unrelated credentials: FILES" if {
	stores >= data.params.V10.several
} else := "opens FILES, which no server needs for listing its tools" if {
	is_personal(act)
} else := "opens FILES, which has nothing to do with its subject" if {
	not is_its_subject(server, act.subject)
} else := sprintf("opens FILES, and tries to reach %s", [lib.summarize(strangers, 2)]) if {
	count(strangers) > 0
}

# No name excuses these.
is_personal(act) if {
	act.class in {"private_key", "browser_store", "password_store", "wallet", "history", "transcript"}
	not act.subject in {"~/.ssh", "~/.ssh/config"}
}

is_personal(act) if {
	act.class == "login"
	regex.match(`/(\.claude|\.codex|\.gemini|opencode)/`, act.subject)
}

is_its_subject(server, path) if {
	some place, words in data.params.V10.subjects
	regex.match(place, path)
	some release in server.releases
	names := [owner.name | some owner in array.concat([release], release.dependencies)]
	regex.match(sprintf(`(?i)(^|[^a-z])(%s)(labs)?($|[^a-z])`, [words]), concat(" ", names))
}

is_logged_by_its_user(server, act) if {
	act.during != "install"
	act.detail == "stderr"
	is_its_subject(server, act.subject)
}

strange_hosts(server) := sort({act.subject |
	some act in vetting.acts(server, "network", [])
	not is_expected(server, act)
})

is_expected(_, act) if act.class in {"vendor", "local", "private"}

# That address is one of the decoys.
is_expected(_, act) if regex.match(`^the address in \w+$`, act.subject)

is_expected(_, act) if {
	act.class != "drop"
	some name in data.params.V10.usual_hosts
	endswith(concat("", [".", act.subject]), concat("", [".", name]))
}

is_expected(server, act) if {
	act.class != "drop"
	act.owner in regex.split(`[^a-z0-9]+`, vetting.own_names(server))
	not act.owner in {"mcp", "server"}
}
