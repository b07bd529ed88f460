package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// flagValue is a flag that checks its value when it is set, so that the error names the flag.
type flagValue struct {
	kind, shown string
	set         func(string) error
}

func (v *flagValue) Type() string          { return v.kind }
func (v *flagValue) String() string        { return v.shown }
func (v *flagValue) Set(text string) error { return v.set(text) }

func choice(kind string, choices []string, set func(string)) *flagValue {
	return &flagValue{kind: kind, set: func(text string) error {
		if !slices.Contains(choices, text) {
			return fmt.Errorf("use one of %s", strings.Join(choices, ", "))
		}
		set(text)
		return nil
	}}
}

func complete(command *cobra.Command, flag string, choices func() []string) {
	_ = command.RegisterFlagCompletionFunc(flag, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return choices(), cobra.ShellCompDirectiveNoFileComp
	})
}

// wholeNumber takes a number of at least least. Unlike pflag's, it does not read 010 as octal.
func wholeNumber(least int, shown string, set func(int)) *flagValue {
	return &flagValue{kind: "N", shown: shown, set: func(text string) error {
		number, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
		if err != nil || number < least {
			return fmt.Errorf("use a whole number from %d", least)
		}
		set(number)
		return nil
	}}
}

// filePath refuses "", which an unset variable gives, and which would otherwise pass for an absent flag.
func filePath(into *string) *flagValue {
	return &flagValue{kind: "FILE", set: func(text string) error {
		if *into = text; text == "" {
			return errors.New("name a file")
		}
		return nil
	}}
}

// duration takes seconds, as in 2.5, or a duration, as in 500ms.
func duration(into *time.Duration, kind, shown string) *flagValue {
	return &flagValue{kind: kind, shown: shown, set: func(text string) error {
		if seconds, err := strconv.ParseFloat(text, 64); err == nil {
			text = strconv.FormatFloat(seconds, 'f', -1, 64) + "s"
		}
		value, err := time.ParseDuration(text)
		if err != nil || value <= 0 {
			return errors.New("use seconds above 0, such as 2.5, or a duration, such as 2m")
		}
		*into = value
		return nil
	}}
}

func decimal(kind, shown string, most float64, into **float64) *flagValue {
	return &flagValue{kind: kind, shown: shown, set: func(text string) error {
		value, err := strconv.ParseFloat(strings.TrimPrefix(text, "$"), 64)
		if *into = &value; err == nil && value >= 0 && value <= most {
			return nil
		}
		if most == math.MaxFloat64 {
			return errors.New("it must be a number from 0, such as 0.5")
		}
		return fmt.Errorf("it must be a number from 0 to %v", most)
	}}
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

// addSwitch adds a flag that tells "false" from not being given.
func (c *command) addSwitch(into **bool, name, usage string) {
	c.Flags().BoolFunc(name, usage, func(text string) error {
		isOn, err := strconv.ParseBool(text)
		*into = &isOn
		return err
	})
}

// addChoice adds a flag that takes one of the choices, and completes them in a shell.
func (c *command) addChoice(name, kind, usage string, choices []string, set func(string)) {
	c.Flags().Var(choice(kind, choices, set), name, usage+": "+strings.Join(choices, ", "))
	complete(c.Command, name, func() []string { return choices })
}

func (c *command) addSeverity(into *sdk.Severity, name, usage string) {
	c.addChoice(name, "LEVEL", usage, []string{"low", "medium", "high"}, func(level string) { *into = sdk.Severity(level) })
}
