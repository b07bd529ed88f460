package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/fleet"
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
	members := s.output.takeJSON(console)
	for _, file := range files {
		inventory, err := fleet.Read(file)
		if err != nil {
			summary.AddUnreadable(file)
			members.add(map[string]string{"file": file, "error": err.Error()})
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
		members.add(result.MemberJSON(file))
		gates.apply(file, result)
	}
	shown := document{command: "scan", text: summary.Text, shared: summary.Shared, inputs: files, gates: gates.told}
	return cmp.Or(errors.Join(members.end(summary.JSON(), files), s.output.write(console, shown)), gates.verdict())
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
	told     []gateFailure
	messages int
}

const maxFleetMessages = 20

func (g *fleetGates) note(failure gateFailure, tell func()) {
	isFirst := !slices.ContainsFunc(g.told, func(other gateFailure) bool { return other.code == failure.code })
	if g.messages++; isFirst || g.messages <= maxFleetMessages {
		g.told = append(g.told, failure)
		tell()
	}
}

func (g *fleetGates) fail(err error) {
	g.note(gateFailure{exitFailure, err.Error()}, func() { g.console.fail(err) })
}

func (g *fleetGates) apply(file string, result *report.Report) {
	for _, failure := range g.gate.failures(result) {
		// One laptop whose servers are all down does not make the fleet unreachable.
		if failure.code != exitUnreachable || g.gate.everyServer {
			failure.message = file + ": " + failure.message
			g.note(failure, func() { g.console.notice("%s", failure.message) })
		}
	}
}

func (g *fleetGates) verdict() error {
	if g.messages > maxFleetMessages {
		g.console.notice("%d such messages in all", g.messages)
	}
	for _, code := range []exitCode{exitFailure, exitUnreachable, exitOverBudget, exitFindings} {
		if slices.ContainsFunc(g.told, func(failure gateFailure) bool { return failure.code == code }) {
			return code
		}
	}
	return nil
}
