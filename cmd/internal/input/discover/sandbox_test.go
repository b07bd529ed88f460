package discover

import (
	"strings"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func TestEntriesThatDifferInTheirSandboxStayApart(t *testing.T) {
	var entries []*Server
	for _, box := range []*Sandbox{nil, {}, {Sandbox: sdk.Sandbox{Hosts: []string{"a.test"}}}, {Keeps: []string{"another.json"}}} {
		entries = append(entries, named("notes", Launch{Command: "notes", Sandbox: box}))
	}
	if servers := Merge(entries); len(servers) != 3 {
		t.Errorf("got %d servers", len(servers))
	}
}

func TestPinningLeavesASandboxAlone(t *testing.T) {
	for _, line := range []string{"--sandbox-write notes --wrap -- npx notes", "--sandbox-read=notes --wrap npm:notes"} {
		words := strings.Fields(line)
		respell := Respelling(words, "notes", "notes@1.0.0")
		for i, word := range words {
			words[i] = respell(word)
		}
		if got := strings.Join(words, " "); got != line+"@1.0.0" {
			t.Errorf("got %s", got)
		}
	}
}
