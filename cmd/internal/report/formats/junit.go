package formats

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// wholeRun names the suite of what concerns no one server.
const wholeRun = "mcp-checkup"

const longestJUnitText = 2000

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	File    string       `xml:"file,attr,omitempty"`
	Failure *junitRemark `xml:"failure"`
	Error   *junitRemark `xml:"error"`
	Skipped *junitRemark `xml:"skipped"`
}

type junitRemark struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func junitText(text string) string {
	return inert.ForLog(inert.Line(untagged(human.Clip(text, longestJUnitText))))
}

// remark is nil if there is nothing to say.
func remark(messages ...string) *junitRemark {
	if message := Joined("; ", messages...); message != "" {
		return &junitRemark{Message: junitText(message)}
	}
	return nil
}

// junit has a case for each check on each server, so that a case keeps its name when its findings come and go.
func (s *Shared) junit() ([]byte, error) {
	document := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: junitCounts{Name: "mcp-checkup " + s.Command}}
	add := func(name string, cases []junitCase) {
		suite := junitSuite{junitCounts{Name: junitText(name)}, cases}
		for i := range cases {
			cases[i].Class = suite.Name
			suite.count(cases[i])
			document.count(cases[i])
		}
		document.Suites = append(document.Suites, suite)
	}
	// An artifact has a suite too, if it has a finding.
	findings, isOwner, owners := map[[2]string][]checkup.Finding{}, map[string]bool{"": true}, slices.Clone(s.Inventory.Servers)
	for _, server := range owners {
		isOwner[server.Name] = true
	}
	for _, finding := range s.Listed {
		key := [2]string{finding.Owner(), finding.Check}
		if findings[key] = append(findings[key], finding); !isOwner[key[0]] {
			isOwner[key[0]], owners = true, append(owners, sdk.Server{Name: key[0], Status: sdk.StatusOK})
		}
	}
	// The whole run has the checks that did not run, and a server those that did.
	addChecks := func(cases []junitCase, owner sdk.Server) {
		for _, check := range s.Outcomes {
			if found := findings[[2]string{owner.Name, check.ID}]; found != nil || (check.Status == engine.Ran) == (owner.Name != "") {
				cases = append(cases, s.checkCase(check, owner, found))
			}
		}
		add(cmp.Or(owner.Name, wholeRun), cases)
	}
	faults, gates := s.failures()
	overall := []junitCase{{Name: "gates", Failure: remark(gates...)}, {Name: "checkup", Error: remark(faults...)}}
	addChecks(overall, sdk.Server{Status: sdk.StatusOK})
	for _, owner := range owners {
		measured := junitCase{Name: "measured", Error: remark(absenceOf(owner))}
		if owner.Error == checkup.NoConnectReason {
			measured.Skipped, measured.Error = measured.Error, nil
		}
		addChecks([]junitCase{measured}, owner)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}

func (c *junitCounts) count(next junitCase) {
	switch c.Tests++; {
	case next.Failure != nil:
		c.Failures++
	case next.Error != nil:
		c.Errors++
	case next.Skipped != nil:
		c.Skipped++
	}
}

func (s *Shared) checkCase(check engine.Outcome, owner sdk.Server, findings []checkup.Finding) junitCase {
	next := junitCase{Name: junitText(check.ID + " " + check.Title)}
	counting := Filter(findings, func(finding checkup.Finding) bool { return finding.Counts(sdk.Low) })
	switch {
	case len(counting) > 0:
		next.Failure = remark(fmt.Sprintf("%s: %s", human.Counted(len(counting), string(check.Severity)+" finding"), describe(counting[0])))
		next.Failure.Type, next.Failure.Text = junitText(check.ID), s.findingLines(counting)
		if file := counting[0].File; file != "" {
			next.File = junitText(s.paths.relative(file))
		}
	case len(findings) > 0 && findings[0].Waiver == nil:
		next.Skipped = remark("report only: " + describe(findings[0]))
	case len(findings) > 0:
		next.Skipped = remark(fmt.Sprintf("waived until %s: %s", findings[0].Waiver.Expires, findings[0].Waiver.Reason))
	case check.Status == engine.Failed:
		next.Error = remark(check.Reason)
	case check.Status != engine.Ran:
		next.Skipped = remark(stateOf(check))
	case owner.Status != sdk.StatusOK:
		next.Skipped = remark("the server was not measured, so only its config was checked")
	}
	return next
}

func describe(finding checkup.Finding) string { return Joined(": ", finding.Tool, finding.Summary) }

func (s *Shared) findingLines(findings []checkup.Finding) string {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, "* "+junitText(describe(finding)))
		for _, more := range append(strings.Split(finding.Evidence, "\n"), remarkOf(finding), s.paths.place(finding)) {
			lines = append(lines, If(more != "", "  | "+junitText(more)))
		}
	}
	remedy := findings[0].By.Remedy
	return Joined("\n", append(lines, If(remedy != "", "What to do: "+junitText(remedy)))...)
}
