package mcp.checks.broad_folder_test

import data.mcp.checks.broad_folder

test_reported if {
	every line in [
		`npx files /`,
		`npx files /Users/me/`,
		`npx files --root=~`,
		`npx files C:\Users\me`,
		`npx files ${HOME}`,
		`docker run -v /:/host img`,
		`docker run --mount type=bind,src=/home/me,dst=/h img`,
	] {
		count(findings(launching(line))) == 1
	}
}

test_harmless if {
	every line in [
		`npx files /home/me/project`,
		`docker run -v /srv/data:/root img`,
		`npx files .`,
	] {
		count(findings(launching(line))) == 0
	}
}

test_a_sandbox_decides if {
	count(findings(confined("/", "/home/me/project"))) == 0
	count(findings(confined("/home/me/project", "~"))) == 1
}

confined(arg, folder) := [{"name": "s", "config": {"args": [arg], "sandbox": {"read": [folder], "write": []}}}]

launching(line) := [{"name": "s", "config": {"command": words[0], "args": array.slice(words, 1, 99)}}] if {
	words := split(line, " ")
}

findings(servers) := found if {
	params := {"more_folders": []}
	found := broad_folder.findings with input.servers as servers with data.params.L04 as params
}
