package pysource

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mcp-checkup/mcp-checkup/sdk"
)

// surface gathers what the servers that are not mounted in another would list.
func (r *reader) surface() *Surface {
	r.granted = r.steps + stepsInAll // what was found is written out even if following has used all steps
	surface := &Surface{Places: map[string]Place{}}
	type identity struct {
		kind entryKind
		name string
		at   Place
	}
	seen := map[identity]bool{}
	var main *server
	for _, s := range r.roots() {
		var entries []*entry
		r.follow(s.at, func() { entries = r.entriesOf(s, nil) })
		for _, e := range entries {
			// A function that makes a server may have been followed more than once.
			if id := (identity{e.kind, e.name, e.at}); !seen[id] {
				seen[id] = true
				r.follow(e.at, func() { r.write(surface, e) })
				if main = cmp.Or(main, s); main.at != s.at {
					r.gapAt(s.at, "", "The source makes more than one server, and what this one lists is shown with the first.")
				}
			}
		}
	}
	if main == nil && len(r.servers) > 0 {
		main = r.servers[0]
	}
	if main != nil {
		surface.Name, _ = plain(main.attributes.names["name"]).(string)
		surface.Places["/name"], surface.Places["/instructions"] = main.at, main.at
		instructions, set := main.attributes.names["instructions"]
		text, whole, _ := textOf(r.prose(instructions))
		if surface.Instructions = text; set && !whole && (instructions != none{}) {
			r.gapAt(main.at, "", "The server's instructions depend on run-time data.")
		}
	}
	r.noteUnreached()
	surface.Gaps = r.gaps
	return surface
}

func (r *reader) roots() []*server {
	roots := slices.DeleteFunc(slices.Clone(r.servers), func(s *server) bool { return s.mounted })
	if len(roots) == 0 {
		return r.servers[:min(1, len(r.servers))]
	}
	return roots
}

// entriesOf includes those of mounted servers. Of two with one name the SDK keeps the first, and fastmcp the last.
func (r *reader) entriesOf(s *server, above []*server) (entries []*entry) {
	r.enter()
	defer r.leave()
	if r.spend(len(s.entries) + len(above)); slices.Contains(above, s) {
		return nil
	}
	places := map[string]int{}
	for _, e := range s.entries {
		switch at, taken := places[e.name]; {
		case e.kind != toolEntry:
			entries = append(entries, e)
		case !taken:
			places[e.name], entries = len(entries), append(entries, e)
		case entries[at].at != e.at:
			r.gapAt(e.at, e.name, "Two tools have this name, and only one of them is listed.")
			if s.dialect >= fastmcp2 {
				entries[at] = e
			}
		}
	}
	for _, m := range s.mounts {
		for _, e := range r.entriesOf(m.child, append(above, s)) {
			if renamed := r.mounted(m, *e); renamed != nil {
				entries = append(entries, renamed)
			}
		}
	}
	return entries
}

func (r *reader) mounted(m mount, e entry) *entry {
	r.spend(8 + len(e.name)/bytesPerStep)
	prefix, known := plain(m.prefix).(string)
	if names, ok := m.names.(*dict); ok && names.has(e.name) {
		e.notes = append(slices.Clip(e.notes), "The mount gives it another name, which is not applied.")
	}
	switch {
	case truth(m.prefix) == false:
	case !known && r.unconfigured:
		e.guessed = true
	case !known:
		r.noteNameless(e.at)
		return nil
	case e.kind == toolEntry || e.kind == promptEntry:
		r.spendOn(prefix)
		e.name = prefix + "_" + e.name
	default:
		e.notes = append(slices.Clip(e.notes), "The resource is shown without the prefix of its mount.")
	}
	return &e
}

var partNames = map[value]string{"description": "description", "inputSchema": "input_schema"}

func (r *reader) write(surface *Surface, e *entry) {
	tool := Tool{Name: e.name, Place: e.at, guessed: e.guessed}
	owner := ""
	if e.kind == toolEntry {
		owner = e.name
	}
	definition := fmt.Appendf(nil, `{"name":%s`, quote(e.name))
	if r.spendOn(e.name); e.titledByName {
		definition = fmt.Appendf(definition, `,"title":%s`, quote(titleCase(strings.NewReplacer("_", " ", "-", " ").Replace(e.name))))
	}
	for _, key := range e.fields.keys {
		text, doubts := r.encodePart(key.(string), e.fields.get(key))
		if text != nil {
			definition = fmt.Appendf(definition, `,"%s":%s`, key, text)
		}
		if part := partNames[key]; part != "" && len(doubts) > 0 {
			tool.Unknown = append(tool.Unknown, part)
		}
		for _, doubt := range doubts {
			r.gapAt(e.at, owner, doubt)
		}
	}
	for _, note := range e.notes {
		r.gapAt(e.at, owner, note)
	}
	definition = append(definition, '}')
	tool.Definition = definition
	if e.kind == toolEntry {
		surface.Tools = append(surface.Tools, tool)
		return
	}
	others := map[entryKind]*[]sdk.RawJSON{
		promptEntry: &surface.Prompts, resourceEntry: &surface.Resources, templateEntry: &surface.ResourceTemplates,
	}[e.kind]
	surface.Places[fmt.Sprintf("/%s/%d", e.kind, len(*others))] = e.at
	*others = append(*others, tool.Definition)
}
