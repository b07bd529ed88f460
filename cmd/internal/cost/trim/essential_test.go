package trim_test

import (
	"cmp"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
)

// unmark returns a text with and without what stands between « and ».
func unmark(marked string) (whole, kept string) {
	for part := range strings.SplitSeq(marked, "«") {
		cut, rest, isMarked := strings.Cut(part, "»")
		if !isMarked {
			cut, rest = "", part
		}
		whole, kept = whole+cut+rest, kept+rest
	}
	return whole, kept
}

func essential(tool object) gjson.Result {
	definition, _ := json.Marshal(tool)
	return gjson.ParseBytes(trim.Tool(definition, trim.Essential))
}

func TestEssentialKeepsEachKindOfFact(t *testing.T) {
	for kind, facts := range map[string][]string{
		"default": {"Defaults to 37.", "If omitted, all of them.", "Standardwert ist 5.", "默认为十。"},
		"warning": {"This cannot be undone.", "Irreversible!", "Perfect for cleanup, deleted rows are gone forever.",
			"Perfect for cleaning up, but it never asks.", "Action irréversible.", "⚠️"},
		"unit":         {"In milliseconds.", "Bytes.", "(%)", "単位は秒。"},
		"format":       {"DD.MM.YYYY", "As owner/name.", "Example:\n```\n{\"at\": \"3d\"}\n```", `"backup"`, "One of a, b."},
		"limit":        {"At most 50.", "Max 7.", "1-9", "Great for lists under ten rows."},
		"precondition": {"Call lock_database first.", "Required.", "Needs admin rights."},
		"alternative":  {"Use archive_backup instead.", "Perfect for what delete_all misses.", "Not the backup."},
	} {
		for _, fact := range facts {
			parameter := object{"description": "The backup. " + fact, "default": 3,
				"minimum": 1, "maximum": 5, "enum": []any{"a", "b", "c"}}
			served := essential(object{
				"name": "delete_backup", "description": "Deletes a backup. " + fact,
				"inputSchema": object{"properties": object{"backup": parameter}},
			})
			got := served.Get("[description,inputSchema.properties.backup.description,inputSchema.properties.backup.default]").Array()
			if len(got) != 3 || !strings.HasSuffix(got[0].Str, fact) || got[1].Str != fact {
				t.Errorf("the %s %q: got %s", kind, fact, served)
			}
		}
	}
}

func TestEssentialOfAParameter(t *testing.T) {
	for _, c := range []struct{ tool, name, keywords, marked string }{
		{"delete_issue", "id", "", "«The ID of the issue to delete.»"},
		{"get_user", "userId", "", "«Unique identifier of the user to retrieve. »Never an alias."},
		{"get_user", "user_name", "", "«The name of the IAM user»"},
		{"t", "ids", `"type":"array"`, "«Optional. List of IDs»"},
		{"t", "n", `"default":5,"minimum":1,"maximum":9`, "Rows to skip« (1-9, default: 5)». Costly."},
		{"t", "n", `"default":true`, "Whether to wait.« Defaults to True.»"},
		{"t", "n", `"enum":["up","down"]`, "Where to go.« One of 'up' or 'down'.»"},

		{"add_issue_comment", "id", "", "The ID of the issue"},
		{"merge_branch", "branch", "", "The branch to merge to"},
		{"get_user", "user", "", "The ID of the user"},
		{"get_user", "user", "", "The users"},
		{"get_user", "role", "", "The IAM role"},
		{"t", "owner_repo", "", "owner/repo"},
		{"t", "n", `"default":5,"minimum":1,"maximum":9`, "Rows to skip (1-9, default: 6). Max 8. Defaults to 5 seconds."},
		{"t", "n", `"default":"Main"`, "Where to go. Defaults to main."},
		{"t", "n", `"enum":["up","down","in"]`, "Where to go. One of up or down."},
		{"t", "n", "", "(Required) A query. Keys: a (optional)"},
		{"t", "n", "", "Has keys:\n- a: the first. Optional.\n- b: the second."},
	} {
		whole, want := unmark(c.marked)
		parameter := decode(t, []byte("{"+c.keywords+"}"))
		parameter["description"] = whole
		schema := object{"properties": object{c.name: parameter}}
		served := essential(object{"name": c.tool, "description": "Finds an IAM user.", "inputSchema": schema})
		if got := served.Get("inputSchema.properties." + c.name + ".description").Str; got != want {
			t.Errorf("%q: got %q", c.marked, got)
		}
	}
}

func TestEssentialOfATool(t *testing.T) {
	schema := decode(t, []byte(`{"required":["path"],"properties":{"path":{"type":"string"},"wait":{"type":"integer"},
		"mode":{"type":"string","description":"How it is opened.","enum":["shared","alone"]},"why":{"description":"A reason."}}}`))
	example := func(path string) string {
		return "Example:\n```json\n{\"name\": \"read_file\", \"arguments\": {" + path +
			"\"mode\": \"shared\", \"why\": \"the user has asked what is in this file\"}}\n```"
	}
	for _, marked := range []string{
		"Read file",
		"«\n    »Reads.«  »\n\n«\n    »- a\n«    »  - b«\n    »",
		"Reads a file.« Reads a file. This is a very powerful tool.» Perfect for amounts in cents. Follows links.",
		"Reads.«\n\nArgs:\n  path (str): The path of the file to read.\n  mode (str, optional): How it\n    is opened»",
		"Reads.\nArgs:\n«  path: The path\n»  wait: Seconds to wait.\n  mode (since v2): How it is opened.",
		"Reads.\nArgs:\n  path: The path\n  which must be absolute.",
		"Reads.\nReturns:\n  path: The path",
		"Reads. With a, it wipes. No way back. With b, it purges. No way back.",
		"Reads.\n```\nsame. same. same.\n```",
		"Reads.«\n\n" + example("") + "»",
		"Reads.\n" + example(`"path": "bucket:/a", `),
	} {
		whole, want := unmark(marked)
		if got := essential(object{"name": "read_file", "description": whole, "inputSchema": schema}).Get("description").Str; got != want {
			t.Errorf("%q: got %q", marked, got)
		}
	}
}

func TestEssentialJoinsOnlyWrappedLines(t *testing.T) {
	const long = "Reads a file from any of the disks that the server was told about"
	for next, want := range map[string]string{
		"\n  when it started.": " when it started.", "\nmode: fast": "", "\n- a": "", "\nNote this": "",
	} {
		if got := essential(object{"name": "t", "description": long + next + "\n."}).Get("description").Str; got != long+cmp.Or(want,
			next)+"\n." {
			t.Errorf("%q: got %q", next, got)
		}
	}
}

func TestEssentialOfASchema(t *testing.T) {
	longPattern := `"pattern":"` + strings.Repeat(`[0-9]`, 11) + `"`
	for _, marked := range []string{
		`{«"description":"Does it.",»"default":null}`,
		`{"description":"In UTC.","anyOf":[{«"description":"In UTC."»},{"description":"Unset."}]}`,
		`{"description":"Wait time in days."«,"title":"Wait time"»}`,
		`{"description":"How long.","title":"Days"}`,
		`{"enum":["a","b"]«,"examples":["a"]»}`,
		`{"examples":["3d"]}`,
		`{"format":"uuid"«,` + longPattern + `»}`,
		`{"format":"date-time",` + longPattern + `}`,
		`{"additionalProperties":false«,"propertyNames":{"type":"string"}»}`,
	} {
		whole, want := unmark(marked)
		served := trim.Tool([]byte(`{"name":"t","description":"Does it.","inputSchema":`+whole+`}`), trim.Essential)
		if got := gjson.GetBytes(served, "inputSchema").Raw; got != want {
			t.Errorf("%s: got %s", marked, got)
		}
	}
}
