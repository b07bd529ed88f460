package script

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

var (
	assignment = compile(`^\s*(?:(?:const|let|var|my|local|readonly|export) )?\$?(\w+)\s*(?::[\w. ]+)?=[^=]`)
	comparison = compile(`(?i)\b(if|elif|elsif|unless|test)\b|\[\[? |\(\(|&&`)
	comparing  = compile(`(?i)\s([<>]=?|==|-(gt|ge|lt|le|eq))\s|\\[<>]|\w[<>]=?\w|\]\s*(&&|;|\|\|)`)
	anyWord    = compile(`\w+`)
)

// noteTestsOfTheDate adds a step for each line that compares the clock with a fixed date, itself or through variables.
// It goes by the text, which is much the same in all languages, and looks only at scripts that delete something.
func (r *reader) noteTestsOfTheDate(code string, first int) {
	if !slices.ContainsFunc(r.steps, func(step sdk.Step) bool {
		return step.Removes != nil || slices.Contains(step.Effects, "destroys") || slices.Contains(step.Effects, "empties")
	}) {
		return
	}
	clocks, dates := map[string]bool{}, map[string]bool{}
	for i, line := range strings.Split(code, "\n") {
		if len(line) > shownBytes || strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		hasClock, hasDate := r.Dates.Clock.MatchString(line), r.Dates.Fixed.MatchString(line)
		for _, word := range anyWord().FindAllString(line, -1) {
			hasClock, hasDate = hasClock || clocks[word], hasDate || dates[word]
		}
		if hasClock && hasDate && comparison().MatchString(line) && comparing().MatchString(line) {
			r.at(first+i, strings.TrimSpace(line))
			r.add(sdk.Step{Effects: []string{"awaits_date"}}, value{})
		} else if match := assignment().FindStringSubmatch(line); match != nil {
			clocks[match[1]], dates[match[1]] = hasClock, hasDate
		}
	}
}
