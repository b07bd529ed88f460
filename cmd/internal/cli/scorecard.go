package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/scorecard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/source"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
)

type scorecardCommand struct {
	sources sourceFlags
	checks  checkFlags
	output  reportFlags
	layers  []string
}

func newScorecard(console *console) *cobra.Command {
	var card scorecardCommand
	command := &cobra.Command{
		Use:   "scorecard [LAYER] PATH",
		Short: "Judge a server from its source, without running it",
		Long: `Read a Python file or folder, a manifest or a dump, and give each of four layers
a band: footprint, scoping, security and name. Nothing is executed.

Exit codes: 0 GREEN or YELLOW, 1 ORANGE, 2 RED, 4 no tools were found or the
check itself failed.`,
		Example: `  mcp-checkup scorecard src/
  mcp-checkup scorecard security server.py --json
  mcp-checkup scorecard name my-new-server`,
		RunE: func(command *cobra.Command, args []string) error { return card.run(command.Context(), console, args) },
	}
	command.Flags().SortFlags = false
	addChoice(command, "layer", "LAYER", "judge only this layer (repeats)", scorecard.Layers, func(layer string) { card.layers = append(card.layers, layer) })
	card.sources.trust.add(command)
	card.checks.add(command)
	card.output.add(command, "show every finding and tool")
	return command
}

// choose takes mcp-scorecard's forms, in which a layer or "scan" comes first, and a name need be no path.
func (s *scorecardCommand) choose(args []string) error {
	isName := len(args) == 2 && args[0] == scorecard.Name
	if len(args) == 2 && slices.Contains(scorecard.Layers, args[0]) {
		s.layers, args = append(s.layers, args[0]), args[1:]
	} else if len(args) == 2 && args[0] == "scan" {
		args = args[1:]
	}
	if len(args) != 1 || args[0] == "" {
		return errors.New("name one Python file, folder or manifest: mcp-checkup scorecard [footprint | scoping | security | name] PATH")
	}
	s.layers = slices.DeleteFunc(slices.Clone(scorecard.Layers), func(layer string) bool { return s.layers != nil && !slices.Contains(s.layers, layer) })
	s.checks.view = func(check engine.Check) bool { return scorecard.LayerAmong(s.layers, check) != "" }
	// A proposed name may well be that of a folder here.
	if info, err := os.Stat(args[0]); isName && (err != nil || info.IsDir() && info.Name() == args[0] && args[0] != "." && args[0] != "..") {
		s.sources.given = []engine.Source{source.Named(args[0])}
	} else {
		s.sources.code = args
	}
	return nil
}

func (s *scorecardCommand) run(ctx context.Context, console *console, args []string) error {
	if err := cmp.Or(s.choose(args), s.output.resolve(console)); err != nil {
		return err
	}
	setup, err := findOne(ctx, console, "judge", &s.sources, &s.checks)
	if err != nil {
		return err
	}
	result, checkErr := setup.checkup(ctx, console, &costFlags{noCost: true}, true)
	if result == nil {
		return checkErr
	}
	if server := result.Inventory.Servers[0]; server.Error != "" {
		return fmt.Errorf("%s: %s", args[len(args)-1], server.Error)
	}
	for _, note := range result.WaiverNotes() {
		console.notice("warning: %s", note)
	}
	card := result.Card(s.layers)
	shown := document{
		command: "scorecard", text: card.Text, json: func() any { return card }, inputs: result.Inputs(), fault: checkErr,
		shared: func() *formats.Report { return card.Shared(result.Inventory) },
	}
	if err := cmp.Or(s.output.write(console, shown), checkErr); err != nil || card.Band.ExitCode() == exitOK {
		return err
	}
	return exitCode(card.Band.ExitCode())
}
