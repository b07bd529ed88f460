package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice/journal"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/console"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/serve"
)

// command binds its flags to the options of one checkup, and to those of its output.
type command struct {
	*cobra.Command
	checkup.Options
	out    *console.Console
	output report.Output
	// format is that of a result which is only printed.
	format string
}

func define(out *console.Console, definition func(*command)) *cobra.Command {
	c := &command{Command: &cobra.Command{}, out: out}
	c.Flags().SortFlags, c.SeeThrough = false, serve.Parser(parseServe).SeeThrough
	definition(c)
	return c.Command
}

func (c *command) runs(run func(ctx context.Context, args []string) error) {
	c.RunE = func(command *cobra.Command, args []string) error {
		c.recoverEdits(command.Context())
		return run(command.Context(), args)
	}
}

// recoverEdits must run first, because no command may read the clients' files while a fix is half applied.
func (c *command) recoverEdits(ctx context.Context) {
	if notice, err := journal.Recover(ctx); err != nil {
		c.out.Warn(err.Error())
	} else if notice != "" {
		c.out.Notice("%s", notice)
	}
}

func (c *command) addTargets(args []string, takes input.Takes) error {
	return c.Sources.AddTargets(args, min(c.ArgsLenAtDash(), len(args)), takes)
}

func (c *command) addCommands(definitions ...func(*command)) {
	for _, definition := range definitions {
		c.AddCommand(define(c.out, definition))
	}
}

// conclude joins what has gone wrong after the checks to the verdict, and returns the exit code.
func (c *command) conclude(verdict checkup.Verdict, faults ...error) error {
	if err := errors.Join(faults...); err != nil {
		isUnchecked := func(failure checkup.Failure) bool { return failure.Code != checkup.Unchecked }
		verdict.Failures = slices.DeleteFunc(verdict.Failures, isUnchecked)
		verdict.Add(checkup.Failure{Code: checkup.Unchecked, Message: err.Error()})
	}
	return verdict.Tell(c.out)
}

// addReport offers every format.
func (c *command) addReport(verboseUsage string) {
	c.Flags().BoolVar(&c.output.Verbose, "verbose", false, verboseUsage)
	badge := &flagValue{kind: "FILE", set: func(file string) error { return c.output.AddFormat("badge=" + file) }}
	c.Flags().Var(badge, "badge", "also write a badge for shields.io's endpoint")
	var all []string
	for _, format := range formats.Formats {
		all = append(all, format.Name)
	}
	c.addReportFormats(all...)
}

// addReportFormats offers a table, JSON and more formats, each for stdout or a file.
func (c *command) addReportFormats(more ...string) {
	flags, output := c.Flags(), &c.output
	output.Offered = append([]string{report.Table, report.JSON}, more...)
	usage := strings.Join(output.Offered, ", ") + "; FORMAT=FILE writes it there (repeats)"
	flags.Var(&flagValue{kind: "FORMAT", set: output.AddFormat}, "format", usage)
	complete(c.Command, "format", func() []string { return output.Offered })
	flags.VarP(&flagValue{kind: "FILE", set: func(file string) error {
		output.Files = append(output.Files, file)
		return filePath(&file).Set(file)
	}}, "output", "o", "write the report there, in --format or else by the file's ending (repeats)")
	flags.BoolVar(&output.JSON, "json", false, "the same as --format json")
	c.group("Output")
}

// addPrinting offers a table, JSON and more formats, for a result that is no report to share. verboseUsage may be "".
func (c *command) addPrinting(verboseUsage string, more ...string) {
	if verboseUsage != "" {
		c.Flags().BoolVar(&c.output.Verbose, "verbose", false, verboseUsage)
	}
	offered := append([]string{report.Table, report.JSON}, more...)
	c.addChoice("format", "FORMAT", "how to print the result", offered, func(format string) { c.format = format })
	c.Flags().BoolVar(&c.output.JSON, "json", false, "the same as --format json")
	c.group("Output")
}

// chosenFormat is "" if the user has named none.
func (c *command) chosenFormat() string {
	if c.output.JSON {
		return cmp.Or(c.format, report.JSON)
	}
	return c.format
}

// print prints the document as JSON, or else the text.
func (c *command) print(document any, text func(report.Style) string) error {
	if c.chosenFormat() == report.JSON {
		return c.out.PrintJSON(document)
	}
	return c.out.Print(text(report.StyleOfStdout(c.output.Verbose)))
}
