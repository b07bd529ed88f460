package audit

import (
	"path"
	"slices"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
)

func TestStats(t *testing.T) {
	database := newUser(t)
	log := open(t, database)
	log.now = func() time.Time { return time.Now().Add(-5 * time.Hour) }
	must(t, log.Record(ToolList("ended", []Offered{{"old", "gone", 1000}})))
	must(t, log.Record(ToolList("session", []Offered{{"a", "withdrawn", 1000}})))
	must(t, log.Record(ToolList("session", []Offered{{"a", "read", 10}, {"a", "write", 20}, {"a", "early", 40}, {"a", "slow", 80}})))
	must(t, log.Record(call("a", "early", 1)))
	log.now = time.Now
	must(t, log.Record(ToolList("beside", []Offered{{"a", "read", 10}, {"b", "read", 160}})))
	for _, ms := range []int{100, 2, 1, 4} {
		about := map[string]any{"duration_ms": ms, "success": ms < 100}
		must(t, log.Record(Event{Type: ToolCall, Session: "session", Server: "a", Tool: "read", Tokens: 5, Details: about}))
	}
	must(t, log.Record(Event{Type: PolicyDeny, Server: "a", Tool: "write"}, Event{Type: Cancelled, Server: "a", Tool: "slow"},
		Event{Type: Confirmation, Server: "a", Tool: "read", Details: map[string]any{"success": false}},
		Event{Type: SecretDetected, Server: "a", Tool: "read"}))

	stats, err := Summarize(t.Context(), database, time.Now().Add(-time.Hour))
	must(t, err)
	if read := stats.Tools[0]; read.Calls != 4 || read.Errors != 1 || read.Refusals != 1 || *read.MedianMS != 3 || read.Tokens != 20 {
		t.Errorf("%+v", read)
	}
	want := []Offered{{"b", "read", 160}, {"a", "early", 40}, {"a", "write", 20}}
	if !slices.Equal(stats.NeverCalled, want) || stats.Offered != 5 || stats.WastedTokens != 220 || stats.SavedTokens != 60 ||
		stats.AllowList != allowList([]string{"read", "slow"}) {
		t.Errorf("%+v", stats)
	}
}

func TestAllowListMatchesOnlyItsTools(t *testing.T) {
	names := []string{"a*", "a?", "a[b]", "ab", "\"\naction = \"allow", "é\u202e\U000E0041\x7f"}
	var file struct {
		Security struct {
			Tools []struct{ Pattern, Action string }
		}
	}
	must(t, toml.Unmarshal([]byte(allowList(names)), &file))
	rules := file.Security.Tools
	if len(rules) != len(names)+1 || rules[len(names)].Pattern != "*" || rules[len(names)].Action != "deny" {
		t.Fatal(rules)
	}
	for i, rule := range rules[:len(names)] {
		for j, name := range names {
			if matches, _ := path.Match(rule.Pattern, name); matches != (i == j) || rule.Action != "allow" {
				t.Errorf("%q against %q: %v", rule, name, matches)
			}
		}
	}
}
