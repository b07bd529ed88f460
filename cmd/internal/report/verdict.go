package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report/formats"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// gap is something that a scan could not look at, such as a server that was not measured.
type gap struct {
	noun, name, state string
	// cause may have several lines. place is "" if the cause tells it.
	cause, place string
}

func gapsOf(r *checkup.Result) (gaps []gap) {
	for _, outcome := range r.Outcomes {
		if outcome.Status == engine.Failed {
			gaps = append(gaps, gap{"check", outcome.ID, "failed", outcome.Reason, ""})
		} else if r.IsMissed(outcome) {
			gaps = append(gaps, gap{"check", outcome.ID, "not run", outcome.Reason, ""})
		}
	}
	for _, config := range r.Inventory.ConfigErrors {
		gaps = append(gaps, gap{"config", "", "not read", config.Error, ""})
	}
	for _, server := range r.Inventory.Servers {
		if where := formats.Location(server.Config.File, server.Config.Line); server.Status != sdk.StatusOK {
			cause, place := cmp.Or(server.Error, formats.Spaced(server.Status)), formats.If(!strings.Contains(server.Error, where), where)
			gaps = append(gaps, gap{"server", server.Name, "not measured", cause, place})
		} else if review := server.Review; review != nil && review.Failed > 0 {
			gaps = append(gaps, gap{"server", server.Name, "not judged in full", "some texts got no verdict from " + review.Model, ""})
		}
	}
	for _, group := range lists.GroupBy(r.PackageGaps(), func(gap checkup.PackageGap) string { return gap.Server }) {
		gaps = append(gaps, gap{"package", group[0].Server, "not known in full", strings.Join(causesOf(group), "\n"), ""})
	}
	for _, artifact := range r.Inventory.Artifacts {
		if problems := formats.Unchecked(artifact); problems != nil {
			gaps = append(gaps, gap{"artifact", artifact.Name, "not read in full", strings.Join(problems, "\n"), ""})
		}
	}
	return gaps
}

func tallyOfGaps(gaps []gap) string {
	var parts []string
	for _, group := range lists.GroupBy(gaps, func(g gap) string { return g.noun + g.state }) {
		parts = append(parts, human.Counted(len(group), group[0].noun)+" "+group[0].state)
	}
	return strings.Join(parts, ", ")
}

func isHigh(finding checkup.Finding) bool { return finding.Severity == sdk.High }

// verdictOf starts with the gate's word, if there is one. It is green only if all was checked.
func verdictOf(r *checkup.Result) formats.Span {
	missing, high := tallyOfGaps(gapsOf(r)), len(lists.Filter(r.Findings, isHigh))
	tone, sentence := formats.Good, "no findings"
	switch {
	case high > 0:
		tone, sentence = formats.Bad, human.Counted(high, "high finding")+" need"+formats.If(high == 1, "s")+" you"
	case len(r.Findings) > 0:
		tone, sentence = formats.Warn, human.Counted(len(r.Findings), "finding")+" to look at, none high"
	case missing != "" || r.Fault != nil:
		tone, sentence = formats.Warn, "not all was checked"
	case foundNothing(r):
		tone, sentence = formats.Warn, "nothing was found to check"
	case len(r.Waived) > 0:
		sentence = fmt.Sprintf("no findings but the %s waived", human.Number(len(r.Waived)))
	}
	word := r.Verdict.String()
	if word == "fail" || word == "unknown" {
		tone = formats.Bad
	} else if word == "pass" && missing == "" && high == 0 {
		tone = formats.Good
	}
	return tone.Bold(formats.Joined(" · ", word, formats.Joined("; ", sentence, missing)))
}
