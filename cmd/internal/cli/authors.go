package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/checkup/settings"
	"github.com/mcp-checkup/mcp-checkup/engine"
	"github.com/mcp-checkup/mcp-checkup/policies"
	"github.com/mcp-checkup/mcp-checkup/sdk"
)

func (c *checkFlags) addAuthorChecks(command *cobra.Command) {
	command.Flags().BoolVar(&c.forAuthors, "author-checks", false, "also run the checks of analyze and scorecard")
	group(command, "Checks")
}

func (c *checkFlags) loadsAuthorChecks() bool {
	return c.forAuthors || c.view != nil || c.listsAll || slices.ContainsFunc(c.settings.AskedFor(c.chosen), policies.IsAuthorCheck)
}

func isAuthorCheck(check engine.Check) bool {
	return check.Pack == engine.BuiltInPack && policies.IsAuthorCheck(check.ID)
}

func (c *checkFlags) isInView(check engine.Check) bool {
	// Saying on every run that a model was not asked would be noise.
	if check.Pack == engine.BuiltInPack && slices.Contains(check.Needs, sdk.FactReview) && !c.listsAll {
		return c.hasReview || c.settings.IsLocked(check.ID) || slices.ContainsFunc(c.chosen.Only, func(id string) bool { return strings.EqualFold(id, check.ID) })
	}
	if c.view != nil {
		return c.view(check)
	}
	return !isAuthorCheck(check) || c.forAuthors || slices.ContainsFunc(c.settings.AskedFor(c.chosen), func(id string) bool { return strings.EqualFold(id, check.ID) })
}

// narrow turns off the checks that this command has no use for, and drops their waivers, which would read as unused.
func (c *checkFlags) narrow(loaded *loadedChecks) {
	loaded.outOfView, loaded.needsDesign = map[string]bool{}, c.view != nil
	inView := map[string]bool{}
	for _, check := range loaded.Checks() {
		if inView[strings.ToUpper(check.ID)] = c.isInView(check); !c.isInView(check) {
			loaded.outOfView[check.ID] = true
			_ = loaded.Tune(check.ID, engine.Tuning{Disabled: true}) // it is loaded
		} else if !check.Disabled && check.NeedsDesign() {
			loaded.needsDesign = true
		}
	}
	c.settings.Waivers = slices.DeleteFunc(c.settings.Waivers, func(waiver *settings.Waiver) bool {
		isInView, isLoaded := inView[strings.ToUpper(waiver.Check)]
		return !isInView && (isLoaded || policies.IsAuthorCheck(waiver.Check))
	})
}
