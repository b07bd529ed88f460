// Package capability works out what a tool can do, from a table and the corrections of packs.
package capability

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// Names are all capabilities, in an order in which a rule may ask for an earlier one.
var Names = []string{"executes", "writes", "untrusted_content", "reads_private", "sends_out"}

// Describe fills in the verb and the capabilities of a server's tools.
func (t *Table) Describe(server *sdk.Server) {
	all := make([]signs, len(server.Tools))
	for i := range server.Tools {
		all[i] = t.signsOf(&server.Tools[i])
	}
	kinds := t.kindsOf(server, all)
	for i := range all {
		tool, s := &server.Tools[i], &all[i]
		if at := slices.IndexFunc(tool.Words, func(word string) bool { return t.Verbs[word] }); at >= 0 {
			tool.Verb = tool.Words[at]
		}
		s.kinds, s.has = kinds, []string{}
		for _, name := range Names {
			if s.fitAny(t.Capabilities[name]) {
				s.has = append(s.has, name)
			}
		}
		slices.Sort(s.has)
		tool.Capabilities = s.has
	}
}

func (t *Table) kindsOf(server *sdk.Server, tools []signs) (kinds []string) {
	identity := terms(slices.Concat(textWords(server.Name), textWords(server.Config.Package), textWords(firstSentence(server.Instructions))))
	for name, kind := range t.Servers {
		fitting := 0
		for i := range tools {
			if tools[i].fitAny(kind.Tools) {
				fitting++
			}
		}
		if kind.Named.hasAny(identity) || fitting > 0 && float64(fitting) >= kind.Share*float64(len(tools)) {
			kinds = append(kinds, name)
		}
	}
	return kinds
}

func (s *signs) fitAny(rules []rule) bool {
	for i := range rules {
		if s.fit(&rules[i]) {
			return true
		}
	}
	return false
}

func (s *signs) fit(r *rule) bool {
	return (r.Effect == nil || r.Effect[s.effect]) && r.On.allows(s.kinds) && r.Has.allows(s.has) && !r.Off.hasAny(s.kinds) &&
		r.Requires.allows(s.requires) && r.Words.allows(s.words) && r.With.allows(s.words) && !r.Without.hasAny(s.words) &&
		r.Takes.allows(s.takes) && r.About.allows(s.about) && r.And.allows(s.about) && !r.Unless.hasAny(s.about) &&
		(r.Hint == "" || slices.Contains(s.hints, r.Hint))
}
