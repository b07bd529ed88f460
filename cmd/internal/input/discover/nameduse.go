package discover

import "github.com/mcp-checkup/mcp-checkup/cmd/internal/base/lists"

// namedUse reads the filters of a named file as the client that owns it would. If there is no such client, the keys of every client count.
func (o Origin) namedUse() Use {
	c, e := o.configs, o.entry
	if owner, _ := o.owner(); owner != &namedClient {
		var preferences Preferences
		if owner.preferences != nil {
			preferences = owner.preferences(c.machine, layeredSettings{e.document})
		}
		e.client = owner
		use := e.use(preferences)
		use.AskRules = c.askRules(e, owner, o.trust)
		return use
	}
	use := Use{Client: namedClient.id, Name: e.Key}
	for i := range clients {
		e.client = &clients[i]
		if only := e.client.filters.only; only != "" && e.Get(only).Raw.Kind() == '[' && use.Only == nil {
			use.Only = e.use(Preferences{}).Only
		}
		if except := e.client.filters.except; except != "" {
			use.Except = lists.Union(use.Except, e.Get(except).Texts())
		}
	}
	return use
}
