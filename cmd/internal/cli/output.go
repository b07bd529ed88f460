package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

const (
	formatTable    = "table"
	formatJSON     = "json"
	formatMarkdown = "markdown"
)

// outputFlags choose how a result is printed that is no report to share.
type outputFlags struct {
	named   string
	json    bool
	verbose bool
}

func (o *outputFlags) add(command *cobra.Command, verboseUsage string) {
	command.Flags().BoolVar(&o.verbose, "verbose", false, verboseUsage)
	o.addFormats(command)
}

// addFormats offers a table, JSON and these.
func (o *outputFlags) addFormats(command *cobra.Command, more ...string) {
	addChoice(command, "format", "FORMAT", "how to print the result", append([]string{formatTable, formatJSON}, more...), func(format string) { o.named = format })
	command.Flags().BoolVar(&o.json, "json", false, "the same as --format json")
	group(command, "Output")
}

// show prints a document that is its own report.
func (o *outputFlags) show(console *console, document interface{ Text(report.Style) string }) error {
	if o.format() == formatJSON {
		return console.printJSON(document)
	}
	return console.print(document.Text(console.style(o.verbose)))
}

func (o *outputFlags) format() string {
	if o.json {
		return cmp.Or(o.named, formatJSON)
	}
	return cmp.Or(o.named, formatTable)
}
