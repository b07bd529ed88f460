package capability_test

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/engine/internal/capability"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const table = `
verbs: get send
effects: {reads: get, changes: send}
servers:
  mail: {named: mail, share: 1}
traits:
  - {name: addressed, rules: [{takes: to recipient_list}]}
capabilities:
  writes: [{effect: changes, without: draft}]
  sends_out: [{has: addressed, effect: changes}]
  reads_private: [{"on": mail, about: message_body}]
`

func TestRulesGoByWordsPairsTraitsAndTheKindOfServer(t *testing.T) {
	parsed, err := capability.ParseTable([]byte(table))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ server, words, description, param, want string }{
		{"mail", "send note", "", "recipientList", "sends_out writes"},
		{"mail", "send drafts", "", "text", ""},
		{"mail", "get it", "Returns message bodies.", "to", "reads_private"},
		{"mail", "get it", "Returns the body of a message.", "to", ""},
		{"forum", "get it", "Returns message bodies.", "to", ""},
	} {
		tool := sdk.Tool{Words: strings.Fields(c.words), Description: c.description, Params: []sdk.Param{{Name: c.param, Depth: 1}}}
		server := &sdk.Server{Name: c.server, Tools: []sdk.Tool{tool}}
		parsed.Describe(server)
		if got := server.Tools[0]; strings.Join(got.Capabilities, " ") != c.want || got.Verb != tool.Words[0] {
			t.Errorf("%+v: got %q with the verb %q", c, got.Capabilities, got.Verb)
		}
	}
}
