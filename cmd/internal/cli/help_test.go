package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

func TestEveryHelpFitsTheScreen(t *testing.T) {
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		var help strings.Builder
		command.SetOut(&help)
		if err := command.Help(); err != nil || help.Len() == 0 {
			t.Errorf("%s has no help: %v", command.CommandPath(), err)
		}
		for line := range strings.SplitSeq(help.String(), "\n") {
			if len([]rune(line)) > report.Width {
				t.Errorf("%s: too wide: %s", command.CommandPath(), line)
			}
		}
		for _, child := range command.Commands() {
			check(child)
		}
	}
	check(newRoot(console.New()))
}

func TestDiffIsListedForAuthorsAndForSecurityTeams(t *testing.T) {
	forAuthors, forTeams, _ := strings.Cut(commandsUsage(newRoot(console.New())), "For a security team")
	if !strings.Contains(forAuthors, "\n  diff ") || !strings.Contains(forTeams, "\n  diff ") {
		t.Error(forAuthors, forTeams)
	}
}

func TestEveryCommandHasItsAudience(t *testing.T) {
	if usage := commandsUsage(newRoot(console.New())); strings.Contains(usage, "Other commands") ||
		!strings.Contains(usage, "own setup:\n  scan ") {
		t.Error(usage)
	}
}
