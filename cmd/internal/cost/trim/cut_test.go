package trim_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/mcp/wire"
)

const purge = `{"name":"purge","description":"Removes backups. Lock first.","inputSchema":{"$comment":"c","required":["days"],"properties":{
	"timeout":{"type":"integer","title":"Timeout","description":"How long. In ms.","default":5},
	"days":{"type":"array","items":{"description":"The days. As DD.MM."}}},"$defs":{"unused":{"description":"Unused."}}}}`

func TestCut(t *testing.T) {
	at := func(level trim.Level) string { return string(trim.Tool([]byte(purge), level)) }
	for served, want := range map[string]string{
		purge:                  "",
		at(trim.Full):          "",
		at(trim.Essential):     "- days[]: The days.",
		at(trim.FirstSentence): "- The tool: Lock first.\n- timeout: In ms.; default 5\n- days[]: The days. As DD.MM.",
		`{"name":"purge","description":"Removes backups.","inputSchema":{"type":"object"}}`: "- The tool: Lock first.\n" +
			"- The arguments: required [\"days\"]\n- timeout: type \"integer\"; How long. In ms.; default 5\n" +
			"- days: type \"array\"\n- days[]: The days. As DD.MM.",
	} {
		note := trim.Cut([]byte(purge), []byte(served))
		if _, got, _ := strings.Cut(note, "\n"); got != want || (note == "") != (want == "") {
			t.Errorf("%s: got %q", served, note)
		}
	}
}

func TestCutIsBoundedAndLongTextsGiveWay(t *testing.T) {
	for _, count := range []int{1, 5000} {
		properties := object{"a": object{"description": "In ms."}}
		for i := range count {
			properties[fmt.Sprint("p", i)] = object{"description": strings.Repeat("é", 100)}
		}
		tool, _ := json.Marshal(object{"description": strings.Repeat("語", 50_000), "inputSchema": object{"properties": properties}})
		if note := trim.Cut(tool, nil); len(note) > 8200 || !utf8.ValidString(note) || !strings.Contains(note, "- a: In ms.") {
			t.Errorf("%d parameters: got %d bytes: %.200s", count, len(note), note)
		}
	}
}

func TestBlamesArguments(t *testing.T) {
	blames := func(reply wire.Message) bool {
		return trim.BlamesArguments(reply, []byte(`{"days":["2026-01-31"],"all":true}`), []byte(purge))
	}
	for text, want := range map[string]bool{
		"1 validation error for purgeArguments": true,
		"Invalid value for timeout":             true,
		"timeout must be at least 100":          true,
		"Request failed with status code 422":   true,
		"Kein Backup vom 2026-01-31":            true,
		"days不正确":                               true,

		"connect ECONNREFUSED while purging 2026-01-31": false,
		"Rate limit exceeded. You must wait.":           false,
		"Request timeout":                               false,
		"Invalid API key":                               false,
		"HTTP 503":                                      false,
		"Closed on holidays, true":                      false,
		"Unknown tool: purge":                           false,
	} {
		content := `{"content":[{"type":"text","text":"` + text + `"}]`
		if blames(wire.Message{Result: []byte(content + `,"isError":true}`)}) != want ||
			blames(wire.Message{Error: []byte(`{"code":-32603,"message":"` + text + `"}`)}) != want {
			t.Errorf("%s: want %v", text, want)
		}
		if blames(wire.Message{Result: []byte(content + `,"structuredContent":{"isError":true}}`)}) {
			t.Errorf("%s: a success is blamed", text)
		}
	}
	if !blames(wire.Message{Error: []byte(`{"code":-32602,"message":"nej"}`)}) {
		t.Error("the code alone must do")
	}
}
