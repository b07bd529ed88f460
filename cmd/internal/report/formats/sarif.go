package formats

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/inert"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/version"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/grade"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// GitHub refuses a file that exceeds these limits.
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

func (s *Shared) sarif() ([]byte, error) {
	run := sarif.NewRunWithInformationURI("mcp-checkup", "https://github.com/mcp-checkup/mcp-checkup")
	run.Tool.Driver.SemanticVersion = new(version.String())
	positions, holders := map[string]int{}, map[string]int{}
	for i, check := range s.Outcomes {
		run.Tool.Driver.Rules, positions[check.ID] = append(run.Tool.Driver.Rules, sarifRule(check)), i
	}
	for _, finding := range s.Listed {
		holders[finding.Fingerprint]++
	}
	for _, f := range s.Listed[:min(len(s.Listed), mostResults)] {
		// In a fleet, different findings on servers of one name have one fingerprint.
		if f.Spread != nil && holders[f.Fingerprint] > 1 {
			f.Fingerprint += fmt.Sprintf("-%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", []any{f.Identity, f.Summary, f.Detail, f.Evidence})))
		}
		run.Results = append(run.Results, sarifResult(f, s.paths).WithRuleIndex(positions[f.Check]))
	}
	run.Invocations = []*sarif.Invocation{s.sarifInvocation()}
	log := sarif.NewReport()
	log.AddRun(run)
	return inert.JSON(log)
}

func sarifRule(check engine.Outcome) *sarif.ReportingDescriptor {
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
	rule.DefaultConfiguration = sarif.NewReportingConfiguration().
		WithLevel(sarifLevels[check.Severity]).WithEnabled(check.Status != engine.Disabled)
	rule.Properties = sarif.NewPropertyBag().AddTag("mcp")
	if len(check.OWASP) > 0 || check.Layer == grade.Security {
		rule.Properties.AddTag("security").Add("security-severity", securitySeverities[check.Severity]).
			Add("owasp-mcp", append([]string{}, check.OWASP...))
	}
	return rule
}

func sarifResult(finding checkup.Finding, paths *paths) *sarif.Result {
	text := Joined(": ", human.Clip(finding.Subject(), longestRuleText), human.Clip(finding.Summary, longestRuleText))
	text = Joined(". What to do: ", text, human.Clip(finding.Remedy, longestRuleText)) // the rule's help has only the check's remedy
	result := sarif.NewResult().WithRuleID(finding.Check).WithLevel(sarifLevels[finding.Severity])
	result.Message, result.Locations = sarifMessage(text), []*sarif.Location{sarifLocation(finding, paths)}
	// GitHub reads only the second key. Left to itself it hashes the line, and so merges the findings on one server's entry.
	result.PartialFingerprints = map[string]string{
		"mcpCheckup/v1": finding.Fingerprint, "primaryLocationLineHash": finding.Fingerprint + ":1",
	}
	result.Properties = sarif.NewPropertyBag()
	for key, value := range map[string]string{
		"server": finding.Server, "artifact": finding.Artifact, "tool": finding.Tool,
		"pointer": finding.Pointer, "evidence": finding.Evidence, "remark": remarkOf(finding),
	} {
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

func sarifLocation(finding checkup.Finding, paths *paths) *sarif.Location {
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
func (s *Shared) sarifInvocation() *sarif.Invocation {
	invocation := sarif.NewInvocation()
	note := func(level string, texts ...string) {
		for _, text := range texts {
			message := sarifMessage(human.Clip(text, longestRuleText))
			invocation.AddToolExecutionNotification(sarif.NewNotification().WithLevel(level).WithMessage(message))
		}
	}
	absent := lists.Filter(s.Inventory.Servers, func(server sdk.Server) bool {
		return absenceOf(server) != "" && server.Error != checkup.NoConnectReason
	})
	for _, server := range absent {
		note(sarif.LevelWarning, server.Name+" was not measured: "+absenceOf(server))
	}
	faults, gates := s.failures()
	if s.IsUnknown() {
		faults, gates = s.Verdict.Reasons(), nil
	}
	note(sarif.LevelError, faults...)
	note(sarif.LevelNote, gates...) // GitHub takes an error for a fault of the tool
	note(sarif.LevelWarning, s.Warnings...)
	if count := len(s.Listed); count > mostResults {
		note(sarif.LevelWarning, fmt.Sprintf("Only the first %s of %s findings are listed, as GitHub takes no more.",
			human.Number(mostResults), human.Number(count)))
	}
	return invocation.WithExecutionSuccessful(faults == nil && (len(absent) == 0 || len(absent) < len(s.Inventory.Servers)))
}
