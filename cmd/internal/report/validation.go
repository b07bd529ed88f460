package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/human"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Validation is the document of validate, and one level of fix --queries.
type Validation struct {
	SchemaVersion int    `json:"schema_version,omitempty"`
	Level         string `json:"level,omitempty"`
	Verdict       string `json:"verdict"`
	Reason        string `json:"reason"`
	Tokens        struct {
		Before int `json:"before"`
		After  int `json:"after"`
		Saved  int `json:"saved"`
		// CountedFor is the model whose provider has counted. Otherwise they are estimates.
		CountedFor string `json:"counted_for,omitempty"`
	} `json:"tokens"`
	Model    string            `json:"model,omitempty"`
	Margin   float64           `json:"margin"`
	Accuracy *probe.Comparison `json:"accuracy"`
}

// NewValidation weighs two servers, each with its instructions and by its heaviest phase.
func NewValidation(before, after sdk.Server) (*Validation, error) {
	v := &Validation{SchemaVersion: SchemaVersion}
	for _, server := range []sdk.Server{before, after} {
		if exact := exactOf(server); exact != nil {
			if v.Tokens.CountedFor = exact.Model; len(exact.Refused) > 0 {
				tool := slices.Min(slices.Collect(maps.Keys(exact.Refused)))
				return nil, fmt.Errorf("%s cannot be compared, as %s is not counted: %s", server.Name, tool, exact.Refused[tool])
			}
		}
	}
	v.Tokens.Before, v.Tokens.After = heaviestLoad(before), heaviestLoad(after)
	v.Tokens.Saved = v.Tokens.Before - v.Tokens.After
	return v, nil
}

func heaviestLoad(server sdk.Server) (tokens int) {
	byPhase := map[string]int{}
	for _, tool := range server.Tools {
		phases := tool.Phases
		if phases == nil {
			phases = []string{""}
		}
		for _, phase := range phases {
			byPhase[phase] += *cmp.Or(exactTokens(server, tool), &tool.Tokens.Anthropic)
			tokens = max(tokens, byPhase[phase])
		}
	}
	if server.OtherTokens != nil {
		tokens += server.OtherTokens.Instructions
	}
	return tokens
}

// Judge sets the verdict. A comparison that has stopped early gets none but "inconclusive".
func (v *Validation) Judge(margin float64, stopped error) {
	v.Margin = margin
	if v.Verdict, v.Reason = probe.Judge(v.Tokens.Saved, v.Accuracy, margin); stopped != nil {
		v.Verdict, v.Reason = probe.Inconclusive, "the comparison did not finish"
	}
}

var verdictStyles = map[string]lipgloss.Style{probe.Accept: green, probe.AcceptOnTokens: green, probe.Reject: red, probe.Inconclusive: yellow}

func changeText(change *probe.Interval) string {
	if change == nil {
		return "not measured"
	}
	return fmt.Sprintf("%+.1f points (%+.1f to %+.1f)", 100*change.Value, 100*change.Low, 100*change.High)
}

// Text returns the report of validate.
func (v *Validation) Text(style Style) string {
	p := &page{Style: style}
	p.paragraph(0, 2, span{v.Verdict, verdictStyles[v.Verdict].Bold(true)}, span{": " + v.Reason, plain})
	rows := []row{{cells: []span{{"tokens", plain}, {human.Number(v.Tokens.Before), plain}, {human.Number(v.Tokens.After), plain}, {fmt.Sprintf("%+d", -v.Tokens.Saved), bold}}}}
	notes := []string{"Tokens are estimates, with the instructions."}
	if v.Tokens.CountedFor != "" {
		notes[0] = "The tools' tokens are counted for " + v.Tokens.CountedFor + "."
	}
	if c := v.Accuracy; c != nil {
		rows = append(rows, row{cells: []span{{"accuracy", plain}, {rateText(c.Before), plain}, {rateText(c.After), plain}, {changeText(c.Change), bold}}})
		notes = append(notes, trialNote(v.Model, v.Margin, c))
	}
	p.blank()
	p.table([]column{{}, {title: "BEFORE", right: true}, {title: "AFTER", right: true}, {title: "CHANGE", right: true}}, rows)
	p.blank()
	p.paragraph(2, 0, span{strings.Join(notes, " "), faint})
	if v.Accuracy == nil || len(v.Accuracy.Worse) == 0 {
		return p.String()
	}
	p.heading("Queries that got worse", human.Number(len(v.Accuracy.Worse)))
	for i, worse := range v.Accuracy.Worse {
		if !p.Verbose && i == toolsShown {
			p.paragraph(2, 2, span{"and more (--verbose shows them)", faint})
			break
		}
		p.paragraph(2, 2, span{worse.Query, plain}, span{fmt.Sprintf(" %.0f%% → %.0f%%, now %s", 100*worse.Before, 100*worse.After, toolOrNone(worse.Chosen)), yellow})
	}
	return p.String()
}

func trialNote(model string, margin float64, c *probe.Comparison) string {
	note := fmt.Sprintf("In brackets are 95%% intervals. A loss of %v points is put up with.", float32(100*margin))
	if c.Before != nil {
		note = fmt.Sprintf("%s gave %s before and %s after, on %d of your queries. %s", model, human.Counted(c.Before.Samples, "answer"), human.Number(c.After.Samples), c.Before.Queries, note)
	}
	if c.Failed > 0 {
		note += fmt.Sprintf(" %d of %d calls failed, and are in no figure.", c.Failed, c.Calls)
	}
	return note
}

// LevelTrial is what fix --queries has found.
type LevelTrial struct {
	// Recommended is the level that saves most of those that were accepted, or nil.
	Recommended *string       `json:"recommended"`
	Model       string        `json:"model"`
	Levels      []*Validation `json:"levels"`

	mostSaved int
}

// Add takes a level that has its verdict.
func (t *LevelTrial) Add(level *Validation) {
	level.SchemaVersion, t.Levels = 0, append(t.Levels, level)
	if level.Verdict == probe.Accept && level.Tokens.Saved > t.mostSaved {
		t.Recommended, t.mostSaved = &level.Level, level.Tokens.Saved
	}
}

func (t *LevelTrial) show(p *page) {
	advice := "none, as no level is shown to keep the accuracy"
	if t.Recommended != nil {
		advice = "--keep-descriptions " + *t.Recommended
	}
	p.heading("Recommended", advice)
	first := t.Levels[0]
	rows := []row{{cells: []span{{"untrimmed", faint}, {human.Number(first.Tokens.Before), faint}, {rateText(first.Accuracy.Before), faint}}}}
	for _, level := range t.Levels {
		rows = append(rows, row{cells: []span{
			{level.Level, plain}, {human.Number(level.Tokens.After), plain}, {rateText(level.Accuracy.After), plain}, {level.Verdict, verdictStyles[level.Verdict]},
		}, below: func() {
			if level.Verdict == probe.Inconclusive {
				p.paragraph(4, 2, span{level.Reason, faint})
			}
		}})
	}
	p.blank()
	p.table([]column{{title: "LEVEL"}, {title: "TOKENS", right: true}, {title: "ACCURACY", right: true}, {title: "VERDICT"}}, rows)
	p.blank()
	p.paragraph(2, 0, span{trialNote(t.Model, first.Margin, first.Accuracy), faint})
}
