package gatewayfile

import (
	"cmp"
	"os"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/tools/refpage"
)

func TestReferencePageOfTheGateway(t *testing.T) {
	page := refpage.New("The keys of a gateway's file", "the types in `cmd/internal/input/gatewayfile`")
	page.Add("`serve --gateway FILE` reads MCP Spine's TOML, with a few more keys. Paths start at the file's folder. " +
		"An unknown key is a warning.\n" +
		"It is an error if it stands under `[security]`, `[token_budget]` or `[[users]]`, or belongs there, " +
		"since it would protect nothing.")

	// The tables of a list get their defaults only as they are resolved.
	f, server := defaults(), &Server{URL: "https://example.com"}
	f.lookUp, f.Security.Tools = os.LookupEnv, []Rule{{Pattern: "*"}}
	hook, err := f.webhook(Hook{URL: server.URL})
	if err := cmp.Or(err, server.resolve(DefaultPath, f), f.validate()); err != nil {
		t.Fatal(err)
	}
	server.URL, f.Security.Tools[0].Pattern, f.OTLP.Timeout = "", "", Seconds(hook.Timeout.Seconds())
	f.Servers, f.Webhooks.Hooks = []*Server{server}, []Hook{{Events: &hook.Events, Format: hook.Format, Timeout: f.OTLP.Timeout}}
	page.Keys(t, f)
	page.Keep(t, "gateway-keys.md")
}
