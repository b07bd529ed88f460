package trim_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
)

// Each text holds a | where its first sentence ends.
func TestFirstSentence(t *testing.T) {
	for _, marked := range []string{
		"Reads the v1.2 format.| Older ones fail.",
		"A colour, e.g. Red or blue.| Optional.",
		"A unit, i.e. Celsius, vs. Kelvin.| More.",
		"Fetches https://example.com/a.html?q=1&r=2.5 for you.| More.",
		"See https://example.com/docs.| More.",
		"Works in the U.S. Virgin Islands.| More.",
		"Lists files, folders, etc. under a path.| More.",
		"Lists files, folders, etc.| Hidden ones too.",
		"At most approx. 5 or max. 10 rows.| More.",
		"Runs `git log. --all` there.| More.",
		"Sorts (by name. Or by date) quickly.| More.",
		`Matches "a. B" exactly.| More.`,
		`Prints "done."| Then it exits.`,
		"Is it open?| Tells you.",
		"Uses ? and * as wildcards.| More.",
		"Reads a .env file or ../x.| more.",
		"查询天气。|支持城市名。",
		"ファイル（例。テキスト）を読みます！|次の文。",
		"Reads a file that is\n    wrapped over lines.| More.",
		"Reads a file|\n\nArgs:\n  path: where",
		"Reads a file|\r\nReturns: its text",
		"The action to take|\n- add\n- remove",
		"# Search\n\nFinds pages.| More.",
		"Purpose:\n- Finds pages.| More.",
		"<usecase>\nFinds pages.| More.</usecase>",
		"Steps: 1. Open it.| 2. Close it.",
		"Deprecated!| ",
		"Optional. Read-only. The height.| In pixels.",
		"🎯 Purpose\n  1. Finds pages.| More.",
		"Gives details, including:\n\n- size\n- owner|\n\nWorks offline.",
		"**先读。**|后写。",
		"先读。|**后写**",
		"An unclosed ( mark.| More.",
		"No stop at all|",
	} {
		want, _, _ := strings.Cut(marked, "|")
		definition, _ := json.Marshal(map[string]string{"name": "t", "description": strings.Replace(marked, "|", "", 1)})
		if got := gjson.GetBytes(trim.Tool(definition, trim.FirstSentence), "description").Str; got != want {
			t.Errorf("%q: got %q", marked, got)
		}
	}
}

func TestLevels(t *testing.T) {
	const tool = `{"name": "find_page", "title": "Find", "description": "Finds a page. Slowly.", "inputSchema": {
		"$schema": "http://json-schema.org/draft-07/schema#", "title": "find_pageArguments", "type": "object", "properties": {
			"title": {"title": "Title", "description": "The title.", "type": "string", "x-mcp-header": "T"},
			"default": {"title": "Fallback", "default": {"title": "x", "description": "y"}, "$comment": "c"},
			"description": {"description": "How long (1-9)", "minimum": 1, "maximum": 9, "enum": [{"default": 1.50}]}},
		"required": ["title"], "$defs": {"unused": {}}},
		"outputSchema": {"description": "Stays. Whole."}, "annotations": {"title": "find_page"}, "_meta": {"description": "a. B"}}`
	const (
		start = `{"name":"find_page","title":"Find",`
		end   = `"minimum":1,"maximum":9,"enum":[{"default":1.50}]}},"required":["title"]},` +
			`"outputSchema":{"description":"Stays. Whole."},"annotations":{"title":"find_page"},"_meta":{"description":"a. B"}}`
		schema = `"inputSchema":{"type":"object","properties":{"title":{`
		bare   = schema + `"type":"string","x-mcp-header":"T"},"default":{},"description":{`
	)
	for level, want := range map[trim.Level]string{
		trim.Full: start + `"description":"Finds a page. ` +
			`Slowly.",` + schema + `"description":"The title.","type":"string","x-mcp-header":"T"},` +
			`"default":{"title":"Fallback","default":{"title":"x","description":"y"}},"description":{"description":"How long (1-9)",` + end,
		trim.FirstSentence: start + `"description":"Finds a page.",` + schema + `"type":"string","x-mcp-header":"T"},` +
			`"default":{"title":"Fallback"},"description":{"description":"How long",` + end,
		trim.ToolOnly: start + `"description":"Finds a page. Slowly.",` + bare + end,
		trim.None:     start + bare + end,
		trim.Off:      tool,
	} {
		if got := string(trim.Tool([]byte(tool), level)); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", level, got, want)
		}
	}
}

func TestSchemas(t *testing.T) {
	const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#"`
	longPattern := `"pattern":"` + strings.Repeat(`[0-9]`, 11) + `"`
	for schema, want := range map[string]string{
		`{"$ref":"#/$defs/a","$defs":{"a":{"$ref":"#/$defs/b~1c"},"b/c":{},"d":{"$ref":"#/$defs/e"},"e":{"$ref":"#/$defs/d"}}}`: `{` +
			`"$ref":"#/$defs/a","$defs":{"a":{"$ref":"#/$defs/b~1c"},"b/c":{}}}`,

		`{"properties":{"a":{}},"additionalProperties":true}`:                   `{"properties":{"a":{}}}`,
		`{"format":"date",` + longPattern + `,"maximum":9007199254740991}`:      `{"format":"date"}`,
		`{"description":"a","type":"string","description":"b","type":"object"}`: `{"type":"object"}`,

		// These must stay as they are.
		`{"$ref":"#/definitions/a%20b/items","definitions":{"a b":{"items":{}}}}`:                       "",
		`{"$ref":"#a","$defs":{"x":{"$anchor":"a"}}}`:                                                   "",
		`{"discriminator":{"mapping":{"x":"#/$defs/x"}},"$defs":{"x":{}}}`:                              "",
		`{"properties":{"a":{"default":{"type":"null"}},"b":{"$ref":"#/properties/a/default"}}}`:        "",
		`{` + draft7 + `,"items":[{}]}`:                                                                 "",
		`{` + draft7 + `,"properties":{"a":{"$ref":"#","type":"string"}}}`:                              "",
		`{"$schema":"http://json-schema.org/draft-04/schema#"}`:                                         "",
		`{"not":{"maximum":2147483647}}`:                                                                "",
		`{"allOf":[{"properties":{"a":{}},"additionalProperties":true}],"unevaluatedProperties":false}`: "",
		`{"type":"object","additionalProperties":true}`:                                                 "",
		`{` + longPattern + `,"const":{"title":"x"},"x-vendor":{"description":"y"}}`:                    "",
		`"no schema"`: "",
	} {
		if want == "" {
			want = schema
		}
		if got := gjson.GetBytes(trim.Tool([]byte(`{"name":"t","inputSchema":`+schema+`}`), trim.None), "inputSchema").Raw; got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", schema, got, want)
		}
	}
}

func TestWhatIsNoToolComesBack(t *testing.T) {
	for _, text := range []string{`null`, `[1]`, `{"name":`, `{"name":1,"description":2}`, strings.Repeat("[", 1<<20)} {
		if got := string(trim.Tool([]byte(text), trim.FirstSentence)); got != text {
			t.Errorf("%.40s: got %.40s", text, got)
		}
	}
}
