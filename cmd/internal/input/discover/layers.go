package discover

import (
	"slices"

	"github.com/mcp-checkup/mcp-checkup/cmd/internal/input/configfile"
)

// layered returns the entries, each merged over the entries of the same name and lower precedence if its client does that.
// An entry that is not trusted takes no part in a merge.
func (c *Configs) layered(trust Trust) []entry {
	entries := slices.Clone(c.entries)
	lower := map[clientName]entry{}
	for i, e := range slices.Backward(entries) {
		if !e.client.mergesEntries || e.plugin != nil || !trust.allows(e) {
			continue
		}
		if base, found := lower[e.name()]; found {
			entries[i].node = configfile.Overlay(base.anchored().node, e.node)
			entries[i].layers = append([]entry{e}, base.ownLayers()...)
		}
		lower[e.name()] = entries[i]
	}
	return entries
}

// ownLayers returns the entries as their files state them.
func (e entry) ownLayers() []entry {
	if e.layers == nil {
		return []entry{e}
	}
	return e.layers
}

// hasLowerLayer is true if trusting an entry would merge it over another.
func (c *Configs) hasLowerLayer(i int) bool {
	e := c.entries[i]
	return e.client.mergesEntries && slices.ContainsFunc(c.entries[i+1:], func(other entry) bool {
		return other.plugin == nil && other.name() == e.name()
	})
}
