package checkup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/wildcard"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// IsVetted is true for a server that was named as a package, and so was to run in the sandbox.
func IsVetted(server sdk.Server) bool { return server.Config.Target != "" }

// canBeLookedUp is true for a server that runs a package of a registry.
func canBeLookedUp(server sdk.Server) bool {
	return IsVetted(server) || len(server.Releases) > 0 ||
		slices.ContainsFunc(server.Config.Packages, func(p sdk.Package) bool { return isOfRegistry(p.Ecosystem) })
}

func isOfRegistry(ecosystem string) bool { return ecosystem == "npm" || ecosystem == "pypi" }

func judgesPackages(check engine.Check) bool {
	return check.NeedsFact(sdk.FactReleases) || check.NeedsFact(sdk.FactConduct)
}

// hasNoPackageFor is true for a check of packages that has nothing to judge. The proxy, the gateway and the hook never look packages up.
func (r *Result) hasNoPackageFor(check engine.Check) bool {
	isSubject := canBeLookedUp
	if check.NeedsFact(sdk.FactConduct) {
		isSubject = IsVetted
	}
	return judgesPackages(check) && (r.isServing || !slices.ContainsFunc(r.Inventory.Servers, isSubject))
}

// isIdle reports whether this is a built-in check of packages that nobody asked for. Saying that it did not run would be noise.
func (r *Result) isIdle(outcome engine.Outcome) bool {
	isNamed := slices.ContainsFunc(r.options.Chosen.Only, func(id string) bool { return strings.EqualFold(id, outcome.ID) })
	if outcome.Pack != engine.BuiltInPack || outcome.Status == engine.Ran || isNamed || !judgesPackages(outcome.Check) {
		return false
	}
	isUnasked := !slices.Contains(r.Inventory.Facts, sdk.FactReleases) && !r.Settings.IsLocked(outcome.ID)
	return outcome.Status != engine.Failed && (isUnasked || r.hasNoPackageFor(outcome.Check))
}

// PackageGap is a part of a server's package that a check needs, and that is not known.
type PackageGap struct {
	Server, Why string
	// Severity is the highest among the checks that need the part.
	Severity sdk.Severity
}

// PackageGaps returns the gaps that concern checks which ran and can fail a gate.
func (r *Result) PackageGaps() (gaps []PackageGap) {
	for _, server := range r.Inventory.Servers {
		if !canBeLookedUp(server) {
			continue
		}
		add := func(why string, isNeededBy func(engine.Check) bool) {
			gap := PackageGap{Server: server.Name, Why: why}
			for _, outcome := range r.Outcomes {
				isHigher := outcome.Severity.Rank() > gap.Severity.Rank()
				isDue := outcome.Status == engine.Ran || outcome.Status == engine.NotRun && outcome.NeedsFact(sdk.FactConduct)
				if isDue && isHigher && !r.ReportOnly[outcome.ID] && isNeededBy(outcome.Check) {
					gap.Severity = outcome.Severity
				}
			}
			if gap.Severity != "" {
				gaps = append(gaps, gap)
			}
		}
		releaseGaps(server, slices.Contains(r.Inventory.Facts, sdk.FactAdvisories), add)
		r.conductGaps(server, add)
	}
	return gaps
}

func needing(part string) func(engine.Check) bool {
	return func(check engine.Check) bool { return check.NeedsPart(part) }
}

func releaseGaps(server sdk.Server, wasOSVAsked bool, add func(string, func(engine.Check) bool)) {
	// Where a package is named beside a config, the config's own are looked up only with --osv.
	if len(server.Releases) == 0 && !server.Config.SwitchedOff && !IsVetted(server) {
		add("its packages were not looked up; add --osv", func(check engine.Check) bool {
			return check.NeedsFact(sdk.FactReleases) && (wasOSVAsked || check.Pack != engine.BuiltInPack)
		})
	}
	for _, release := range server.Releases {
		for _, unknown := range release.Unknown {
			// Only a registry gives a date, so a bundle or a repository lacks none.
			if unknown.Part == "published" && !isOfRegistry(release.Ecosystem) {
				continue
			}
			why := fmt.Sprintf("%s of %s (%s)", strings.ReplaceAll(unknown.Part, "_", " "), release.Name, unknown.Why)
			add(why, needing("releases."+unknown.Part))
		}
		if server.Baseline != nil && slices.Contains(server.Baseline.Uncompared, release.Name) {
			add("the pinned digest of "+release.Name+" could not be compared", needsBaseline)
		}
	}
}

func (r *Result) conductGaps(server sdk.Server, add func(string, func(engine.Check) bool)) {
	conduct := server.Conduct
	// A server without tools is already reported as not measured.
	if conduct == nil && IsVetted(server) && server.Status == sdk.StatusOK && !r.NoConnect {
		add("its code was not run", func(check engine.Check) bool { return check.NeedsFact(sdk.FactConduct) })
	}
	if conduct != nil && len(conduct.Unwatched) > 0 {
		add("this system's sandbox stops, but cannot see: "+strings.ReplaceAll(strings.Join(conduct.Unwatched, ", "), "_", " "),
			needing("conduct.acts"))
	}
	isCutShort := func(act sdk.Act) bool { return act.Kind == sdk.ActHitLimit && act.During == sdk.DuringInstall }
	if conduct != nil && slices.ContainsFunc(conduct.Acts, isCutShort) {
		add("a limit ended its install scripts, so not all that they do was seen", needing("conduct.acts"))
	}
	if conduct != nil && len(conduct.AskedAs) == 0 && server.Status == sdk.StatusOK {
		add("its lists were not taken a second time", needing("conduct.differences"))
	}
}

// unknownPackages fails the run for unknown parts of packages that might have held a finding which the gate counts.
func (g gate) unknownPackages() {
	if !g.OnFindings() {
		return
	}
	for _, gap := range g.PackageGaps() {
		if gap.Severity.Rank() >= g.Severity.Rank() && !wildcard.MatchesAny(g.AllowUnmeasured, gap.Server) {
			g.fail(Unchecked, true, "%s is not known in full, so not passed: %.300s; or accept that with --allow-unmeasured NAME",
				gap.Server, gap.Why)
			return
		}
	}
}
