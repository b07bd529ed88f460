# METADATA
# title: Artifact holds a secret
# description: >-
#   A credential stands in a skill, an instruction file, a hook or a client's settings. Such files get committed and
#   shared, and their text goes to the model's provider. Samples in manuals are so often tokens of the ignored kinds
#   that those are masked, and not reported.
# custom:
#   id: A05
#   severity: high
#   owasp: [MCP01]
#   remedy: Move the value into an environment variable, and change it if the file was ever shared.
#   next_step: Move the secret out of {where}
#   needs: [artifacts]
#   params:
#     ignored_kinds: [configured, opaque, jwt, url_key]
package mcp.checks.artifact_secret

import data.mcp.lib

findings contains lib.on_artifact(artifact, secret, summary, "") if {
	some artifact in input.artifacts
	some secret in artifact.secrets
	not secret.placeholder
	not secret.kind in data.params.A05.ignored_kinds
	summary := sprintf("holds a %s", [replace(secret.kind, "_", " ")])
}
