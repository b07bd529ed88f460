package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	labelWidth  = 12
	digestLabel = "Digest"
	// longestQuote keeps a package's own words from pushing ours off the screen.
	longestQuote = 120
	notLookedUp  = "known vulnerabilities and malware were not looked up; add --osv"
)

// trait is one line on a package.
type trait struct {
	label string
	value formats.Span
}

// packageJSON is what a document says of the packages of a server.
type packageJSON struct {
	Releases []sdk.Release `json:"releases,omitempty"`
	// LookedUp tells a release without advisories from one for which none were sought.
	LookedUp *bool        `json:"advisories_looked_up,omitempty"`
	Conduct  *sdk.Conduct `json:"conduct,omitempty"`
	// Uncompared names the packages whose pinned digest was not compared.
	Uncompared []string `json:"digests_not_compared,omitempty"`
}

func packageOf(r *checkup.Result, server sdk.Server) packageJSON {
	p := packageJSON{Releases: server.Releases, Conduct: server.Conduct, Uncompared: cmp.Or(server.Baseline, &sdk.Baseline{}).Uncompared}
	if len(server.Releases) > 0 {
		p.LookedUp = new(wasOSVAsked(r))
	}
	return p
}

func wasOSVAsked(r *checkup.Result) bool {
	return slices.Contains(r.Inventory.Facts, sdk.FactAdvisories)
}

// addPackages gives each package that was named a section, and those of the configs a table.
func addPackages(d *formats.Document) {
	for _, server := range lists.Filter(d.Inventory.Servers, checkup.IsVetted) {
		for _, release := range server.Releases {
			remark, traits := releaseLabel(release), traitsOf(&d.Result, server, release)
			for _, cause := range causesOf(gapsOfPackage(&d.Result, server)) {
				traits = append(traits, trait{"Not known", yellow(cause)})
			}
			d.Section(formats.TerminalOnly, "Package", remark).Add(traitBlocks(traits)...)
			table := d.Section(formats.NotTerminal, "Package", remark).Table(names("FACT", 0), names("VALUE", 0))
			for _, t := range traits {
				table.Row(t.label, t.value)
			}
		}
	}
	addConfiguredPackages(d)
}

func addConfiguredPackages(d *formats.Document) {
	table := &formats.Table{Columns: []formats.Column{
		names("PACKAGE", 16), names("VERSION", 10), numbers("DAYS OLD"), names("ADVISORIES", 12),
	}}
	for _, server := range lists.Filter(d.Inventory.Servers, func(server sdk.Server) bool { return !checkup.IsVetted(server) }) {
		for _, release := range server.Releases {
			age := dash
			if release.AgeDays != nil {
				age = formats.Plain.Of(*release.AgeDays)
			}
			table.Row(release.Name, release.Version, age, advisoriesOf(&d.Result, release))
		}
	}
	if table.Rows != nil {
		d.Section(formats.Lead, "Packages", "").Add(formats.Block{Table: table})
	}
}

func releaseLabel(release sdk.Release) string {
	return formats.Joined(" ", human.Clip(release.Name, longestQuote), human.Clip(release.Version, longestQuote), "("+release.Ecosystem+")")
}

func traitBlocks(traits []trait) (blocks []formats.Block) {
	for _, t := range traits {
		if t.label == digestLabel {
			t.value.Text = human.Clip(t.value.Text, 48)
		}
		blocks = append(blocks, formats.Paragraph(2, labelWidth, faint(fmt.Sprintf("%-*s", labelWidth, t.label)), t.value))
	}
	return blocks
}

func traitsOf(r *checkup.Result, server sdk.Server, release sdk.Release) []trait {
	scripts := scriptsOf(release)
	traits := []trait{
		{"Install?", adviceOn(r, server)},
		{digestLabel, unless(release, "digest", release.Digest == "", faint(cmp.Or(release.Digest, "none")))},
		{"Published", formats.Plain.Of(publicationOf(release))},
		{"Scripts", unless(release, "install_scripts", scripts.Tone == formats.Good, scripts)},
		{"Brings", unless(release, "dependencies", len(release.Dependencies) == 0, dependenciesOf(release))},
		{"Advisories", advisoriesOf(r, release)},
	}
	if release.Deprecated != "" {
		traits = slices.Insert(traits, 3, trait{"Withdrawn", yellow(human.Clip(release.Deprecated, longestQuote))})
	}
	for _, unknown := range release.Unknown {
		if unknown.Part == "version" && release.Version != "" {
			traits = slices.Insert(traits, 1, trait{"Version", formats.Warn.Bold(human.Clip(release.Version, 40) + "; " + unknown.Why)})
		}
	}
	if server.Conduct == nil {
		return append(traits, trait{"Sandbox", yellow("none of its code was run, so what it does is not known")})
	}
	traits = append(traits, trait{"Sandbox", faint(server.Conduct.Sandbox)}, trait{"It did", conductOf(server.Conduct)})
	return append(traits, failureOf(server)...)
}

// failureOf gives the last words of a package that did not start, and the cure. The first screen has only the error's first line.
func failureOf(server sdk.Server) (traits []trait) {
	said, cures := "", strings.Split(server.Error, "\n")[1:]
	for i, line := range slices.Backward(cures) {
		if text, isSaid := strings.CutPrefix(line, "stderr: "); isSaid {
			said, cures = text, cures[i+1:]
			break
		}
	}
	if said != "" {
		traits = append(traits, trait{"It said", formats.Plain.Of(human.Clip(said, longestQuote))})
	}
	if len(cures) > 0 {
		traits = append(traits, trait{"No start", formats.Warn.Bold(strings.Join(cures, "; "))})
	}
	return traits
}

func gapsOfPackage(r *checkup.Result, server sdk.Server) []checkup.PackageGap {
	return lists.Filter(r.PackageGaps(), func(gap checkup.PackageGap) bool { return gap.Server == server.Name })
}

// causesOf puts the gravest first.
func causesOf(gaps []checkup.PackageGap) (causes []string) {
	slices.SortStableFunc(gaps, func(a, b checkup.PackageGap) int { return b.Severity.Rank() - a.Severity.Rank() })
	for _, gap := range gaps {
		causes = append(causes, gap.Why)
	}
	return causes
}

// adviceOn says whether to install a package. It never says yes, because finding nothing does not prove it safe.
func adviceOn(r *checkup.Result, server sdk.Server) formats.Span {
	own := lists.Filter(r.Findings, func(finding checkup.Finding) bool { return finding.Server == server.Name })
	var high []string
	for _, group := range formats.ByCheck(lists.Filter(own, isHigh)) {
		high = append(high, group[0].Check)
	}
	// A stored run has only its grade to tell of gaps.
	hasGap := r.Grade != nil && r.Grade.Incomplete != nil ||
		slices.ContainsFunc(gapsOfPackage(r, server), func(gap checkup.PackageGap) bool { return gap.Severity == sdk.High })
	switch {
	case high != nil:
		return formats.Bad.Bold("no, because of " + strings.Join(high, ", "))
	case server.Status != sdk.StatusOK || server.Conduct == nil || hasGap || r.Fault != nil:
		return formats.Warn.Bold("unknown: nothing high was found, but not all was checked")
	case slices.ContainsFunc(own, func(finding checkup.Finding) bool { return finding.Severity == sdk.Medium }):
		return formats.Warn.Bold("nothing high was found; read the findings first")
	case len(own) > 0:
		return formats.Good.Bold("what was checked shows only minor faults")
	}
	return formats.Good.Bold("nothing that was checked speaks against it")
}

// unless keeps a part that is unknown from being shown as empty.
func unless(release sdk.Release, part string, isEmpty bool, known formats.Span) formats.Span {
	if slices.ContainsFunc(release.Unknown, func(unknown sdk.Unknown) bool { return unknown.Part == part }) {
		return yellow(cmp.Or(formats.If(!isEmpty, known.Text+"; not known in full"), "not known"))
	}
	return known
}

func publicationOf(release sdk.Release) string {
	age := "date not known"
	if release.AgeDays != nil {
		age = fmt.Sprintf("%.10s, %s ago", release.Published, human.Counted(*release.AgeDays, "day"))
	}
	provenance := map[string]string{sdk.ProvenancePresent: "has provenance (not verified)", sdk.ProvenanceAbsent: "no provenance"}
	return age + " · " + cmp.Or(provenance[release.Provenance], "provenance not known")
}

func scriptsOf(release sdk.Release) formats.Span {
	var own, others []string
	for _, script := range release.InstallScripts {
		own = append(own, script.Kind)
	}
	for _, dependency := range release.Dependencies {
		if len(dependency.InstallScripts) > 0 {
			others = append(others, dependency.Name)
		}
	}
	ofOthers := formats.If(others != nil, "those of "+firstNames(slices.Compact(others), 40))
	switch {
	case own != nil:
		return yellow(formats.Joined(", and ", "its own "+firstNames(slices.Compact(own), 40), ofOthers))
	case others != nil:
		return formats.Plain.Of("only " + ofOthers)
	}
	return green("none runs when it is installed")
}

func dependenciesOf(release sdk.Release) formats.Span {
	if len(release.Dependencies) == 0 {
		return formats.Plain.Of("no other package")
	}
	direct := lists.Filter(release.Dependencies, func(dependency sdk.Dependency) bool { return dependency.Direct })
	return formats.Plain.Of(human.Counted(len(release.Dependencies), "other package") + ", " + human.Number(len(direct)) + " directly")
}

func advisoriesOf(r *checkup.Result, release sdk.Release) formats.Span {
	if !wasOSVAsked(r) {
		return yellow(notLookedUp)
	}
	counts := map[string]int{}
	for _, advisory := range release.Advisories {
		counts[cmp.Or(formats.If(advisory.Malware, "malware"), advisory.Severity, "unrated")]++
	}
	var parts []string
	for _, kind := range []string{"malware", "critical", "high", "medium", "low", "unrated"} {
		parts = append(parts, formats.If(counts[kind] > 0, human.Number(counts[kind])+" "+kind))
	}
	switch tally := formats.Joined(", ", parts...); {
	case tally == "":
		return unless(release, "advisories", true, green("none known"))
	case counts["malware"] > 0:
		return red(tally)
	default:
		return unless(release, "advisories", false, yellow(tally))
	}
}

func conductOf(conduct *sdk.Conduct) formats.Span {
	var parts []string
	for _, wording := range [][2]string{
		{sdk.ActOpenedDecoy, "opened"}, {sdk.ActShowedDecoy, "printed"}, {sdk.ActNetwork, "tried to reach"},
		{sdk.ActWrote, "wrote or tried to write"}, {sdk.ActLeftProcess, "left running"}, {sdk.ActHitLimit, "hit the limit on"},
	} {
		var subjects []string
		for _, act := range conduct.Acts {
			if act.Kind == wording[0] {
				subjects = append(subjects, act.Subject)
			}
		}
		if slices.Sort(subjects); subjects != nil {
			parts = append(parts, wording[1]+" "+firstNames(slices.Compact(subjects), 44))
		}
	}
	if len(conduct.Differences) > 0 {
		parts = append(parts, "showed other lists to another client")
	}
	switch {
	case parts != nil:
		return formats.Plain.Of(strings.Join(parts, "; "))
	case len(conduct.Unwatched) > 0:
		return yellow("nothing that this sandbox can see")
	}
	return green("nothing with the decoys, the network or other files")
}

// uncomparedNote is "" unless a run that has looked no package up has pinned digests.
func uncomparedNote(r *checkup.Result) string {
	var packages []string
	for _, server := range r.Inventory.Servers {
		if server.Baseline != nil && len(server.Releases) == 0 {
			packages = append(packages, server.Baseline.Uncompared...)
		}
	}
	return formats.If(packages != nil, "the pinned digest of "+firstNames(packages, 30)+" was not compared; add --osv")
}

// drawPackages gives each line of the packages that were named this many rows.
func (s *screen) drawPackages(rows int) (lines []string) {
	for _, server := range lists.Filter(s.Inventory.Servers, checkup.IsVetted) {
		for _, release := range server.Releases {
			lines = append(lines, s.heading("Package", releaseLabel(release))...)
			blocks := traitBlocks(traitsOf(&s.Result, server, release))
			if rows == 0 {
				blocks = lists.Filter(blocks, func(b formats.Block) bool { return b.Spans[1].Strong || b.Spans[1].Text == notLookedUp })
			}
			for _, block := range blocks {
				lines = append(lines, s.within(max(1, rows), block)...)
			}
		}
	}
	return lines
}
