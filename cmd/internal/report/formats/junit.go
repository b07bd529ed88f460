package formats

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/engine"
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

func remark(message string) *junitRemark { return &junitRemark{Message: junitText(message)} }

// junit has a case for each check on each server, so that a case keeps its name when its findings come and go.
func (r *Report) junit() ([]byte, error) {
	document := struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: junitCounts{Name: "mcp-checkup " + r.Command}}
	add := func(name string, cases []junitCase) {
		suite := junitSuite{junitCounts{Name: junitText(name)}, cases}
		for i := range cases {
			cases[i].Class = suite.Name
			suite.count(cases[i])
			document.count(cases[i])
		}
		document.Suites = append(document.Suites, suite)
	}
	findings, paths := map[[2]string][]Finding{}, newPaths()
	for _, finding := range r.Findings {
		key := [2]string{finding.Server, finding.Check}
		findings[key] = append(findings[key], finding)
	}
	overall := []junitCase{{Name: "gates"}, {Name: "checkup"}}
	if len(r.Gates) > 0 {
		overall[0].Failure = remark(strings.Join(r.Gates, "; "))
	}
	if r.Fault != "" {
		overall[1].Error = remark(r.Fault)
	}
	for _, check := range r.Checks {
		if found := findings[[2]string{"", check.ID}]; found != nil || check.Status != engine.Ran {
			overall = append(overall, checkCase(check, Server{}, found, paths))
		}
	}
	add(wholeRun, overall)
	for _, server := range r.Servers {
		cases := []junitCase{{Name: "measured"}}
		if server.IsHeldBack {
			cases[0].Skipped = remark(server.Error)
		} else if server.Error != "" {
			cases[0].Error = remark(server.Error)
		}
		for _, check := range r.Checks {
			if found := findings[[2]string{server.Name, check.ID}]; found != nil || check.Status == engine.Ran {
				cases = append(cases, checkCase(check, server, found, paths))
			}
		}
		add(server.Name, cases)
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

func checkCase(check Check, server Server, findings []Finding, paths *paths) junitCase {
	next := junitCase{Name: junitText(check.ID + " " + check.Title)}
	counting := slices.DeleteFunc(slices.Clone(findings), func(finding Finding) bool { return !isOpen(finding) || finding.ReportOnly })
	switch {
	case len(counting) > 0:
		next.Failure = remark(fmt.Sprintf("%s: %s", human.Counted(len(counting), string(check.Severity)+" finding"), describe(counting[0])))
		next.Failure.Type, next.Failure.Text = junitText(check.ID), findingLines(counting, check.Remedy, paths)
		if file := counting[0].File; file != "" {
			next.File = junitText(paths.relative(file))
		}
	case len(findings) > 0 && isOpen(findings[0]):
		next.Skipped = remark("report only: " + describe(findings[0]))
	case len(findings) > 0:
		next.Skipped = remark(fmt.Sprintf("waived until %s: %s", findings[0].Waiver.Expires, findings[0].Waiver.Reason))
	case check.Status == engine.Failed:
		next.Error = remark(check.Reason)
	case check.Status != engine.Ran:
		next.Skipped = remark(check.State())
	case server.Error != "":
		next.Skipped = remark("the server was not measured, so only its config was checked")
	}
	return next
}

func describe(finding Finding) string {
	return strings.TrimPrefix(finding.Tool+": "+finding.Summary, ": ")
}

func findingLines(findings []Finding, remedy string, paths *paths) string {
	var lines []string
	for _, finding := range findings {
		lines = append(lines, "* "+junitText(describe(finding)))
		for _, more := range append(strings.Split(finding.Evidence, "\n"), finding.Remark, paths.place(finding)) {
			if more != "" {
				lines = append(lines, "  | "+junitText(more))
			}
		}
	}
	if remedy != "" {
		lines = append(lines, "What to do: "+junitText(remedy))
	}
	return strings.Join(lines, "\n")
}
