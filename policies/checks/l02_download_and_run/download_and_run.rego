# METADATA
# title: Command downloads code and runs it
# description: >-
#   Whoever controls that address, or the way to it, decides what runs on each start, and nothing records what it
#   was.
# custom:
#   id: L02
#   severity: high
#   owasp: [MCP04, MCP05]
#   remedy: Install a reviewed copy once, and start that.
#   next_step: Start {where} from a reviewed copy, not a download
#   params:
#     downloaders: [curl, wget, iwr, irm, invoke-webrequest, invoke-restmethod]
package mcp.checks.download_and_run

import data.mcp.lib

findings contains lib.on_config(server, "args", "runs what it downloads at each start", line) if {
	some server in input.servers
	line := lib.command_line(server)
	runs_a_download(lower(line))
}

downloader := sprintf(`\b(?:%s)\b`, [concat("|", data.params.L02.downloaders)])

runner := concat("", [
	`(?:sudo\s+(?:-\S+\s+)*)?(?:\S*/)?(?:env\s+)?`,
	`(?:(?:ba|z|da)?sh|python[\d.]*|node|perl|ruby|iex|invoke-expression|eval|source)`,
])

# With a script or a module to run, a program takes what is piped in as data.
no_script := `(?:\s+-[euvx]+)*(?:\s*(?:$|[;&|)"'>])|\s+-(?:\s|$|-|s\b))`

forms := [
	concat("", [downloader, `[^;&|]*(?:\|[^;&|]+)*\|\s*`, runner, no_script]),
	concat("", [`\b`, runner, `(?:\s+-\S+)*\s*["']?[$<]?\(\s*`, downloader]),
	concat("", [`\b`, runner, `\b.*downloadstring`]),
	`\b(?:deno|uv)(?:\.exe)?\s+run\s+(?:-\S+\s+)*https?://`,
]

runs_a_download(line) if {
	some form in forms
	regex.match(form, line)
}

runs_a_download(line) if {
	saving := concat("", [downloader, `[^;&|]*(?:\s-\w*o\s|\s--output\s|\s-outfile\s|>)\s*(\S+)[^;&|]*(?:&&|;)(.*)`])
	[_, target, rest] := regex.find_all_string_submatch_n(saving, line, 1)[0]
	running := concat("", [`(?:^|&&|;)\s*(?:`, runner, `\s+|chmod\s+\S+\s+)?(\S+)`])
	some started in regex.find_all_string_submatch_n(running, rest, 10)
	file_name(started[1]) == file_name(target)
}

file_name(path) := regex.replace(path, `^.*[\\/]|["';]`, "")
