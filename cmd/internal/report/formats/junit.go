package formats

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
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

// junit has a case for each check on each server and artifact, so that a case keeps its name when its findings come and go.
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
	findings := map[junitOwner]map[string][]checkup.Finding{}
	owners, firstCases := s.junitOwners()
	for _, finding := range s.Listed {
		owner := junitOwner{finding.Owner(), finding.Server == "" && finding.Artifact != ""}
		if findings[owner] == nil {
			findings[owner] = map[string][]checkup.Finding{}
			if firstCases[owner] == nil { // a fleet has only the artifacts that findings name
				owners = append(owners, owner)
			}
		}
		findings[owner][finding.Check] = append(findings[owner][finding.Check], finding)
	}
	isMeasured := map[string]bool{}
	for _, server := range s.Inventory.Servers {
		isMeasured[server.Name] = server.Status == sdk.StatusOK
	}
	for _, owner := range owners {
		cases := firstCases[owner]
		measured, isServer := isMeasured[owner.name]
		for _, check := range s.Outcomes {
			if found := findings[owner][check.ID]; found != nil || owner.has(check) {
				cases = append(cases, s.checkCase(check, measured || !isServer || owner.isArtifact, found))
			}
		}
		add(cmp.Or(owner.name, wholeRun)+If(owner.isArtifact && isServer, " (artifact)"), cases)
	}
	text, err := xml.MarshalIndent(document, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}

// junitOwner is a server, an artifact, or without a name the whole run.
type junitOwner struct {
	name       string
	isArtifact bool
}

// has reports whether a check gets a case here.
// The whole run gets the checks that did not run, and a server or an artifact those that ran on its kind.
func (o junitOwner) has(check engine.Outcome) bool {
	if o.name == "" {
		return check.Status != engine.Ran
	}
	return check.Status == engine.Ran && check.NeedsArtifacts() == o.isArtifact
}

// junitOwners returns the owners in order, and the cases that each has before its checks.
func (s *Shared) junitOwners() (owners []junitOwner, cases map[junitOwner][]junitCase) {
	cases = map[junitOwner][]junitCase{}
	add := func(owner junitOwner, first ...junitCase) { owners, cases[owner] = append(owners, owner), first }
	faults, gates := s.failures()
	add(junitOwner{}, junitCase{Name: "gates", Failure: remark(gates...)}, junitCase{Name: "checkup", Error: remark(faults...)})
	for _, server := range s.Inventory.Servers {
		measured := junitCase{Name: "measured", Error: remark(absenceOf(server))}
		if server.Error == checkup.NoConnectReason {
			measured.Skipped, measured.Error = measured.Error, nil
		}
		add(junitOwner{name: server.Name}, measured)
	}
	for _, artifact := range s.Inventory.Artifacts {
		add(junitOwner{artifact.Name, true}, junitCase{Name: "read", Error: remark(Unchecked(artifact)...)})
	}
	return owners, cases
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

func (s *Shared) checkCase(check engine.Outcome, isMeasured bool, findings []checkup.Finding) junitCase {
	next := junitCase{Name: junitText(check.ID + " " + check.Title)}
	counting := lists.Filter(findings, func(finding checkup.Finding) bool { return finding.Counts(sdk.Low) })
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
	case !isMeasured:
		next.Skipped = remark("the server was not measured, so only its config was checked")
	}
	return next
}

func describe(finding checkup.Finding) string { return Joined(": ", finding.Tool, finding.Summary) }

func (s *Shared) findingLines(findings []checkup.Finding) string {
	var lines []string
	for i, finding := range findings {
		lines = append(lines, "* "+junitText(describe(finding)))
		for _, more := range append(strings.Split(finding.Evidence, "\n"), remarkOf(finding), s.paths.place(finding)) {
			lines = append(lines, If(more != "", "  | "+junitText(more)))
		}
		if remedy := finding.By.Remedy; remedy != "" && (i+1 == len(findings) || findings[i+1].By.Remedy != remedy) {
			lines = append(lines, "What to do: "+junitText(remedy))
		}
	}
	return Joined("\n", lines...)
}
