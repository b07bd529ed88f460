# METADATA
# title: A call holds a secret
# custom:
#   id: ACME02
#   severity: high
#   remedy: Pass it in the environment.
package acme.secret

import data.mcp.lib

findings contains {"summary": sprintf("holds %s", [lib.summarize(input.call.secrets, 3)])} if count(input.call.secrets) > 0
