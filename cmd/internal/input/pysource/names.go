package pysource

import (
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lazyregexp"
)

var unknownField = lazyregexp.New(`\{[^{}]*\}`)

// toolName returns a name that is known or, in a reading without configuration, the known part of one.
func (r *reader) toolName(v value) (name string, guessed, ok bool) {
	text, whole, _ := textOf(v)
	if whole || !r.unconfigured {
		return text, false, whole
	}
	r.spend(len(text) / 4)
	text = unknownField().ReplaceAllString(text, "")
	name = strings.Trim(text[strings.LastIndexByte(text, '\n')+1:], "_-./: ") // of alternatives, the last
	return name, true, name != ""
}

func (r *reader) noteNameless(at Place) {
	r.nameless[at] = true
	r.gapAt(at, "", namelessTool)
}

// addNamedByDefault takes, from a reading without configuration, the tools that had no name before.
func (s *Surface) addNamedByDefault(bare *Surface, nameless map[Place]bool) {
	listed, added, named := map[string]bool{}, map[string]bool{}, map[Place]bool{}
	shown := map[Place]bool{}
	for _, tool := range s.Tools {
		listed[tool.Name], shown[tool.Place] = true, true
	}
	for _, tool := range bare.Tools {
		if at := tool.Place; nameless[at] && !listed[tool.Name] && (!tool.guessed || !shown[at]) {
			what := "Its name depends on the configuration, so it is shown as with default arguments and no variable set."
			if tool.guessed {
				what = "Its name depends on run-time data, so only the known part is shown."
			}
			s.Tools, added[tool.Name], named[at] = append(s.Tools, tool), true, true
			s.Gaps = append(s.Gaps, Gap{tool.Place, tool.Name, what})
		}
	}
	s.Gaps = slices.DeleteFunc(s.Gaps, func(g Gap) bool { return g.What == namelessTool && named[g.Place] })
	for _, g := range bare.Gaps {
		if added[g.Tool] || g.What == namelessTool {
			s.Gaps = append(s.Gaps, g)
		}
	}
}

// explainRenamed rewords the Gap of a tool that one call adds with a known name, and another with an unknown one.
func (s *Surface) explainRenamed() {
	names := map[Place]string{}
	for _, tool := range s.Tools {
		names[tool.Place] = tool.Name
	}
	for i, g := range s.Gaps {
		if name := names[g.Place]; g.What == namelessTool && name != "" {
			s.Gaps[i].Tool, s.Gaps[i].What = name, "It may also be served under a name that depends on run-time data."
		}
	}
}
