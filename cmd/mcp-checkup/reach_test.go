package main_test

import (
	"regexp"
	"testing"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/reach"
)

// An entry with a flag that the table of launchers lacks would be refused by every allow-list.
func TestEveryFlagOfTheProxyIsUnderstoodInAnEntry(t *testing.T) {
	t.Parallel()
	help, err := command(t, "serve", "--help").Output()
	flags := regexp.MustCompile(`(?m)^  (--[a-z-]+)( [A-Z'\[])?`).FindAllStringSubmatch(string(help), -1)
	if err != nil || len(flags) < 20 {
		t.Fatalf("the help has %d flags: %v", len(flags), err)
	}
	for _, flag := range flags {
		args := []string{"serve", flag[1]}
		if flag[2] != "" {
			args = append(args, "A=b")
		}
		facts := reach.Of(reach.Entry{Command: "mcp-checkup", Args: append(args, "--wrap", "--", "npx", "notes")})
		if flag[1] != "--wrap" && flag[1] != "--gateway" && (facts.WhyNot != "" || len(facts.Packages) != 1) {
			t.Errorf("%s: %+v", flag[1], facts)
		}
	}
}
