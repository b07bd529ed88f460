package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

const (
	groupAnnotation = "group"
	usageColumn     = 30
)

// These headings are also used to select flags.
const (
	groupSources    = "Which servers"
	groupCollecting = "Collecting"
	groupWrapped    = "One server"
	groupTrimming   = "Trimming"
	groupBaseline   = "Baseline"
	groupModel      = "Asking a model"
)

// group puts the flags that have no heading yet under this one.
func (c *command) group(heading string) {
	c.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Annotations[groupAnnotation] == nil {
			_ = c.Flags().SetAnnotation(flag.Name, groupAnnotation, []string{heading})
		}
	})
}

// printUsage shows the flags in groups, where cobra would show thirty in one list.
func printUsage(command *cobra.Command) error {
	var usage strings.Builder
	fmt.Fprintf(&usage, "Usage:\n  %s\n", command.UseLine())
	if command.HasExample() {
		fmt.Fprintf(&usage, "\nExamples:\n%s\n", command.Example)
	}
	usage.WriteString(commandsUsage(command))
	var headings []string
	lines := map[string]string{}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		heading := append(flag.Annotations[groupAnnotation], "Other flags")[0]
		if !slices.Contains(headings, heading) {
			headings = append(headings, heading)
		}
		lines[heading] += flagUsage(flag)
	})
	for _, heading := range headings {
		if len(headings) == 1 {
			lines["Flags"], heading = lines[heading], "Flags"
		}
		fmt.Fprintf(&usage, "\n%s:\n%s", heading, lines[heading])
	}
	_, err := fmt.Fprint(command.OutOrStderr(), usage.String())
	return err
}

// audiences group the program's own commands by who uses them. A command may stand in several groups.
var audiences = []struct {
	heading  string
	commands []string
}{
	{"For your own setup", []string{"scan", "usage", "weigh", "fix", "login", "logout"}},
	{"For a server's author", []string{
		"analyze", "scorecard", "consolidate", "validate", "report", "diff", "dump", "capture-phases", "mcp",
	}},
	{"For a security team", []string{"policy", "inventory", "diff", "hook"}},
	{"For running servers", []string{"serve", "gateway", "audit"}},
}

func commandsUsage(parent *cobra.Command) (usage string) {
	rest := slices.DeleteFunc(slices.Clone(parent.Commands()), func(child *cobra.Command) bool { return !child.IsAvailableCommand() })
	list := func(heading string, commands []*cobra.Command) {
		if len(commands) > 0 {
			usage += "\n" + heading + ":\n"
		}
		for _, child := range commands {
			usage += fmt.Sprintf("  %-16s%s\n", child.Name(), child.Short)
		}
	}
	if parent.HasParent() {
		list("Commands", rest)
		return usage
	}
	available := slices.Clone(rest)
	for _, audience := range audiences {
		var commands []*cobra.Command
		for _, name := range audience.commands {
			if i := slices.IndexFunc(available, func(child *cobra.Command) bool { return child.Name() == name }); i >= 0 {
				commands = append(commands, available[i])
			}
		}
		rest = slices.DeleteFunc(rest, func(child *cobra.Command) bool { return slices.Contains(commands, child) })
		list(audience.heading, commands)
	}
	list("Other commands", rest)
	return usage
}

// flagHelp returns how a flag is written, and what it means.
func flagHelp(flag *pflag.Flag) (form, text string) {
	value, text := pflag.UnquoteUsage(flag)
	switch {
	case flag.NoOptDefVal == "true":
		value = ""
	case flag.NoOptDefVal != "":
		value = "[" + value + "]"
	case flag.DefValue != "" && flag.DefValue != "[]":
		text += " (default " + flag.DefValue + ")"
	}
	name := "--" + flag.Name
	if flag.Shorthand != "" {
		name = "-" + flag.Shorthand + ", " + name
	}
	return name + " " + value, text
}

func flagUsage(flag *pflag.Flag) string {
	form, text := flagHelp(flag)
	usage := fmt.Sprintf("%-*s", usageColumn-1, "  "+form)
	width := len(usage)
	for word := range strings.FieldsSeq(text) {
		if width += 1 + len(word); width > report.Width {
			usage, width = usage+"\n"+strings.Repeat(" ", usageColumn-1), usageColumn+len(word)
		}
		usage += " " + word
	}
	return usage + "\n"
}

// given returns a flag under one of the headings that the user has set, other than those excepted, or "".
func (c *command) given(headings []string, except ...string) (name string) {
	c.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains(headings, append(flag.Annotations[groupAnnotation], "")[0]) && !slices.Contains(except, flag.Name) {
			name = flag.Name
		}
	})
	return name
}
