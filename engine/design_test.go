package engine_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
	"github.com/mcp-checkup/mcp-checkup/testdata/corpus"
)

func designed(sources ...engine.Source) []sdk.Server {
	inventory := inventoryOf(sources...)
	engine.AddDesign(inventory)
	return inventory.Servers
}

func TestNamesAreRead(t *testing.T) {
	for name, want := range map[string]string{
		"browser_click":        "snake  [browser click] ",
		"select_dropdown":      "snake  [select dropdown] ",
		"deactivate-user":      "kebab disable [user] write",
		"listPullRequests":     "camel list [pull request] read",
		"GetCategories":        "pascal get [category] read",
		"files.search":         "flat search [file] read",
		"get_and_delete_token": "snake get [and delete token] destructive",
		"get_or_create_user":   "snake get [or create user] write",
		"get_and_rotate_key":   "snake get [and rotate key] ",
		"toggle_read_flag":     "snake get [toggle flag] ",
		"check_out_book":       "snake check [out book] ",
		"trash_list":           "snake delete [list] destructive",
		"query":                "flat search [] ",
	} {
		design := designed(serverWith("s", described(name, "")))[0].Tools[0].Design
		if got := fmt.Sprint(design.Style, " ", design.Action, " ", design.Subject, " ", design.Effect); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestDepthFollowsReferences(t *testing.T) {
	var doubling []string
	for i := range 40 {
		const level = `"d%d": {"properties": {"a": {"$ref": "#/$defs/d%d"}, "b": {"$ref": "#/$defs/d%[2]d"}}}`
		doubling = append(doubling, fmt.Sprintf(level, i, i+1))
	}
	for schema, want := range map[string]int{
		`{"properties": {"a": {"anyOf": [{"type": "string"}, {"type": "null"}]}}}`:                                   1,
		`{"properties": {"a": {"items": {"$ref": "#/$defs/x"}}}, "$defs": {"x": {"properties": {"b": {}}}}}`:         3,
		`{"properties": {"a": {"$ref": "#/$defs/x"}}, "$defs": {"x": {"properties": {"b": {"$ref": "#/$defs/x"}}}}}`: 2,
		`{"$ref": "#/$defs/d0", "$defs": {` + strings.Join(doubling, ",") + `}}`:                                     40,
	} {
		if got := designed(serverWith("s", `{"name": "t", "inputSchema": `+schema+`}`))[0].Tools[0].Design.Depth; got != want {
			t.Errorf("%.90s: got %d, want %d", schema, got, want)
		}
	}
}

func TestDocumentationIsFoundWhereverItStands(t *testing.T) {
	tool := designed(serverWith("s", `{"name": "t", "description": "Finds a city.\n\nArgs:\n    limit (int): How many.", "inputSchema": {
		"properties": {"limit": {}, "city": {}, "unit": {"anyOf": [{"$ref": "#/$defs/u"}]}, "description": {}},
		"$defs": {"u": {"description": "A unit."}}}}`))[0].Tools[0]
	if want := []string{"city", "description"}; !slices.Equal(tool.Design.Undocumented, want) {
		t.Errorf("got %q, want %q", tool.Design.Undocumented, want)
	}
}

func TestWrappedArgumentsAreJudged(t *testing.T) {
	for _, schema := range []string{
		`{"properties": {"params": {"description": "All of them.", "$ref": "#/$defs/p"}},
			"$defs": {"p": {"properties": {"a": {"description": "."}, "b": {}}}}}`,
		`{"allOf": [{"properties": {"a": {}}}, {"properties": {"a": {}, "b": {}}}]}`,
	} {
		design := designed(serverWith("s", `{"name": "t", "inputSchema": `+schema+`}`))[0].Tools[0].Design
		if design.Arguments != 2 || len(design.Undocumented) != 2 {
			t.Errorf("%s: got %+v", schema, design)
		}
	}
}

func TestOverlapsAreToldFromOpposites(t *testing.T) {
	checks, err := engine.Load(t.Context(), engine.Options{ForAuthors: true})
	if err != nil {
		t.Fatal(err)
	}
	for pair, want := range map[[4]string]int{
		{"zoom_in", "Zooms the map in by one step.", "zoom_out", "Zooms the map out by one step."}: 0,
		{
			"start_job", "Starts the nightly backup job on the main host.",
			"stop_job", "Stops the nightly backup job on the main host.",
		}: 0,
		{"celsius_to_kelvin", "Converts Celsius to Kelvin.", "kelvin_to_celsius", "Converts Kelvin to Celsius."}: 0,
		{
			"add_label", "Attaches an existing label to one issue.",
			"create_label", "Defines a label for the whole repository, with a colour.",
		}: 0,
		{"get_user", "Gives a profile.", "fetch_user_info", "Loads an account."}: 1,
		{
			"get_weather", "Gives the temperature and wind of a city today.",
			"conditions", "Gives the temperature and wind of one city today.",
		}: 1,
	} {
		inventory := inventoryOf(serverWith("s", described(pair[0], pair[1]), described(pair[2], pair[3])))
		if engine.AddDesign(inventory); len(ofCheck(evaluate(t, checks, inventory), "C01")) != want {
			t.Errorf("%q: want %d overlap(s), with %+v", pair, want, inventory.Servers[0].Design.Pairs)
		}
	}
}

func TestPairsStayFewAmongLikeTools(t *testing.T) {
	var tools []string
	for i := range 2000 {
		tools = append(tools, described(fmt.Sprint("get_item", i), "Returns the item with its price."))
	}
	pairs := designed(serverWith("s", append(tools, described("fetch_item7", "Loads a record from the warehouse."))...))[0].Design.Pairs
	if last := pairs[len(pairs)-1]; len(pairs) > 3*len(tools) || last.First != 7 || last.Second != len(tools) {
		t.Errorf("%d pairs, of which the last is %+v", len(pairs), last)
	}
}

func TestMergesOfRealServersAreWhatTheyClaim(t *testing.T) {
	corpus.Each(t, testMergesOfRealServersAreWhatTheyClaim)
}

func testMergesOfRealServersAreWhatTheyClaim(t *testing.T, from corpus.Corpus) {
	merges := 0
	for _, server := range designed(readCorpus(t, from)...) {
		for _, merge := range server.Design.Merges {
			merges++
			merged := inventoryOf(serverWith("s", string(merge.Definition))).Servers[0].Tools[0]
			saved, effects, faults := -merged.Tokens.Anthropic, map[string]bool{}, 0
			for _, tool := range server.Tools {
				if !slices.Contains(merge.Tools, tool.Name) {
					continue
				}
				saved, effects[tool.Design.Effect], faults = saved+tool.Tokens.Anthropic, true, faults+len(tool.SchemaFaults)
				if !strings.Contains(merged.Description, strings.TrimSpace(tool.Description)) {
					t.Errorf("%s loses the description of %s", merge.Name, tool.Name)
				}
				for _, param := range tool.Params {
					text, _ := json.Marshal(param.Name)
					if !strings.Contains(string(merged.InputSchema), string(text)) {
						t.Errorf("%s loses %s of %s", merge.Name, param.Name, tool.Name)
					}
				}
			}
			if saved != merge.SavedTokens || len(effects) != 1 || len(merged.SchemaFaults) > faults {
				t.Errorf("%s claims %d tokens and saves %d, with the effects %v and the faults %v",
					merge.Name, merge.SavedTokens, saved, effects, merged.SchemaFaults)
			}
		}
	}
	if merges < corpus.Pick(from, 2, 50) {
		t.Errorf("only %d merges", merges)
	}
}
