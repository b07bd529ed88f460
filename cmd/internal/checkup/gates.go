package checkup

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// ApplyGates sets the verdict, by the gates of the settings and the flags.
func (r *Result) ApplyGates() { r.applyGates(r.Settings.Gates(r.options.Gates), false) }

// ApplyNoGate sets the verdict of a command that only measures, and fails only where it could not.
func (r *Result) ApplyNoGate() { r.applyGates([]settings.Gates{{}}, false) }

// applyGates sets the verdict. isExported is true for an inventory of a fleet.
func (r *Result) applyGates(sets []settings.Gates, isExported bool) {
	if r.Fault != nil {
		r.Verdict.Add(Failure{Code: Unchecked, Message: r.Fault.Error()})
	}
	for _, set := range sets {
		g := gate{Result: r, Gates: set, isExported: isExported, before: r.Verdict.Reasons()}
		r.Verdict.IsGated = r.Verdict.IsGated || set.AreSet()
		g.unknowns()
		g.reach()
		g.unreadArtifacts()
		g.unknownPackages()
		g.budgets()
		g.findings()
	}
}

// gate applies one set of gates to a result.
type gate struct {
	*Result
	settings.Gates
	isExported bool
	before     []string // what the earlier sets have said
}

func (g gate) fail(code Code, isImplied bool, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if g.HeldBy != "" && !slices.Contains(g.before, message) {
		message += "; " + g.HeldBy + " holds this gate"
	}
	g.Verdict.Add(Failure{Code: code, Message: message, isImplied: isImplied, isError: code == Unreachable && g.isOfOne})
}

func (g gate) unknowns() {
	if err := g.Unknown(); err != nil && g.OnFindings() {
		g.fail(Unchecked, false, "%v", err)
	}
	switch {
	case len(g.Inventory.ConfigErrors) == 0 || !g.AreSet():
	case g.HasBudget() || g.OnFindings() || g.NoConnect:
		g.fail(Unchecked, false, "a config that cannot be read cannot pass a gate: %s", g.Inventory.ConfigErrors[0].Error)
	default:
		g.fail(Unreachable, false, "unreachable: a config could not be read, so its servers were not measured")
	}
}

// reach fails the run for servers that should have been measured and were not.
func (g gate) reach() {
	var missing, denied []string
	isAnyReached, isAnyHeldBack := false, false
	for _, server := range g.Inventory.Servers {
		isAllowed := slices.ContainsFunc(append([]string{server.Name}, server.Config.Names...), func(name string) bool {
			return wildcard.MatchesAny(g.AllowUnmeasured, name)
		})
		switch isPackage := server.Config.Target != ""; {
		case server.Status == sdk.StatusOK && isPackage && server.Conduct == nil && !isAllowed && !g.NoConnect && g.AreSet():
			isAnyReached = true
			g.fail(Unreachable, !g.NeedsEveryServer(), "%s was not run, and what it declares cannot pass a gate; "+
				"see why in the report, or accept that with --allow-unmeasured NAME", server.Name)
		case server.Status == sdk.StatusOK:
			isAnyReached = true
		// A package had to be fetched even though no server was to be started.
		case isPackage && g.NoConnect && !isAllowed && server.Error != NoConnectReason && !strings.HasPrefix(server.Error, deniedReason):
			if g.AreSet() || server.Status == sdk.StatusFailed {
				g.fail(Unchecked, true, "%s: %s", server.Name, server.Error)
			}
		case isAllowed || g.NoConnect || server.Error == NoConnectReason && !g.NeedsEveryServer():
		case server.Config.SwitchedOff && !slices.ContainsFunc(g.Outcomes, g.isLockedOnSurface):
		case strings.HasPrefix(server.Error, deniedReason):
			denied = append(denied, server.Name)
		default:
			missing, isAnyHeldBack = append(missing, server.Name), isAnyHeldBack || server.Config.SwitchedOff
		}
	}
	// The finding on a server that was held back says more than that it was not reached.
	switch isImplied := isAnyHeldBack || denied != nil; {
	case missing == nil && denied == nil:
	case g.isOfOne:
		g.fail(Unreachable, isImplied, "%s: %s", g.Inventory.Servers[0].Name, g.Inventory.Servers[0].Error)
	case missing == nil && (g.AreSet() || !isAnyReached && !g.isExported):
		g.fail(Unreachable, true, "denied by the policy, and so not measured: %.300s", strings.Join(denied, ", "))
	// One laptop whose servers are all down does not make a fleet unreachable.
	case !isAnyReached && (!g.isExported || g.NeedsEveryServer()):
		g.fail(Unreachable, isImplied, "no server could be reached")
	case g.NeedsEveryServer():
		g.fail(Unreachable, isAnyHeldBack, "unreachable: %d of %d servers could not be measured", len(missing), len(g.Inventory.Servers))
	case g.AreSet():
		g.fail(Unreachable, true, "not measured, so not passed: %.300s; see why in the report, or accept that with --allow-unmeasured NAME",
			strings.Join(missing, ", "))
	}
}

// unreadArtifacts fails the run for artifacts from which an agent may load more than the checks have seen.
func (g gate) unreadArtifacts() {
	var unread []string
	for _, artifact := range g.Inventory.Artifacts {
		isUnread := slices.ContainsFunc(artifact.Problems, func(problem sdk.Problem) bool { return problem.Unchecked })
		if isUnread && !wildcard.MatchesAny(g.AllowUnmeasured, artifact.Name) {
			unread = append(unread, artifact.Name)
		}
	}
	if unread != nil && g.OnFindings() {
		const cure = "see why in the report, or accept that with --allow-unmeasured NAME"
		g.fail(Unchecked, true, "not read in full, so not passed: %.300s; %s", strings.Join(unread, ", "), cure)
	}
}

// isLockedOnSurface is true for a locked check that a server could evade by not starting.
func (p *Policy) isLockedOnSurface(outcome engine.Outcome) bool {
	return outcome.Status == engine.Ran && p.Settings.IsLocked(outcome.ID) && !outcome.ReadsOnlyConfig
}

func (g gate) budgets() {
	total := 0
	for _, server := range g.Served() {
		if server.Tokens == nil {
			continue
		}
		tokens := cost.Headline(server)
		if total += tokens; g.FailOver != nil && tokens > *g.FailOver {
			g.fail(OverBudget, false, "budget exceeded: server '%s' is %s tokens (limit %s)",
				server.Name, human.Number(tokens), human.Number(*g.FailOver))
		}
	}
	if g.FailOverTotal != nil && total > *g.FailOverTotal {
		g.fail(OverBudget, false, "budget exceeded: total %s tokens (limit %s)", human.Number(total), human.Number(*g.FailOverTotal))
	}
}

func (g gate) findings() {
	count, kind := 0, "finding(s)"
	for i, finding := range g.Findings {
		// A project writes its own baseline, which therefore cannot excuse a locked check.
		isExcused := g.CountsOnlyNew() && finding.New != nil && !*finding.New && !g.Settings.IsLocked(finding.Check)
		if g.OnFindings() && finding.Counts(g.Severity) && !isExcused {
			count++
			g.Findings[i].FailsGate = true
		}
	}
	if g.CountsOnlyNew() {
		kind = "new " + kind
	}
	if count > 0 {
		g.fail(HasFindings, false, "hygiene gate: %d %s at or above severity %s", count, kind, cmp.Or(g.Severity, sdk.Low))
	}
}

// GateNotes say where a gate covers less, or more, than the user may think.
func (r *Result) GateNotes() (notes []string) {
	gates := r.Settings.Gates(r.options.Gates)[0]
	isUnconnected := func(server sdk.Server) bool { return server.Error == NoConnectReason }
	if gates.HasBudget() && slices.ContainsFunc(r.Inventory.Servers, isUnconnected) {
		notes = append(notes, "with --no-connect, the budgets cover only dumps")
	}
	if gates.CountsOnlyNew() && r.Pins == nil && r.options.WriteBaseline == "" {
		notes = append(notes, "there is no baseline, so every finding is new")
	}
	return notes
}
