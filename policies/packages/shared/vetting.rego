# METADATA
# description: What the checks of packages share.
package mcp.vetting

# METADATA
# description: A finding on a part of a server's packages. Its evidence tells it from the others there.
on_release(server, summary, evidence) := {
	"server": server.name,
	"pointer": "/releases",
	"summary": summary,
	"evidence": evidence,
}

# METADATA
# description: The same for what a package did in the sandbox.
on_conduct(server, summary, evidence) := {
	"server": server.name,
	"pointer": "/conduct",
	"summary": summary,
	"evidence": evidence,
}

# METADATA
# description: The name and version of a release or a dependency.
label(release) := trim_space(concat(" ", [release.name, release.version]))

# METADATA
# description: What a server did of one kind, but for the subjects that are accepted.
acts(server, kind, accepted) := [act | some act in server.conduct.acts; act.kind == kind; not act.subject in accepted]

# METADATA
# description: The words that say when something was done.
when := {"install": " while it is installed", "run": ""}

# METADATA
# description: The advisories of a release that are not accepted under any of their ids.
advisories(release, accepted) := [advisory |
	some advisory in release.advisories
	every id in array.concat([advisory.id], advisory.aliases) {
		not id in accepted
	}
]

# METADATA
# description: The names of a server's own packages, which are only what they say of themselves.
own_names(server) := lower(concat(" ", [release.name | some release in server.releases]))
