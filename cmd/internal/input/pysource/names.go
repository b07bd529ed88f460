package pysource

import (
	"regexp"
	"slices"
	"strings"
)

var unknownField = regexp.MustCompile(`\{[^{}]*\}`)

// toolName returns a name that is known or, in a reading without configuration, the known part of one.
func (r *reader) toolName(v value) (name string, guessed, ok bool) {
	text, whole, _ := textOf(v)
	if whole || !r.unconfigured {
		return text, false, whole
	}
	r.spend(len(text) / 4)
	text = unknownField.ReplaceAllString(text, "")
	name = strings.Trim(text[strings.LastIndexByte(text, '\n')+1:], "_-./: ") // of alternatives, the last
	return name, true, name != ""
}

// addNamedByDefault takes, from a reading without configuration, the tools that had no name before.
func (s *Surface) addNamedByDefault(bare *Surface, nameless map[place]bool) {
	listed, added, named := map[string]bool{}, map[string]bool{}, map[place]bool{}
	shown := map[place]bool{}
	for _, tool := range s.Tools {
		listed[tool.Name], shown[place{tool.File, tool.Line}] = true, true
	}
	for _, tool := range bare.Tools {
		if at := (place{tool.File, tool.Line}); nameless[at] && !listed[tool.Name] && (!tool.guessed || !shown[at]) {
			what := "Its name depends on the configuration, so it is shown as with default arguments and no variable set."
			if tool.guessed {
				what = "Its name depends on run-time data, so only the known part is shown."
			}
			s.Tools, added[tool.Name], named[at] = append(s.Tools, tool), true, true
			s.Gaps = append(s.Gaps, Gap{tool.File, tool.Line, tool.Name, what})
		}
	}
	s.Gaps = slices.DeleteFunc(s.Gaps, func(g Gap) bool { return g.What == namelessTool && named[place{g.File, g.Line}] })
	for _, g := range bare.Gaps {
		if added[g.Tool] || g.What == namelessTool {
			s.Gaps = append(s.Gaps, g)
		}
	}
}

// explainRenamed rewords the Gap of a tool that one call adds with a known name, and another with an unknown one.
func (s *Surface) explainRenamed() {
	names := map[place]string{}
	for _, tool := range s.Tools {
		names[place{tool.File, tool.Line}] = tool.Name
	}
	for i, g := range s.Gaps {
		if name := names[place{g.File, g.Line}]; g.What == namelessTool && name != "" {
			s.Gaps[i].Tool, s.Gaps[i].What = name, "It may also be served under a name that depends on run-time data."
		}
	}
}
