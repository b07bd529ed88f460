# METADATA
# title: Description does not say when to use the tool
# description: >-
#   Models choose by the situation that they are in. A sentence that names it helps most where tools are alike.
# custom:
#   id: D04
#   severity: low
#   traits: [not_graded]
#   dimension: description_quality
#   layer: scoping
#   remedy: Add a sentence such as "Use this when …", and name the tool to prefer otherwise.
#   needs: [design]
#   params:
#     points: 15
#     phrases:
#       - '\buse (this|it|when|whenever|to|for|if|only|after|before|first|instead)\b|\buse cases?\b'
#       - '\b(call|invoke|run) (this|when|whenever|only|after|before|first)\b|\bprefer (this|it|using)\b'
#       - '\b(used|called|useful|helpful|ideal|best|perfect|great|essential|intended) (when|for|if|after|before)\b'
#       - '\b(when|whenever|if) (you (need|want)|asked|someone|(the |a )?users? (asks?|wants?|needs?|mentions?))\b'
#       - '\bwhen (you|to|the user)\b|\bfor (when|cases|scenarios)\b|\b(before|after) (you|calling|using)\b'
#       - '場合|ときに|時に|使用|使う|使い|用于|适用|사용|\b(úsal[oa]|cuando|utilisez|lorsque|verwenden?|quando)\b'
package mcp.checks.no_when_to_use

import data.mcp.authors

findings contains authors.on_tool(server, tool, "/description", summary, data.params.D04.points) if {
	summary := "does not say when to use it"
	pattern := sprintf("(?i)%s", [concat("|", data.params.D04.phrases)])

	some server in input.servers
	some tool in server.tools
	authors.is_described(tool)
	not regex.match(pattern, regex.replace(tool.description, empty_phrases, ""))
}

# These have the words, and name no situation.
empty_phrases := concat("", [
	`(?i)\b(do not|don't|never) (use|call)\b|\b(use|call|useful)( this| it)?( tool)? (when|whenever|if|as)( you)? `,
	`(needed|necessary|appropriate|required|applicable|relevant|(need|want|like)( it| to)?\s*(\.|$))`,
])
