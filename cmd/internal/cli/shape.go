package cli

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve/proxy"
)

// shapeFlags say how a tool list is trimmed and filtered.
type shapeFlags struct {
	level       trim.Level
	isUntrimmed bool
	allow, deny []string
}

func (s *shapeFlags) add(command *cobra.Command) {
	addChoice(command, "keep-descriptions", "LEVEL", "how much prose stays (default first-sentence)", trim.Levels(),
		func(level string) { s.level = trim.Level(level) })
	command.Flags().Var(toolNames(&s.allow), "allow-tools", "serve only these tools, as in a,b,get_* (repeats)")
	command.Flags().Var(toolNames(&s.deny), "deny-tools", "do not serve these tools (repeats)")
	group(command, groupTrimming)
}

// addSwitch adds --trim and --no-trim, of which the later wins.
func (s *shapeFlags) addSwitch(command *cobra.Command) {
	for _, flag := range []struct {
		name, usage string
		turnsOff    bool
	}{{"trim", "trim the tools, as is the default", false}, {"no-trim", "serve the definitions as they are", true}} {
		command.Flags().BoolFunc(flag.name, flag.usage, func(text string) error {
			isOn, err := strconv.ParseBool(text)
			s.isUntrimmed = isOn == flag.turnsOff
			return err
		})
	}
	group(command, groupTrimming)
}

// toolNames refuses an empty list, which an unset variable gives, and which would otherwise allow every tool.
func toolNames(into *[]string) *flagValue {
	return &flagValue{kind: "NAMES", set: func(text string) error {
		before := len(*into)
		for name := range strings.SplitSeq(text, ",") {
			if name = strings.TrimSpace(name); name != "" {
				*into = append(*into, name)
			}
		}
		if len(*into) == before {
			return errors.New("name at least one tool")
		}
		return nil
	}}
}

func (s *shapeFlags) shape() proxy.Shape {
	shape := proxy.Shape{Level: cmp.Or(s.level, trim.FirstSentence), Allow: s.allow, Deny: s.deny}
	if s.isUntrimmed {
		shape.Level = trim.Off
	}
	return shape
}
