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
	var traits, capabilities []trait
	for _, each := range t.Traits {
		traits = append(traits, trait{each.Name, rulesFor(kinds, each.Rules)})
	}
	for _, name := range Names {
		capabilities = append(capabilities, trait{name, rulesFor(kinds, t.Capabilities[name])})
	}
	for i := range all {
		tool, s := &server.Tools[i], &all[i]
		if at := slices.IndexFunc(tool.Words, func(word string) bool { return t.Verbs[word] }); at >= 0 {
			tool.Verb = tool.Words[at]
		}
		s.gain(traits)
		hidden := len(s.has)
		s.gain(capabilities)
		tool.Capabilities = append([]string{}, s.has[hidden:]...)
		slices.Sort(tool.Capabilities)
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

// rulesFor leaves out the rules for other kinds of server, once for all of a server's tools.
func rulesFor(kinds []string, rules []rule) []rule {
	return slices.DeleteFunc(slices.Clone(rules), func(r rule) bool { return !r.On.allows(kinds) || r.Off.hasAny(kinds) })
}

func (s *signs) gain(traits []trait) {
	for _, each := range traits {
		if s.fitAny(each.Rules) {
			s.has = append(s.has, each.Name)
		}
	}
}

func (s *signs) fitAny(rules []rule) bool {
	for i := range rules {
		if s.fit(&rules[i]) {
			return true
		}
	}
	return false
}

// fit tries the cheap keys first, so that longer texts are seldom split into words.
func (s *signs) fit(r *rule) bool {
	return r.Has.allows(s.has) && (r.Effect == nil || r.Effect[s.effect]) && !r.Lacks.hasAny(s.has) && r.Offers.allows(s.offers) &&
		r.Requires.allows(s.requires) && r.Words.allows(s.words) && r.With.allows(s.words) && !r.Without.hasAny(s.words) &&
		r.Takes.allows(s.takes) && r.About.allows(s.about) && r.And.allows(s.about) && !r.Unless.hasAny(s.about) &&
		(r.Hint == "" || slices.Contains(s.hints, r.Hint)) && (r.Says == nil || r.Says.hasAny(openingTerms(s.tool.Description))) &&
		(r.Given == nil || s.describesParam(r.Takes, r.Given) || s.describesParam(r.Requires, r.Given))
}
