package formats

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// GitHub refuses a file that passes these.
const (
	longestRuleText = 1000
	mostResults     = 25000
)

// noFile stands for the place of a server that no file names. GitHub refuses a result without a place.
const noFile = "command-line"

var (
	sarifLevels = map[sdk.Severity]string{sdk.High: sarif.LevelError, sdk.Medium: sarif.LevelWarning, sdk.Low: sarif.LevelNote}
	// Each is in the middle of GitHub's range for that severity.
	securitySeverities = map[sdk.Severity]string{sdk.High: "8.0", sdk.Medium: "5.5", sdk.Low: "2.0"}
)

func (r *Report) sarif() ([]byte, error) {
	run := sarif.NewRunWithInformationURI("mcp-checkup", "https://github.com/mcp-checkup/mcp-checkup")
	run.Tool.Driver.SemanticVersion = &r.Version
	positions, paths := map[string]int{}, newPaths()
	for i, check := range r.Checks {
		run.Tool.Driver.Rules, positions[check.ID] = append(run.Tool.Driver.Rules, sarifRule(check)), i
	}
	for _, finding := range r.Findings[:min(len(r.Findings), mostResults)] {
		run.Results = append(run.Results, sarifResult(finding, paths).WithRuleIndex(positions[finding.Check]))
	}
	run.Invocations = []*sarif.Invocation{r.sarifInvocation()}
	log := sarif.NewReport()
	log.AddRun(run)
	return inert.JSON(log)
}

func sarifRule(check Check) *sarif.ReportingDescriptor {
	text := func(text string) *sarif.MultiformatMessageString {
		return sarif.NewMultiformatMessageString().WithText(human.Clip(inert.SARIF(text), longestRuleText))
	}
	title := cmp.Or(check.Title, check.ID)
	description := cmp.Or(check.Description, title)
	help, markdown := description, inert.Markdown(description)
	if check.Remedy != "" {
		help, markdown = help+" What to do: "+check.Remedy, markdown+"\n\n**What to do:** "+inert.Markdown(check.Remedy)
	}
	rule := sarif.NewReportingDescriptor().WithID(check.ID).WithName(check.ID)
	rule.ShortDescription, rule.FullDescription, rule.Help = text(title), text(description), text(help).WithMarkdown(markdown)
	rule.DefaultConfiguration = sarif.NewReportingConfiguration().WithLevel(sarifLevels[check.Severity]).WithEnabled(check.Status != engine.Disabled)
	rule.Properties = sarif.NewPropertyBag().AddTag("mcp")
	if len(check.OWASP) > 0 || check.Layer == "security" {
		rule.Properties.AddTag("security").Add("security-severity", securitySeverities[check.Severity]).Add("owasp-mcp", append([]string{}, check.OWASP...))
	}
	return rule
}

func sarifResult(finding Finding, paths *paths) *sarif.Result {
	text := human.Clip(finding.Summary, longestRuleText)
	if subject := finding.Subject(); subject != "" {
		text = human.Clip(subject, longestRuleText) + ": " + text
	}
	result := sarif.NewResult().WithRuleID(finding.Check).WithLevel(sarifLevels[finding.Severity])
	result.Message, result.Locations = sarifMessage(text), []*sarif.Location{sarifLocation(finding, paths)}
	// GitHub reads only the second key. Left to itself it hashes the line, and so merges the findings on one server's entry.
	result.PartialFingerprints = map[string]string{"mcpCheckup/v1": finding.Fingerprint, "primaryLocationLineHash": finding.Fingerprint + ":1"}
	result.Properties = sarif.NewPropertyBag()
	for key, value := range map[string]string{"server": finding.Server, "tool": finding.Tool, "pointer": finding.Pointer, "evidence": finding.Evidence, "remark": finding.Remark} {
		if value != "" {
			result.Properties.Add(key, human.Clip(value, longestRuleText))
		}
	}
	if finding.ReportOnly {
		result.Level = sarif.LevelNote
	}
	if finding.New != nil {
		result.WithBaselineState(map[bool]string{true: "new", false: "unchanged"}[*finding.New])
	}
	if waiver := finding.Waiver; waiver != nil {
		result.AddSuppression(sarif.NewSuppression().WithKind("external").WithStatus("accepted").
			WithJustification(fmt.Sprintf("%s (until %s)", inert.Line(waiver.Reason), waiver.Expires)))
	}
	return result
}

func sarifMessage(text string) *sarif.Message { return sarif.NewMessage().WithText(inert.SARIF(text)) }

func sarifLocation(finding Finding, paths *paths) *sarif.Location {
	address := url.URL{Path: noFile}
	if finding.File != "" {
		if address.Path = paths.relative(finding.File); filepath.IsAbs(address.Path) {
			address.Scheme, address.Path = "file", "/"+strings.TrimPrefix(address.Path, "/")
		}
	}
	return sarif.NewLocation().WithPhysicalLocation(sarif.NewPhysicalLocation().
		WithArtifactLocation(sarif.NewArtifactLocation().WithURI(address.String())).
		WithRegion(sarif.NewRegion().WithStartLine(max(1, finding.Line))))
}

// sarifInvocation tells a run without results from one that could not look.
func (r *Report) sarifInvocation() *sarif.Invocation {
	invocation := sarif.NewInvocation()
	note := func(level, text string) {
		invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(level).WithMessage(sarifMessage(human.Clip(text, longestRuleText))))
	}
	failed := 0
	for _, server := range r.Servers {
		if server.Error != "" && !server.IsHeldBack {
			failed++
			note(sarif.LevelWarning, server.Name+" was not measured: "+server.Error)
		}
	}
	if r.Fault != "" {
		note(sarif.LevelError, r.Fault)
	}
	for _, gate := range r.Gates {
		note(sarif.LevelNote, gate) // GitHub takes an error for a fault of the tool
	}
	for _, warning := range r.Warnings {
		note(sarif.LevelWarning, warning)
	}
	if len(r.Findings) > mostResults {
		note(sarif.LevelWarning, fmt.Sprintf("Only the first %s of %s are listed, as GitHub takes no more.", human.Number(mostResults), human.Counted(len(r.Findings), "finding")))
	}
	return invocation.WithExecutionSuccessful(r.Fault == "" && (failed == 0 || failed < len(r.Servers)))
}
