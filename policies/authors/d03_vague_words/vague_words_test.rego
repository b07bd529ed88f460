package mcp.checks.vague_words_test

import data.mcp.checks.vague_words

test_vague if {
	every text, words in {
		"Billing. Handles requests.": "handles",
		"A tool for handling orders.": "handling",
		"A tool to process stuff.": "process, stuff",
		"Run it": "run",
		"Deals with orders.": "deals with",
	} {
		[finding.summary | some finding in findings(described(text))] == [concat("", ["vague wording: ", words])]
	}
}

test_specific if {
	every text in {
		"Kill a process.", "Run a read-only SQL statement.", "Do not pass an id.", "Lists the handlers.",
		"Lists the to do items.", "Send SIGTERM to process with this id.", "Gives the name, handle and avatar.",
	} {
		count(findings(described(text))) == 0
	}
}

test_beside_substance if {
	tool := {"name": "t", "description": "Handles tabs: open, close, pin.", "design": {"words": 5, "added_words": 4}}
	count(findings({"tools": [tool]})) == 0
}

test_an_enum_names_the_actions if {
	tool := object.union(described("Handles windows.").tools[0], {"enums": [{"param": "action"}]})
	count(findings({"tools": [tool]})) == 0
}

described(text) := {"tools": [{"name": "t", "description": text, "design": {"words": 9, "added_words": 2}}]}

findings(server) := found if {
	verbs := ["handle", "process", "run", "do", "deal with"]
	params := {"verbs": verbs, "nouns": ["stuff"], "concrete": ["sql"], "enough_words": 4, "points": 9}
	servers := [object.union({"name": "s"}, server)]
	found := vague_words.findings with input.servers as servers with data.params.D03 as params
}
