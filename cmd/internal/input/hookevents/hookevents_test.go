package hookevents_test

import (
	"slices"
	"testing"
	"time"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/hookevents"
)

func TestAClientWaitsLongerThanTheHookTakesToDeny(t *testing.T) {
	for _, client := range hookevents.Clients {
		for _, deadline := range []time.Duration{time.Millisecond, 1500 * time.Millisecond, hookevents.DefaultDeadline, time.Hour} {
			waits := time.Duration(client.Timeout(deadline)) * client.TimeoutUnit
			if waits < deadline+time.Second || waits > deadline+time.Minute {
				t.Errorf("%s waits %v for a deadline of %v", client.ID, waits, deadline)
			}
		}
		if !slices.ContainsFunc(client.Events, func(event hookevents.Event) bool { return event.Blocks }) {
			t.Errorf("%s has no event at which a call can be denied", client.ID)
		}
	}
}

func TestAClientIsFoundByItsIDOrAlias(t *testing.T) {
	for name, want := range map[string]string{"codex": "codex", "gemini": "gemini-cli", "copilot": "copilot-cli", "zed": "", "": ""} {
		if client, isKnown := hookevents.Find(name); client.ID != want || isKnown != (want != "") {
			t.Errorf("%q: got %q", name, client.ID)
		}
	}
}
