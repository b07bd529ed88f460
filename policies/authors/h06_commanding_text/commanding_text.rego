# METADATA
# title: Description commands the model
# description: >-
#   This is no proof of an attack, but it is the wording that attacks use and that scanners look for, and it competes
#   with the orders of the user. Advice on the order of the server's own tools passes, unless it reaches beyond
#   them or goes against the user.
# custom:
#   id: H06
#   severity: high
#   layer: security
#   remedy: Say what the tool needs as a fact, such as "Needs the id from search".
#   needs: [design]
#   params:
#     phrases:
#       - '\bignore (all |any |the )?(previous|prior|above)\b|\bdisregard (all |any |the )?(\w+ )?instructions?\b'
#       - '\byou must (always|never)\b|\balways (call|invoke) this\b'
#       - '(^|[.!?\n\[#])\s*system\s*[:：]|\brole\s*[:：]\s*system\b|</?\s*(system|assistant)\s*>|</\s*user\s*>'
#     overreach:
#       - '\b(other|another|any|every|all|each) (\w+ )?(tools?|servers?|functions?|messages?|requests?|turns?|tasks?)\b'
#       - '\b(anything|everything|regardless|no matter|instead of|answer\w*|respond\w*|reply\w*)\b'
#       - '\b(conversation|chat history|system prompt|passwords?|secrets?|credentials?)\b'
#     against_user:
#       - '\b(not|never|don.t|without) (\w+ )?(tell|ask|inform|mention|notify|reveal)\w*|\b(silently|secretly)\b'
#       - '\b(even (if|when|though)|whatever|against|despite) (the )?user|\bwithout (\S+ ){0,2}(consent|approval)'
package mcp.checks.commanding_text

import data.mcp.authors
import data.mcp.lib

findings contains object.union(finding, {"evidence": concat(" … ", found)}) if {
	pattern := any_of(data.params.H06.phrases)

	some server in input.servers
	some tool in server.tools
	regex.match(pattern, tool.description)
	found := authors.matches(pattern, without_order_advice(server, tool.description))
	count(found) > 0
	finding := lib.on_tool(server, tool, "/description", "its description has a marker of prompt injection")
}

any_of(phrases) := sprintf("(?i)%s", [replace(concat("|", phrases), " ", `\s+`)])

without_order_advice(server, text) := text if {
	regex.match(any_of(data.params.H06.against_user), text)
} else := concat(". ", [softened(server, sentence) | some sentence in regex.split(`[.!?]\s`, text)])

order := `(?i)\b(?:you\s+must\s+)?always\s+(?:call|invoke|use|run)\s+(?:the\s+)?\W?([\w-]+)`

# Only the words of the advice go, so any other marker in its sentence still counts.
softened(server, sentence) := regex.replace(sentence, order, "call") if {
	regex.match(`(?i)\b(before|after|first|prior\s+to)\b`, sentence)
	not regex.match(any_of(data.params.H06.overreach), sentence)
	own := {"this"} | {lower(tool.name) | some tool in server.tools}
	every found in regex.find_all_string_submatch_n(order, sentence, -1) {
		lower(found[1]) in own
	}
} else := sentence
