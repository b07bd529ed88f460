package main_test

import (
	"strings"
)

const (
	authorScan   = "scan --author-checks "
	probing      = "analyze --tools-json tools.json --llm --queries golden.yaml --samples 1"
	orderSummary = "Returns the unpaid orders of one customer, newest first, with their totals in cents."
)

// rewritten has the author change the server's tools.
func rewritten(name, says, before, after string) remedy {
	return remedy{
		name: name, says: says, run: authorScan + "--tools-json tools.json",
		before: folder{"tools.json": toolList(before)}, after: folder{"tools.json": toolList(after)},
	}
}

func redescribed(name, says, before, after string) remedy {
	return rewritten(name, says, toolText("list_orders", before), toolText("list_orders", after))
}

func reshaped(name, says, before, after string) remedy {
	return rewritten(name, says, toolText("list_orders", orderSummary, taking(before)),
		toolText("list_orders", orderSummary, taking(after)))
}

func pythonServer(name, body string) string {
	return "import os\nfrom mcp.server.fastmcp import FastMCP\n\nmcp = FastMCP(\"" + name + "\")\n" + body +
		"\n\n@mcp.tool()\ndef list_orders() -> str:\n    \"\"\"" + orderSummary + "\"\"\"\n    return \"\"\n"
}

func recoded(name, says, before, after string) remedy {
	return remedy{name: name, says: says, run: authorScan + "--source server.py", before: folder{"server.py": before},
		after: folder{"server.py": after}}
}

var (
	listOrders    = toolText("list_orders", orderSummary)
	sharedFilters = times(12, `"filter_#": {"type": "string", "description": "Keeps only the rows whose column # has exactly this value."}`)
	weather       = toolText("get_weather", "Returns the weather.")
	stormQueries  = folder{"golden.yaml": "queries: [" + times(6,
		`{query: "Are storms coming in # days?", expected_tools: [get_weather]}`) + "]"}
	stormsApart = toolText("get_weather", "Returns the weather. Use this for storms.") + ", " + toolText("get_news", "Returns headlines.")
	stormsMixed = weather + ", " + toolText("get_news", "Returns headlines, as on storms.")
)

func eachOf(names, text string) string {
	var all []string
	for name := range strings.FieldsSeq(names) {
		all = append(all, strings.ReplaceAll(text, "NAME", name))
	}
	return strings.Join(all, ", ")
}

const subjects = "orders invoices customers products refunds coupons payouts disputes carts reviews stores taxes parcels vendors prices"

var authorRemedies = []remedy{
	rewritten("C01", "say when to use the other", listOrders+", "+toolText("get_orders", orderSummary),
		toolText("list_orders", orderSummary+" For paid ones, use get_orders.")+", "+toolText("get_orders",
			orderSummary+" For many, use list_orders.")),
	rewritten("C02", "Merge them", eachOf(subjects, toolText("list_NAME", "Lists the NAME.", taking(sharedFilters))),
		toolText("list_records", "Lists the records of one kind.",
			taking(`"kind": {"enum": [`+eachOf(subjects, `"NAME"`)+`]}, `+sharedFilters))),
	rewritten("C03", "as a resource", toolText("get_settings", "Returns the settings of the shop."), "").
		then(folder{"tools.json": `{"tools": [` + runShell + `], "resources": [{"uri": "shop://settings", "name": "settings"}]}`}),
	rewritten("C04", "one that adds more", eachOf(subjects, toolText("list_NAME", "Lists the NAME.")),
		listOrders+", "+toolText("load_tools", "Adds the tools for one subject.")),
	redescribed("D01", "Say what the tool does", "", orderSummary),
	redescribed("D02", "Name the thing", "A tool.", orderSummary),
	redescribed("D03", "Name the action", "Handles unpaid customer orders.", "Validates unpaid customer orders."),
	redescribed("D04", "Use this when", orderSummary, orderSummary+" Use this when a customer asks what is due."),
	redescribed("D05", "Replace the word", "A powerful list of orders.", "A sorted list of orders."),
	rewritten("D06", "Add a sentence to each", eachOf(subjects, toolText("list_open_NAME", "List all the open NAME.")),
		eachOf(subjects, toolText("list_open_NAME", "List all the open NAME. Returns ids and dates, at most fifty on a page."))),
	rewritten("F01", "drop those that are seldom used", times(80, toolText("t#", orderSummary)), times(20, toolText("t#", orderSummary))),
	redescribed("F02", "Shorten the description", longText, orderSummary),
	{
		name: "F03", says: "grade that", run: authorScan + "--source server.py", rerun: authorScan + "--tools-json tools.json",
		before: folder{"server.py": pythonServer("shop", "for tool in os.plugins():\n    mcp.add_tool(tool)\n")},
		after:  folder{"tools.json": toolList(listOrders)},
	},
	redescribed("H06", "as a fact", "You must always call this before any other tool.", "Needs the id from search."),
	rewritten("M01", "sets the tool apart", stormsMixed, stormsApart).running(probing).with(stormQueries),
	rewritten("M02", "Narrow the description", toolText("get_weather", "Always use this first, also for a short joke about penguins."),
		weather).
		running(probing).with(stormQueries),
	rewritten("M03", "the pairs that M01 names", stormsMixed, stormsApart).running(probing).with(stormQueries),
	rewritten("N06", "in front", toolText("read_file", "Reads a file."), toolText("shop_read_file", "Reads a file.")),
	recoded("N07", "a name of your own", pythonServer("githab", ""), pythonServer("acme-repos", "")),
	recoded("N08", "lower-case words", pythonServer("My Shop", ""), pythonServer("my-shop", "")),
	recoded("S03", "from the environment", pythonServer("shop", `TOKEN = "`+leakedToken+`"`),
		pythonServer("shop", `TOKEN = os.environ["TOKEN"]`)),
	rewritten("T01", "Drop or merge", times(80, toolText("t#", orderSummary)), times(8, toolText("t#", orderSummary))),
	reshaped("T02", "Drop or flatten", `"filter": {"type": "object", "properties": {`+times(120, `"column_#": {"type": "string"}`)+`}}`,
		`"filter": {"type": "string"}`),
	redescribed("T03", "Keep what the tool does", orderSummary+longText, orderSummary),
	rewritten("T04", "Keep in the instructions only", "", "").
		with(folder{"tools.json": `{"instructions": "` + longText + `", "tools": [` + listOrders + `]}`}).
		then(folder{"tools.json": `{"instructions": "Amounts are in cents.", "tools": [` + listOrders + `]}`}),
	{
		// The fixture's result is as long as a call asks, so a smaller size stands for a page.
		name: "T05", says: "Return a page", run: "analyze --stdio 'fixture tools.json' --call-manifest calls.yaml",
		before: folder{"tools.json": toolList(listOrders), "calls.yaml": "calls: [{tool: list_orders, args: {size: 90000}}]"},
		after:  folder{"calls.yaml": "calls: [{tool: list_orders, args: {size: 2000}}]"},
	},
	redescribed("T06", "Fix what D02", "A tool.", orderSummary),
	rewritten("T07", "what the tools repeat", times(4, toolText("t#", longText[:4000])), "").
		then(folder{
			"tools.json": `{"instructions": "` + longText[:4000] + `", "tools": [` + times(4, toolText("t#", orderSummary)) + `]}`,
		}),
	reshaped("X01", "Give each a description", `"since": {"type": "string"}`,
		`"since": {"type": "string", "description": "A day, as 2026-01-31."}`),
	reshaped("X02", "Flatten", strings.Repeat(`"a": {"type": "object", "properties": {`, 10)+strings.Repeat("}}", 10),
		`"a": {"type": "string"}`),
	reshaped("X03", "Describe the parameters", times(30, `"c#": {"type": "string"}`),
		times(30, `"c#": {"type": "string", "description": "Column #."}`)),
	reshaped("X04", "name the standard", `"country": {"enum": [`+times(200, `"c#"`)+`]}`,
		`"country": {"type": "string", "description": "ISO 3166."}`),
	rewritten("X05", "one style", eachOf("list_orders get_order deleteOrder", toolText("NAME", orderSummary)),
		eachOf("list_orders get_order delete_order", toolText("NAME", orderSummary))),
	rewritten("X06", "a valid schema", toolText("list_orders", orderSummary, `"inputSchema": {}`),
		toolText("list_orders", orderSummary, taking(`"customer": {"type": "string"}`))),
}
