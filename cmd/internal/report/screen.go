package report

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/advice"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

const (
	// screenRows is the most rows that the short report of a scan may take, including stderr. Notices may take noticeRows of them.
	screenRows = 40
	noticeRows = 8
	// listRows bounds each list that is neither of high findings nor of clients, so that the screen reads at a glance.
	listRows = 6
)

// A setup within these is small. Only then does the screen go into detail.
const (
	fewServers  = 6
	fewFindings = 12
)

// screen is the short report of a scan.
type screen struct {
	budget
	actions []advice.Action
	cost    costForms
	gaps    []gap
	// remedies are those that the findings show.
	remedies []string

	high, failing, lesser                                                 causes
	costs, heaviest, verdict, reasons, stepsHeading, missing              *slot
	drift, asides, servers, artifacts, tools, checks                      *slot
	heavyArtifacts, searched, apply, more, packages, lookedUp, uncompared *slot
	steps, hows                                                           []*slot
	showsServers, showsArtifacts, showsAsides                             bool
}

// firstScreen fills rows by priority. With listsPaths, it says where it has looked if it found nothing.
func firstScreen(r *checkup.Result, actions []advice.Action, style Style, rows int, listsPaths bool) string {
	d := &formats.Document{Result: *r, Opening: openingOf(r, actions), Against: strings.Join(r.Pins.Paths(), " and ")}
	s := &screen{budget: budget{Document: d, style: style, rows: rows}, actions: actions, gaps: gapsOf(r)}
	s.layOut()
	s.addEssentials()
	s.sayWhatIsLeftOut() // to keep its room
	s.addLists()
	if foundNothing(r) && listsPaths {
		s.addSearched()
	}
	isSmall := len(r.Inventory.Servers) <= fewServers && len(r.Findings) <= fewFindings
	if isSmall {
		s.remedies = s.addDetails()
	}
	s.addHows()
	if isSmall {
		s.addExtras()
	}
	if !s.showsServers {
		s.try(s.heaviest, s.heaviestServers())
	}
	s.sayWhatIsLeftOut()
	return strings.Join(s.all(), "\n") + "\n"
}

// layOut gives everything its place, from top to bottom, and the headings their lines.
func (s *screen) layOut() {
	s.paragraph().slot().lines = s.heading(scanTitle, subtitleOf(&s.Result))
	s.packages = s.paragraph().slot()
	p := s.paragraph()
	s.cost = s.costForms()
	p.slot().lines = s.cost.heading
	s.costs, s.heaviest = p.slot(), p.slot()
	p = s.paragraph()
	s.verdict, s.reasons = p.slot(), p.slot()
	p = s.paragraph()
	s.stepsHeading = p.slot()
	for range s.Opening.First() {
		s.steps, s.hows = append(s.steps, p.slot()), append(s.hows, p.slot())
	}
	if p = s.paragraph(); len(s.Findings)+len(s.Waived) > 0 {
		p.slot().lines = s.heading("Findings", tallyOf(&s.Result))
	}
	s.high = s.causes(p, isHigh)
	s.failing = s.causes(p, func(f checkup.Finding) bool { return !isHigh(f) && f.FailsGate })
	s.lesser = s.causes(p, func(f checkup.Finding) bool { return !isHigh(f) && !f.FailsGate })
	if p = s.paragraph(); s.gaps != nil {
		p.slot().lines = s.heading("Not checked", "")
	}
	s.missing = p.slot()
	for _, place := range []**slot{&s.drift, &s.uncompared, &s.servers, &s.lookedUp, &s.artifacts, &s.heavyArtifacts, &s.tools} {
		*place = s.paragraph().slot()
	}
	p = s.paragraph()
	s.asides, s.checks, s.searched = p.slot(), p.slot(), s.paragraph().slot()
	p = s.paragraph()
	s.apply, s.more = p.slot(), p.slot()
}

// addEssentials first gives one row to everything that must be shown, and then as many as they need to the ids of high findings.
func (s *screen) addEssentials() {
	s.more.lines = []string{""} // it is written last
	s.try(s.verdict, s.within(2, verdictBlock(s.Document)))
	if s.Opening.Command != "" {
		s.try(s.apply, s.drawApply())
	}
	s.grow(s.costs, 1, s.cost.tight)
	s.grow(s.reasons, 1, s.drawReasons)
	s.grow(s.missing, 1, s.drawGaps)
	s.high.pack(1)
	s.failing.pack(1)
	s.addSteps(1, 1)
	s.high.pack(screenRows)
	s.try(s.packages, s.drawPackages(0))
	s.try(s.packages, s.drawPackages(1))
	if note := uncomparedNote(&s.Result); note != "" {
		s.try(s.uncompared, s.within(2, formats.Paragraph(0, 2, yellow(formats.Capitalized(note)))))
	}
	s.grow(s.costs, screenRows, s.cost.tight)
	s.addSteps(formats.UsualSteps, 1)
	s.high.unpack(screenRows)
}

func (s *screen) addLists() {
	s.failing.pack(screenRows)
	s.lesser.pack(1)
	s.grow(s.drift, 1, s.drawDrift)
	s.space()
	s.addSteps(formats.UsualSteps, 2)
	s.failing.unpack(2 * listRows)
	s.try(s.packages, s.drawPackages(2))
	s.grow(s.missing, min(listRows, len(gapBlocks(s.gaps))), s.drawGaps)
	s.grow(s.reasons, listRows/2, s.drawReasons)
	for _, form := range s.cost.usual {
		s.try(s.costs, form)
	}
	s.addSteps(formats.UsualSteps, 3)
	s.grow(s.missing, listRows, s.drawGaps)
	s.grow(s.drift, listRows, s.drawDrift)
	s.lesser.pack(listRows / 2)
	s.lesser.unpack(listRows)
	s.grow(s.reasons, listRows, s.drawReasons)
	// A waiver that no longer holds explains a finding that has come back.
	s.grow(s.asides, listRows/2, func(rows int) []string { return s.list(rows, 2, idleWaiverBlocks(s.Policy)) })
}

// addDetails returns the remedies that it has shown.
func (s *screen) addDetails() (remedies []string) {
	remedies = slices.Concat(s.high.detail(false), s.failing.detail(false))
	s.showsServers = s.try(s.servers, s.serverTable())
	s.showsAsides = s.try(s.asides, s.draw(slices.Concat(waivedBlocks(s.Waived), idleWaiverBlocks(s.Policy), skippedBlocks(s.Skipped))...))
	s.high.detail(true)
	if sections := s.sectionsOf(addDrift); sections != nil {
		s.try(s.drift, s.section(sections[0]), s.draw(sections[1].Blocks...))
	}
	remedies = append(remedies, s.lesser.detail(false)...)
	if len(gapBlocks(s.gaps)) == len(s.gaps) {
		s.try(s.missing, s.draw(wholeGaps(s.gaps)...))
	}
	s.failing.detail(true)
	s.lesser.detail(true)
	return remedies
}

func (s *screen) addExtras() {
	if sections := s.sectionsOf(addConfiguredPackages); sections != nil {
		s.try(s.lookedUp, s.section(sections[0]))
	}
	if sections := s.sectionsOf(addArtifacts); sections != nil {
		s.showsArtifacts = s.try(s.artifacts, s.heading(sections[0].Title, sections[0].Remark), s.draw(sections[0].Blocks[0]))
		weighty := len(lists.Filter(s.Inventory.Artifacts, func(a sdk.Artifact) bool { return a.Tokens.EveryTurn+a.Tokens.OnDemand > 0 }))
		if table := sections[1].Blocks[0].Table; s.showsArtifacts && weighty > 0 {
			table.Rows = table.Rows[:weighty]
			s.try(s.heavyArtifacts, s.section(sections[1]))
		}
	}
	if s.cost.full != nil {
		s.try(s.costs, s.cost.full)
	}
	ran := formats.Paragraph(2, 2, faint(strings.Join(formats.CheckNotes(s.Outcomes), " · ")))
	if !isEmpty(&s.Result) && s.try(s.checks, s.draw(ran)) && len(s.Packs) > 1 {
		s.try(s.checks, s.draw(ran), s.draw(packBlocks(&s.Result)...))
	}
	if sections := s.sectionsOf(weighTools); sections != nil {
		s.try(s.tools, s.section(sections[0]))
	}
}

func weighTools(d *formats.Document) {
	addWeights(d, d.Served(), weigh(&d.Result))
	addHeaviestTools(d)
}

// addSteps shows the first actions in this many rows each. A long step is cut in the middle, because it ends with its saving.
func (s *screen) addSteps(count, rows int) {
	if len(s.steps) == 0 || !s.try(s.stepsHeading, s.heading(actionsTitle, "best first")) {
		return
	}
	for i, step := range s.Opening.First()[:min(count, len(s.steps))] {
		summary, width := step.Summary, rows*(formats.Width-3-markWidth)
		lines := s.draw(stepBlock(i, step))
		for width -= len(step.Clears); len(lines) > rows && width > 12; width -= 2 {
			step.Summary = formats.Shortened(summary, width)
			lines = s.draw(stepBlock(i, step))
		}
		if !s.try(s.steps[i], s.style.Clamp(lines, rows)) && s.steps[i].lines == nil {
			return
		}
	}
}

// addHows adds how to do each manual step, except for remedies that are already shown.
// An action's own advice comes before a check's usual remedy.
func (s *screen) addHows() {
	for _, wantsUsual := range []bool{false, true} {
		for i, how := range s.hows {
			action := s.actions[i]
			isUsual := slices.ContainsFunc(s.Outcomes, func(check engine.Outcome) bool { return check.Remedy == action.How })
			if isUsual == wantsUsual && s.lacksHow(i) {
				s.try(how, s.within(3, howBlock(action)))
			}
		}
	}
}

// lacksHow is true for a manual step on the screen that nothing there explains.
func (s *screen) lacksHow(i int) bool {
	return hasHow(s.actions[i]) && s.steps[i].lines != nil && s.hows[i].lines == nil && !slices.Contains(s.remedies, s.actions[i].How)
}

func (s *screen) drawApply() (lines []string) {
	for i, block := range applyBlocks(s.Opening, 0) {
		lines = append(lines, s.within(3-i, block)...)
	}
	return lines
}

func (s *screen) drawReasons(rows int) []string {
	var blocks []formats.Block
	for _, reason := range slices.Concat(s.Verdict.Reasons(), s.GateNotes()) {
		blocks = append(blocks, formats.Paragraph(2, 2, reason))
	}
	return s.list(rows, listRows, blocks)
}

func (s *screen) drawGaps(rows int) []string { return s.list(rows, 2, gapBlocks(s.gaps)) }

func (s *screen) drawDrift(rows int) []string {
	if len(s.Drift) == 0 {
		return nil
	}
	var blocks []formats.Block
	for _, drift := range s.Drift {
		drift.Diff = ""
		blocks = append(blocks, formats.Change(2, drift))
	}
	heading := s.heading("Drift", human.Counted(len(s.Drift), "change")+" against "+s.Against)
	if rows == 1 {
		return heading
	}
	return append(heading, s.list(rows-1, 2, blocks)...)
}

func (s *screen) addSearched() {
	var paths []formats.Block
	for _, path := range s.Searched {
		paths = append(paths, formats.Block{Spans: []formats.Span{faint(path)}, Indent: 2, IsWhole: true})
	}
	head, hint := s.heading(nothingFound, ""), s.draw(formats.Paragraph(0, 2, nameOneHint))
	s.grow(s.searched, len(head)+2*listRows+len(hint), func(rows int) []string {
		return slices.Concat(head, s.list(max(1, rows-len(head)-len(hint)), 1, paths), hint)
	})
}

func (s *screen) sayWhatIsLeftOut() {
	shown := len(lists.Filter(s.steps, func(step *slot) bool { return step.lines != nil }))
	var unexplained []string
	for i := range s.steps {
		if s.lacksHow(i) {
			unexplained = append(unexplained, human.Number(i+1))
		}
	}
	left := english.WordSeries(slices.DeleteFunc([]string{
		formats.CountedIfAny(len(s.actions)-shown, "more action", ""),
		formats.If(!s.showsServers, formats.CountedIfAny(len(s.Inventory.Servers), "server", "")),
		formats.If(!s.showsArtifacts, formats.CountedIfAny(len(s.Inventory.Artifacts), "artifact", "")),
		formats.If(!s.showsAsides, formats.If(len(s.Skipped) > 0, human.Number(len(s.Skipped))+" skipped")),
		formats.If(!s.showsAsides, formats.CountedIfAny(len(s.Waivers()), "waiver", "")),
	}, func(part string) bool { return part == "" }), "and")
	how := formats.If(unexplained != nil, "how to do "+english.WordSeries(unexplained, "and")+", and for ")
	block := formats.Paragraph(0, 2, "Add ", formats.Info.Bold("--verbose"), " for ", how, "everything",
		formats.If(left != "", ", with "+left), ".")
	s.more.lines = s.within(1, block)
	s.try(s.more, s.draw(block))
}
