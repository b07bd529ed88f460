package contract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestANeedIsMetOnlyByItsFact(t *testing.T) {
	for need, fact := range map[string]string{
		"text": sdk.FactText, "passages.text": sdk.FactText, "tools.design": sdk.FactDesign, "servers.baseline": sdk.FactBaseline,
		"call.arguments": sdk.FactCall, "result": sdk.FactResult, "artifacts.files": sdk.FactArtifacts,
	} {
		if Unmet([]string{need}, []string{sdk.FactProbe}) == "" || Unmet([]string{need}, []string{fact}) != "" {
			t.Errorf("%s does not depend on the fact %s", need, fact)
		}
	}
	if got := Unmet([]string{"config", "description", "tools.nmae"}, nil); got != "tools.nmae" {
		t.Errorf("got %q", got)
	}
}

func TestNeedsOnlyConfig(t *testing.T) {
	for needs, want := range map[string]bool{
		"config": true, "config.env clients": true, "": false, "servers": false, "config tools": false,
	} {
		if NeedsOnlyConfig(strings.Fields(needs)) != want {
			t.Errorf("%q should give %t", needs, want)
		}
	}
}

func TestAResultIsALaterMomentThanItsCall(t *testing.T) {
	for names, want := range map[string]string{"call.tool result.text": "result", "config call": "call", "caller results": ""} {
		if got := Moment(strings.Fields(names)); got != want {
			t.Errorf("%s: got %q, want %q", names, got, want)
		}
	}
}

func TestParseFindingSaysWhatIsWrong(t *testing.T) {
	for finding, want := range map[string]string{
		`{"summary": "x", "points": 2, "band": "red"}`: "<nil>",
		`["summary"]`:                                      "is not an object",
		`{"summary": " "}`:                                 `has no "summary"`,
		`{"summary": "x", "sever": "s"}`:                   `did you mean "server"?`,
		`{"summary": 1}`:                                   "summary must be text, not number",
		`{"summary": "x", "points": -1}`:                   "cannot be below 0",
		`{"summary": "x", "artifact": "a", "server": "s"}`: "name one subject",
	} {
		if _, err := ParseFinding(sdk.RawJSON(finding)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", finding, err, want)
		}
	}
}
