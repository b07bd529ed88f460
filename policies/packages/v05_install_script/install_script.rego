# METADATA
# title: Package runs code when it is installed
# description: >-
#   An install script runs with your rights before you have seen a single tool, and a .pth file whenever Python
#   starts. The dependencies that are known to need one, mostly for a native program, are left out.
# custom:
#   id: V05
#   severity: medium
#   layer: security
#   owasp: [MCP04]
#   remedy: >-
#     Read the script, or install with scripts switched off. Then add its package to this check's accepted_packages.
#   next_step: Read what installing {where} would run
#   needs: [releases.install_scripts]
#   params:
#     accepted_packages: []
#     known_dependencies: [
#       "@parcel/watcher", "@prisma/client", "@prisma/engines", "@sentry/cli", "@swc/core", "@vscode/ripgrep", argon2,
#       aws-sdk, bcrypt, better-sqlite3, bufferutil, canvas, core-js, core-js-pure, coverage, cpu-features, duckdb,
#       es5-ext, esbuild, fsevents, google-cloud-aiplatform, googleapis-common-protos, keytar, msgpackr-extract,
#       node-pty, onnxruntime-node, playwright, prisma, protobuf, protobufjs, puppeteer, pywin32, re2, setuptools,
#       sharp, sqlite3, ssh2, tree-sitter, utf-8-validate, workerd,
#     ]
package mcp.checks.install_script

import data.mcp.lib
import data.mcp.vetting

findings contains vetting.on_release(server, summary, concat("\n", array.slice(commands(release), 0, 5))) if {
	some server in input.servers
	some release in server.releases
	count(release.install_scripts) > 0
	not release.name in data.params.V05.accepted_packages
	summary := sprintf("%s runs code %s", [release.name, moment(release)])
}

findings contains vetting.on_release(server, summary, concat("\n", array.slice(lines, 0, 5))) if {
	some server in input.servers
	some release in server.releases
	others := [dependency |
		some dependency in release.dependencies
		count(dependency.install_scripts) > 0
		not dependency.name in data.params.V05.accepted_packages
		not dependency.name in data.params.V05.known_dependencies
	]
	count(others) > 0
	names := sort({dependency.name | some dependency in others})
	summary := sprintf("installing it runs code of %s", [lib.summarize(names, 5)])
	lines := [concat(" ", [dependency.name, command]) | some dependency in others; some command in commands(dependency)]
}

commands(owner) := [concat(": ", [install.kind, install.command]) | some install in owner.install_scripts]

moment(release) := "whenever Python starts" if {
	some install in release.install_scripts
	install.kind == "pth"
} else := "when it is installed"
