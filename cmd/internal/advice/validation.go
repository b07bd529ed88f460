package advice

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/model/probe"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// DefaultMargin is the loss of accuracy that is accepted unless the user names another.
const DefaultMargin = 0.05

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
		// CountedFor is the model whose provider counted the tokens. If it is empty, the counts are estimates.
		CountedFor string `json:"counted_for,omitempty"`
	} `json:"tokens"`
	Model    string            `json:"model,omitempty"`
	Margin   float64           `json:"margin"`
	Accuracy *probe.Comparison `json:"accuracy"`
}

// newValidation weighs two servers, each with its instructions and by its heaviest phase.
func newValidation(before, after sdk.Server) (*Validation, error) {
	v := &Validation{SchemaVersion: 1}
	for _, server := range []sdk.Server{before, after} {
		if len(server.Exact) > 0 {
			exact := server.Exact[0]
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
			byPhase[phase] += *cmp.Or(cost.ExactTokens(server, tool), &tool.Tokens.Anthropic)
			tokens = max(tokens, byPhase[phase])
		}
	}
	if server.OtherTokens != nil {
		tokens += server.OtherTokens.Instructions
	}
	return tokens
}

// judge sets the verdict. A comparison that has stopped early is always "inconclusive".
func (v *Validation) judge(margin float64, stopped error) {
	v.Margin = margin
	if v.Verdict, v.Reason = probe.Judge(v.Tokens.Saved, v.Accuracy, margin); stopped != nil {
		v.Verdict, v.Reason = probe.Inconclusive, "the comparison did not finish"
	}
}

// LevelTrial is what fix --queries has found.
type LevelTrial struct {
	// Recommended is the level that saves most of those that were accepted, or nil.
	Recommended *string       `json:"recommended"`
	Model       string        `json:"model"`
	Levels      []*Validation `json:"levels"`

	mostSaved int
}

// add records a level whose verdict is set.
func (t *LevelTrial) add(level *Validation) {
	level.SchemaVersion, t.Levels = 0, append(t.Levels, level)
	if level.Verdict == probe.Accept && level.Tokens.Saved > t.mostSaved {
		t.Recommended, t.mostSaved = &level.Level, level.Tokens.Saved
	}
}

// Validate compares a rewritten surface with the old one. It returns the validation as well as the error if only calls have failed.
func Validate(ctx context.Context, before, after sdk.Server, session *model.Session, margin float64) (*Validation, error) {
	both := &sdk.Inventory{Servers: []sdk.Server{before, after}}
	if err := session.CheckQueries(slices.Concat(before.Tools, after.Tools)); err != nil {
		return nil, err
	}
	if err := session.Count(ctx, both, nil); err != nil {
		return nil, err
	}
	v, err := newValidation(both.Servers[0], both.Servers[1])
	if err != nil {
		return nil, err
	}
	if session.Asks() {
		var comparisons []probe.Comparison
		comparisons, err = session.Compare(ctx, both.Servers)
		v.Model, v.Accuracy = session.Chooser(), &comparisons[0]
	}
	v.judge(margin, err)
	return v, err
}

// Code returns the exit code of the verdict, or nil.
func (v *Validation) Code() error {
	return map[string]error{probe.Inconclusive: checkup.OverBudget, probe.Reject: checkup.HasFindings}[v.Verdict]
}

// tryLevels compares each level with the untrimmed tools. It takes all servers together, as a client would load them.
// It returns the trial together with the error if only calls have failed.
func tryLevels(
	ctx context.Context, sources []engine.Source, shape trim.Shape, session *model.Session, margin float64,
) (*LevelTrial, error) {
	levels := slices.Concat([]string{string(trim.Off)}, trim.Levels())
	surfaces := make([]sdk.Server, len(levels))
	for i, level := range levels {
		shape.Level, surfaces[i].Tokens = trim.Level(level), &sdk.Tokens{}
		for j, source := range sources {
			if source.Surface == nil {
				continue
			}
			if served := cost.MeasureServed(&sdk.Server{}, source, shapeOf(j, sources, shape)); served.Tokens != nil {
				surfaces[i].Tools, *surfaces[i].Tokens = append(surfaces[i].Tools, served.Tools...), surfaces[i].Tokens.Plus(*served.Tokens)
				surfaces[i].Instructions += source.Masker.Text(source.Surface.Instructions) + "\n\n"
			}
		}
	}
	if err := session.CheckQueries(surfaces[0].Tools); err != nil {
		return nil, err
	}
	comparisons, err := session.Compare(ctx, surfaces)
	trial := &LevelTrial{Model: session.Chooser()}
	for i, comparison := range comparisons {
		validation, _ := newValidation(surfaces[0], surfaces[i+1]) // only an exact count can fail it
		validation.Level, validation.Accuracy = levels[i+1], &comparison
		validation.judge(margin, err)
		trial.add(validation)
	}
	return trial, err
}
