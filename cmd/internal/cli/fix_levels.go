package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/cost/trim"
	"github.com/mcp-checkup/mcp-checkup/cmd/internal/report"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/engine/mask"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// tryLevels holds each level against the untrimmed tools, of all servers together as a client would load them.
// It returns the trial as well as the error if only calls have failed.
func (f *fixCommand) tryLevels(ctx context.Context, console *console, sources []engine.Source) (*report.LevelTrial, error) {
	levels, shape := slices.Concat([]string{string(trim.Off)}, trim.Levels()), f.shape.shape()
	surfaces := make([]sdk.Server, len(levels))
	for i, level := range levels {
		shape.Level, surfaces[i].Tokens = trim.Level(level), &sdk.Tokens{}
		for _, source := range sources {
			if source.Surface == nil {
				continue
			}
			if served := measureServed(source, shape); served.Tokens != nil {
				surfaces[i].Tools, *surfaces[i].Tokens = append(surfaces[i].Tools, served.Tools...), surfaces[i].Tokens.Plus(*served.Tokens)
				surfaces[i].Instructions += cmp.Or(source.Masker, &mask.Masker{}).Text(source.Surface.Instructions) + "\n\n"
			}
		}
	}
	if err := f.trial.golden.Check(surfaces[0].Tools); err != nil {
		return nil, err
	}
	comparisons, err := f.trial.compare(ctx, console, surfaces)
	trial := &report.LevelTrial{Model: f.trial.chooser.Model}
	for i, comparison := range comparisons {
		validation, _ := report.NewValidation(surfaces[0], surfaces[i+1]) // only an exact count can fail it
		validation.Level, validation.Accuracy = levels[i+1], &comparison
		validation.Judge(f.trial.allowedLoss(), err)
		trial.Add(validation)
	}
	return trial, err
}
