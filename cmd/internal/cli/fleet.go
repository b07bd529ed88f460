package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/fleet"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
)

// runFleet judges exported inventories one at a time, and prints each one's JSON before it reads the next.
func (s *scanCommand) runFleet(ctx context.Context, console *console, command *cobra.Command) error {
	if flag := measuringFlag(command); flag != "" {
		return fmt.Errorf("--%s does not go with --inventory, whose servers were measured elsewhere; leave one of them out", flag)
	}
	files, err := fleet.Files(s.inventories)
	if err != nil {
		return err
	}
	if err := s.checks.readSettingsAlone(ctx, console, &s.sources.trust); err != nil {
		return err
	}
	checks, err := s.checks.load(ctx, console)
	if err != nil {
		return err
	}
	defer checks.Close()

	summary, gates := report.NewFleet(checks.policy), fleetGates{gate: &s.gate, console: console}
	document := &jsonStream{console: console, off: s.quiet || s.output.format() != formatJSON}
	for _, file := range files {
		inventory, err := fleet.Read(file)
		if err != nil {
			summary.AddUnreadable(file)
			document.add(map[string]string{"file": file, "error": err.Error()})
			gates.fail(err)
			continue
		}
		result := &report.Report{Inventory: inventory}
		if err := checks.judge(ctx, result); ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			gates.fail(fmt.Errorf("%s: %w", file, err))
		}
		summary.Add(file, result)
		document.add(result.MemberJSON(file))
		gates.apply(file, result)
	}
	if err = document.end(summary.JSON()); err == nil && !s.quiet && s.output.format() == formatTable {
		err = console.print(summary.Text(console.style(s.output.verbose)))
	}
	return cmp.Or(err, gates.verdict())
}

// measuringFlag returns a flag that was given and has no meaning for a fleet, or "".
func measuringFlag(command *cobra.Command) (found string) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if isMeasuring(flag) && flag.Name != "inventory" || flag.Name == "llm" || flag.Name == "precise" {
			found = flag.Name
		}
	})
	return found
}

func isMeasuring(flag *pflag.Flag) bool {
	heading := append(flag.Annotations[groupAnnotation], "")[0]
	return slices.Contains([]string{groupSources, groupCollecting, groupBaseline}, heading) && flag.Name != "trust-project" || flag.Name == "fail-on-new"
}

// fleetGates holds each inventory against the gates on its own.
type fleetGates struct {
	gate     *gateFlags
	console  *console
	codes    []exitCode
	messages int
}

const maxFleetMessages = 20

func (g *fleetGates) note(code exitCode, tell func()) {
	if !slices.Contains(g.codes, code) {
		g.codes = append(g.codes, code)
	} else if g.messages >= maxFleetMessages {
		tell = func() {}
	}
	g.messages++
	tell()
}

func (g *fleetGates) fail(err error) { g.note(exitFailure, func() { g.console.fail(err) }) }

func (g *fleetGates) apply(file string, result *report.Report) {
	for _, failure := range g.gate.failures(result) {
		// One laptop whose servers are all down does not make the fleet unreachable.
		if failure.code != exitUnreachable || g.gate.everyServer {
			g.note(failure.code, func() { g.console.notice("%s: %s", file, failure.message) })
		}
	}
}

func (g *fleetGates) verdict() error {
	if g.messages > maxFleetMessages {
		g.console.notice("%d such messages in all", g.messages)
	}
	for _, code := range []exitCode{exitFailure, exitUnreachable, exitOverBudget, exitFindings} {
		if slices.Contains(g.codes, code) {
			return code
		}
	}
	return nil
}

// jsonStream prints {"schema_version", "inventories": [...], ...} piece by piece.
type jsonStream struct {
	console *console
	off     bool
	started bool
	err     error
}

func (s *jsonStream) add(member any) {
	before := ",\n    "
	if !s.started {
		before, s.started = "{\n  \"schema_version\": 1,\n  \"inventories\": [\n    ", true
	}
	s.print(member, func(text []byte) string {
		return before + string(bytes.ReplaceAll(bytes.TrimSpace(text), []byte("\n"), []byte("\n    ")))
	})
}

// end closes the list, and adds the keys of an object.
func (s *jsonStream) end(object any) error {
	s.print(object, func(text []byte) string { return "\n  ]," + string(text[1:]) })
	return s.err
}

func (s *jsonStream) print(value any, frame func([]byte) string) {
	if s.off || s.err != nil {
		return
	}
	var text []byte
	if text, s.err = inert.JSON(value); s.err == nil {
		s.err = s.console.print(frame(text))
	}
}
