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
	var traits, capabilities []goal
	for _, each := range t.Traits {
		traits = append(traits, goal{each.Name, each.number, rulesFor(kinds, each.Rules)})
	}
	for _, name := range Names {
		capabilities = append(capabilities, goal{name, t.numbers[name], rulesFor(kinds, t.Capabilities[name])})
	}
	for i := range all {
		tool, s := &server.Tools[i], &all[i]
		if at := slices.IndexFunc(tool.Words, func(word string) bool { return t.isIn(&t.Verbs, word) }); at >= 0 {
			tool.Verb = tool.Words[at]
		}
		s.gain(traits)
		tool.Capabilities = append([]string{}, s.gain(capabilities)...)
		slices.Sort(tool.Capabilities)
	}
}

func (t *Table) kindsOf(server *sdk.Server, tools []signs) (kinds []term) {
	names := slices.Concat(textWords(server.Name), textWords(server.Config.Package), textWords(firstSentence(server.Instructions)))
	identity := t.numbers.appendTerms(nil, names)
	for name, kind := range t.Servers {
		fitting := 0
		for i := range tools {
			if tools[i].fitAny(kind.Tools) {
				fitting++
			}
		}
		if kind.Named.hasAny(identity) || fitting > 0 && float64(fitting) >= kind.Share*float64(len(tools)) {
			kinds = append(kinds, t.numbers[name])
		}
	}
	return kinds
}

// goal is a trait or a capability, with the rules that apply to one server.
type goal struct {
	name   string
	number term
	rules  []*rule
}

// rulesFor leaves out the rules for other kinds of server, once for all of a server's tools.
func rulesFor(kinds []term, rules []rule) (kept []*rule) {
	for i := range rules {
		if r := &rules[i]; r.On.allows(kinds) && !r.Off.hasAny(kinds) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (s *signs) gain(goals []goal) (gained []string) {
	for _, each := range goals {
		if slices.ContainsFunc(each.rules, s.fit) {
			s.has, gained = append(s.has, each.number), append(gained, each.name)
		}
	}
	return gained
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
	return r.Has.allows(s.has) && (!r.Effect.isGiven || r.Effect.has(s.effect)) && !r.Lacks.hasAny(s.has) && r.Offers.allows(s.offers) &&
		r.Requires.allows(s.requires) && r.Words.allows(s.words) && r.With.allows(s.words) && !r.Without.hasAny(s.words) &&
		r.Takes.allows(s.takes) && r.About.allows(s.about) && r.And.allows(s.about) && !r.Unless.hasAny(s.about) &&
		(r.Hint == "" || slices.Contains(s.hints, r.Hint)) && (!r.Says.isGiven || r.Says.hasAny(s.says())) &&
		(!r.Given.isGiven || s.describesParam(&r.Takes, &r.Given) || s.describesParam(&r.Requires, &r.Given))
}
